"""The paper's Tables 1 to 3, and the numbers behind its figures."""

from itertools import product

import numpy as np

from paraph.experiments.bertolini.outcome import Outcome, error_rates, overall_error
from paraph.experiments.bertolini.study import FEATURE_OF, Study
from paraph.experiments.output import Cell, Table
from paraph.methods.graphometric.features import FEATURE_SETS, NAMES
from paraph.methods.graphometric.fusion import Fusion
from paraph.training.graphometric.fitness import Fitness
from paraph.training.graphometric.trials import Validation

ERRORS = ("Overall", "Genuine rejected", "Skilled accepted", "Random accepted", "Simple accepted")
FITNESS_NAMES = {Fitness.ERROR: "Error", Fitness.AUC: "AUC", Fitness.TPR: "TPR at 10%"}
TABLE_NUMBERS = {Validation.ALL_FORGERIES: 2, Validation.RANDOM_ONLY: 3}


def best_singles(study: Study) -> Table:
    rows = []
    for (validation, singles), feature in product(study.singles.items(), FEATURE_SETS):
        best = int(np.where(feature == FEATURE_OF, [overall_error([one]) for one in singles], np.inf).argmin())
        rows.append([validation.value, NAMES[best], *_errors([singles[best]])])
    caption = "Table 1. Each feature set's best classifier on the test signers, in percent."
    return Table("table-1", caption, ("Threshold from set", "Classifier", *ERRORS), rows, labels=2)


def all_singles(study: Study) -> Table:
    rows = [
        [validation.value, name, *_errors([one])]
        for validation, singles in study.singles.items()
        for name, one in zip(NAMES, singles, strict=True)
    ]
    return Table("figure-9", "", ("Threshold from set", "Classifier", *ERRORS), rows, shown=False)


def ensembles(study: Study, validation: Validation) -> Table:
    rows: list[list[Cell]] = []
    for fitness, references in product(Fitness, study.protocol.references):
        outcomes = study.ensembles(validation=validation, fitness=fitness, references=references)
        deviation = float(np.std([overall_error([each]) for each in outcomes]))
        size = float(np.mean([each.members.sum() for each in outcomes]))
        rows.append([FITNESS_NAMES[fitness], references, *_errors(outcomes), deviation, size])
    number = TABLE_NUMBERS[validation]
    caption = (
        f"Table {number}. Ensembles chosen on validation set {validation}: errors on the test signers, in percent."
    )
    columns = ("Fitness", "References", *ERRORS, "Deviation of overall", "Members")
    return Table(f"table-{number}", caption, columns, rows)


def searches(study: Study) -> Table:
    rows = [
        [
            *(search.validation.value, FITNESS_NAMES[search.fitness], search.references, search.replication + 1),
            "whole" if search.curvature else "without curvature",
            *_errors([outcome]),
            outcome.threshold,
            "; ".join(np.compress(outcome.members, NAMES)),
        ]
        for search, outcome in study.searches.items()
    ]
    columns = ("Validation set", "Fitness", "References", "Replication", "Pool", *ERRORS, "Threshold", "Members")
    return Table("searches", "", columns, rows, shown=False)


def fusions(study: Study) -> Table:
    rows = [[first.value, *(overall_error([study.fusions[first, then]]) for then in Fusion)] for first in Fusion]
    caption = "The overall error in percent, by the rule over references (rows) and over classifiers (columns)."
    return Table("fusion", caption, ("Over references", *(rule.value for rule in Fusion)), rows)


def left_out(study: Study) -> Table:
    rows = [[references, *study.split.left_out(references)] for references in study.protocol.references]
    caption = "Signers left out because they have no genuine signature beyond their references."
    columns = ("References", "Validation signers", "Test signers")
    return Table("left-out", caption, columns, rows, shown=any(any(row[1:]) for row in rows))


def _errors(outcomes: list[Outcome]) -> list[float]:
    return [overall_error(outcomes), *error_rates(outcomes)]
