"""From scores and their circumstances to a decision with reasons."""

from collections.abc import Sequence

from paraph.decision.calibration import Level
from paraph.decision.policy import Policy
from paraph.decision.result import Decision, SignatureResult, rank
from paraph.ink.quality import EXCUSES
from paraph.reasons import Reason

ENOUGH_REFERENCES = 3
# Between this policy's thresholds, genuine signatures and skilled forgeries are both common.
USUAL_POLICY = Policy()

MATCHES = Reason("matches", "The signature matches the references: its score reaches the threshold for accepting.")
INCONCLUSIVE = Reason(
    "inconclusive", "The score settles nothing: genuine signatures and skilled forgeries both get it."
)
NOT_CLOSE_ENOUGH = Reason(
    "inconclusive", "The signature resembles the references, but the strict false-accept rate asks for a closer match."
)
DIFFERS = Reason(
    "differs", "The signature does not match the references: its score is below the threshold for rejecting."
)
DIFFERS_UNREJECTED = Reason(
    "differs", "The signature does not match the references. The false-reject rate is set too low to reject it."
)
FEW_REFERENCES = Reason(
    "few_references", "One or two references show little of how this signer varies. Five or more decide more cases."
)
ABSTAINED = Reason("classifiers_disagree", "The method's classifiers disagree about this signature.")
OTHER_WRITING = Reason(
    "other_writing",
    "It seems to spell something else. It may be another name, another form of this one, or a poor scan.",
)
ONE_OF_SEVERAL = Reason(
    "several_signatures",
    "The document holds several signatures. Give a page or a zone that holds only the one that is meant.",
)
COPY_CODE = "copy_of_reference"

# Reasons that would tell a reviewer what the machine thinks.
FROM_THE_SCORE = frozenset(
    reason.code for reason in (MATCHES, INCONCLUSIVE, DIFFERS, FEW_REFERENCES, ABSTAINED, OTHER_WRITING, ONE_OF_SEVERAL)
)


def copy_of(reference: str) -> Reason:
    return Reason(COPY_CODE, f"The signature repeats {reference} stroke for stroke, as only a copy or a tracing does.")


def turned(degrees: int) -> Reason:
    how = "upside down" if degrees == 180 else "sideways"
    return Reason("turned", f"The signature seems to lie {how}, and was turned upright to be scored.")


def decide(
    score: float, level: Level, policy: Policy, doubts: Sequence[Reason] = (), *, penalty: float = 0.0
) -> tuple[Decision, tuple[Reason, ...]]:
    """Decide on one signature. Any of `doubts` leaves a mismatch to a person, and any but an excuse a match too.

    `penalty` is what the score lost because something else seems to be written. It never rejects alone.
    """
    reject_below, accept_from = level.thresholds(policy)
    usually_reject_below, usually_accept_from = level.thresholds(USUAL_POLICY)
    if score >= accept_from:
        doubts = [doubt for doubt in doubts if doubt.code not in EXCUSES]
        return (Decision.REVIEW, tuple(doubts)) if doubts else (Decision.ACCEPT, (MATCHES,))
    if any(doubt.code == COPY_CODE for doubt in doubts):  # a copy's score says nothing of who made it
        return Decision.REVIEW, tuple(doubts)
    if score + penalty < reject_below:
        return Decision.REVIEW if doubts else Decision.REJECT, (*doubts, DIFFERS)
    if score + penalty < usually_reject_below:
        return Decision.REVIEW, (*doubts, DIFFERS_UNREJECTED)
    if score < max(reject_below, usually_reject_below):
        return Decision.REVIEW, (*doubts, OTHER_WRITING)
    finding = NOT_CLOSE_ENOUGH if score >= usually_accept_from else INCONCLUSIVE
    advice = [FEW_REFERENCES] if round(level.references) < ENOUGH_REFERENCES else []
    return Decision.REVIEW, (*(doubts or [finding]), *advice)


def decide_document(signatures: Sequence[SignatureResult]) -> tuple[Decision, tuple[Reason, ...]]:
    """Several signatures are never accepted, since the one that matches may be a witness's or an endorsement."""
    best = max(signatures, key=rank)
    if len(signatures) == 1:
        return best.decision, best.reasons
    copies = [reason for each in signatures for reason in each.reasons if reason.code == COPY_CODE]
    own = [reason for reason in best.reasons if reason != MATCHES]
    decision = Decision.REJECT if best.decision == Decision.REJECT else Decision.REVIEW
    return decision, tuple(dict.fromkeys([_several_signatures(signatures, best), *copies, *own]))


def _several_signatures(signatures: Sequence[SignatureResult], best: SignatureResult) -> Reason:
    alike = [
        f"{number} (page {each.page}, pixels {', '.join(map(str, each.box))})"
        for number, each in enumerate(signatures, 1)
        if each is best or each.decision == Decision.ACCEPT
    ]
    advice = "Give a page or a zone that holds only the one that is meant."
    if best.decision == Decision.REJECT:
        finding = "None of them matches."
    elif best.decision == Decision.REVIEW:
        finding = f"None is a sure match; the likeliest is number {alike[0]}. {advice}"
    elif len(alike) == 1:
        finding = f"Number {alike[0]} matches, but it may stand in someone else's place. {advice}"
    else:
        finding = f"Numbers {' and '.join(alike)} match, but one may stand in someone else's place. {advice}"
    return Reason(ONE_OF_SEVERAL.code, f"There are {len(signatures)} signatures. {finding}")
