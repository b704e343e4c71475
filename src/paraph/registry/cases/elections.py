"""One accepted item for each signer, among all the items of an election."""

from collections.abc import Iterator

from sqlalchemy import Connection, bindparam, select

from paraph.decision.result import Decision
from paraph.names import clean_name
from paraph.reasons import Reason
from paraph.registry.errors import Conflict
from paraph.registry.records import Case
from paraph.registry.storage.schema import case_signers, cases

_ACCEPTED = (
    select(cases.c.id)
    .join(case_signers)
    .where(case_signers.c.signer == bindparam("signer"), case_signers.c.counted, cases.c.id != bindparam("own"))
    .where(cases.c.once_in == bindparam("election"), cases.c.outcome == Decision.ACCEPT.value)
)


class Elections:
    """Serves one write transaction, and remembers what it is shown in it."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._accepted: dict[tuple[str, str], int] = {}

    def doubts(self, case: Case) -> Iterator[Reason]:
        for signer in counted_for(case):
            asked = {"signer": signer, "election": case.once_in, "own": case.id}
            if other := self._accepted.get((str(case.once_in), signer)) or self._connection.scalar(_ACCEPTED, asked):
                yield Reason("already_accepted", f"{signer} may have one accepted item, and has one: case {other}.")

    def note(self, case: Case) -> None:
        if case.outcome == Decision.ACCEPT:
            self._accepted |= {(str(case.once_in), signer): case.id for signer in counted_for(case)}


def counted_for(case: Case) -> tuple[str, ...]:
    """Whose one item a case is. On a form it is the row's signer, or else the first: a witness may sign many."""
    if not case.once_in:
        return ()
    if len(case.signers) == 1:
        return case.signers
    if case.result.fields or not case.signatures:
        named = clean_name(case.columns.get("signer", ""))
        return (named,) if named in case.signers else case.signers[:1]
    return tuple(each for each in case.signers if each == case.signer or each in case.signed_by)


def check_one_outcome(connection: Connection, case: Case) -> None:
    """Refuse a person's decision that has left one item two outcomes, or one voter two ballots."""
    if case.superseded_by:
        raise Conflict(f"Case {case.superseded_by} stands for the item of case {case.id}. Decide that one.")
    if case.outcome == Decision.ACCEPT and (doubt := next(Elections(connection).doubts(case), None)):
        raise Conflict(f"{doubt} Reject that one first.")
