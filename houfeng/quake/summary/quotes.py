"""How report.json quotes a sentence."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from xxhash import xxh32_hexdigest

from houfeng.quake.themes.index import Page, cite

Quote = dict[str, Any]


class Struck:
    """Holds the sentences that the officer struck, however spaced, and those of which a part or more was given."""

    def __init__(self, texts: Iterable[str] = ()) -> None:
        self._texts = ["".join(text.split()) for text in texts]

    def __contains__(self, text: str) -> bool:
        squeezed = "".join(text.split())
        return any(each in squeezed or squeezed in each for each in self._texts)


def quote(text: str, page: Page, cut: bool = False) -> Quote:
    """The text with its citation, and an `id` that depends on the text alone. `cut`: the sentence goes on."""
    return {"id": xxh32_hexdigest(text.encode(errors="replace")), "text": text, "cut": cut, **cite(page, text)}


def quotes_in(report: Mapping[str, Any]) -> Iterator[Quote]:
    """Every quote that an officer can strike. A report from before ids has none."""
    found = [sentence for section in report["summary"] for sentence in section["sentences"]]
    found += report.get("facts", ())
    found += [each[part] for each in report.get("rumours", ()) for part in ("claim", "rebuttal")]
    found += [each["page"] for each in report.get("concerns", ())]
    return (each for each in found if "id" in each)
