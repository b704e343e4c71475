"""One region of a page to clean ink."""

from dataclasses import replace

import cv2

from paraph.images import Page
from paraph.ink.bars import remove_bars
from paraph.ink.crop import crop_to_strokes
from paraph.ink.cross import remove_cross
from paraph.ink.dashes import remove_dotted_lines
from paraph.ink.lettering import remove_print
from paraph.ink.lines import remove_lines
from paraph.ink.marks import Marks, with_halo
from paraph.ink.paper import darkness_of, edge_levels, stretch
from paraph.ink.quality import flaws, require_signature
from paraph.ink.sides import clipped, widened
from paraph.ink.signature import Ink
from paraph.ink.stamps import remove_other_inks
from paraph.ink.strays import remove_cut_letters, remove_edge_marks, remove_specks, remove_strays
from paraph.ink.view import View

CLUTTERED = 0.93  # the share of the ink that is kept
# The pen's contrast over the clutter's. Below the first, it is only the ringing that JPEG leaves around print.
FAINTEST_PEN, SAME_TONE = 0.18, 0.05


def clean(region: Page) -> Ink:
    """Return the signature in `region`, with its box in the region's pixels, or raise `UnusableImage`."""
    view = View.of(region)
    marks = _signature_in(view)
    if view.step > 1:
        # A huge region was seen shrunk: look again, closely, where the signature is.
        left, top, right, bottom = box = view.to_region(marks.box)
        margin = max(right - left, bottom - top) // 4
        view = View.of(region, clipped(widened(box, margin, margin), region.sides))
        marks = _signature_in(view)
    ink = crop_to_strokes(marks)
    return replace(ink, box=view.to_region(ink.box), flaws=flaws(marks))


def _signature_in(view: View) -> Marks:
    darkness = remove_other_inks(darkness_of(view.grey), view.colour, _remove_form)
    levels = edge_levels(darkness)
    seen = Marks.of(stretch(darkness, levels))
    unruled = _remove_ruling(seen)
    unprinted, letter_height = remove_print(unruled)
    on_form = unprinted is not seen
    signature = _remove_dirt(remove_cross(unprinted, on_form=on_form))

    if signature is not seen and cv2.countNonZero(signature.mask) < CLUTTERED * cv2.countNonZero(seen.mask):
        # The clutter helped to set the tone of full ink. If the pen alone has another, go by that.
        pen_levels = edge_levels(darkness, ignoring=with_halo(seen.mask, signature.mask))
        tone = (pen_levels[1] - pen_levels[0]) / (levels[1] - levels[0])
        if tone > FAINTEST_PEN and abs(tone - 1) > SAME_TONE:
            darkness = darkness & ~with_halo(unruled.mask, unprinted.mask)
            signature = _remove_dirt(_remove_form(Marks.of(stretch(darkness, pen_levels))))

    require_signature(signature, letter_height=letter_height, on_form=on_form)
    return signature


def _remove_form(seen: Marks) -> Marks:
    marks, _ = remove_print(_remove_ruling(seen))
    return remove_cross(marks, on_form=marks is not seen)


def _remove_ruling(marks: Marks) -> Marks:
    return remove_bars(remove_dotted_lines(remove_lines(marks)))


def _remove_dirt(marks: Marks) -> Marks:
    return remove_strays(remove_edge_marks(remove_specks(remove_cut_letters(marks))))
