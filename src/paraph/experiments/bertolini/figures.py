"""The paper's Figures 9, 10, 12 and 13."""

import numpy as np
from numpy.typing import NDArray

from paraph.evaluation.metrics import roc
from paraph.evaluation.plots import FALSE_ACCEPT, add_legend, new_plot
from paraph.experiments.bertolini.outcome import Outcome, overall_error
from paraph.experiments.bertolini.protocol import BASE_REFERENCES
from paraph.experiments.bertolini.study import Study
from paraph.experiments.bertolini.tables import FITNESS_NAMES
from paraph.experiments.output import Cell, Plot, Table
from paraph.methods.graphometric.features import FEATURE_SETS, NAMES
from paraph.methods.graphometric.grids import GRIDS
from paraph.training.graphometric.fitness import Fitness
from paraph.training.graphometric.trials import GENUINE, Validation

GRID_NAMES = [f"{rows}x{columns}" for rows, columns in GRIDS]
FALSE_ACCEPTS = np.linspace(0, 0.5, 101)
FIGURE_NUMBERS = {Validation.RANDOM_ONLY: 12, Validation.ALL_FORGERIES: 13}


def singles(study: Study, validation: Validation) -> Plot:
    figure, axes = new_plot("Grid (rows x columns)", "Overall error (%)")
    errors = np.reshape([overall_error([one]) for one in study.singles[validation]], (len(FEATURE_SETS), -1))
    for feature, row, marker in zip(FEATURE_SETS, errors, "os^D", strict=True):
        axes.plot(GRID_NAMES, row, marker=marker, markersize=4, linewidth=1, label=feature)
    axes.tick_params("x", labelrotation=90)
    axes.set_ylim(0, 1.05 * max(overall_error([one]) for each in study.singles.values() for one in each))
    add_legend(axes)
    return Plot(figure, f"Figure 9. The 64 classifiers, with thresholds from validation set {validation}.")


def fitness_curves(study: Study) -> tuple[list[Plot], list[Table]]:
    plots = []
    rows: list[list[Cell]] = []
    for references in sorted({BASE_REFERENCES, max(study.protocol.references)}):
        figure, axes = new_plot(FALSE_ACCEPT, "Genuine signatures accepted (%)")
        for fitness, dashes in zip(Fitness, ("-", "--", "-."), strict=True):
            outcomes = study.ensembles(validation=Validation.ALL_FORGERIES, fitness=fitness, references=references)
            points = 100 * FALSE_ACCEPTS, 100 * np.mean([_true_accepts(each) for each in outcomes], axis=0)
            axes.plot(*points, dashes, label=FITNESS_NAMES[fitness])
            rows += [[FITNESS_NAMES[fitness], references, *point] for point in zip(*points, strict=True)]
        add_legend(axes, "lower right")
        plots.append(Plot(figure, f"Figure 10. The mean ROC on the test signers, with {references} references."))
    columns = ("Fitness", "References", "Forgeries accepted", "Genuine accepted")
    return plots, [Table("figure-10", "", columns, rows, shown=False)]


def selections(study: Study, validation: Validation) -> tuple[list[Plot], list[Table]]:
    number, plots, rows = FIGURE_NUMBERS[validation], [], []
    for letter, fitness in zip("abc", Fitness, strict=True):
        shares = 100 * np.mean([each.members for each in study.ensembles(validation=validation, fitness=fitness)], 0)
        by_feature = shares.reshape(len(FEATURE_SETS), -1)
        figure, axes = new_plot("", "", size=(5.2, 1.8))
        axes.tick_params("x", labelrotation=90)
        axes.grid(False)
        axes.pcolormesh(GRID_NAMES, FEATURE_SETS, by_feature, cmap="Blues", vmin=0, vmax=100, edgecolor="white")
        axes.invert_yaxis()
        for (row, column), share in np.ndenumerate(by_feature):
            colour = "white" if share > 60 else "black"
            axes.text(column, row, f"{share:.0f}", ha="center", va="center", size=7.5, color=colour)
        plots.append(Plot(figure, f"Figure {number}{letter}. Fitness: {FITNESS_NAMES[fitness]}."))
        rows += [[FITNESS_NAMES[fitness], *each] for each in zip(NAMES, shares, strict=True)]
    return plots, [Table(f"figure-{number}", "", ("Fitness", "Classifier", "Chosen"), rows, shown=False)]


def _true_accepts(outcome: Outcome) -> NDArray[np.float64]:
    genuine = outcome.kind == GENUINE
    curve = roc(outcome.scores[genuine], outcome.scores[~genuine])
    return np.array([curve.accepted_at(rate) for rate in FALSE_ACCEPTS])
