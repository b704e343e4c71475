"""From what each field of a form holds to one decision."""

from collections.abc import Sequence

from paraph.decision.result import Decision, FieldResult, FieldState
from paraph.decision.rules import MATCHES
from paraph.reasons import Reason

EMPTY = frozenset({"blank", "print_only"})  # unlike `no_signature`, these leave no room for an overlooked one
ABSENT = EMPTY | {"no_signature", "no_such_page"}
LEGIBLE = EMPTY | {"no_signature", "mark"}
SIGNED = Reason("signed", "The field is signed. The form names no signer for it, so nothing was compared.")
COMPLETE = Reason("complete", "Every required field is signed.")
COMPLETE_AND_MATCHING = Reason(
    MATCHES.code, "Every required field is signed, and each named signer's signature matches their references."
)


def state_of(reason: Reason) -> FieldState:
    """The state of a field in which no signature was found."""
    return FieldState.MARK if reason.code == "mark" else FieldState.UNSIGNED


def no_references(signer: str) -> Reason:
    return Reason("no_references", f"{signer} has no references to compare the signature with.")


def repeats(field: str) -> Reason:
    return Reason("repeated_signature", f"The same signature, or a copy of it, also counts for the field {field!r}.")


def decide_form(fields: Sequence[FieldResult]) -> tuple[Decision, tuple[Reason, ...]]:
    """The worst of the fields' outcomes, with the reasons of each field that is not in order."""
    if all(each.decision == Decision.UNUSABLE and each.reasons[0].code not in LEGIBLE for each in fields):
        return Decision.UNUSABLE, tuple(dict.fromkeys(each.reasons[0] for each in fields))
    outcomes = [(each, *_outcome(each)) for each in fields]
    decisions = {decision for _, decision, _ in outcomes}
    if decisions == {Decision.ACCEPT}:
        compared = any(each.score is not None for each in fields)
        return Decision.ACCEPT, (COMPLETE_AND_MATCHING if compared else COMPLETE,)
    reasons = [Reason(reason.code, f"{each.name}: {reason}") for each, _, own in outcomes for reason in own]
    return Decision.REJECT if Decision.REJECT in decisions else Decision.REVIEW, tuple(reasons)


def _outcome(field: FieldResult) -> tuple[Decision, tuple[Reason, ...]]:
    code = field.reasons[0].code
    if field.decision == Decision.ACCEPT or (code in ABSENT and not field.required):
        return Decision.ACCEPT, ()
    if code in EMPTY:
        return Decision.REJECT, (Reason("signature_missing", "The field must be signed, and is empty."),)
    if code == "no_signature":
        return Decision.REVIEW, (Reason("signature_missing", "The field must be signed, and no signature was found."),)
    # The form would be in order with an optional field left empty, so a stranger there rejects nothing.
    return Decision.REJECT if field.decision == Decision.REJECT and field.required else Decision.REVIEW, field.reasons
