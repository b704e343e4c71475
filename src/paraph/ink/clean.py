"""One region of a page to clean ink."""

from dataclasses import replace

import cv2

from paraph.images import Page
from paraph.ink.crop import crop_to_strokes, widened
from paraph.ink.cross import remove_cross
from paraph.ink.dashes import remove_bars, remove_dotted_lines
from paraph.ink.lettering import remove_print
from paraph.ink.lines import remove_lines
from paraph.ink.marks import Marks, with_halo
from paraph.ink.paper import darkness_of, stretch
from paraph.ink.quality import flaws, require_signature
from paraph.ink.signature import Ink
from paraph.ink.stamps import remove_other_inks
from paraph.ink.strays import remove_edge_marks, remove_specks, remove_strays
from paraph.ink.view import View

CLUTTERED = 0.93  # the share of the ink that is kept


def clean(region: Page) -> Ink:
    """Return the signature in `region`, with its box in the region's pixels, or raise `UnusableImage`."""
    view = View.of(region)
    marks = _signature_in(view)
    if view.step > 1:
        # A huge region was seen shrunk: look again, closely, where the signature is.
        left, top, right, bottom = box = view.to_region(marks.box())
        view = View.of(region, widened(box, max(right - left, bottom - top) // 4, region.grey.shape))
        marks = _signature_in(view)
    ink = crop_to_strokes(marks)
    return replace(ink, box=view.to_region(ink.box), flaws=flaws(marks))


def _signature_in(view: View) -> Marks:
    darkness = darkness_of(view.grey)
    darkness = remove_other_inks(darkness, view.colour, lambda layer: _remove_form(layer)[0])
    seen = Marks.of(stretch(darkness))
    written, letter_height = _remove_form(seen)
    signature = _remove_dirt(written)
    on_form = written is not seen
    if signature is not seen and cv2.countNonZero(signature.mask) < CLUTTERED * cv2.countNonZero(seen.mask):
        # The clutter set the tone of full ink. Set it again by the signature alone, which may be far fainter.
        darkness = cv2.subtract(darkness, with_halo(seen.mask, written.mask))
        written, fainter = _remove_form(Marks.of(stretch(darkness, ignoring=with_halo(seen.mask, signature.mask))))
        signature, letter_height = _remove_dirt(written), max(letter_height, fainter)
    require_signature(signature, letter_height=letter_height, on_form=on_form)
    return signature


def _remove_form(seen: Marks) -> tuple[Marks, float]:
    """Also return the height of the print that went, or 0."""
    marks = remove_lines(seen)
    marks = remove_dotted_lines(marks)
    marks, letter_height = remove_print(marks)
    marks = remove_bars(marks)
    return remove_cross(marks, on_form=marks is not seen), letter_height


def _remove_dirt(marks: Marks) -> Marks:
    return remove_strays(remove_edge_marks(remove_specks(marks)))
