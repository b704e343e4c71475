"""A batch's results: one row for each item, and the counts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import IO

from paraph.decision.result import Decision
from paraph.reasons import Reason
from paraph.registry import RESULT_COLUMNS, Batch, Case, Posed, Record, Status, field_states, result_cells
from paraph.tables import csv_line


@dataclass(frozen=True)
class Summary(Record):
    """Of the `rows`, `logged` were scored in this run and `resumed` kept an earlier result. `revised` counts the
    logged ones that had a case already, and `decided_before` all whose result was given out before.

    `decisions` are those of the results, and `waiting` counts the cases that a person has yet to decide.
    """

    rows: int
    logged: int
    resumed: int
    decisions: dict[str, int]
    waiting: int
    revised: int
    decided_before: int


class Results:
    def __init__(self, file: IO[bytes], batch: Batch, columns: Sequence[str], with_fields: bool) -> None:
        self._file, self._batch, self._with_fields = file, batch, with_fields
        self._decisions = {each.value: 0 for each in Decision}
        self._resumed = self._waiting = self._revised = self._decided_before = 0
        added = (*RESULT_COLUMNS, "signed_by", "outcome", "decided_before", *["fields"] * with_fields)
        file.write(csv_line([*(f"input_{name}" if name in added else name for name in columns), *added]))

    def add(self, posed: Posed, case: Case) -> None:
        case, before = _as_people_left_it(case), self._earlier_decision(posed.earlier)
        if before:
            notice = f"This item was decided before, in case {case.id}: {before}. Do not act on it twice."
            reasons = (*case.reasons, Reason("decided_before", notice))
            case = replace(case, result=replace(case.result, reasons=reasons))
        added = [*result_cells(case), "|".join(case.signed_by), case.outcome, before]
        self._file.write(csv_line([*posed.asked.columns.values(), *added, *[field_states(case)] * self._with_fields]))
        resumed = isinstance(posed.work, Case)
        self._decisions[case.decision] += 1
        self._resumed += resumed
        self._revised += bool(posed.earlier and not resumed)
        self._waiting += case.status != Status.CLOSED
        self._decided_before += bool(before)

    def summary(self) -> Summary:
        rows = sum(self._decisions.values())
        counts = self._decisions, self._waiting, self._revised, self._decided_before
        return Summary(rows, rows - self._resumed, self._resumed, *counts)

    def _earlier_decision(self, earlier: Case | None) -> Decision | None:
        """An interrupted run gave out no results. If the item was ever accepted, it may have been paid."""
        if not earlier or (earlier.id > self._batch.reported and not earlier.reviews):
            return None
        if earlier.outcome != Decision.REJECT and any(each.outcome == Decision.ACCEPT for each in earlier.history):
            return Decision.ACCEPT
        return earlier.outcome or earlier.decision


def _as_people_left_it(case: Case) -> Case:
    """Whoever pays from the results must not read "accept" where a person has stopped the item."""
    if case.decision != Decision.ACCEPT or case.outcome == Decision.ACCEPT:
        return case
    reason = Reason("stopped_by_reviewer", f"The signature matches, but a reviewer has not let case {case.id} pass.")
    return replace(case, result=replace(case.result, decision=case.outcome or Decision.REVIEW, reasons=(reason,)))
