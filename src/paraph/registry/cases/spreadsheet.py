"""Cases as the rows of a CSV file."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from paraph.registry.cases.review import standing
from paraph.registry.records import Action, Case
from paraph.tables import csv_line

RESULT_COLUMNS = ("decision", "score", "reasons", "details", "case")
CASE_COLUMNS = (
    *("id", "signer", *RESULT_COLUMNS, "status", "outcome", "reviewer", "reviewed_at", "notes", "audit"),
    *("submitted_at", "submitted_by", "batch", "model", "false_accept", "false_reject", "image_sha256"),
    *("account", "amount", "date", "source", "signed_by", "fields", "reject_reason"),
)
READ_COLUMNS = {"id", "signer", "account", "amount", "date", "source"}


def case_table(cases: Iterable[Case], columns: Sequence[str] = ()) -> Iterator[bytes]:
    """The lines of a CSV file with one row for each item. `columns` are those of a batch, to be repeated."""
    extra = [name for name in columns if name not in READ_COLUMNS]
    yield csv_line([*CASE_COLUMNS, *(f"input_{name}" if name in CASE_COLUMNS else name for name in extra)])
    for case in cases:
        if not case.superseded_by:
            yield csv_line([*_case_cells(case), *map(case.columns.get, extra)])


def result_cells(case: Case) -> tuple[Any, ...]:
    """A value for each of `RESULT_COLUMNS`."""
    codes = "|".join(dict.fromkeys(each.code for each in case.reasons))
    messages = " ".join(each.message for each in case.reasons)
    return case.decision.value, None if case.score is None else round(case.score, 6), codes, messages, case.id


def field_states(case: Case) -> str:
    return "|".join(f"{each.name}:{each.state}:{each.decision}" for each in case.result.fields)


def _case_cells(case: Case) -> tuple[Any, ...]:
    decisions = standing(case.reviews)
    last = decisions[-1] if decisions else None
    notes = " | ".join(f"{each.reviewer}: {each.note}" for each in case.reviews if each.note)
    why = (each.reason for each in decisions if each.reason and each.action == Action.REJECT == case.outcome)
    return (
        *(case.label, "|".join(case.signers), *result_cells(case), case.status, case.outcome),
        *(last and last.reviewer, last and last.at.isoformat(timespec="seconds"), notes, "yes" if case.audit else "no"),
        *(case.submitted_at.isoformat(timespec="seconds"), case.submitted_by, case.batch, case.result.model),
        *(case.result.policy.false_accept, case.result.policy.false_reject, case.image),
        *(case.account, case.amount, case.date, case.source, "|".join(case.signed_by), field_states(case)),
        "|".join(dict.fromkeys(why)),
    )
