"""Search the pages of a document, one at a time."""

from collections.abc import Sequence
from numbers import Integral

from paraph.errors import UnusableImage
from paraph.images import Document, ImageSource, Page, open_document
from paraph.ink.clean import clean
from paraph.ink.locate.box import Box
from paraph.ink.locate.crops import SPARSE_PAGE_PIXELS, is_crop
from paraph.ink.locate.detect import detect
from paraph.ink.locate.extent import Extent
from paraph.ink.locate.view import LONG_SIDE
from paraph.ink.sides import Sides, area, clipped, moved, scaled
from paraph.ink.zone import Zone, ZoneLike, page_and_zone, zone_sides
from paraph.threads import single_threaded

# The confidence that a box needs. Most pages have one signature, and few have it among the logos and notes at the top.
IN_ZONE, BEST_ON_PAGE, FURTHER = 0.3, 0.65, 0.8
BEST_IN_HEADING, BEYOND_DOUBT = 0.9, 0.95
HEADING_SHARE = 0.2
UNJUDGED = 0.5
CLOSE_UP_SHARE = 0.3
CHEQUE_ASPECTS = 1.9, 2.9


@single_threaded()
def locate(image: ImageSource, *, page: int | None = None, zone: ZoneLike | None = None) -> list[Box]:
    """Find the signatures in a crop, a page or a whole document, most confident first.

    Pages count from 1. A `zone` is (left, top, right, bottom), in shares of the page or in pixels.
    Raises `UnusableImage` for content that cannot be read.
    """
    page, zone = page_and_zone(page, zone)
    with open_document(image) as document:
        return search(document, page_numbers(document, page), zone)


def page_numbers(document: Document, page: int | None) -> Sequence[int]:
    if not isinstance(page, Integral | None):
        raise TypeError(f"A page is a whole number, counted from 1, not {page!r}.")
    return range(1, document.page_count + 1) if page is None else [page]


def search(document: Document, numbers: Sequence[int], zone: Zone | None) -> list[Box]:
    """Boxes in their pages' own pixels, most confident first."""
    boxes = []
    for number in numbers:
        page = document.page(number, long_side=2 * LONG_SIDE if len(numbers) > 1 else None)
        boxes += [box.at(scaled(box.sides, page.scale)) for box in _signatures_on(page, zone)]
    return sorted(boxes, key=lambda box: -box.confidence)


def confident_boxes(page: Page, zone: Zone | None) -> list[Box]:
    """What the network finds, in the pixels of `page.grey`. It sees the whole page, since the setting tells much."""
    bounds, boxes = zone_sides(page, zone), detect(page)
    if zone is None:
        boxes = _without_payees([box for rank, box in enumerate(boxes) if _is_sure(box, rank, page)], page)
    else:
        boxes = [box for box in boxes if _share(box, bounds) > 0.4]
        boxes = [box for rank, box in enumerate(boxes) if box.confidence >= (FURTHER if rank else IN_ZONE)]
    extents = ((box, Extent.around(page, box.sides)) for box in boxes)
    fitted = [
        box.at(clipped(extent.fitted(), bounds))
        for box, extent in extents
        if box.confidence >= BEYOND_DOUBT or _ink_box(extent.isolated(page)[0])
    ]
    return [box for box in fitted if area(box.sides)]


def _ink_box(region: Page) -> Sides | None:
    """None if cleaning finds only print or lines."""
    try:
        return clean(region).box
    except UnusableImage:
        return None


def _signatures_on(page: Page, zone: Zone | None) -> list[Box]:
    bounds = zone_sides(page, zone)
    region = page.cut(*bounds)
    if zone is not None and not is_crop(page.grey) and (boxes := confident_boxes(page, zone)):
        return boxes
    boxes = _signatures_in(region) if zone is None or is_crop(region.grey) else []
    return [box.at(moved(box.sides, *bounds[:2])) for box in boxes]


def _signatures_in(region: Page) -> list[Box]:
    if not is_crop(region.grey):
        return confident_boxes(region, None)
    if not (sides := _ink_box(region)):
        return []
    # A small mark on an empty page may as well be a note or a stamp; the network can tell.
    is_small = max(sides[2] - sides[0], sides[3] - sides[1]) < CLOSE_UP_SHARE * max(region.grey.shape)
    if is_small and region.grey.size >= SPARSE_PAGE_PIXELS:
        return confident_boxes(region, None)
    return [Box(*sides, region.number, UNJUDGED)]


def _is_sure(box: Box, rank: int, page: Page) -> bool:
    if (box.top + box.bottom) / 2 < HEADING_SHARE * len(page.grey):
        return box.confidence >= (BEYOND_DOUBT if rank else BEST_IN_HEADING)
    return box.confidence >= (FURTHER if rank else BEST_ON_PAGE)


def _without_payees(boxes: list[Box], page: Page) -> list[Box]:
    """A cheque is signed in its lower half. A name written above such a signature is the payee's."""
    height, width = page.grey.shape
    lower = [box for box in boxes if box.top + box.bottom > height]
    return lower if lower and CHEQUE_ASPECTS[0] < width / height < CHEQUE_ASPECTS[1] else boxes


def _share(box: Box, bounds: Sides) -> float:
    return area(clipped(box.sides, bounds)) / area(box.sides)
