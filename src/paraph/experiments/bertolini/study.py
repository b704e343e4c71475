"""Run every experiment of the paper on one split of the signers."""

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from paraph.experiments.bertolini.outcome import Outcome, judge
from paraph.experiments.bertolini.protocol import BASE_REFERENCES, Protocol, Split
from paraph.methods.graphometric.features import POOL
from paraph.methods.graphometric.fusion import Fusion
from paraph.progress import track
from paraph.training.graphometric.ensemble import choose_ensemble
from paraph.training.graphometric.fitness import Fitness
from paraph.training.graphometric.pairs import training_pairs
from paraph.training.graphometric.pool import train_pool
from paraph.training.graphometric.trials import Hearings, Trials, Validation, hear

FEATURE_OF = np.array([feature for feature, _ in POOL])


class Search(NamedTuple):
    validation: Validation
    fitness: Fitness
    references: int
    replication: int
    curvature: bool = True


@dataclass(frozen=True, eq=False)
class Study:
    """`singles` holds each classifier alone, and `fusions` the whole pool under each two rules, references first."""

    protocol: Protocol
    split: Split
    pairs: tuple[int, int]
    singles: dict[Validation, list[Outcome]]
    fusions: dict[tuple[Fusion, Fusion], Outcome]
    searches: dict[Search, Outcome]

    def ensembles(self, *, curvature: bool = True, **wanted: object) -> list[Outcome]:
        """The outcomes of the searches whose fields have the `wanted` values."""
        wanted["curvature"] = curvature
        return [outcome for search, outcome in self.searches.items() if wanted.items() <= search._asdict().items()]


def run_study(split: Split, protocol: Protocol, rng: np.random.Generator) -> Study:
    pairs = training_pairs(split.training, rng)
    pool = train_pool(pairs, protocol.folds)
    validation, test = (hear(pool, part, max(protocol.references), rng) for part in (split.validation, split.test))
    signers = len(split.test)

    def base_trials(rule: Fusion) -> tuple[Trials, Trials]:
        return validation.trials(BASE_REFERENCES, rule), test.trials(BASE_REFERENCES, rule)

    known, unseen = base_trials(Fusion.MAX)
    alone, together = np.eye(len(POOL), dtype=bool), np.ones(len(POOL), bool)
    return Study(
        protocol,
        split,
        (int(pairs.same.sum()), int((~pairs.same).sum())),
        {each: [judge(one, Fusion.SUM, known.within(each), unseen, signers) for one in alone] for each in Validation},
        {(one, two): judge(together, two, *base_trials(one), signers) for one, two in product(Fusion, Fusion)},
        _search_all(validation, test, signers, protocol, rng),
    )


def _search_all(
    validation: Hearings, test: Hearings, signers: int, protocol: Protocol, rng: np.random.Generator
) -> dict[Search, Outcome]:
    """The paper's searches, and those by AUC on set II again without the curvature classifiers."""
    repeats = list(product(protocol.references, range(protocol.replications)))
    searches = [Search(each, fitness, *repeat) for each, fitness, repeat in product(Validation, Fitness, repeats)]
    searches += [Search(Validation.ALL_FORGERIES, Fitness.AUC, *repeat, curvature=False) for repeat in repeats]
    trials = {count: [part.trials(count, Fusion.MAX) for part in (validation, test)] for count in protocol.references}

    outcomes = {}
    for search in track(searches, "Searching"):
        known, unseen = trials[search.references]
        known = known.within(search.validation)
        among = None if search.curvature else FEATURE_OF != "curvature"
        members = choose_ensemble(known, search.fitness, Fusion.SUM, protocol.evolution, rng, among=among)
        outcomes[search] = judge(members, Fusion.SUM, known, unseen, signers)
    return outcomes
