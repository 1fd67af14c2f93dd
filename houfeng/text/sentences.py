"""Chinese and English text, cut into sentences."""

import re
from collections.abc import Iterator

_ABBREVIATED = (
    r"(?<!\b[A-Z]\.)(?<!\b[ap]\.m\.)(?<!\b(?:Mr|Ms|Dr|St|Mt|No|Lt)\.)"
    r"(?<!\b(?:Mrs|Gov|Gen|Col|Jan|Feb|Aug|Sep|Oct|Nov|Dec)\.)(?<!\b(?:Sept|Prof)\.)"
)
_END = re.compile(  # it opens with the mark, so that the search skips all other characters
    r"[。！？.!?](?:"
    r"(?:(?<=[。！？])|(?<=[\u4e00-\u9fff][!?]))[。！？!?]*[”」』]?"
    r"|(?<=[!?])(?=[\u4e00-\u9fff])"
    rf"|{_ABBREVIATED}[\"”]?(?= +[A-Z\d\"“]))"
)


def sentences(text: str, longest: int = 600) -> Iterator[str]:
    """Each sentence with its closing marks, stripped. A line's end is a sentence's end.

    A run of more than `longest` characters comes in pieces. An English sentence must start with a capital or a digit,
    so split text before you fold it.

    >>> list(sentences("Dr. Li said 5.9. “快跑！”他说。"))
    ['Dr. Li said 5.9.', '“快跑！”', '他说。']
    """
    for line in text.splitlines():
        start = 0
        for end in (*(match.end() for match in _END.finditer(line)), len(line)):
            sentence, start = line[start:end].strip(), end
            for at in range(0, len(sentence), longest):
                yield sentence[at : at + longest]
