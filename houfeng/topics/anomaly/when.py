"""When a phenomenon was seen, from words such as 5月9日 or 昨晚 and the day of the report."""

from houfeng.text.dates import day_of, find_dates, find_partial_dates, plain
from houfeng.text.words import fold


def seen_on(text: str, published: str | None) -> str | None:
    """The first day that the text names, in ISO 8601 (--05-09 if no year is known); else the day of the report."""
    text, reported = plain(fold(text)), day_of(published)
    if dates := find_dates(text):
        return dates[0].iso
    days = [each for each in find_partial_dates(text, reported) if each.day and not each.is_dateline]
    if reported is None:
        return next((f"--{each.month:02}-{each.day:02}" for each in days if each.month), published)
    past = (day for each in days if (day := each.complete(reported)) and day <= reported.isoformat())
    return next(past, reported.isoformat())
