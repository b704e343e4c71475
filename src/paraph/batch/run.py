"""Read, score, log and write, in the order of the file and with a bounded number of items in flight.

Resuming needs no state of its own: each row has a key in the log, and the results are written from the log.
"""

import errno
import os
from collections import deque
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from paraph.batch.chunks import Chunk, finish, prepare, take
from paraph.batch.items import Item, read_items, survey
from paraph.batch.scorers import Pending, Scorers, ThisMachine
from paraph.decision.result import Decision
from paraph.errors import ParaphError
from paraph.progress import track
from paraph.registry import Case, Registry, Status, Unavailable
from paraph.registry.cases.scoring import CRASHED, Question, Verdict, unscored
from paraph.registry.cases.spreadsheet import RESULT_COLUMNS, result_cells
from paraph.registry.errors import Crashed
from paraph.registry.records import Record
from paraph.registry.text import actor, printable
from paraph.registry.workers import usable_cores
from paraph.tables import csv_line

CHUNKS_AHEAD = 3  # for each worker, so that one slow chunk does not idle the others
RESUMES = "Nothing is lost: the same command then resumes."


@dataclass(frozen=True)
class Summary(Record):
    """`rows` is the sum of `decisions`, and of `logged` (by this run) and `resumed` (from earlier ones).

    `waiting` counts the cases that need a person, audits included.
    """

    rows: int
    logged: int
    resumed: int
    decisions: dict[str, int]
    waiting: int


def run_batch(
    registry: Registry,
    cases: str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    by: str | None = None,
    progress: bool = False,
) -> Summary:
    """Score and log each row of `cases`, and write the results to `out`. Safe to repeat.

    `workers` is the number of processes: one for each core by default, or 0 to score in this one.
    `scheduler` is the address of a Dask cluster to use instead.
    """
    table, out = Path(cases).absolute(), Path(out)
    if out.exists() and out.samefile(table):
        raise ParaphError(f"The results would replace {cases}. Name another file to write.")
    total, columns = survey(table)
    header = [f"input_{name}" if name in RESULT_COLUMNS else name for name in columns]
    decisions, resumed, waiting = {each.value: 0 for each in Decision}, 0, 0
    try:
        with (
            closing(_scorers(registry, workers, scheduler, total)) as scorers,
            registry.database.export_to(out) as file,
        ):
            file.write(csv_line([*header, *RESULT_COLUMNS]))
            done = _logged(registry, table, scorers, total, actor(by))
            for item, case, was_logged in track(done, "Scoring", total=total) if progress else done:
                file.write(csv_line([*item.cells.values(), *result_cells(case)]))
                decisions[case.decision] += 1
                resumed += was_logged
                waiting += case.status != Status.CLOSED
            if sum(decisions.values()) != total:
                raise ParaphError(f"{cases} changed while it was being read. Run the same command again.")
    except Unavailable as error:
        raise Unavailable(f"{error} {RESUMES}") from error
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise ParaphError(f"{out} cannot be written: {error.strerror}. Make room. {RESUMES}") from error
    return Summary(total, total - resumed, resumed, decisions, waiting)


def _scorers(registry: Registry, workers: int | None, scheduler: str | None, total: int) -> Scorers:
    if scheduler:
        from paraph.batch.cluster import Cluster  # Dask is an extra

        return Cluster(registry, scheduler)
    return ThisMachine(registry, min(usable_cores() if workers is None else workers, total))


def _logged(
    registry: Registry, table: Path, scorers: Scorers, remaining: int, by: str
) -> Iterator[tuple[Item, Case, bool]]:
    """Each item with its case, and whether an earlier run logged it."""
    batch = printable(str(table.resolve()))
    flying: deque[tuple[Chunk, Pending]] = deque()
    with closing(read_items(table)) as items:
        while True:
            ahead = CHUNKS_AHEAD * scorers.count()
            # Chunks shrink towards the end, so that the workers finish together.
            while len(flying) < ahead and (taken := take(items, min(scorers.largest_chunk, 1 + remaining // ahead))):
                chunk = prepare(registry, taken, batch, by)
                flying.append((chunk, scorers.submit(list(chunk.questions.values())) if chunk.questions else list))
                remaining -= len(taken)
            if not flying:
                return
            chunk, pending = flying.popleft()
            try:
                verdicts = pending()
            except Crashed:
                verdicts = [_alone(registry, scorers, question) for question in chunk.questions.values()]
            cases = finish(registry, chunk, verdicts)
            for item, asked, case in zip(chunk.items, chunk.submissions, cases, strict=True):
                yield item, case, asked.key in chunk.logged


def _alone(registry: Registry, scorers: Scorers, question: Question) -> Verdict:
    """A worker that dies takes its whole chunk with it. Only a question on its own shows its guilt."""
    try:
        return scorers.submit([question])()[0]
    except Crashed:
        return Verdict(unscored(registry.verifier, CRASHED))
