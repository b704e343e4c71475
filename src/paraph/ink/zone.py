"""A part of a page: left, top, right and bottom, in shares of its width and height."""

import re
from collections.abc import Sequence

from paraph.errors import ParaphError

Zone = tuple[float, float, float, float]


def parse_zone(text: str) -> Zone:
    """Read four numbers, set apart by commas, semicolons or spaces."""
    try:
        return checked_zone([float(part) for part in re.split(r"[,;\s]+", text.strip("()[] "))])
    except ValueError:
        raise _bad_zone(text) from None


def checked_zone(sides: Sequence[float]) -> Zone:
    if isinstance(sides, str | float | int):
        raise TypeError(f"A zone is a tuple of four numbers, such as (0.5, 0.5, 1, 1), not {sides!r}.")
    if len(sides) != 4 or not (0 <= sides[0] < sides[2] <= 1 and 0 <= sides[1] < sides[3] <= 1):
        raise _bad_zone(sides)
    return sides[0], sides[1], sides[2], sides[3]


def _bad_zone(given: object) -> ParaphError:
    return ParaphError(
        f"The zone {given!r} is not left, top, right, bottom in shares of the page. The lower right is 0.5,0.5,1,1."
    )
