"""The paper's experiments and its Figures 3 to 10, each with the table behind it."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FormatStrFormatter

from paraph.evaluation.plots import GRID, TEXT, add_legend, new_plot
from paraph.experiments.output import Cell, Plot, Section, Table
from paraph.experiments.sabourin.votes import Classifier, Outcome, Votes
from paraph.methods.shadow_code.masks import MASKS, NAMES
from paraph.methods.shadow_code.settings import KNN, MINIMUM_DISTANCE

Results = Mapping[Classifier, Votes]

# Experiments II and III use one classifier of each kind.
FEATURED = {"1NN": (KNN, 1), "Minimum distance, 6 references": (MINIMUM_DISTANCE, 6)}
ODD_SIZES = range(3, len(NAMES) + 1, 2)
ERROR = "Mean total error (%)"
LINEAR_BELOW = 0.01  # percent; a plain log axis could not show an error of zero
RATE_COLUMNS = [
    column
    for name in ("false reject", "false accept", "total error", "rejection")
    for column in (f"{name} %", f"{name} sd")
]


def experiment_one(results: Results) -> Section:
    featured = [results[classifier] for classifier in FEATURED.values()]
    summary: list[list[Cell]] = [
        [mask.name, f"{mask.rows} x {mask.columns}", mask.bars, *(str(v.outcome(mask.name).error) for v in featured)]
        for mask in MASKS
    ]
    summary.append(["majority", "all 15", sum(m.bars for m in MASKS), *(str(v.outcome().error) for v in featured)])
    rows = [
        [*classifier, masks, *_rates(votes.outcome(masks))]
        for classifier, votes in results.items()
        for masks in (*NAMES, NAMES)
    ]
    return Section(
        "Individual classifiers, and Experiment I",
        "Each letter is one mask on its own. The line is the simple majority of all 15, with its standard deviation.",
        [
            _individual_plot(results, KNN, "Neighbours, k", "Figure 3. kNN with vote."),
            _individual_plot(results, MINIMUM_DISTANCE, "References", "Figure 4. Minimum distance."),
        ],
        [
            Table("masks", "Total error: mean and standard deviation.", ["Mask", "Grid", "Bars", *FEATURED], summary),
            Table("experiment-1", "", ["classifier", "k or references", "masks", *RATE_COLUMNS], rows, shown=False),
        ],
    )


def experiment_two(results: Results) -> Section:
    plots: list[Plot] = []
    rows = []
    for order in ("worst first", "best first"):
        for label, classifier in FEATURED.items():
            votes = results[classifier]
            teams = [_ordered(votes, order)[:size] for size in ODD_SIZES]
            majority = [votes.outcome(team) for team in teams]
            best = [min(map(votes.outcome, team), key=lambda outcome: outcome.error.mean) for team in teams]
            figure, axes = new_plot("Masks that vote, K", ERROR)
            _draw_errors(axes, ODD_SIZES, majority, label="Majority")
            _draw_errors(axes, ODD_SIZES, best, label="Best of these masks alone", linestyle="--", marker="s")
            axes.set(xticks=ODD_SIZES, ylim=(0, None))
            add_legend(axes)
            plots.append(Plot(figure, f"Figure {5 + len(plots)}. {label}; {order}: {', '.join(teams[-1])}."))
            rows += [
                [label, order, team, *_rates(outcome), alone.error.mean, alone.error.deviation]
                for team, outcome, alone in zip(teams, majority, best, strict=True)
            ]
    columns = ["classifier", "order", "masks", *RATE_COLUMNS, "best mask error %", "best mask error sd"]
    text = "Masks join a simple majority two at a time, in the order of their own total error."
    return Section("Experiment II", text, plots, [Table("experiment-2", "", columns, rows, shown=False)])


def experiment_three(results: Results) -> Section:
    plots: list[Plot] = []
    rows, summary = [], []
    for label, classifier in FEATURED.items():
        votes = results[classifier]
        figure, axes = new_plot("Mean rejection (%)", ERROR)
        for (curve, rules), marker in zip(_rejection_rules(votes).items(), "os^", strict=True):
            outcomes = [votes.outcome(*rule) for rule in rules]
            rejections = np.array([astuple(outcome.rejection) for outcome in outcomes])
            style = {"label": curve, "marker": marker, "linestyle": "--" if marker == "o" else "-"}
            _draw_errors(axes, rejections[:, 0].tolist(), outcomes, xerr=rejections[:, 1], **style)
            rows += [[label, curve, *rule, *_rates(outcome)] for rule, outcome in zip(rules, outcomes, strict=True)]
        _log_errors(axes)
        add_legend(axes)
        plots.append(Plot(figure, f"Figure {9 + len(plots)}. {label}."))
        for rule, outcome in featured_rules(votes).items():
            summary.append([label, rule, str(outcome.error), str(outcome.rejection)])
    caption = "Means and standard deviations."
    return Section(
        "Experiment III",
        "The vote may reject a case, which Paraph calls a review. Curve a raises alpha from 8/15 to 15/15. "
        "Curves b and c demand unanimity of 1 to 15 masks.",
        plots,
        [
            Table("rejection", caption, ["Classifier", "Rule", "Total error", "Rejection"], summary, labels=2),
            Table("experiment-3", "", ["classifier", "curve", "masks", "alpha", *RATE_COLUMNS], rows, shown=False),
        ],
    )


def featured_rules(votes: Votes) -> dict[str, Outcome]:
    ranking = votes.ranking()
    return {
        "All masks, alpha = 13/15": votes.outcome(alpha=13 / 15),
        "Unanimity of the best 5": votes.outcome(ranking[:5], 1),
        "Unanimity of the worst 5": votes.outcome(ranking[-5:], 1),
        "Unanimity of all": votes.outcome(alpha=1),
    }


def _rejection_rules(votes: Votes) -> dict[str, list[tuple[str, float]]]:
    total = len(NAMES)
    rules = {"a: all masks, rising alpha": [(NAMES, needed / total) for needed in range(total // 2 + 1, total + 1)]}
    for letter, order in (("b", "best first"), ("c", "worst first")):
        masks = _ordered(votes, order)
        rules[f"{letter}: unanimity, {order}"] = [(masks[:size], 1.0) for size in range(1, total + 1)]
    return rules


def _ordered(votes: Votes, order: str) -> str:
    return votes.ranking()[:: 1 if order == "best first" else -1]


def _individual_plot(results: Results, kind: str, xlabel: str, caption: str) -> Plot:
    by_size = {size: votes for (each, size), votes in results.items() if each == kind}
    sizes = list(by_size)
    reach = 0.42 * (sizes[1] - sizes[0])
    figure, axes = new_plot(xlabel, ERROR, size=(5.2, 5))
    axes.grid(False, axis="x")
    for size in sizes:
        axes.axvspan(size - reach, size + reach, color=GRID, alpha=0.4, linewidth=0)
    # Letters are spread sideways, so that masks with equal errors stay legible.
    for name, shift in zip(NAMES, np.linspace(-0.8, 0.8, len(NAMES)) * reach, strict=True):
        for size, votes in by_size.items():
            point = size + shift, votes.outcome(name).error.mean
            axes.update_datalim([point])
            axes.text(*point, name, ha="center", va="center", size=8, color=TEXT)
    _draw_errors(axes, sizes, [votes.outcome() for votes in by_size.values()])
    axes.set_xticks(sizes)
    _log_errors(axes)
    return Plot(figure, caption)


def _draw_errors(axes: Axes, places: Sequence[float], outcomes: Sequence[Outcome], **style: object) -> None:
    means, deviations = np.array([astuple(outcome.error) for outcome in outcomes]).T
    bars = [np.minimum(deviations, means), deviations]
    look: dict = {"marker": "o", "markersize": 3.5, "linewidth": 1.4, "elinewidth": 0.6} | style
    axes.errorbar(places, means, bars, **look)


def _log_errors(axes: Axes) -> None:
    lowest, highest = axes.dataLim.intervaly
    axes.set_yscale("symlog", linthresh=LINEAR_BELOW, linscale=0.4)
    axes.set_yticks([0, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30])
    axes.yaxis.set_major_formatter(FormatStrFormatter("%g"))
    axes.set_ylim(0.7 * lowest - LINEAR_BELOW / 5, max(1.4 * highest, 0.1))


def _rates(outcome: Outcome) -> list[Cell]:
    return [value for rate in astuple(outcome) for value in rate]
