"""Find every signature in a crop, a page or a whole document."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from paraph.errors import UnusableImage
from paraph.images import Document, ImageSource, Page, open_document
from paraph.ink.clean import clean
from paraph.ink.locate.crops import is_crop
from paraph.ink.locate.extent import Extent
from paraph.ink.locate.search import CHEQUE_ASPECTS, confident_boxes, page_numbers, search
from paraph.ink.locate.view import LONG_SIDE, darkness, letter_heights, resized
from paraph.ink.sides import Sides, moved, scaled
from paraph.ink.signature import Ink
from paraph.ink.zone import Zone, ZoneLike, page_and_zone, zone_sides

MOST_MARKS_IN_A_FIELD = 60
SAME_SIZE = 0.05  # the two sides of one sheet are scanned to within this share of each other


def find_signatures(source: ImageSource, *, page: int | None = None, zone: ZoneLike | None = None) -> list[Ink]:
    """Every signature, most confident first, or `UnusableImage` if there is none.

    Pages count from 1. A `zone` is (left, top, right, bottom), in shares of the page or in pixels.
    The back of a cheque is read only if `page` asks for it.
    """
    (found,) = find_in_fields(source, [(page, zone)])
    if isinstance(found, UnusableImage):
        raise found
    return found


def find_in_fields(
    source: ImageSource, fields: Sequence[tuple[int | None, ZoneLike | None]]
) -> list[list[Ink] | UnusableImage]:
    """For each (page, zone), its signatures or why it has none. Only a file that cannot be opened raises."""
    places = [page_and_zone(page, zone) for page, zone in fields]
    found: list[list[Ink] | UnusableImage] = []
    with open_document(source) as document:
        read = lru_cache(maxsize=1)(document.page)  # the fields of one page follow each other
        for page, zone in places:
            try:
                numbers = page_numbers(document, page)
                found.append(
                    _signatures_on(read(numbers[0]), zone) if len(numbers) == 1 else _signatures_in(document, zone)
                )
            except UnusableImage as error:
                found.append(error)
    return found


def find_ink(source: ImageSource, *, page: int | None = None, zone: ZoneLike | None = None) -> Ink:
    """The most confident signature, for corpora whose images hold one each."""
    return find_signatures(source, page=page, zone=zone)[0]


def _signatures_in(document: Document, zone: Zone | None) -> list[Ink]:
    if front := _front_of_cheque(document):
        return _signatures_on(front, zone)
    inks = []
    for box in search(document, page_numbers(document, None), zone):
        sheet = document.page(box.page)
        inks += _inks_at(sheet, [scaled(box.sides, 1 / sheet.scale)], zone_sides(sheet, zone))
    if not inks:
        raise _no_signature("zone of any page" if zone else "document")
    return inks


def _front_of_cheque(document: Document) -> Page | None:
    """The printed side, if the document is the two sides of a cheque. Whoever signs the back is not the drawer."""
    if document.page_count != 2:
        return None
    first = document.page(1)
    height, width = first.grey.shape
    if not CHEQUE_ASPECTS[0] < width / height < CHEQUE_ASPECTS[1]:
        return None
    second = document.page(2)
    if any(abs(a / b - 1) > SAME_SIZE for a, b in zip(first.grey.shape, second.grey.shape, strict=True)):
        return None
    return next((side for side in (first, second) if not is_crop(side.grey)), None)


def _signatures_on(page: Page, zone: Zone | None) -> list[Ink]:
    bounds = zone_sides(page, zone)
    region = page.cut(*bounds) if zone else page
    if is_crop(page.grey) and (zone is None or is_crop(region.grey)):
        return [_cleaned(region, bounds)]
    if inks := _inks_at(page, [box.sides for box in confident_boxes(page, zone)], bounds):
        return inks
    if (zone and is_crop(region.grey)) or _is_field(region):
        return [_cleaned(region, bounds)]
    raise _no_signature("zone" if zone else "page")


def _inks_at(page: Page, boxes: Sequence[Sides], bounds: Sides) -> list[Ink]:
    """Nothing outside `bounds` is read, so a signature that runs past them is cut off."""
    within, inks = page.cut(*bounds), []
    for box in boxes:
        region, sides = Extent.around(within, moved(box, -bounds[0], -bounds[1])).isolated(within)
        with suppress(UnusableImage):  # the box held only print or lines
            inks.append(_cleaned(region, moved(sides, *bounds[:2])))
    return inks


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
