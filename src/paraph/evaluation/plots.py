"""Plots in one style. Figures are plain objects: pyplot and its global state are never used.

Plots that are given the same `order` of labels draw each label in the same colour.
"""

import io
from collections.abc import Mapping, Sequence
from statistics import NormalDist
from typing import Any

import matplotlib
import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from numpy.typing import ArrayLike, NDArray

from paraph.evaluation.metrics import Curve

# Okabe and Ito's palette, which colour-blind readers can tell apart. Dashes do the same in print.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
DASHES = ("-", "--", "-.")
TEXT, MUTED, GRID = "#1b2430", "#5b6675", "#e3e7ec"
DET_TICKS = (0.001, 0.003, 0.01, 0.03, 0.1, 0.2, 0.4, 0.6)
FALSE_ACCEPT = "Forgeries accepted (%)"


def new_plot(xlabel: str, ylabel: str, *, size: tuple[float, float] = (5.2, 4.0)) -> tuple[Figure, Axes]:
    """An empty, styled plot; `size` is in inches."""
    figure = Figure(figsize=size, layout="constrained")
    return figure, styled(figure.add_subplot(), xlabel, ylabel)


def styled(axes: Axes, xlabel: str, ylabel: str) -> Axes:
    axes.set_prop_cycle(color=COLOURS)
    axes.set_xlabel(xlabel, color=TEXT)
    axes.set_ylabel(ylabel, color=TEXT)
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["left", "bottom"]].set_color(MUTED)
    axes.tick_params(color=MUTED, labelcolor=MUTED, labelsize=9)
    axes.grid(color=GRID, linewidth=0.8)
    axes.set_axisbelow(True)
    return axes


def add_legend(axes: Axes, place: Any = "best") -> None:
    axes.legend(loc=place, fontsize=9, labelcolor=TEXT, edgecolor="none", framealpha=0.85)


def to_svg(figure: Figure) -> Markup:
    """The figure as an element for a page; the same figure always gives the same text."""
    text = io.StringIO()
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "paraph"}):
        figure.savefig(text, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
    svg = text.getvalue()
    return Markup(svg[svg.index("<svg") :])


def det_plot(curves: Mapping[str, Curve], *, order: Sequence[str] = ()) -> Figure:
    """Both error rates on normal-deviate axes, where the diagonal marks equal error."""
    figure, axes = new_plot(FALSE_ACCEPT, "Genuine signatures not accepted (%)")
    ticks = _deviates(DET_TICKS)
    axes.axline((0, 0), slope=1, color=MUTED, linewidth=0.6)
    for label, curve in curves.items():
        axes.plot(
            _deviates(curve.false_accept), _deviates(curve.false_reject), label=label, **_line(label, [*order, *curves])
        )
    labels, limits = [f"{100 * tick:g}" for tick in DET_TICKS], (ticks[0] - 0.25, ticks[-1])
    axes.set(xticks=ticks, yticks=ticks, xticklabels=labels, yticklabels=labels, xlim=limits, ylim=limits)
    add_legend(axes, "upper right")
    return figure


def roc_plot(curves: Mapping[str, Curve], *, order: Sequence[str] = ()) -> Figure:
    figure, axes = new_plot(FALSE_ACCEPT, "Genuine signatures accepted (%)")
    for label, curve in curves.items():
        axes.plot(curve.false_accept, 1 - curve.false_reject, label=label, **_line(label, [*order, *curves]))
    axes.set(xlim=(-0.01, 1), ylim=(0, 1.01))
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_formatter(PercentFormatter(1, decimals=0, symbol=""))
    add_legend(axes, "lower right")
    return figure


def score_plot(
    scores: Mapping[str, ArrayLike],
    *,
    thresholds: Mapping[str, float] | None = None,
    xlabel: str = "Score",
    order: Sequence[str] = (),
    floor: float = -np.inf,
) -> Figure:
    """A histogram for each kind of signature, with named `thresholds`.

    Trials without a score are left out, and scores below `floor` are drawn there, unless a threshold is lower.
    """
    figure, axes = new_plot(xlabel, "Share of the kind (%)", size=(10.4, 3.4))
    marks = sorted((value, label) for label, value in (thresholds or {}).items() if np.isfinite(value))
    floor = min([floor, *(value - 1 for value, _ in marks)])
    finite = {label: np.extract(np.isfinite(values), values).clip(floor) for label, values in scores.items()}
    pooled = np.concatenate(list(finite.values()))
    edges = np.histogram_bin_edges(pooled, int(np.clip(np.sqrt(len(pooled)), 10, 80)))
    for label, values in finite.items():
        shares, line = 100 * np.histogram(values, edges)[0] / max(len(values), 1), _line(label, [*order, *scores])
        axes.stairs(shares, edges, fill=True, color=line["color"], alpha=0.13)
        axes.stairs(shares, edges, label=label, **line)
    for index, (value, label) in enumerate(marks):
        axes.axvline(value, color=TEXT, linewidth=0.8)
        side = "left" if index == len(marks) - 1 else "right"
        axes.text(value, 1.02, f" {label} ", transform=axes.get_xaxis_transform(), ha=side, size=9, color=TEXT)
    add_legend(axes)
    return figure


def _line(label: str, order: Sequence[str]) -> dict:
    index = order.index(label)
    return {"color": COLOURS[index % len(COLOURS)], "linestyle": DASHES[index % len(DASHES)], "linewidth": 1.7}


def _deviates(rates: ArrayLike) -> NDArray[np.float64]:
    """Rates of zero, which have no deviate, run along the plot's edge."""
    return np.vectorize(NormalDist().inv_cdf)(np.clip(rates, DET_TICKS[0] / 2, 0.999))
