"""A list's rows, and which case of an earlier run each one is. It lives on disk, so memory stays flat."""

import sqlite3
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from paraph.registry import CaseMarks, RowMarks

# Each way to recognise a row, the surest first. One applies only where it points to a single row and a single case.
SAME_ITEM = (
    "content, place, label",
    "content, place, who",
    "content, place",
    "content, label",
    "content, who",
    "label, who",
    "label",
)
ALIKE_IN_ALL = "content, place, label, who"

TABLES = """
    CREATE TABLE listed (number INTEGER PRIMARY KEY, digest, bare, content, label, place, who);
    CREATE TABLE logged (number INTEGER PRIMARY KEY, key, content, label, place, who);
    CREATE TABLE keys (row INTEGER PRIMARY KEY, key, repeats);
    CREATE TABLE pairs (row INTEGER PRIMARY KEY, case_id UNIQUE);
"""


class Entry(NamedTuple):
    """`repeats` says that an earlier row has the same id and signer. `case` is the item's, if it has one."""

    digest: bytes
    key: str
    repeats: bool
    case: int | None


class Roster:
    def __init__(self, rows: Iterable[RowMarks]) -> None:
        self._tables = sqlite3.connect("")  # a nameless database is a private temporary file
        try:
            self._tables.executescript(TABLES)
            self._tables.executemany("INSERT INTO listed VALUES (NULL, ?, ?, ?, ?, ?, ?)", rows)
        except BaseException:
            self.close()
            raise

    def __len__(self) -> int:
        return self._tables.execute("SELECT count(*) FROM listed").fetchone()[0]

    def rows(self) -> Iterator[RowMarks]:
        return (RowMarks(*row[1:]) for row in self._tables.execute("SELECT * FROM listed"))

    def match(self, batch: int, cases: Iterable[CaseMarks]) -> Iterator[Entry]:
        """Give each row its key in the log and its case, in order."""
        run = self._tables.execute
        self._tables.executescript("DELETE FROM logged; DELETE FROM keys; DELETE FROM pairs")
        run(
            """INSERT INTO keys SELECT number,
                printf('%d:%s:%d', ?, hex(digest), row_number() OVER (PARTITION BY digest ORDER BY number)),
                label IS NOT NULL AND row_number() OVER (PARTITION BY label, who ORDER BY number) > 1
            FROM listed""",
            [batch],
        )
        if self._tables.executemany("INSERT INTO logged VALUES (?, ?, ?, ?, ?, ?)", cases).rowcount > 0:
            run("INSERT INTO pairs SELECT row, number FROM keys JOIN logged USING (key)")
            self._pair(ALIKE_IN_ALL, in_order=True)
            for columns in SAME_ITEM:
                self._pair(columns)
        query = """SELECT digest, key, repeats, case_id
            FROM listed JOIN keys ON keys.row = number LEFT JOIN pairs ON pairs.row = number ORDER BY number"""
        return map(Entry._make, run(query))

    def close(self) -> None:
        self._tables.close()

    def _pair(self, columns: str, *, in_order: bool = False) -> None:
        """Pair the rows and cases that are left and agree in `columns`. Null agrees with nothing."""
        turn = (
            f"row_number() OVER (PARTITION BY {columns} ORDER BY number)"
            if in_order
            else f"count(*) OVER (PARTITION BY {columns})"
        )
        for table, own in (("listed", "row"), ("logged", "case_id")):
            left = (
                f"SELECT number, {columns}, {turn} AS turn FROM {table} WHERE number NOT IN (SELECT {own} FROM pairs)"
            )
            self._tables.executescript(
                f"""DROP TABLE IF EXISTS {table}_left; CREATE TABLE {table}_left AS {left};
                CREATE INDEX {table}_index ON {table}_left ({columns}, turn)"""
            )
        self._tables.execute(
            f"""INSERT INTO pairs SELECT listed_left.number, logged_left.number
            FROM listed_left JOIN logged_left USING ({columns}, turn) {"" if in_order else "WHERE turn = 1"}"""
        )
