"""A job as a WACZ 1.1.1 package that needs no other job."""

import gzip
import hashlib
import sqlite3
import struct
import tempfile
import time
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import IO, Any, NamedTuple

import msgspec

from houfeng import __version__
from houfeng.archive.captures import captures, split_place
from houfeng.archive.locator import Locator
from houfeng.archive.pages import document_of, iso_time_of
from houfeng.archive.stored import Unreadable
from houfeng.archive.survey import survey
from houfeng.errors import HoufengError
from houfeng.export.copies import Copies, copy_bytes
from houfeng.job.folder import JobFolder
from houfeng.job.status import read_status
from houfeng.order.tree import Source
from houfeng.order.yaml_tree import read_yaml
from houfeng.processors.write.cdxj import write_sorted
from houfeng.text.document import HTML_TYPES, NOTICE_TYPES
from houfeng.text.rendering import text_of

_ORIGINALS = "originals.warc.gz"
_BLOCK = 1000  # lines of the index that are compressed together; a reader fetches only the blocks that it needs
# Readers load pages.jsonl whole before they show anything. What does not fit there goes to extraPages.jsonl.
_MOST_PAGES, _LISTED_WITH_TEXT = 20_000, 2_000_000  # pages; bytes
_MOST_TEXT = 20_000  # characters of a page, for searching


class Written(NamedTuple):
    captures: int
    pages: int
    originals: int


class _Member:
    """A file of the package while it is written."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self.size, self.hash = file, 0, hashlib.sha256()

    def write(self, data: bytes) -> int:
        self.size += len(data)
        self.hash.update(data)
        return self._file.write(data)


class _Package:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self.resources: list[dict[str, Any]] = []

    @contextmanager
    def member(self, path: str) -> Iterator[Any]:
        """What is compressed already is stored as it is, so that readers can seek in it."""
        info = zipfile.ZipInfo(path, time.localtime()[:6])
        info.compress_type = zipfile.ZIP_STORED if path.endswith(".gz") else zipfile.ZIP_DEFLATED
        # A timestamp. Without any extra field in the directory, ReplayWeb.page overlooks the ZIP64 one before the data.
        info.extra = struct.pack("<HHBI", 0x5455, 5, 1, int(time.time()))
        info.external_attr = 0o644 << 16
        with self._archive.open(info, "w", force_zip64=path.startswith(("archive/", "indexes/", "pages/"))) as file:
            yield (member := _Member(file))
        name = path.rpartition("/")[2].lower().encode("ascii", "backslashreplace").decode().replace("\\", "_")
        self.resources.append(
            {"name": name, "path": path, "hash": f"sha256:{member.hash.hexdigest()}", "bytes": member.size}
        )

    def add(self, path: str, data: bytes) -> None:
        with self.member(path) as member:
            member.write(data)


def write_wacz(job: JobFolder, file: IO[bytes]) -> Written:
    """Of a job that runs or was killed, it holds what is written so far."""
    locator = Locator(job)
    with tempfile.TemporaryDirectory() as temporary, zipfile.ZipFile(file, "w") as archive:
        package, lines, index = _Package(archive), Path(temporary, "lines"), Path(temporary, "index")
        pages, main = _add_pages(package, job, locator, Path(temporary, "extra"))  # first, so that none is newer
        with open(lines, "wb") as unsorted:
            count, originals = _add_warcs(package, job, locator, unsorted)
        write_sorted([lines], index)
        _add_index(package, index)
        for report in sorted(job.reports.glob("[!.]*.*")):
            package.add(f"reports/{report.name}", report.read_bytes())
        manifest = {"profile": "data-package", "wacz_version": "1.1.1", **_about(job), **main}
        package.add(
            "datapackage.json", msgspec.json.format(msgspec.json.encode(manifest | {"resources": package.resources}))
        )
        proof = {"path": "datapackage.json", "hash": package.resources[-1]["hash"]}
        package.add("datapackage-digest.json", msgspec.json.encode(proof))
    return Written(count, pages, originals)


def _about(job: JobFolder) -> dict[str, str]:
    """The order is not loaded, since that would run its plug-ins."""
    about = {"title": read_status(job).name, "software": f"Houfeng {__version__}"}
    with suppress(HoufengError, OSError, KeyError):
        order = read_yaml(job.order.read_text("utf-8"), Source()).mapping()
        about["description"] = str(order["description"].value)
    return about | {"created": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"}


def _add_warcs(package: _Package, job: JobFolder, locator: Locator, index: IO[bytes]) -> tuple[int, int]:
    ended = bool(read_status(job).exit) and not job.is_running()
    sizes = {path.name: path.stat().st_size for path in job.warcs.iterdir()}
    ends: dict[str, int] = {}
    count = originals = 0
    with closing(sqlite3.connect("")) as db:
        db.execute("CREATE TABLE needed (file, at, PRIMARY KEY (file, at)) WITHOUT ROWID")
        for capture in captures(job):
            if (end := capture.offset + capture.length) > sizes.get(capture.filename, 0):
                if ended or capture.filename not in sizes:
                    raise HoufengError(f"{job.warcs / capture.filename} is missing or cut short; put it back first")
                continue
            ends[capture.filename], count = sizes[capture.filename] if ended else end, count + 1
            index.write(capture.line())
            if capture.original and (place := split_place(capture.original))[0] not in sizes:
                db.execute("INSERT OR IGNORE INTO needed VALUES (?, ?)", place)
        if not count:
            raise HoufengError(f"{job.path} has archived nothing, so there is nothing to put in a WACZ")
        for name, end in sorted(ends.items()):
            with open(job.warcs / name, "rb") as source, package.member(f"archive/{name}") as member:
                copy_bytes(source, member, end)
        if db.execute("SELECT 1 FROM needed").fetchone():
            with package.member(f"archive/{_ORIGINALS}") as member:
                copies = Copies(member, _ORIGINALS, "Captures of earlier crawls that this crawl's revisits refer to")
                for name, offset in db.execute("SELECT * FROM needed"):
                    index.write(copies.add(locator.read(f"{name} {offset}")))
                    originals += 1
    return count, originals


def _add_index(package: _Package, index: Path) -> None:
    blocks = [b'!meta 0 {"format": "cdxj-gzip-1.0", "filename": "index.cdx.gz"}\n']
    with open(index, "rb") as lines, package.member("indexes/index.cdx.gz") as member:
        while block := list(islice(lines, _BLOCK)):
            data = gzip.compress(b"".join(block), 6, mtime=0)
            where = {"offset": member.size, "length": len(data), "digest": f"sha256:{hashlib.sha256(data).hexdigest()}"}
            blocks.append(b" ".join([*block[0].split(b" ", 2)[:2], msgspec.json.encode(where)]) + b"\n")
            member.write(data)
    package.add("indexes/index.idx", b"".join(blocks))


def _add_pages(package: _Package, job: JobFolder, locator: Locator, spill: Path) -> tuple[int, dict[str, str]]:
    """Returns how many there are, and which is the first."""
    count, main = 0, dict[str, str]()
    with open(spill, "w+b") as extra:
        with survey(job) as found, package.member("pages/pages.jsonl") as member:
            member.write(b'{"format": "json-pages-1.0", "id": "pages", "title": "Pages", "hasText": true}\n')
            for known in found.pages():
                if known.mime in HTML_TYPES | NOTICE_TYPES or not known.hop:
                    page = {
                        "id": str(count := count + 1),
                        "url": known.url,
                        "ts": iso_time_of(known),
                        "title": known.url,
                    }
                    with suppress(Unreadable):
                        if known.mime in HTML_TYPES:
                            document = document_of(known, locator)
                            page |= {"title": document.title or known.url, "text": text_of(document)[:_MOST_TEXT]}
                    main = main or {"mainPageUrl": known.url, "mainPageDate": page["ts"]}
                    fits = count <= _MOST_PAGES and member.size < _LISTED_WITH_TEXT
                    (member if fits else extra).write(msgspec.json.encode(page) + b"\n")
                    if not fits and count <= _MOST_PAGES:
                        page.pop("text", None)
                        member.write(msgspec.json.encode(page) + b"\n")
        if length := extra.tell():
            extra.seek(0)
            with package.member("pages/extraPages.jsonl") as member:
                member.write(b'{"format": "json-pages-1.0", "id": "extra-pages", "title": "More", "hasText": true}\n')
                copy_bytes(extra, member, length)
    return count, main
