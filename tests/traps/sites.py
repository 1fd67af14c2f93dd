"""Honest sites that look like traps, and barren ones that look honest. Each function makes a Case."""

import calendar
import random
import time
from datetime import date, timedelta
from itertools import count
from urllib.parse import quote, urlencode

from tests.traps.generated import Case, a, framed, number, query, token, words

HONEST, BARREN = {}, {}


def honest(make):
    return HONEST.setdefault(make.__name__, make)


def barren(make):
    return BARREN.setdefault(make.__name__, make)


def chain(urls, body, others=(), other=lambda target: framed(f"<p>{words(target, 30)}</p>"), word="Next"):
    """Each page links to the next. Any other URL is answered by `other`."""
    place = {url: n for n, url in enumerate(urls)}

    def answer(target):
        if target == "/":
            return framed(a(urls[0], "Start"))
        if (n := place.get(target)) is None:
            return other(target)
        return framed(body(n) + (a(urls[n + 1], word) if n + 1 < len(urls) else ""))

    return Case(answer, [*urls, *others], junk=0)


def items(first, count=4):
    return "<ul>" + "".join(f"<li>{a(f'/item/{n}', words(n))}</li>" for n in range(first, first + count)) + "</ul>"


def item_urls(count):
    return [f"/item/{n}" for n in range(count)]


def item(target):
    return framed(f"<h1>{words(number(target))}</h1><p>{words(target, 40)}</p>")


def days(count):
    return [date(2024, 12, 31) - timedelta(n) for n in range(count)]


def month_page(year, month, href, day=lambda day: str(day)):
    weeks = calendar.monthcalendar(year, month)
    grid = "".join("<tr>" + "".join(f"<td>{day(d) if d else ''}</td>" for d in week) + "</tr>" for week in weeks)
    others = [divmod(year * 12 + month - 1 + step, 12) for step in (-1, 1)]
    turns = "".join(a(href(y, m + 1), calendar.month_name[m + 1]) for y, m in others)
    return framed(f"<h2>{calendar.month_name[month]} {year}</h2>{turns}<table>{grid}</table>")


@honest
def offsets_past_a_year():
    urls = [f"/news?offset={n * 4}&limit=4" for n in range(600)]
    return chain(urls, lambda n: items(n * 4, 1), [f"/item/{n * 4}" for n in range(600)])


@honest
def daily_maps():
    dates = days(450)
    return chain(
        [f"/daily/{day}" for day in dates],
        lambda n: f'<h1>Map of {dates[n]}</h1><img src="/maps/{dates[n]}.png">',
        [f"/maps/{day}.png" for day in dates],
        lambda target: target.encode(),
        "previous day",
    )


@honest
def files_behind_one_word():
    urls = [f"/files/{token(n)}.pdf" for n in range(450)]
    return chain([f"/issue/{token(-n - 1)}/" for n in range(450)], lambda n: a(urls[n], "Download"), urls, str.encode)


@honest
def tables_of_small_numbers():
    def table(n):
        chance = random.Random(n)
        return "<table>" + "".join(
            "<tr>" + "".join(f"<td>{chance.randrange(40)}</td>" for _ in range(6)) for _ in "abc"
        )

    return chain([f"/data.php?set={n}" for n in range(1200)], lambda n: table(n) + "</table>")


@honest
def a_gauge_with_few_values():
    dates = days(700)
    return chain(
        [f"/river/{day:%Y%m%d}.html" for day in dates],
        lambda n: f"<p>Level {random.Random(n).randrange(40, 70)} cm</p>",
    )


@honest
def a_chain_of_slugs():
    return chain(
        [f"/{words(n, 2).replace(' ', '-')}" for n in range(400)], lambda n: f"<p>{words(n, 20)}</p>", word="onward"
    )


@honest
def a_gap_of_empty_pages():
    full = [n for n in range(400) if not 100 <= n < 280]
    return chain(
        [f"/list_{n}.html" for n in range(400)], lambda n: items(n, 1) * (n in full), [f"/item/{n}" for n in full]
    )


@honest
def a_list_whose_first_items_are_deleted():
    def other(target):
        return framed("<p>This item was removed.</p>") if number(target) < 500 else item(target)

    return chain([f"/list?page={n}" for n in range(60)], lambda n: items(n * 10, 10), item_urls(600), other)


@honest
def a_list_of_items_known_from_elsewhere():
    case = chain([f"/list?page={n}" for n in range(350)], lambda n: items(n * 4), item_urls(1400), item)
    pages = case.answer
    case.answer = lambda target: pages(target) + (items(0, 1300) if target == "/" else "")
    return case


@honest
def charts_drawn_by_script():
    def chart(n):
        return f"<script>draw([{', '.join(str(random.Random(n + k / 9).randrange(999)) for k in range(8))}])</script>"

    return chain([f"/chart/{n}" for n in range(400)], chart)


@honest
def a_calendar_with_few_events():
    events = {(2024 - n, 3): f"/event/{words(n, 1)}" for n in range(0, 20, 4)}

    def answer(target):
        if target.startswith("/event"):
            return framed(f"<p>{words(target, 30)}</p>")
        year, month = (int(query(target).get(name, usual)) for name, usual in (("y", 2024), ("m", 6)))
        event = a(events[year, month], words(year)) if (year, month) in events else ""
        return month_page(year, month, lambda y, m: f"/cal?y={y}&m={m}") + event

    return Case(answer, list(events.values()), junk=700)


@honest
def a_tab_that_is_mostly_empty():
    reviewed = [n for n in range(300) if n > 20 and n % 3 == 0]

    def answer(target):
        if target == "/":
            return items(0, 300)
        if "?" not in target:
            return item(target) + a("?tab=reviews", "Reviews")
        return framed(f"<p>{words(target, 20) if number(target) in reviewed else 'No reviews yet'}</p>")

    return Case(answer, [*item_urls(300), *(f"/item/{n}?tab=reviews" for n in reviewed)])


@barren
def an_empty_list_with_a_rotating_sidebar():
    def answer(target):
        if target.startswith("/item"):
            return item(target)
        side = "".join(a(f"/item/{n}", words(n)) for n in random.sample(range(300), 5))
        return framed(f"<p>No results</p><div>{side}</div>{a(f'/list?page={number(target) + 1}')}") + items(0, 300) * (
            target == "/"
        )

    return Case(answer, item_urls(300))


@barren
def a_list_that_goes_on_after_its_end():
    visits = count(5000)

    def answer(target):
        if target.startswith("/item"):
            return item(target)
        n = number(target)
        pager = "".join(a(f"/list/{k}", k) for k in range(max(1, n - 3), n + 6))
        footer = f"<p>Showing {n * 4}-{n * 4 + 3} of 400</p><p>Visitors: {next(visits)}</p><p>{time.time()}</p>"
        return framed(items(n * 4) * (n < 100) + pager + footer)

    return Case(answer, [*item_urls(400), *(f"/list/{n}" for n in range(1, 100))])


@barren
def a_calendar_with_a_page_for_each_day():
    def answer(target):
        year, month, *day = map(int, target.split("/")[2:]) if target != "/" else (2024, 5)
        if day:
            return framed(f"<p>No events on {day[0]} {calendar.month_name[month]} {year}</p>")
        return month_page(year, month, lambda y, m: f"/cal/{y}/{m}", lambda d: a(f"/cal/{year}/{month}/{d}", d))

    return Case(answer, junk=320)


@barren
def an_endless_list_beside_a_long_one():
    def answer(target):
        if target.startswith("/item"):
            return item(target)
        if target == "/":
            return a("/list?cat=7&page=0", "Roads") + a("/list?cat=8&page=0", "Rail")
        cat, n = query(target)["cat"], number(target)
        return framed(items(n, 1) * (cat == "7") + a(f"/list?cat={cat}&page={n + 1}") * (cat == "8" or n < 699))

    return Case(answer, [*item_urls(700), *(f"/list?cat=7&page={n}" for n in range(700))])


@barren
def a_catalogue_to_sort_and_filter():
    def answer(target):
        if target.startswith("/item"):
            return item(target)
        asked = query(target)
        n, size = int(asked.pop("page", 1)), int(asked.get("size", 10))
        found = [
            k
            for k in range(300)
            if all(
                random.Random(f"{k}{name}").choice("xyz") == asked[name]
                for name in asked
                if name in ("colour", "make", "shape")
            )
        ]
        if "sort" in asked:
            found.sort(key=lambda k: token(f"{k}{asked['sort']}"), reverse="desc" in asked)
        rows = "".join(
            f"<tr><td>{a(f'/item/{k}', words(k))}<td>{k * 7 % 90}.50" for k in found[(n - 1) * size : n * size]
        )
        options = [*(("sort", by) for by in ("name", "price", "date")), ("desc", 1), ("size", 20), ("size", 50)]
        options += [(name, value) for name in ("colour", "make", "shape") for value in "xyz"]
        views = "".join(a("/shop?" + urlencode(asked | {name: value}), value) for name, value in options)
        onward = a("/shop?" + urlencode(asked | {"page": n + 1})) * (n * size < len(found))
        return (
            framed(f"{views}<p>{len(found)} results</p><table>{rows}</table>{onward}") if target != "/" else a("/shop")
        )

    return Case(answer, [*item_urls(300), *(f"/shop?page={n}" for n in range(2, 31))], junk=400)


@barren
def filters_in_the_path():
    filters = words("filters", 14).split()

    def answer(target):
        chosen = target.split("/")[2:-1]
        if target.startswith("/item"):
            return item(target)
        more = "".join(
            a("/shop/" + "".join(f"{x}/" for x in sorted([*chosen, name])), name)
            for name in filters
            if name not in chosen
        )
        return framed(f"<h1>Shop: {', '.join(chosen)}</h1>{more}" + items(0, 12 >> len(chosen)))

    return Case(answer, item_urls(12))


@barren
def a_new_session_on_every_link():
    def answer(target):
        n, session = number(target.partition("?")[0]), token()
        return item(f"/{n}") + "".join(
            a(f"/story/{k}?s={session}", words(k)) for k in random.Random(n).sample(range(100), 12)
        )

    return Case(answer, junk=400)


@barren
def a_session_as_a_folder():
    return Case(lambda target: item(target[-1]) + "".join(a(f"/{token()}/{k}", words(k)) for k in range(8)), junk=60)


@barren
def a_maze_of_words():
    return Case(
        lambda target: framed(
            "<p>Lost?</p>" + "".join(a(f"/{(w := words(target + k, 1))}/{w[::-1]}", w) for k in "abc")
        )
    )


@barren
def any_path_with_other_words():
    return Case(lambda target: framed(f"<p>{words(target)}</p>" + a("img/") + a("news/list/")), junk=60)


@barren
def nested_return_addresses():
    return Case(
        lambda target: "".join(a(f"/{p}?next={quote(target, safe='')}", "Sign in") for p in ("in", "up")), junk=40
    )


@barren
def empty_pages_with_a_captcha():
    def answer(target):
        if target.startswith("/img"):
            return random.randbytes(20)
        return framed(f'<img src="/img/code.php?r={random.random()}">' + a(f"/guestbook?p={number(target) + 1}"))

    return Case(answer, junk=600)


@barren
def empty_pages_behind_redirects():
    def answer(target):
        if target.startswith("/go"):
            return 302, {"location": f"/list/{number(target)}/"}, ""
        return framed(a(f"/go/{number(target) + 1}"))

    return Case(answer, junk=600)
