"""Which earlier batch a list continues."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import NamedTuple

from sqlalchemy import Connection, ScalarSelect, delete, func, insert, or_, select, update

from paraph.registry.cases import twins
from paraph.registry.errors import NotFound
from paraph.registry.paging import STEP, in_steps
from paraph.registry.storage.database import Database
from paraph.registry.storage.schema import batch_lists, batch_rows, batches, cases, now
from paraph.registry.text import printable


class RowMarks(NamedTuple):
    """How a row is known. `digest` covers its cells and its image's content; `bare` is what it would be without
    the file. `content` is the image's SHA-256, `place` its page and zone, and `who` the account or the signers."""

    digest: bytes
    bare: bytes
    content: str | None
    label: str | None
    place: str
    who: str


class CaseMarks(NamedTuple):
    """The like for a case."""

    case: int
    key: str | None
    content: str | None
    label: str | None
    place: str
    who: str


@dataclass(frozen=True)
class Batch:
    """The cases up to the number `reported` have been in a whole file of results."""

    id: int
    path: str
    reported: int
    continued: bool


class Batches:
    def __init__(self, database: Database) -> None:
        self._database = database

    def open(self, path: PurePath, rows: Callable[[], Iterable[RowMarks]], continues: PurePath | None = None) -> Batch:
        """The batch of the list `continues`, or one of this name with most of these rows, or else a new one."""
        place = {"path": printable(str(path)), "name": printable(path.name)}
        with self._database.writing() as connection:
            number = _named(connection, continues) if continues else _with_most_rows(connection, place["name"], rows())
            continued = number is not None
            if number is None:
                new = insert(batches).values(reported=0, format=2).returning(batches.c.id)
                number = connection.execute(new).scalar_one()
            batch = connection.execute(select(batches).where(batches.c.id == number)).one()
            if batch.format == 1:
                twins.merge(connection, number)
            connection.execute(delete(batch_lists).filter_by(batch_id=number, path=place["path"]))
            connection.execute(insert(batch_lists), place | {"batch_id": number, "run_at": now()})
            _add_rows(connection, number, rows())
        return Batch(number, place["path"], batch.reported, continued)

    def marks(self, batch: Batch) -> Iterator[CaseMarks]:
        columns = cases.c["id", "key", "content", "label", "page", "zone", "account", "signers"]
        query = select(*columns).where(cases.c.batch_id == batch.id, cases.c.superseded_by.is_(None))
        with self._database.reading() as connection:
            for row in connection.execute(query.execution_options(yield_per=STEP)):
                who = row.account or who_mark(row.signers)
                yield CaseMarks(row.id, row.key, row.content, row.label, place_mark(row.page, row.zone), who)

    def report(self, batch: Batch) -> bool:
        """Note that the batch's results are about to be handed out, unless another run has done so meanwhile."""
        last = select(func.coalesce(func.max(cases.c.id), 0)).where(cases.c.batch_id == batch.id).scalar_subquery()
        with self._database.writing() as connection:
            unchanged = update(batches).where(batches.c.id == batch.id, batches.c.reported == batch.reported)
            return bool(connection.execute(unchanged.values(reported=last)).rowcount)


def place_mark(page: int | None, zone: Sequence[float] | None) -> str:
    return json.dumps([page, zone])


def who_mark(signers: Iterable[str]) -> str:
    return "|".join(signers)


def batch_of(path: str | PurePath) -> ScalarSelect:
    """The batch last run from this very path or, failing that, from a file of this name."""
    path = printable(str(path))
    query = select(batch_lists.c.batch_id).where(batch_lists.c.name == PurePath(path).name)
    return query.order_by(batch_lists.c.path != path, batch_lists.c.run_at.desc()).limit(1).scalar_subquery()


def _named(connection: Connection, path: PurePath) -> int:
    if number := connection.scalar(select(batch_of(path))):
        return number
    raise NotFound(f"The log has no batch {path.name} to continue. Name the file that `paraph batch` read.")


def _with_most_rows(connection: Connection, name: str, rows: Iterable[RowMarks]) -> int | None:
    namesakes = select(batch_lists.c.batch_id).where(batch_lists.c.name == name)
    formats = {row.id: row.format for row in connection.execute(select(batches).where(batches.c.id.in_(namesakes)))}
    old = [number for number, version in formats.items() if version == 1]
    unchanged, total = Counter[int](), 0
    for step in in_steps(rows if formats else ()):
        holders: dict[object, set[int]] = {}
        digests = {digest for row in step for digest in (row.digest, row.bare)}
        for number, digest in connection.execute(select(batch_rows).where(batch_rows.c.digest.in_(digests))):
            holders.setdefault(digest, set()).add(number)
        for number, marks in _format_1_rows(connection, old, step) if old else ():
            holders.setdefault(marks, set()).add(number)
        for row in step:
            marks = row.digest, row.bare, (row.label, row.who, row.content), (row.label, row.who, None)
            unchanged.update({number for mark in marks for number in holders.get(mark, ()) if number in formats})
        total += len(step)
    best = max(unchanged, key=lambda number: (unchanged[number], number), default=None)
    return best if best and unchanged[best] > total / 2 else None


def _format_1_rows(connection: Connection, old: Sequence[int], rows: Sequence[RowMarks]) -> Iterator[tuple[int, tuple]]:
    """Format 1 kept no rows but the cases themselves, and of their cells only the id and the signers."""
    alike = or_(cases.c.label.in_({row.label for row in rows}), cases.c.image.in_({row.content for row in rows}))
    for case in connection.execute(
        select(*cases.c["batch_id", "label", "signers", "content"]).where(alike, cases.c.columns.is_(None))
    ):
        if case.batch_id in old:
            yield case.batch_id, (case.label, who_mark(case.signers), case.content)


def _add_rows(connection: Connection, number: int, rows: Iterable[RowMarks]) -> None:
    for step in in_steps(row.digest for row in rows):
        known = select(batch_rows.c.digest).where(batch_rows.c.batch_id == number, batch_rows.c.digest.in_(step))
        if new := set(step) - set(connection.scalars(known)):
            connection.execute(insert(batch_rows), [{"batch_id": number, "digest": digest} for digest in new])
