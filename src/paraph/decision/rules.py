"""From a score and its circumstances to a decision with reasons."""

from collections.abc import Sequence

from paraph.decision.calibration import Level
from paraph.decision.policy import Policy
from paraph.decision.result import Decision
from paraph.ink.signature import Ink
from paraph.reasons import Reason

ENOUGH_REFERENCES = 3

MATCHES = Reason("matches", "The signature is as like the references as genuine ones are and forgeries seldom are.")
INCONCLUSIVE = Reason("inconclusive", "Both genuine signatures and skilled forgeries reach this score.")
DIFFERS = Reason("differs", "The signature differs from the references more than genuine ones almost ever do.")
FEW_REFERENCES = Reason(
    "few_references", "So few references show little of how this signer varies. Five or more decide more cases."
)
ABSTAINED = Reason("classifiers_disagree", "The method's classifiers did not agree enough to decide.")
OTHER_WRITING = Reason(
    "other_writing", "Something else seems to be written: another name, another form of this one, or a worn copy."
)


def copy_of(reference: str) -> Reason:
    return Reason("copy_of_reference", f"The image is a copy of {reference}: nobody signs twice exactly alike.")


def turned(degrees: int) -> Reason:
    how = "upside down" if degrees == 180 else "sideways"
    return Reason("turned", f"The scan seems to be {how}, and was scored after a turn of {degrees} degrees.")


def several_signatures(ink: Ink) -> Reason:
    return Reason(
        "several_signatures",
        f"The document holds {ink.rivals + 1} signatures. Only the clearest was used: page {ink.page}, "
        f"pixels {ink.box}. Give a page or a zone to choose another.",
    )


def decide(
    score: float, level: Level, policy: Policy, ink: Ink, doubts: Sequence[Reason]
) -> tuple[Decision, tuple[Reason, ...]]:
    """Any of `doubts`, and any flaw in the ink, leaves the decision to a person."""
    reject_below, accept_from = level.thresholds(policy)
    doubts = [*doubts, *ink.flaws]
    notes = [several_signatures(ink)] if ink.rivals else []
    if score >= accept_from:
        return (Decision.REVIEW, (*doubts, *notes)) if doubts else (Decision.ACCEPT, (MATCHES, *notes))
    if score < reject_below:
        # A rival signature may be the signer's, so this one's mismatch settles nothing.
        return Decision.REVIEW if doubts or notes else Decision.REJECT, (*doubts, DIFFERS, *notes)
    advice = [FEW_REFERENCES] if round(level.references) < ENOUGH_REFERENCES else []
    return Decision.REVIEW, (*(doubts or [INCONCLUSIVE]), *notes, *advice)
