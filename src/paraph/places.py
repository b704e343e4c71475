"""Where signatures lie in their document."""

from collections.abc import Sequence

from paraph.errors import UnusableImage
from paraph.ink.sides import Sides, area, clipped, overlap
from paraph.ink.signature import Ink

MIN_OVERLAP = 0.3  # of two boxes' union; versions of Paraph draw the box of one signature differently


def in_reading_order(inks: Sequence[Ink]) -> list[Ink]:
    """By page, then by row, then from the left. A row takes in whatever has its middle above the first one's foot."""
    rows: list[list[Ink]] = []
    for ink in sorted(inks, key=lambda each: (each.page, _middle(each))):
        if rows and rows[-1][0].page == ink.page and _middle(ink) < rows[-1][0].box[3]:
            rows[-1].append(ink)
        else:
            rows.append([ink])
    return [ink for row in rows for ink in sorted(row, key=lambda each: each.box)]


def ink_at(inks: Sequence[Ink], box: Sides) -> Ink:
    """The signature that was once found at `box`."""
    nearest = max(inks, key=lambda ink: overlap(ink.box, box))
    # A lone signature needs only to touch: an earlier version may have kept print around it.
    if overlap(nearest.box, box) <= (MIN_OVERLAP if len(inks) > 1 else 0):
        raise UnusableImage("no_signature", f"No signature was found at the pixels {tuple(box)}.")
    return nearest


def is_same_place(first: Ink, second: Ink) -> bool:
    """Whether most of the smaller box lies in the other."""
    shared = area(clipped(first.box, second.box))
    return first.page == second.page and 2 * shared > min(area(first.box), area(second.box))


def _middle(ink: Ink) -> float:
    return (ink.box[1] + ink.box[3]) / 2
