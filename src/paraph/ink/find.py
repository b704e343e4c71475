"""Find the one signature to use in a crop, a page or a whole document."""

from dataclasses import replace

from paraph.errors import UnusableImage
from paraph.images import Document, ImageSource, Page, open_document
from paraph.ink.clean import clean
from paraph.ink.locate.box import Box
from paraph.ink.locate.crops import is_crop
from paraph.ink.locate.extent import Extent
from paraph.ink.locate.search import confident_boxes, page_numbers, search, zone_sides
from paraph.ink.locate.view import LONG_SIDE, darkness, letter_heights, resized
from paraph.ink.sides import Sides, moved, scaled
from paraph.ink.signature import Ink
from paraph.ink.zone import Zone, checked_zone

MOST_MARKS_IN_A_FIELD = 60


def find_ink(source: ImageSource, *, page: int | None = None, zone: Zone | None = None) -> Ink:
    """Return the clean signature, or raise `UnusableImage`.

    Pages count from 1. A `zone` is (left, top, right, bottom), in shares of the page. Of several
    signatures, the one that the locator is surest of is used: no profile has a say in the choice.
    """
    zone = None if zone is None else checked_zone(zone)
    with open_document(source) as document:
        numbers = page_numbers(document, page)
        if len(numbers) == 1:
            return _ink_on(document.page(numbers[0]), zone)
        return _ink_in(document, search(document, numbers, zone), zone)


def _ink_on(page: Page, zone: Zone | None) -> Ink:
    bounds = zone_sides(page, zone)
    region = page.cut(*bounds) if zone else page
    if is_crop(page.grey) and (zone is None or is_crop(region.grey)):
        return _cleaned(region, bounds)
    if boxes := confident_boxes(page, zone):
        return _ink_at(page, boxes[0].sides, bounds, rivals=len(boxes) - 1)
    if (zone and is_crop(region.grey)) or _is_field(region):
        return _cleaned(region, bounds)
    raise _no_signature("zone" if zone else "page")


def _ink_in(document: Document, boxes: list[Box], zone: Zone | None) -> Ink:
    if not boxes:
        raise _no_signature("zone of any page" if zone else "document")
    page = document.page(boxes[0].page)
    return _ink_at(page, scaled(boxes[0].sides, 1 / page.scale), zone_sides(page, zone), rivals=len(boxes) - 1)


def _ink_at(page: Page, box: Sides, bounds: Sides, *, rivals: int) -> Ink:
    """Nothing outside `bounds` is read, so a signature that runs past them is cut off."""
    within = page.cut(*bounds)
    region, sides = Extent.around(within, moved(box, -bounds[0], -bounds[1])).isolated(within)
    return replace(_cleaned(region, moved(sides, *bounds[:2])), rivals=rivals)


def _cleaned(region: Page, place: Sides) -> Ink:
    ink = clean(region)
    return replace(ink, box=scaled(moved(ink.box, *place[:2]), region.scale), page=region.number)


def _is_field(region: Page) -> bool:
    """Whether this is a close-up after all, which only its busy paper or its captions made look like a page."""
    heights = letter_heights(darkness(resized(region.grey, LONG_SIDE)))
    height = LONG_SIDE * len(region.grey) / max(region.grey.shape)
    return 0 < len(heights) <= MOST_MARKS_IN_A_FIELD and heights.max() > height / 6


def _no_signature(where: str) -> UnusableImage:
    return UnusableImage(
        "no_signature",
        f"No signature was found in the {where}. If it is signed, give the page and a close zone, or send a crop.",
    )
