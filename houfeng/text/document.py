"""A text to analyse: a fetched page, a file, or a row of a table."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from houfeng.errors import HoufengError
from houfeng.text.decode import decode, page_encoding
from houfeng.text.source import prose_in, title_in
from houfeng.text.words import words

if TYPE_CHECKING:
    from houfeng.text.article import Article

HTML_TYPES = frozenset({"text/html", "application/xhtml+xml"})
PDF = "application/pdf"
DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
NOTICE_TYPES = frozenset({PDF, DOCX})
TEXT_TYPES = HTML_TYPES | NOTICE_TYPES | {"text/plain"}
_LARGE = 500_000  # bytes
T = TypeVar("T")

if TYPE_CHECKING:
    from functools import cached_property as view
else:

    class view(Generic[T]):
        """`cached_property` without the lock by which, in Python 3.11, one document's reader holds up all others."""

        def __init__(self, make: Callable[[Any], T]) -> None:
            self._make, self.__doc__ = make, make.__doc__

        def __get__(self, document: Any, owner: type | None = None) -> Any:
            if document is None:
                return self
            value = document.__dict__[self._make.__name__] = self._make(document)
            return value


class Document:
    """Each view of the bytes (`markup`, `tree`, `text`, `words`, `article`) is made once, on first use.

    record     What processors add, by name. With `url`, `title`, `published` and `text` it makes the output record.
    relevance  From 0 to 1, set by the processors that judge pages.
    keep       Set it to make the page a finding.
    """

    relevance = 0.0
    keep = False
    published: str | None = None

    def __init__(self, url: str | None = None, body: bytes = b"", mime: str = "", content_type: str = "") -> None:
        self.url = url
        self.body = body  # without transfer or content coding
        self.mime = mime  # what the body is, whatever its label says
        self.content_type = content_type  # the header, for its charset
        self.record: dict[str, Any] = {}

    @classmethod
    def of(cls, title: str = "", text: str = "", url: str | None = None, published: str | None = None) -> "Document":
        """A document whose text was extracted before."""
        document = cls(url)
        document.title, document.text, document.published = title, text, published
        return document

    @property
    def has_text(self) -> bool:
        """Whether the body is of a kind that analysis can read."""
        return self.mime in TEXT_TYPES

    @property
    def analysable(self) -> bool:
        """Whether analysis processors take it, unless they choose for themselves."""
        return True

    @view
    def encoding(self) -> str:
        return page_encoding(self.body, self.content_type)

    @view
    def utf8(self) -> bytes:
        """The source in UTF-8, which may have faults. Searching it spares most pages their decoding."""
        return self.body if self.encoding == "utf-8" else self.markup.encode(errors="replace")

    @view
    def decoded(self) -> tuple[str, str]:
        """The body's encoding and its characters."""
        return decode(self.body, f"text/html; charset={self.encoding}")

    @property
    def markup(self) -> str:
        return self.decoded[1]

    @view
    def tree(self) -> Any:
        """The lxml tree of an HTML page, else None. It is shared: read it, never change it.

        All that the page shows is under <body>, and its title and scripts are under <head>.
        """
        if self.mime not in HTML_TYPES:
            return None
        from houfeng.text.html import MAX_MARKUP, parse

        return parse(self.utf8 if len(self.body) <= MAX_MARKUP else self.markup)

    @view
    def title(self) -> str:
        """The page's <title> as written, or a notice's heading. `article.title` is the headline alone."""
        if self.mime in NOTICE_TYPES:
            return self.article.title
        element = None if self.tree is None else self.tree.find("head//title")
        return "" if element is None else " ".join((element.text or "").split())

    @view
    def text(self) -> str:
        """All visible text, menus included. `article.text` is the main text alone.

        A PDF or DOCX takes long, so read it in a deferred step. One that cannot be read sets `record["error"]`.
        """
        if self.mime in NOTICE_TYPES:
            return self._notice_text()
        if self.tree is None:
            return self.markup if self.mime == "text/plain" else ""
        from houfeng.text.html import visible_text

        return visible_text(self.tree)

    @view
    def prose(self) -> str:
        """The visible text that is not in links, and so without menus and lists of other pages. Needs no tree."""
        return prose_in(self.utf8) if self.mime in HTML_TYPES else self.text

    @property
    def rough_title(self) -> str:
        """As `title`, but for a page whose source hides one in a comment or a script. Needs no tree."""
        return title_in(self.utf8) if self.mime in HTML_TYPES else self.title

    @view
    def words(self) -> list[str]:
        return words(self.text)

    @view
    def article(self) -> "Article":
        """Headline, time, source and main text. It takes milliseconds, so read it in a deferred step."""
        from houfeng.text.article import extract

        return extract(self)

    def lighten(self) -> None:
        """It is about to wait. A tree takes fifteen times its page's size, so a large one is better made again."""
        if len(self.body) > _LARGE:
            self.__dict__.pop("tree", None)

    def rewrite(self, markup: str) -> None:
        """Have later steps read this HTML in place of the body. The archive keeps the reply as it came."""
        for name in ("encoding", "utf8", "decoded", "tree", "title", "text", "prose", "words", "article"):
            self.__dict__.pop(name, None)
        self.body, self.mime = markup.encode(errors="replace"), "text/html"
        self.content_type = "text/html; charset=utf-8"

    def as_record(self) -> dict[str, Any]:
        record = {"url": self.url, "title": None, "published": self.published, "text": None}
        record.update((key, getattr(self, key)) for key in ("title", "text") if key not in self.record)
        return record | self.record

    def _notice_text(self) -> str:
        from houfeng.text.notices import docx, pdf

        try:
            return "\n".join((pdf if self.mime == PDF else docx).paragraphs(self.body))
        except HoufengError as error:
            self.record["error"] = str(error)
            return ""
