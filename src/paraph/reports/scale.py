"""Where a score lies among genuine and forged ones, as a small drawing that needs no plotting library."""

from collections import Counter
from collections.abc import Callable, Sequence
from math import ceil, floor, isfinite

from markupsafe import Markup

from paraph.decision.calibration import Level
from paraph.decision.policy import Policy
from paraph.reports.page import render_page
from paraph.reports.wording import shown_score, signed

WIDTH, MARGIN = 1000, 12
PITCH = 11  # between the dots' centres
TALLEST = 62
MAX_TICKS = 12


def score_scale(score: float, level: Level, policy: Policy) -> Markup:
    """An SVG element: a dot for each percentile of either kind, the policy's zones, and the score.

    The numbers stop at `level.bound`. Past it a place still tells a rank, but no likelihood ratio.
    """
    reject_below, accept_from = level.thresholds(policy)
    known = [each for each in (*level.genuine, *level.forged, reject_below, accept_from) if isfinite(each)]
    spare = max(0.07 * (max(known) - min(known)), 0.1)
    low, high = min(known) - spare, max(known) + spare

    def place(value: float) -> float:
        return round(MARGIN + (WIDTH - 2 * MARGIN) * (min(max(value, low), high) - low) / (high - low), 1)

    edges = [0, place(reject_below) if isfinite(reject_below) else 0, place(accept_from), WIDTH]
    first, last = ceil(max(low, -level.bound)), floor(min(high, level.bound))
    every = max(ceil((high - low) / (2 * MAX_TICKS)), 1)
    drawing = render_page(
        "scale.svg",
        width=WIDTH,
        tallest=TALLEST,
        zones=zip(("reject", "review", "accept"), edges[:-1], edges[1:], strict=True),
        ticks=[(place(tick), signed(tick, 0)) for tick in range(first, last + 1) if tick % every == 0],
        genuine=_dots(level.genuine, place),
        forged=_dots(level.forged, place),
        marker=place(score),
        label=shown_score(score, level.bound),
    )
    return Markup(drawing)


def _dots(scores: Sequence[float], place: Callable[[float], float]) -> list[tuple[float, float]]:
    """Stack the scores in columns: each dot's place along the axis, and its distance from it."""
    columns = Counter(round(place(score) / PITCH) * PITCH for score in scores)
    rise = min(PITCH - 2, TALLEST / max(columns.values()))
    return [(x, round(rise * row, 1)) for x, count in columns.items() for row in range(count)]
