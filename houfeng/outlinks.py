"""What the extractors find."""

from collections.abc import Sequence

from houfeng.link import Link, Wording

_MEDIA = frozenset({
    "jpg", "jpeg", "png", "gif", "webp", "avif", "bmp", "ico", "svg", "tif", "tiff", "mp3", "mp4", "m4a", "m4v", "m3u8",
    "mpd", "webm", "ogg", "ogv", "wav", "flv", "mov", "avi", "wma", "wmv", "mkv", "swf", "woff", "woff2", "otf", "ttf",
})  # fmt: skip


def is_media(url: str) -> bool:
    """Whether its name is that of a picture, a sound, a film or a font."""
    return url.partition("?")[0].rpartition(".")[2].lower() in _MEDIA


class Outlinks:
    """Links as written, by hop letter, and what is needed to resolve them."""

    __slots__ = ("added", "base", "groups", "refused", "wording")

    def __init__(self, base: str) -> None:
        self.base = base
        self.groups: list[tuple[str, Sequence[str]]] = []
        self.wording: Wording | None = None
        self.added: list[Link] = []  # by `Page.add_link`, already resolved
        self.refused: dict[str, str] = {}  # links as written that must not be followed, each with the rule that says so

    def add(self, hop: str, hrefs: Sequence[str]) -> None:
        if hrefs:
            self.groups.append((hop, hrefs))

    def count(self) -> int:
        """How many lead to other pages."""
        return sum([len(hrefs) for hop, hrefs in self.groups if hop in "LM"]) + sum(
            link.hops[-1] in "LM" for link in self.added
        )

    def keep_only(self, hops: str) -> None:
        self.groups = [group for group in self.groups if group[0] in hops]
        self.added = [link for link in self.added if link.hops[-1] in hops]
