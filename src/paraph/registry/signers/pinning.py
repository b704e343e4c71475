"""Find a signature again where it once lay, although the locator may have changed since."""

from collections.abc import Sequence
from contextlib import suppress

from paraph.decision.rules import ONE_OF_SEVERAL
from paraph.errors import UnusableImage
from paraph.images import open_document
from paraph.ink.sides import Sides, area, clipped
from paraph.ink.zone import Zone, zone_sides
from paraph.template import Template
from paraph.verifier import Verifier

MIN_SHARE_INSIDE = 0.6  # of what is found; with less it is a neighbour, or has taken one in
MIN_SHARE_COVERED = 0.25  # of the old box, which may have held print too


def template_at(verifier: Verifier, image: bytes, page: int | None, zone: Zone | None, box: Sides | None) -> Template:
    """The signature at `box`, in the pixels of `page`. Without a box, the image must hold only one."""
    if box is None:
        templates = verifier.extract_all(image, page=page, zone=zone)
        if len(templates) > 1:
            raise UnusableImage(ONE_OF_SEVERAL.code, ONE_OF_SEVERAL.message)
        return templates[0]
    for within in (zone, box):
        with suppress(UnusableImage):
            template = verifier.extract(image, page=page, zone=within, box=box)
            if is_same_place(template.ink.box, box):
                return template
    with open_document(image) as document:
        sheet = document.page(page or 1)
    cut = sheet.cut(*zone_sides(sheet, box))
    return verifier.extract(cut.grey if cut.colour is None else cut.colour, box=cut.sides)


def templates_at(
    verifier: Verifier, image: bytes, page: int | None, zone: Zone | None, places: Sequence[tuple[int, Sides]]
) -> list[Template]:
    """The signature at each page and box. The image is searched once for all that can still be found."""
    found: tuple[Template, ...] = ()
    with suppress(UnusableImage):
        found = verifier.extract_all(image, page=page, zone=zone)
    return [
        next((each for each in found if each.ink.page == number and is_same_place(each.ink.box, box)), None)
        or template_at(verifier, image, number, zone, box)
        for number, box in places
    ]


def is_same_place(found: Sides, pinned: Sides) -> bool:
    shared = area(clipped(found, pinned))
    return shared >= MIN_SHARE_INSIDE * area(found) and shared >= MIN_SHARE_COVERED * area(pinned)
