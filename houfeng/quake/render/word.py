"""Blocks as a Word document that carries its own font."""

from collections.abc import Sequence
from datetime import UTC, datetime
from io import BytesIO
from typing import Any
from uuid import UUID

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH as Align
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm, Pt, RGBColor
from lxml import etree
from xxhash import xxh3_128_digest

from houfeng.charts.font import FAMILY
from houfeng.charts.png import png
from houfeng.charts.shapes import FAINT, INK
from houfeng.quake.render.blocks import (
    ACCENT,
    ALERT,
    CAUTION,
    RULE,
    SHADE,
    Block,
    Chart,
    Heading,
    Paragraph,
    Run,
    Runs,
    Table,
    Tiles,
    printable,
)

BULLET = "•"
_MARGIN, _WIDTH = 20, 170  # millimetres, on A4
_PARAGRAPHS = {"body": "Normal", "subtitle": "Subtitle", "item": "List Bullet", "note": "Note", "preface": "Note"}
_PARAGRAPHS |= {"issue": "Issue", "alert": "Alert"}
_STYLES = {  # points of type, line, space before and space after; colour; alignment
    "Normal": (10.5, 17, 0, 6, INK, Align.LEFT),
    "Title": (20, 28, 0, 4, INK, Align.CENTER),
    "Issue": (10.5, 17, 0, 2, INK, Align.CENTER),
    "Alert": (9.5, 16, 2, 6, INK, Align.LEFT),
    "Subtitle": (9, 15, 0, 10, FAINT, Align.CENTER),
    "Heading 1": (14, 20, 14, 6, ACCENT, Align.LEFT),
    "Heading 2": (11, 17, 9, 3, INK, Align.LEFT),
    "List Bullet": (10.5, 17, 0, 3, INK, Align.LEFT),
    "Note": (8.5, 13, 5, 4, FAINT, Align.LEFT),
    "Picture": (10.5, None, 8, 8, INK, Align.CENTER),
    "Cell": (9, 13.5, 2.5, 2.5, INK, Align.LEFT),
    "Tile": (9, 13, 4, 0, INK, Align.CENTER),
    "Tile Value": (17, 24, 0, 0, ALERT, Align.CENTER),
    "Tile Note": (8, 12, 0, 5, FAINT, Align.CENTER),
    "Tile Mark": (8, 13, 0, 5, INK, Align.CENTER),
    "Footer": (8.5, 13, 0, 0, FAINT, Align.CENTER),
}
_BOLD = {"Title", "Heading 1", "Heading 2", "Tile Value"}


def as_word(blocks: Sequence[Block], title: str, locale: str, font: bytes) -> bytes:
    writer = _Writer(title, locale)
    for block in blocks:
        writer.add(block)
    writer.embed(font)
    file = BytesIO()
    writer.document.save(file)
    return file.getvalue()


class _Writer:
    def __init__(self, title: str, locale: str) -> None:
        self.document: Any = docx.Document()
        about = self.document.core_properties
        about.title, about.language, about.author, about.comments = printable(title)[:255], locale, "Houfeng", ""
        about.created = about.modified = datetime.now(UTC)
        page = self.document.sections[0]
        page.page_width, page.page_height = Mm(_WIDTH + 2 * _MARGIN), Mm(297)
        page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(_MARGIN)
        page.footer.paragraphs[0]._p.append(_xml('<w:fldSimple w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>'))
        self._style_ids = {name: self._define(name, locale) for name in _STYLES}
        self._after_table = False
        for level in self.document.part.numbering_part.element.xpath("//w:lvl[w:pStyle/@w:val='ListBullet']"):
            level.find(qn("w:lvlText")).set(qn("w:val"), BULLET)  # the template's needs the Symbol font
            level.remove(level.find(qn("w:rPr")))

    def add(self, block: Block) -> None:
        match block:
            case Heading(text, level):
                name = f"Heading {level}" if level else "Title"
                paragraph = self._fill(self.document.add_paragraph(), name, [Run(text)])
                paragraph.paragraph_format.keep_with_next = True
            case Paragraph(runs, style):
                paragraph = self._fill(self.document.add_paragraph(), _PARAGRAPHS[style], runs)
                paragraph.paragraph_format.keep_with_next = style == "preface" or None
            case Tiles():
                self._tiles(block)
            case Table():
                self._table(block)
            case Chart():
                self._chart(block)
        self._after_table = isinstance(block, Tiles | Table)

    def embed(self, font: bytes) -> None:
        """As ECMA-376 has it: the font's first 32 bytes are masked with its key, read backwards."""
        key = UUID(bytes=xxh3_128_digest(font))
        masked = bytes(byte ^ mask for byte, mask in zip(font, key.bytes[::-1] * 2, strict=False)) + font[32:]
        kind = "application/vnd.openxmlformats-officedocument.obfuscatedFont"
        part = Part(PackURI("/word/fonts/font1.odttf"), kind, masked, self.document.part.package)
        table = self.document.part.part_related_by(RELATIONSHIP_TYPE.FONT_TABLE)
        fonts = _xml(
            f'<w:fonts><w:font w:name="{FAMILY}"><w:altName w:val="Microsoft YaHei"/><w:charset w:val="86"/>'
            '<w:family w:val="swiss"/><w:pitch w:val="variable"/>'
            f'<w:embedRegular r:id="{table.relate_to(part, RELATIONSHIP_TYPE.FONT)}" '
            f'w:fontKey="{{{str(key).upper()}}}" w:subsetted="1"/></w:font></w:fonts>'
        )
        table._blob = etree.tostring(fonts, encoding="UTF-8", standalone=True)
        zoom = self.document.settings.element.find(qn("w:zoom"))  # the schema fixes the order of settings
        zoom.set(qn("w:percent"), "100")
        zoom.addnext(_xml("<w:saveSubsetFonts/>"))
        zoom.addnext(_xml("<w:embedTrueTypeFonts/>"))
        for mode in self.document.settings.element.xpath("//w:compatSetting[@w:name='compatibilityMode']"):
            mode.set(qn("w:val"), "15")

    def _define(self, name: str, locale: str) -> str:
        size, line, before, after, color, alignment = _STYLES[name]
        styles = self.document.styles
        style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        for unwanted in style.element.xpath("w:rPr | w:pPr/w:pBdr | w:pPr/w:contextualSpacing"):
            unwanted.getparent().remove(unwanted)
        style.font.name = "Arial" if locale.startswith("en") else FAMILY  # whose quotation marks are too wide
        style.font.size, style.font.bold = Pt(size), name in _BOLD
        style.font.color.rgb = RGBColor.from_string(color[1:])
        style.element.rPr.rFonts.set(qn("w:eastAsia"), FAMILY)
        style.element.rPr.append(_xml('<w:lang w:val="en-GB" w:eastAsia="zh-CN"/>'))  # else lines break inside numbers
        form = style.paragraph_format
        form.space_before, form.space_after, form.alignment = Pt(before), Pt(after), alignment
        form.line_spacing, form.widow_control = Pt(line) if line else 1, True
        if name == "Subtitle":
            rule = f'<w:pBdr><w:bottom w:val="single" w:sz="12" w:space="6" w:color="{ALERT[1:]}"/></w:pBdr>'
            style.element.pPr.spacing.addprevious(_xml(rule))
        elif name in ("Alert", "Tile Mark"):
            style.element.pPr.spacing.addprevious(_xml(f'<w:shd w:val="clear" w:color="auto" w:fill="{CAUTION[1:]}"/>'))
        return style.style_id

    def _fill(self, paragraph: Any, style: str, runs: Runs) -> Any:
        paragraph._p.style = self._style_ids[style]  # by name, python-docx would search all styles each time
        for run in runs:
            added = paragraph.add_run(printable(run.text))
            if run.style == "strong":
                added.bold = True
            elif run.style == "faint":
                added.font.size = Pt(8.5)
            if run.link or run.style == "faint":
                added.font.color.rgb = RGBColor.from_string((ACCENT if run.link else FAINT)[1:])
            if run.link:
                relation = self.document.part.relate_to(run.link, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
                link = _xml(f'<w:hyperlink r:id="{relation}"/>')
                paragraph._p.append(link)
                link.append(added._r)
        return paragraph

    def _grid(self, widths: Sequence[float], borders: str) -> Any:
        if self._after_table:  # Word would join the two
            gap = self.document.add_paragraph().paragraph_format
            gap.line_spacing, gap.space_after = Pt(8), 0
        grid = self.document.add_table(0, len(widths))
        grid.autofit = False
        for column, width in zip(grid.columns, widths, strict=True):
            column.width = Mm(width)
        grid._tbl.tblPr.find(qn("w:tblLayout")).addprevious(_xml(f"<w:tblBorders>{borders}</w:tblBorders>"))
        return grid

    def _row(self, grid: Any, shaded: bool) -> Any:
        row = grid.add_row()
        row._tr.get_or_add_trPr().append(_xml("<w:cantSplit/>"))
        for cell in row.cells if shaded else ():
            cell._tc.get_or_add_tcPr().append(_xml(f'<w:shd w:val="clear" w:color="auto" w:fill="{SHADE[1:]}"/>'))
        return row

    def _tiles(self, block: Tiles) -> None:
        count = len(block.tiles)
        grid = self._grid([_WIDTH / count] * count, '<w:insideV w:val="single" w:sz="36" w:color="FFFFFF"/>')
        for cell, tile in zip(self._row(grid, shaded=True).cells, block.tiles, strict=True):
            self._fill(cell.paragraphs[0], "Tile", [Run(tile.label)])
            self._fill(cell.add_paragraph(), "Tile Value", [Run(tile.value)])
            self._fill(cell.add_paragraph(), "Tile Note", [Run(tile.note)])
            if tile.mark:
                self._fill(cell.add_paragraph(), "Tile Mark", [Run(tile.mark)])

    def _table(self, table: Table) -> None:
        line = f'w:val="single" w:sz="4" w:color="{RULE[1:]}"'
        grid = self._grid(table.widths(_WIDTH), f"<w:bottom {line}/><w:insideH {line}/>")
        head = [[Run(column.title, style="strong")] for column in table.columns]
        for number, cells in enumerate([head, *table.rows]):
            row = self._row(grid, shaded=number == 0)
            if number == 0:
                row._tr.trPr.append(_xml("<w:tblHeader/>"))
            for at, (cell, runs, column) in enumerate(zip(row.cells, cells, table.columns, strict=True)):
                form = self._fill(cell.paragraphs[0], "Cell", runs).paragraph_format
                if column.numeric:
                    form.alignment = Align.RIGHT
                elif at and table.columns[at - 1].numeric:
                    form.left_indent = Mm(4)
                if number < min(2, len(table.rows)) or number == len(table.rows) - 1:  # no row alone on a page
                    form.keep_with_next = True

    def _chart(self, chart: Chart) -> None:
        paragraph = self._fill(self.document.add_paragraph(), "Picture", [])
        paragraph.paragraph_format.keep_together = True
        scale = (_WIDTH - 1) / sum(drawing.width for drawing in chart.drawings)
        for drawing in chart.drawings:
            picture = paragraph.add_run().add_picture(BytesIO(png(drawing)), Mm(drawing.width * scale))
            picture._inline.attrib.update(dict.fromkeys(("distT", "distB", "distL", "distR"), "0"))
            picture._inline.docPr.set("descr", printable(chart.caption))
        paragraph.add_run().add_break()  # in a paragraph of its own, LibreOffice may leave it for the next page
        self._fill(paragraph, "Picture", [Run(chart.caption, style="faint")])


def _xml(markup: str) -> Any:
    """An element from our own markup, which never holds a site's text."""
    return parse_xml(f"<w:root {nsdecls('w', 'r')}>{markup}</w:root>")[0]
