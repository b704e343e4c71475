"""Read the decision log."""

from datetime import datetime

from sqlalchemy import select

from paraph.decision.result import Decision
from paraph.registry.cases.batches import batch_of
from paraph.registry.paging import USUAL_PAGE, Listing, listing, one_more
from paraph.registry.records import Case, Status
from paraph.registry.storage import originals
from paraph.registry.storage.database import Database
from paraph.registry.storage.rows import LARGEST_NUMBER, load_case, load_cases, numbered
from paraph.registry.storage.schema import case_signers, cases
from paraph.registry.text import printable, signer_id


class Cases:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, case: int) -> Case:
        with self._database.reading() as connection:
            return load_case(connection, case)

    def image(self, case: int) -> bytes:
        """The file that was submitted."""
        with self._database.reading() as connection:
            return originals.load(connection, numbered(connection, cases, case, "case").image)

    def list(
        self,
        *,
        signer: str | None = None,
        status: Status | None = None,
        decision: Decision | None = None,
        label: str | None = None,
        batch: str | None = None,
        submitted_by: str | None = None,
        since: datetime | None = None,
        newest_first: bool = False,
        after: int | None = None,
        limit: int = USUAL_PAGE,
    ) -> Listing[Case]:
        """The cases that pass every filter, in order of number."""
        query, number = select(cases), cases.c.id
        if signer is not None:
            query = query.join(case_signers).where(case_signers.c.signer == signer_id(signer))
            number = case_signers.c.case_id
        wanted = {"status": status, "decision": decision, "label": label, "submitted_by": submitted_by}
        query = query.where(*(cases.c[name] == printable(value) for name, value in wanted.items() if value is not None))
        if batch is not None:
            query = query.where(cases.c.batch_id == batch_of(batch))
        if since:
            query = query.where(cases.c.submitted_at >= since)
        if after is not None:
            after = min(max(after, 0), LARGEST_NUMBER)
            query = query.where(number < after if newest_first else number > after)
        query = query.order_by(number.desc() if newest_first else number).limit(one_more(limit))
        with self._database.reading() as connection:
            return listing(load_cases(connection, query), limit)
