"""All the signatures or fields of a document at a glance: a table, and its pages with numbered boxes."""

from collections.abc import Sequence
from contextlib import suppress

from PIL import Image, ImageDraw

from paraph.decision.result import Decision, FieldResult, FieldState
from paraph.errors import UnusableImage
from paraph.images import ImageSource, Page, open_document
from paraph.ink.sides import Sides, scaled, widened
from paraph.reports.content import Picture, Table
from paraph.reports.exhibits import Judged
from paraph.reports.wording import signed

MAX_PAGES, MAX_EXHIBITS = 8, 12
PAGE_SIZE = 1400, 1400
BOX_COLOUR = (0, 103, 165)

Place = tuple[int | None, Sides | None]


def marked_pages(source: ImageSource, places: Sequence[Place]) -> list[Picture]:
    """The pages that `places` name, with their boxes numbered from 1. Pages that cannot be read are left out."""
    pictures = []
    with suppress(UnusableImage), open_document(source) as document:
        for number in sorted({page or 1 for page, _ in places})[:MAX_PAGES]:
            boxes = {label: box for label, (page, box) in enumerate(places, 1) if box and page == number}
            pictures.append(Picture(_marked(document.page(number), boxes), f"Page {number} of {document.page_count}"))
    return pictures


def field_table(fields: Sequence[FieldResult]) -> Table:
    rows = [
        (
            str(number),
            each.name + ("" if each.required else " (optional)"),
            str(each.page),
            each.state.value,
            each.signer or "anyone",
            score_cell(each.score),
            each.decision.value if each.state == FieldState.SIGNED else "",
        )
        for number, each in enumerate(fields, 1)
    ]
    return Table(
        "Fields", ("No.", "Field", "Page", "State", "Signer", "Score", "Decision"), rows, (1, 5, 1, 2, 5, 2, 2)
    )


def signature_table(signatures: Sequence[tuple[int, Sides, str | None, float | None, Decision]]) -> Table:
    """From each signature's page, box, signer, score and decision."""
    rows = [
        (
            str(number),
            str(page),
            ", ".join(map(str, box)),
            signer or "the references",
            score_cell(score),
            decision.value,
        )
        for number, (page, box, signer, score, decision) in enumerate(signatures, 1)
    ]
    return Table(
        "Signatures", ("No.", "Page", "Pixels", "Compared with", "Score", "Taken alone"), rows, (1, 1, 5, 6, 2, 3)
    )


def file_table(digests: list[tuple[str, ...]]) -> Table:
    return Table("Files", ("File", "SHA-256"), digests, (3, 5))


def score_cell(score: float | None) -> str:
    return "" if score is None else signed(score, 2)


def shown_in_full(signatures: Sequence[Judged]) -> tuple[list[int], list[str]]:
    """The indexes of the signatures that get an exhibit, and a note if some get none. The least alike give way."""
    order = sorted(range(len(signatures)), key=lambda index: -(signatures[index].score or 0))
    note = f"The evidence is shown for the {MAX_EXHIBITS} most alike of the {len(signatures)} signatures."
    return sorted(order[:MAX_EXHIBITS]), [note] * (len(signatures) > MAX_EXHIBITS)


def _marked(page: Page, boxes: dict[int, Sides]) -> Image.Image:
    picture = Image.fromarray(page.grey if page.colour is None else page.colour)
    picture.thumbnail(PAGE_SIZE)
    picture = picture.convert("RGB")
    zoom, draw = picture.width / (page.grey.shape[1] * page.scale), ImageDraw.Draw(picture)
    unit = max(2, round(max(picture.size) / 400))
    for label, box in boxes.items():
        left, top, *_ = sides = widened(scaled(box, zoom), 2 * unit, 2 * unit)
        draw.rectangle(sides, outline=BOX_COLOUR, width=unit)
        corner = max(left, 0) + 2 * unit, max(top - 13 * unit, 0)
        draw.rectangle(
            widened(scaled(draw.textbbox(corner, str(label), font_size=11 * unit), 1), 2 * unit, 2 * unit), BOX_COLOUR
        )
        draw.text(corner, str(label), "white", font_size=11 * unit)
    return picture
