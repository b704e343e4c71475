"""Save what was located as pictures."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from PIL import Image, ImageDraw

from paraph.errors import ParaphError
from paraph.images import Page, open_document
from paraph.ink.locate.box import Box
from paraph.ink.locate.extent import Extent
from paraph.ink.sides import scaled

MARK_COLOUR = "#d7263d"


def save_pictures(source: Path, boxes: Sequence[Box], *, crops: Path | None, marked: Path | None) -> Iterator[Path]:
    """Write a crop of each signature into the folder `crops`, and each signed page to `marked`. Yields the paths.

    For a document of several pages, the page's number is added to `marked`.
    """
    if marked and marked.suffix.lower() not in (".png", ".jpg", ".jpeg"):
        raise ParaphError(f"The marked page is saved as PNG or JPEG: name it {marked.stem}.png, not {marked.name}.")
    if marked and marked.exists() and marked.samefile(source):
        raise ParaphError(f"The marked page would overwrite {source}. Give it another name.")
    with open_document(source) as document:
        for number in sorted({box.page for box in boxes}):
            page = document.page(number)
            ranked = {rank: box for rank, box in enumerate(boxes, 1) if box.page == number}
            if crops:
                for rank, box in ranked.items():
                    region, _ = Extent.around(page, scaled(box.sides, 1 / page.scale)).isolated(page)
                    yield _saved(_picture(region), crops / f"{source.stem}-signature-{rank}.png")
            if marked:
                path = marked.with_stem(f"{marked.stem}-page-{number}") if document.page_count > 1 else marked
                yield _saved(_marked(page, ranked), path)


def _picture(page: Page) -> Image.Image:
    return Image.fromarray(page.grey if page.colour is None else page.colour)


def _marked(page: Page, ranked: dict[int, Box]) -> Image.Image:
    picture = _picture(page).convert("RGB")
    draw, unit = ImageDraw.Draw(picture), max(2, max(picture.size) // 500)
    for rank, box in ranked.items():
        left, top, right, bottom = scaled(box.sides, 1 / page.scale)
        draw.rectangle((left - unit, top - unit, right + unit, bottom + unit), outline=MARK_COLOUR, width=unit)
        label, place = f"{rank}: {box.confidence:.0%}", (left, max(0, top - 11 * unit))
        draw.text(place, label, MARK_COLOUR, font_size=8 * unit, stroke_width=unit, stroke_fill="white")
    return picture


def _saved(picture: Image.Image, path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    picture.save(path)
    return path
