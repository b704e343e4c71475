"""A part of a page: left, top, right and bottom, in shares of its width and height, or in its pixels."""

import math
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol, runtime_checkable

from paraph.errors import ParaphError, UnusableImage

if TYPE_CHECKING:
    from paraph.images import Page

Zone = tuple[float, float, float, float]

# A box touches the ink on every side. Without some paper around it, the signature would count as cut off.
BOX_MARGIN = 0.1  # of the shorter side
MAX_SIDE = 1_000_000  # pixels


@runtime_checkable
class PageBox(Protocol):
    """What `paraph.Box` is to a zone."""

    @property
    def sides(self) -> tuple[int, int, int, int]: ...

    @property
    def page(self) -> int: ...


ZoneLike = Sequence[float] | PageBox


def parse_zone(text: str) -> Zone:
    """Read four numbers, set apart by commas, semicolons or spaces."""
    try:
        return checked_zone([float(part) for part in re.split(r"[,;\s]+", text.strip("()[] "))])
    except ValueError:
        raise _bad_zone(text) from None


def page_and_zone(page: int | None, zone: ZoneLike | None) -> tuple[int | None, Zone | None]:
    """A caller's `page` and `zone` as plain numbers. A box brings its own page."""
    if isinstance(zone, PageBox):
        if page not in (None, zone.page):
            raise ParaphError(f"The box is on page {zone.page}, not on page {page}. Leave the page out.")
        return zone.page, checked_zone(zone.sides)
    return page, None if zone is None else checked_zone(zone)


def checked_zone(sides: Sequence[float]) -> Zone:
    """Numbers up to 1 are shares of the page. If any is larger, all four are whole pixels."""
    if isinstance(sides, str | float | int):
        raise TypeError(f"A zone is a box or a tuple of four numbers, such as (0.5, 0.5, 1, 1), not {sides!r}.")
    if len(sides) != 4:
        raise _bad_zone(sides)
    zone = left, top, right, bottom = float(sides[0]), float(sides[1]), float(sides[2]), float(sides[3])
    if not (0 <= left < right <= MAX_SIDE and 0 <= top < bottom <= MAX_SIDE):
        raise _bad_zone(sides)
    if _is_in_pixels(zone) and not all(side.is_integer() for side in zone):
        raise _bad_zone(sides)
    return zone


def zone_sides(page: "Page", zone: Zone | None) -> tuple[int, int, int, int]:
    """The zone in the pixels of `page.grey`, within the page and never empty. No zone is the whole page."""
    height, width = page.grey.shape
    left, top, right, bottom = zone = zone or (0, 0, 1, 1)
    if _is_in_pixels(zone):
        left, top, right, bottom = (side / page.scale for side in zone)
        if left >= width or top >= height:
            raise UnusableImage(
                "no_such_zone",
                f"The zone lies outside page {page.number}, which has {round(width * page.scale)} by "
                f"{round(height * page.scale)} pixels. Give it in shares of the page, such as 0.5,0.5,1,1.",
            )
        margin = BOX_MARGIN * min(right - left, bottom - top)
        left, top, right, bottom = left - margin, top - margin, right + margin, bottom + margin
    else:
        left, top, right, bottom = left * width, top * height, right * width, bottom * height
    return (
        max(0, math.floor(left)),
        max(0, math.floor(top)),
        min(width, math.ceil(right)),
        min(height, math.ceil(bottom)),
    )


def _is_in_pixels(zone: Zone) -> bool:
    return max(zone) > 1


def _bad_zone(given: object) -> ParaphError:
    return ParaphError(
        f"The zone {given!r:.80} is not left, top, right, bottom in shares of the page or in whole pixels. "
        "The lower right quarter is 0.5,0.5,1,1."
    )
