"""One region of a page to clean ink."""

from paraph.images import Page
from paraph.ink.crop import crop_to_strokes
from paraph.ink.paper import flatten_paper
from paraph.ink.signature import Ink


def clean(region: Page) -> Ink:
    """Return the signature in `region`, with its box in the region's pixels, or raise `UnusableImage`."""
    return crop_to_strokes(flatten_paper(region.grey))
