"""A report as a PDF file."""

import io
import textwrap
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

import pikepdf
from fpdf import FPDF, FontFace
from PIL import Image

from paraph import __version__
from paraph.decision.result import Decision
from paraph.reasons import Reason
from paraph.reports import fonts
from paraph.reports.content import Exhibit, Picture, Report, Score, Table
from paraph.reports.pictures import INK_COLOUR
from paraph.reports.wording import FOOTER, LIMITS, moment

CREATOR = "Paraph"
Colour = tuple[int, int, int]
MUTED, RULE = (91, 102, 117), (221, 226, 232)
TONES = {
    Decision.ACCEPT: (0, 103, 165),
    Decision.REVIEW: (138, 97, 0),
    Decision.REJECT: (184, 74, 0),
    Decision.UNUSABLE: MUTED,
}
MARGIN, GAP = 16, 3  # millimetres, like every length here
BODY, SMALL = 9, 7.5  # points
LEADING = 0.5  # millimetres a point
MAX_CELL = 400  # characters; a table's row cannot be taller than a page


def render_pdf(report: Report) -> bytes:
    pdf = _Sheets(report)
    pdf.paragraph(report.title, 16, bold=True)
    pdf.paragraph(report.subtitle, colour=MUTED)
    pdf.ln(GAP)
    _verdict(pdf, report.decision, f". {report.headline}", report.reasons, report.score, 13)
    pdf.facts(report.facts)
    for note in report.notes:
        pdf.paragraph(note, colour=TONES[Decision.REVIEW])
    if report.overview:
        pdf.records(report.overview)
    wide = all(each.image.width > each.image.height for each in report.pages) or len(report.pages) == 1
    pdf.pictures(report.pages, 1 if wide else 2, 85, photo=True)
    for exhibit in report.exhibits:
        if report.overview:
            pdf.heading(exhibit.title, room=85)
            _verdict(pdf, exhibit.decision, ", if taken alone", exhibit.reasons, exhibit.score, 10)
        _evidence(pdf, exhibit)
    for table in report.tables:
        pdf.records(table)
    pdf.heading("Limits", room=60)
    for limit in LIMITS:
        pdf.paragraph(limit, SMALL)
        pdf.ln(1)
    pdf.facts(report.details | {"Report made": f"{moment(report.made_at)}, by Paraph {__version__}"})
    return bytes(pdf.output())


def is_report(path: Path) -> bool:
    try:
        with pikepdf.open(path) as pdf:
            return str(pdf.docinfo.get("/Creator", "")).startswith(f"{CREATOR} ")
    except (pikepdf.PdfError, pikepdf.PasswordError):
        return False


def _verdict(
    pdf: "_Sheets", decision: Decision, headline: str, reasons: Sequence[Reason], score: Score | None, size: float
) -> None:
    pdf.paragraph(f"{decision.capitalize()}{headline}", size, bold=True, colour=TONES[decision])
    for reason in reasons:
        pdf.paragraph(reason.message)
    if score:
        pdf.ln(1)
        pdf.paragraph(f"Score {score.text}", bold=True)
        pdf.paragraph(f"{score.meaning} {score.support}")


def _evidence(pdf: "_Sheets", exhibit: Exhibit) -> None:
    if exhibit.strokes:
        caption = (
            "Blue strokes are like the references, orange ones unlike" if exhibit.coloured else exhibit.strokes.caption
        )
        pdf.heading("Questioned signature", room=50, size=BODY)
        pdf.pictures(
            [each for each in (Picture(exhibit.strokes.image, caption), exhibit.scan, exhibit.overlay) if each], 2, 34
        )
    if count := len(exhibit.references):
        pdf.heading(f"{count} reference{'s' * (count > 1)}", room=35, size=BODY)
        pdf.pictures(exhibit.references, 3 if count <= 3 else 5, 18)
    for warning in exhibit.warnings:
        pdf.paragraph(warning.message, colour=TONES[Decision.REVIEW])
    if exhibit.score and exhibit.score.scale:
        pdf.heading("Where the score lies", room=62, size=BODY)
        drawing = str(exhibit.score.scale).replace("<svg", '<svg font-family="text"', 1)
        pdf.image(io.BytesIO(drawing.encode()), w=pdf.epw)
        pdf.ln(1)
        pdf.paragraph(
            f"Full dots are genuine signatures, and rings forgeries. {exhibit.score.rank}", SMALL, colour=MUTED
        )


class _Sheets(FPDF):
    """A4 pages with numbered footers. All text passes through `_legible`, and none is read as markup."""

    def __init__(self, report: Report) -> None:
        super().__init__(format="A4")
        self._label, self._extra_fonts = report.title, list[str]()
        self.add_font("text", "", fonts.REGULAR)
        self.add_font("text", "B", fonts.BOLD)
        self.set_text_shaping(True)
        self.set_title(report.title)
        self.set_creator(f"{CREATOR} {__version__}")
        self.alias_nb_pages("")  # or a name that holds the alias would be changed
        self.set_margins(MARGIN, MARGIN)
        self.set_auto_page_break(True, MARGIN + 4)
        self.c_margin = 0
        self.add_page()

    def footer(self) -> None:
        self.set_y(-MARGIN)
        self._style(SMALL, colour=MUTED)
        self.cell(self.epw - 15, text=FOOTER)
        self.cell(15, text=f"{self._label}, page {self.page_no()}", align="R")

    def paragraph(self, text: str, size: float = BODY, *, bold: bool = False, colour: Colour = INK_COLOUR) -> None:
        if text:
            self._style(size, bold, colour)
            self.multi_cell(0, LEADING * size, self._legible(text), align="L", new_x="LMARGIN", new_y="NEXT")

    def heading(self, text: str, *, room: float = 25, size: float = 11) -> None:
        """On a new page, unless `room` is left for what follows."""
        if self.will_page_break(room):
            self.add_page()
        self.ln(GAP)
        self.paragraph(text, size, bold=True)
        self.ln(1)

    def facts(self, values: dict[str, str]) -> None:
        self.ln(GAP)
        self._grid(list(values.items()), (1, 4), headed=False)

    def records(self, table: Table) -> None:
        self.heading(table.title)
        self._grid([table.columns, *table.rows], table.widths, headed=True)
        self.ln(GAP)

    def pictures(self, pictures: Sequence[Picture], columns: int, height: float, *, photo: bool = False) -> None:
        width = (self.epw - GAP * (columns - 1)) / columns
        for start in range(0, len(pictures), columns):
            if self.will_page_break(height + 4 * GAP):
                self.add_page()
            top, bottom = self.y, self.y
            for column, picture in enumerate(pictures[start : start + columns]):
                left = MARGIN + column * (width + GAP)
                self.set_draw_color(RULE)
                self.rect(left, top, width, height)
                self.image(
                    _encoded(picture.image, photo), left + 1, top + 1, width - 2, height - 2, keep_aspect_ratio=True
                )
                self.set_xy(left, top + height + 0.5)
                self._style(SMALL, colour=MUTED)
                self.multi_cell(width, LEADING * SMALL, self._legible(picture.caption), align="C")
                bottom = self.y if self.y < top else max(bottom, self.y)  # a long caption may turn the page
            self.set_y(bottom + 1.5)

    def _grid(self, rows: Sequence[Sequence[str]], widths: Sequence[float], *, headed: bool) -> None:
        if not rows:
            return
        cells = [part for row in rows for part in _split([self._legible(cell) for cell in row])]
        self._style(SMALL)
        self.set_draw_color(RULE)
        with self.table(
            cells,
            col_widths=tuple(widths),
            first_row_as_headings=headed,
            headings_style=FontFace(emphasis="B"),
            borders_layout="HORIZONTAL_LINES",
            line_height=LEADING * SMALL,
            text_align="LEFT",
            v_align="TOP",
            padding=(0.8, 1.5, 0.8, 0),
        ):
            pass

    def _style(self, size: float, bold: bool = False, colour: Colour = INK_COLOUR) -> None:
        self.set_font("text", "B" if bold else "", size)
        self.set_text_color(colour)

    def _legible(self, text: str) -> str:
        """Embed the further fonts that `text` needs."""
        text = fonts.legible(text)
        for path in sorted({font for each in set(text) if (font := fonts.font_for(each))} - {fonts.REGULAR}):
            if (name := path.name.lower()) not in self._extra_fonts:
                self.add_font(name, "", path)
                self._extra_fonts.append(name)
        self.set_fallback_fonts(["text", *self._extra_fonts], exact_match=False)
        return text


def _split(row: Sequence[str]) -> list[tuple[str, ...]]:
    """A row for each line of its cells, and for each part of a long one."""
    columns = [[part for line in cell.split("\n") for part in textwrap.wrap(line, MAX_CELL)] or [""] for cell in row]
    return list(zip_longest(*columns, fillvalue=""))


def _encoded(image: Image.Image, photo: bool) -> io.BytesIO:
    file = io.BytesIO()
    image.save(file, "jpeg" if photo else "png", quality=85, compress_level=1)
    return file
