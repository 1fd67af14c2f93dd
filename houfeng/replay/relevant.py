"""Which pages count as relevant in a comparison."""

from pathlib import Path

from houfeng.errors import HoufengError
from houfeng.findings.index import FindingsIndex
from houfeng.inputs.examples import NO, YES
from houfeng.inputs.files import open_file, read_lines
from houfeng.inputs.tables import NoHeader, Row, read_table
from houfeng.job.folder import JobFolder
from houfeng.processors.fetch.recording import Recording
from houfeng.scope.canonical import canonical
from houfeng.scope.urls import normalize
from houfeng.text.words import fold


def from_findings(folder: JobFolder) -> set[str]:
    return {canonical(record["url"]) for record in FindingsIndex(folder).current()}


def from_file(path: Path, recording: Recording) -> tuple[set[str], int]:
    """The URLs of a list or table that are in the recording, and how many others it names."""
    try:
        rows = list(read_table(path, ["url"], ["label"]))
        labelled = any("label" in row for row in rows)
        listed = [str(row.get("url", "")) for row in rows if not labelled or _is_relevant(row, path)]
    except NoHeader:
        with open_file(path) as file:
            listed = [line.strip(' \t\n",;') for line in read_lines(file, path) if not line.startswith("#")]
    urls = {url for url in map(normalize, filter(None, listed)) if url}
    if not (found := {canonical(url) for url in urls if url in recording}):
        raise HoufengError(f"{path} names no URL that the job fetched; give one URL a line, or a `url` column")
    return found, sum(url not in recording for url in urls)


def _is_relevant(row: Row, path: Path) -> bool:
    label = fold(str(row.get("label", "0"))).removesuffix(".0")
    if label not in YES and label not in NO:
        raise HoufengError(f"{path}, line {row.line}: the label {label[:40]!r} is neither yes (1) nor no (0)")
    return label in YES
