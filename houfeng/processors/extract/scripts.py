"""Links in scripts: redirects, handlers, imports, and guesses."""

import re

_REDIRECT = re.compile(
    r"""\s*(?:<!--\s*)?(?:(?:(?:window\.)?(?:setTimeout\s*\(|onload\s*=)|\$\()\s*(?:function\s*\(\)\s*\{|\(\)\s*=>\s*\{?|["'])\s*){0,2}"""
    r"""(?:(?:window|document|self|top|parent)\.)*location(?:\.href\s*=|\s*=|\.(?:replace|assign)\()"""
    r"""\s*["']([^"'\s]+)["']\s*\)?\s*(?:[;,}"']|$)"""
)
_DESTINATION = re.compile(
    r"""(?:location(?:\.href)?\s*=|location\.(?:replace|assign)\(|(?<![\w$])(?<!xhr\.)open\((?!.GET|.POST))"""
    r"""\s*(["'])([^"'\s]{1,2000})\1(?!\s*\+)"""
)
_MODULE = r"""["']((?:\.{0,2}/|https?://)[^"'\s]{1,500})["']"""
_IMPORTS = [  # each starts with a literal, which is quick to find
    re.compile(rf"import(?<![\w$.]import)\s*(?:[\w$*,\s{{}}]{{1,2000}}?from\s*|\(\s*)?{_MODULE}(?!\s*\+)"),
    re.compile(rf"export(?<![\w$.]export)\s*[*{{][\w$*,\s}}]{{0,2000}}?from\s*{_MODULE}"),
    re.compile(r"""new URL\(\s*["']([^"'\s]{1,500}\.\w{2,5})["']\s*,\s*import\.meta\.url"""),
]
_DATA_FILE = re.compile(r"""(?:getJSON\(|fetch\(|\.get\(|url\s*:)\s*["']([\w./:%-]{1,500}\.json)["'](?!\s*\+)""")
_RELOAD = re.compile(r"\s*(?:(?:window|document|self)\.)?location\.reload\(")
_STRING = re.compile(r"""["']((?:https?:)?[\w./\\-][^"'\s<>{}|^]{1,500})["']""")
_LIKELY = re.compile(r"(?:https?:)?//[\w.-]+.*|\.{0,2}/[\w%~-].*|[\w/-]+\.(?:s?html?|php|aspx?|jsp|pdf|docx?)(?:\?.*)?")


def redirect(script: str) -> list[str]:
    """Where a script goes whose first act is to leave the page; "" is the page itself."""
    found = _REDIRECT.match(script)
    return [found[1]] if found else [""] if _RELOAD.match(script) else []


def destinations(script: str) -> list[str]:
    """The pages that a script opens, if it names them whole and asks for no confirmation first."""
    if ("location" not in script and "open(" not in script) or "confirm" in script.lower():
        return []
    return [url for _, url in _DESTINATION.findall(script)]


def imports(script: str) -> list[str]:
    """What a module names relative to itself. A bare name needs an import map, which is read where it stands."""
    return [url for pattern in _IMPORTS for url in pattern.findall(script)] if "port" in script else []


def data_files(script: str) -> list[str]:
    """The static JSON files that a script loads. Other addresses may count or change something."""
    return _DATA_FILE.findall(script) if ".json" in script else []


def guesses(script: str) -> list[str]:
    strings = (each.replace("\\/", "/") for each in _STRING.findall(script))
    return [each for each in strings if _LIKELY.fullmatch(each)]
