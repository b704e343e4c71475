"""Save what was located, and each stage on the way, as pictures."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw

from paraph.errors import ParaphError, UnusableImage
from paraph.images import Page, open_document
from paraph.ink.find import Extractor, Pages
from paraph.ink.reading import Reading
from paraph.ink.segmenter import Segmentation
from paraph.ink.sides import Sides, scaled
from paraph.ink.signature import Ink
from paraph.ink.zone import Zone

RED, BLUE = (215, 38, 61), (30, 90, 220)
CROP_MARGIN = 16  # pixels


def save_crops(source: Path, inks: Sequence[Ink], folder: Path) -> Iterator[Path]:
    """Write each signature alone, in black on white. Yields the paths."""
    for rank, ink in enumerate(inks, 1):
        yield _saved(_on_white(ink), folder / f"{source.stem}-signature-{rank}.png")


def save_marked(source: Path, inks: Sequence[Ink], path: Path) -> Iterator[Path]:
    """Write each signed page with its boxes. For a document of several pages, the name gains the page's number."""
    if path.suffix.lower() not in (".png", ".jpg", ".jpeg"):
        raise ParaphError(f"The marked page is saved as PNG or JPEG: name it {path.stem}.png, not {path.name}.")
    if path.exists() and path.samefile(source):
        raise ParaphError(f"The marked page would overwrite {source}. Give it another name.")
    with open_document(source) as document:
        for number in sorted({ink.page for ink in inks}):
            page = document.page(number)
            ranked = [(rank, ink) for rank, ink in enumerate(inks, 1) if ink.page == number]
            boxes = {f"{rank}: {ink.confidence:.0%}": scaled(ink.box, 1 / page.scale) for rank, ink in ranked}
            name = f"{path.stem}-page-{number}" if document.page_count > 1 else path.stem
            yield _saved(_marked(_picture(page), boxes), path.with_stem(name))


def save_stages(
    extractor: Extractor, source: Path, folder: Path, page: int | None, zone: Zone | None
) -> Iterator[Path]:
    """Write what each stage made of each page, signed or not."""
    with open_document(source) as document:
        pages = Pages(extractor.networks, document)
        for number in pages.numbers(page):
            inks = []
            with suppress(UnusableImage):
                inks = pages.signatures(number, zone)
            for name, picture in _stages(pages.reading(number), inks):
                yield _saved(picture, folder / f"{source.stem}-page-{number}-{name}.png")


def _stages(reading: Reading, inks: Sequence[Ink]) -> Iterator[tuple[str, Image.Image]]:
    yield "1-flattened", Image.fromarray(~reading.glance.darkness)
    if not reading.clean_ink:
        survey = reading.survey
        yield "2-upright", _picture(survey.page)
        boxes = {f"{n}: {sure:.0%}": scaled(box, survey.scale) for n, (box, sure) in enumerate(survey.candidates, 1)}
        yield "3-located", _marked(Image.fromarray(~survey.view), boxes)
    for number, finding in enumerate(reading.findings.values(), 1):
        yield f"4-segmented-{number}-{finding.content}", _coloured(finding.segmentation)
    for rank, ink in enumerate(inks, 1):
        yield f"5-ink-{rank}", _on_white(ink)


def _coloured(found: Segmentation) -> Image.Image:
    """The signature's share in blue, and the rest in red."""
    shares = found.shares[..., None]
    held_back = 255 - (shares * BLUE + (1 - shares) * RED)
    strength = cv2.normalize(found.darkness, None, 0, 1, cv2.NORM_MINMAX, cv2.CV_32F)[..., None]
    return Image.fromarray((255 - strength * held_back).astype(np.uint8))


def _on_white(ink: Ink) -> Image.Image:
    return Image.fromarray(~np.pad(ink.pixels, CROP_MARGIN))


def _picture(page: Page) -> Image.Image:
    return Image.fromarray(page.grey if page.colour is None else page.colour)


def _marked(picture: Image.Image, boxes: dict[str, Sides]) -> Image.Image:
    picture = picture.convert("RGB")
    draw, unit = ImageDraw.Draw(picture), max(2, max(picture.size) // 500)
    for label, (left, top, right, bottom) in boxes.items():
        draw.rectangle((left - unit, top - unit, right + unit, bottom + unit), outline=RED, width=unit)
        place = left, max(0, top - 11 * unit)
        draw.text(place, label, RED, font_size=8 * unit, stroke_width=unit, stroke_fill="white")
    return picture


def _saved(picture: Image.Image, path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    picture.save(path)
    return path
