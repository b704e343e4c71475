"""Choose an ensemble from the pool."""

import numpy as np

from paraph.methods.graphometric.fusion import Fusion
from paraph.training.graphometric.fitness import Fitness
from paraph.training.graphometric.genetic import Bits, Evolution
from paraph.training.graphometric.trials import Trials


def choose_ensemble(
    trials: Trials,
    fitness: Fitness,
    rule: Fusion,
    evolution: Evolution,
    rng: np.random.Generator,
    *,
    among: Bits | None = None,
) -> Bits:
    """One bit for each classifier: whether it is a member. `among` limits the search to part of the pool."""
    members = np.ones(len(trials.probabilities), bool) if among is None else among.copy()
    candidates = trials.probabilities[members]
    members[members.copy()] = evolution.run(
        lambda ensembles: fitness.of(rule.fuse_each(ensembles, candidates), trials.kind), len(candidates), rng
    )
    return members
