"""The examples of docs/archive.md."""

import re

from tests.support import manual


def test_the_examples(tmp_path, monkeypatch):
    shell, (program,) = manual.blocks("archive.md", "sh"), manual.blocks("archive.md", "python")
    (report,) = manual.blocks("archive.md", "text")
    monkeypatch.setattr(manual, "blocks", lambda *_: [*shell, f"python - <<'END'\n{program}END\n"])
    printed = re.sub(r"127\.0\.0\.1:\d+", "127.0.0.1:8000", manual.run_commands("archive.md", tmp_path, ["8000"]))
    assert report in printed and printed.endswith("['Road works']\n['Night bus']\n[] 3\n")
    assert (tmp_path / "site.log").read_text().count('" 304 ') >= 2
    assert "Night bus,2027-01-02" in (tmp_path / "notices.csv").read_text("utf-8")
    assert "# Road works\n\nThe road is open." in (tmp_path / "pages.md").read_text()
    assert len(list((tmp_path / "collections/site/archive").iterdir())) == 2 and (tmp_path / "tuesday.wacz").exists()
