"""Take one person out of a file or a record that is also someone else's."""

import io
import re
from collections.abc import Collection, Iterator
from typing import Any

import numpy as np
from PIL import Image, TiffImagePlugin

from paraph.errors import UnusableImage
from paraph.images import Page, open_document
from paraph.ink.sides import Sides, scaled
from paraph.ink.zone import zone_sides
from paraph.registry.signers.holdings import Region

NOBODY = "(someone)"


def blanked(data: bytes, gone: Collection[Region], kept: Collection[Region]) -> bytes | None:
    """The file without the regions `gone`, but for where they reach into those `kept`. None if that is no change.

    Only its pixels are saved, since a PDF could hold a signature in any number of other ways.
    """
    file, changed = io.BytesIO(), False
    with open_document(data) as document, TiffImagePlugin.AppendingTiffWriter(file) as tiff:
        for number in range(1, document.page_count + 1):
            page = document.page(number)
            pixels, mask = _pixels(page).copy(), _mask(page, gone, kept)
            if mask.any() and np.ptp(page.grey[mask]):
                pixels[mask], changed = np.median(pixels[::8, ::8], axis=(0, 1)), True
            picture = Image.fromarray(pixels)
            # Boxes are in the page's own pixels, of which a huge one is decoded at fewer.
            picture = picture.resize((round(picture.width * page.scale), round(picture.height * page.scale)))
            if document.page_count == 1:
                return _png(picture) if changed else None
            picture.save(tiff, "TIFF", compression="tiff_adobe_deflate")
            tiff.newFrame()
    return file.getvalue() if changed else None


def cuttings(data: bytes, regions: Collection[Region], hidden: Collection[Region]) -> Iterator[bytes]:
    """Each region as a PNG, without what is `hidden` in it. One that lies within another is left out."""
    with open_document(data) as document:
        for number in sorted({each.page for each in regions}):
            page = document.page(number)
            pixels, places = _pixels(page).copy(), set(_places(page, regions))
            boxes = [each for each in regions if max(each.zone) > 1]
            pixels[_mask(page, hidden, boxes)] = 255
            for left, top, right, bottom in sorted(places):
                if sum(a <= left and b <= top and c >= right and d >= bottom for a, b, c, d in places) == 1:
                    yield _png(Image.fromarray(pixels[top:bottom, left:right]))


def without(record: Any, person: str) -> Any:
    """A case's JSON, or any part of it, with no mention of `person`."""
    if isinstance(record, list):
        return [without(each, person) for each in record if each != person]
    if not isinstance(record, dict):
        return record
    return {name: _value_without(name, value, person) for name, value in record.items()}


def _value_without(name: str, value: Any, person: str) -> Any:
    if name == "signer" and value == person:
        return None
    if name == "message":
        return re.sub(rf"(?<![\w.-]){re.escape(person)}(?![\w-]|[.,]\d)", NOBODY, value)
    if name == "references" and isinstance(value, dict):
        return {signer: ids for signer, ids in value.items() if signer != person}
    if name == "columns" and value:
        return {column: _cell_without(cell, person) for column, cell in value.items()}
    return without(value, person)


def _cell_without(cell: str, person: str) -> str:
    names = [each.strip() for each in re.split("[|;]", cell)]
    return "|".join(each for each in names if each != person) if person in names else cell


def _mask(page: Page, regions: Collection[Region], but: Collection[Region]) -> np.ndarray:
    mask = np.zeros(page.grey.shape, bool)
    for left, top, right, bottom in _places(page, regions):
        mask[top:bottom, left:right] = True
    for left, top, right, bottom in _places(page, but, margin=False):
        mask[top:bottom, left:right] = False
    return mask


def _places(page: Page, regions: Collection[Region], *, margin: bool = True) -> Iterator[Sides]:
    for number, zone in regions:
        if number == page.number:
            try:
                yield zone_sides(page, zone) if margin or max(zone) <= 1 else scaled(zone, 1 / page.scale)
            except UnusableImage:  # a zone beyond the page holds nothing
                continue


def _pixels(page: Page) -> np.ndarray:
    return page.grey if page.colour is None else page.colour


def _png(picture: Image.Image) -> bytes:
    file = io.BytesIO()
    picture.save(file, "PNG")
    return file.getvalue()
