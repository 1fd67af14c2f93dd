"""Blocks as one HTML file that needs nothing else, not even a font."""

from base64 import b64encode
from collections.abc import Sequence
from html import escape
from pathlib import Path

from houfeng.charts.font import FAMILY
from houfeng.charts.svg import svg
from houfeng.quake.render.blocks import Block, Chart, Heading, Paragraph, Runs, Table, Tiles, printable

_STYLE = Path(__file__).parent / "static" / "briefing.css"
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; font-src data:"


def as_html(blocks: Sequence[Block], title: str, locale: str, font: bytes) -> bytes:
    face = f'@font-face {{ font-family: "{FAMILY}"; src: url(data:font/ttf;base64,{b64encode(font).decode()}); }}'
    lines = [
        "<!DOCTYPE html>",
        f'<html lang="{locale}"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        f"<title>{_text(title)}</title>",
        f"<style>\n{_STYLE.read_text('utf-8')}{face}\n</style></head><body><main>",
        *map(_block, blocks),
        "</main></body></html>\n",
    ]
    return "\n".join(lines).encode()


def _block(block: Block) -> str:
    match block:
        case Heading(text, level):
            return f"<h{level + 1}>{_text(text)}</h{level + 1}>"
        case Paragraph(runs, style):
            return f'<p class="{style}">{_runs(runs)}</p>'
        case Tiles(tiles):
            cells = (
                f"<div>{_text(label)}<b>{_text(value)}</b><small>{_text(note)}</small>"
                + (f"<mark>{_text(mark)}</mark></div>" if mark else "</div>")
                for label, value, note, mark in tiles
            )
            return f'<div class="tiles">{"".join(cells)}</div>'
        case Table():
            return _table(block)
        case Chart(drawings, caption):
            pictures = "".join(printable(svg(drawing, caption)) for drawing in drawings)
            return f"<figure><div>{pictures}</div><figcaption>{_text(caption)}</figcaption></figure>"


def _table(table: Table) -> str:
    classes = [' class="number"' if column.numeric else "" for column in table.columns]
    head = "".join(
        f'<th{kind} style="width:{width:.0f}%">{_text(column.title)}</th>'
        for column, kind, width in zip(table.columns, classes, table.widths(100), strict=True)
    )
    rows = (
        "".join(f"<td{kind}>{_runs(cell)}</td>" for cell, kind in zip(row, classes, strict=True)) for row in table.rows
    )
    body = "\n".join(f"<tr>{row}</tr>" for row in rows)
    return f'<div class="table"><table><thead><tr>{head}</tr></thead><tbody>\n{body}\n</tbody></table></div>'


def _runs(runs: Runs) -> str:
    return "".join(
        f'<a class="{run.style}" href="{escape(run.link)}" rel="noreferrer">{_text(run.text)}</a>'
        if run.link
        else f'<span class="{run.style}">{_text(run.text)}</span>'
        for run in runs
    )


def _text(text: str) -> str:
    return escape(printable(text))
