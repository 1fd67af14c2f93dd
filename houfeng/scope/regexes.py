"""Regular expressions that users write."""

import math
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

MAX_LENGTH = 100_000
MAX_UNROLLED = 1_000_000  # the compiler takes about 250 bytes for each


@lru_cache(maxsize=5000)
def compile_regex(pattern: str) -> Any:
    """Compiled by the `regex` package, which knows `re`'s syntax and most of Java's. Raises ValueError."""
    import regex

    if len(pattern) > MAX_LENGTH or unrolled_size(pattern) > MAX_UNROLLED:
        raise ValueError("a regular expression that is shorter or has smaller {counts}")
    try:
        return regex.compile(pattern)
    except Exception as error:  # odd patterns raise more than regex.error
        raise ValueError(f"a regular expression ({error})") from None


def any_found(patterns: Iterable[str], text: str) -> bool:
    return any(compile_regex(pattern).search(text) for pattern in patterns)


def unrolled_size(pattern: str) -> int:
    """An upper bound on its size once x{n} is written out n times, as the compiler does. Only groups can nest."""
    text = re.sub(r"\s", "", pattern)
    of_groups = [int(count) or 1 for count in re.findall(r"\)\{0*([0-9]{1,9})", text)]
    counts = [int(count) for count in re.findall(r"(?<!\))\{0*([0-9]{1,9})", text)]
    return (len(text) + sum(counts)) * math.prod(of_groups)
