"""The paper's claims, each with the test that we put it to."""

from collections.abc import Callable
from statistics import mean

from paraph.experiments.output import Claim
from paraph.experiments.sabourin.sections import FEATURED, Results
from paraph.experiments.sabourin.votes import Rate, Votes
from paraph.methods.shadow_code.masks import MASKS, NAMES

Finding = tuple[bool, str]


def judge_claims(results: Results) -> list[Claim]:
    """A corpus on which no classifier ever errs can test none of them."""
    featured = {label: results[classifier] for label, classifier in FEATURED.items()}
    findings = {"kNN beats minimum distance": _knn_beats_minimum_distance(*featured.values())}
    for statement, test in _TESTS.items():
        findings |= {f"{statement} ({label.split(',')[0]})": test(votes) for label, votes in featured.items()}
    testable = any(votes.forged.any() or not votes.genuine.all() for votes in featured.values())
    return [Claim(statement, holds if testable else None, why) for statement, (holds, why) in findings.items()]


def _knn_beats_minimum_distance(knn: Votes, minimum_distance: Votes) -> Finding:
    wins = sum(knn.outcome(name).error.mean < minimum_distance.outcome(name).error.mean for name in NAMES)
    return wins == len(NAMES), f"1NN errs less on {wins} of {len(NAMES)} masks; the paper says on all."


def _voting_matches_best_mask(votes: Votes) -> Finding:
    best = votes.ranking()[0]
    majority, alone = votes.outcome().error, votes.outcome(best).error
    return _no_worse(majority, alone), f"Majority {majority}; mask {best} {alone}."


def _finer_masks_do_better(votes: Votes) -> Finding:
    errors = [votes.outcome(mask.name).error.mean for mask in sorted(MASKS, key=lambda mask: mask.bars)]
    coarse, fine = mean(errors[:5]), mean(errors[-5:])
    return fine < coarse, f"The five finest average {fine:.3f}%; the five coarsest {coarse:.3f}%."


def _weak_masks_gain_by_voting(votes: Votes) -> Finding:
    worst = votes.ranking()[-3:]
    majority, alone = votes.outcome(worst).error, votes.outcome(worst[0]).error
    return majority.mean < alone.mean, f"Majority of {', '.join(worst)} {majority}; mask {worst[0]} {alone}."


def _weak_masks_do_not_spoil(votes: Votes) -> Finding:
    every, best = votes.outcome().error, votes.outcome(votes.ranking()[:3]).error
    return _no_worse(every, best), f"Majority of all {every}; of the best three {best}."


def _unanimity_needs_choice(votes: Votes) -> Finding:
    chosen, every = votes.outcome(votes.ranking()[:5], 1).rejection, votes.outcome(alpha=1).rejection
    return not _no_worse(every, chosen), f"Unanimity of all rejects {every}; of the best five {chosen}."


def _no_worse(rate: Rate, other: Rate) -> bool:
    """As in the paper, two means whose standard deviations overlap count as equal."""
    return rate.mean - rate.deviation <= other.mean + other.deviation


_TESTS: dict[str, Callable[[Votes], Finding]] = {
    "Voting matches the best mask": _voting_matches_best_mask,
    "Finer masks do better": _finer_masks_do_better,
    "The three worst masks gain by voting": _weak_masks_gain_by_voting,
    "Weak masks do not spoil a majority": _weak_masks_do_not_spoil,
    "Unanimity needs a choice of masks": _unanimity_needs_choice,
}
