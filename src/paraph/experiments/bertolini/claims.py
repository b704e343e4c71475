"""Test the paper's claims. Each compares two overall errors on the same test signers."""

from collections.abc import Sequence

import numpy as np

from paraph.evaluation.metrics import interval
from paraph.experiments.bertolini.outcome import Outcome, overall_error, overall_error_of, tallies
from paraph.experiments.bertolini.protocol import BASE_REFERENCES
from paraph.experiments.bertolini.study import Study
from paraph.experiments.bertolini.tables import FITNESS_NAMES
from paraph.experiments.output import Claim
from paraph.training.graphometric.fitness import Fitness
from paraph.training.graphometric.trials import Validation

Side = tuple[str, Sequence[Outcome]]


def judge_claims(study: Study, rng: np.random.Generator) -> list[Claim]:
    ensembles, first, second = study.ensembles, Validation.RANDOM_ONLY, Validation.ALL_FORGERIES
    fewest, most = min(study.protocol.references), max(study.protocol.references)
    rival = min((Fitness.ERROR, Fitness.TPR), key=lambda fitness: overall_error(ensembles(fitness=fitness)))
    comparisons: dict[str, tuple[Side, Side]] = {
        f"The ensemble beats the best single classifier (set {each})": (
            (
                f"AUC ensembles with {BASE_REFERENCES} references",
                ensembles(validation=each, fitness=Fitness.AUC, references=BASE_REFERENCES),
            ),
            (
                "the best classifier on the test signers",
                [min(study.singles[each], key=lambda one: overall_error([one]))],
            ),
        )
        for each in Validation
    }
    comparisons |= {
        "AUC is the best fitness": (
            ("AUC", ensembles(fitness=Fitness.AUC)),
            (f"the better rival, {FITNESS_NAMES[rival]}", ensembles(fitness=rival)),
        ),
        "Forgeries in validation help": (
            ("set II", ensembles(validation=second)),
            ("set I", ensembles(validation=first)),
        ),
        "More references lower the error": (
            (f"{most} references", ensembles(references=most)),
            (f"{fewest}", ensembles(references=fewest)),
        ),
        "Curvature adds something": (
            ("the whole pool", ensembles(validation=second, fitness=Fitness.AUC)),
            ("the pool without it", ensembles(curvature=False)),
        ),
    }
    return [compare(statement, *sides, rng) for statement, sides in comparisons.items()]


def compare(statement: str, claimed: Side, other: Side, rng: np.random.Generator) -> Claim:
    """It holds if the `claimed` side errs less by more than the draw of test signers explains."""
    sides = tallies(claimed[1]), tallies(other[1])
    shared = np.flatnonzero(np.all([asked.any(axis=(0, 2)) for _, asked in sides], axis=0)).tolist()

    def errors(signers: list[int]) -> list[float]:
        return [overall_error_of(wrong[:, signers], asked[:, signers]) for wrong, asked in sides]

    ours, theirs = errors(shared)
    low, high = interval(lambda signers: np.dot(errors(signers), (1, -1)), shared, rng=rng)
    evidence = (
        f"{ours:.2f}% for {claimed[0]}, {theirs:.2f}% for {other[0]}: {ours - theirs:+.2f} ({low:+.2f} to {high:+.2f})"
    )
    return Claim(statement, bool(high < 0), evidence)
