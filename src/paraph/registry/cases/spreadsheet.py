"""Cases as the rows of a CSV file."""

from collections.abc import Iterable, Iterator
from typing import Any

from paraph.registry.cases.review import standing
from paraph.registry.records import Case
from paraph.tables import csv_line

RESULT_COLUMNS = ("decision", "score", "reasons", "details", "case")
CASE_COLUMNS = (
    *("id", "signer", *RESULT_COLUMNS, "status", "outcome", "reviewer", "reviewed_at", "notes", "audit"),
    *("submitted_at", "submitted_by", "batch", "model", "false_accept", "false_reject", "image_sha256"),
)


def case_table(cases: Iterable[Case]) -> Iterator[bytes]:
    """The lines of a CSV file with one row for each case."""
    yield csv_line(CASE_COLUMNS)
    yield from (csv_line(_case_cells(case)) for case in cases)


def result_cells(case: Case) -> tuple[Any, ...]:
    """A value for each of `RESULT_COLUMNS`."""
    codes, messages = "|".join(each.code for each in case.reasons), " ".join(each.message for each in case.reasons)
    return case.decision.value, None if case.score is None else round(case.score, 6), codes, messages, case.id


def _case_cells(case: Case) -> tuple[Any, ...]:
    last = next(reversed(standing(case.reviews)), None)
    notes = " | ".join(f"{each.reviewer}: {each.note}" for each in case.reviews if each.note)
    return (
        *(case.label, "|".join(case.signers), *result_cells(case), case.status, case.outcome),
        *(last and last.reviewer, last and last.at.isoformat(timespec="seconds"), notes, "yes" if case.audit else "no"),
        *(case.submitted_at.isoformat(timespec="seconds"), case.submitted_by, case.batch, case.result.model),
        *(case.result.policy.false_accept, case.result.policy.false_reject, case.image),
    )
