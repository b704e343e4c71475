"""Find the one signature to use in a crop, a page or a whole document."""

from paraph.images import ImageSource, open_document
from paraph.ink.clean import clean
from paraph.ink.signature import Ink
from paraph.ink.zone import Zone


def find_ink(source: ImageSource, *, page: int | None = None, zone: Zone | None = None) -> Ink:
    """Return the clean signature, or raise `UnusableImage`.

    Pages count from 1. A `zone` is (left, top, right, bottom), in shares of the page.
    """
    with open_document(source) as document:
        return clean(document.page(page or 1))
