"""Read, score, log and write, in the order of the file and with a bounded number of items in flight.

Resuming needs no state of its own: each row has a key in the log, and the results are written from the log.
"""

import errno
import os
from collections import deque
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from paraph.batch.cells import Reading, marks_of
from paraph.batch.chunks import finish, prepare, questions_of, take
from paraph.batch.items import Source
from paraph.batch.results import Results, Summary
from paraph.batch.roster import Entry, Roster
from paraph.batch.scorers import Pending, Scorers, ThisMachine
from paraph.batch.sources import open_source
from paraph.decision.forms import Form
from paraph.errors import ParaphError
from paraph.notation import Notation
from paraph.progress import track
from paraph.reasons import Reason
from paraph.registry import (
    CRASHED,
    Batch,
    Case,
    Crashed,
    Posed,
    Question,
    Registry,
    RowMarks,
    Submission,
    Unavailable,
    Verdict,
    actor,
    optional_name,
    usable_cores,
)

CHUNKS_AHEAD = 3  # for each worker, so that one slow chunk does not idle the others
RESUMES = "Nothing is lost: the same command then resumes."
DUPLICATE_ID = Reason("duplicate_id", "An earlier row has the same id and signer.")


def run_batch(
    registry: Registry,
    cases: str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    source: Source | None = None,
    notation: Notation | None = None,
    form: Form | None = None,
    one_per_signer: bool = False,
    election: str | None = None,
    continues: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    by: str | None = None,
    progress: bool = False,
) -> Summary:
    """Score and log each item of the file `cases`, and write the results to `out`. Safe to repeat.

    With a `source` of your own, `cases` only names the batch. `form` applies to every item. `one_per_signer`
    lets each signer have one accepted item in this batch, and `election` in all the batches run under that name.
    `continues` names an earlier list whose items these are, however much has changed.

    `workers` is the number of processes: one for each core by default, or 0 to score in this one.
    `scheduler` is the address of a Dask cluster to use instead.
    """
    path, out = Path(cases).absolute(), Path(out)
    if out.exists() and path.exists() and out.samefile(path):
        raise ParaphError(f"The results would replace {cases}. Name another file to write.")
    source, reading = source or open_source(path), Reading(notation or Notation(), form, actor(by))
    election = optional_name(election, "An election's name")
    earlier_list, columns = Path(continues).resolve() if continues else None, ["id", "signer", "image"]

    def survey() -> Iterator[RowMarks]:
        for index, item in enumerate(source.items()):
            if not index:
                columns[:] = item.cells
                reading.check_columns(cases, columns)
            yield marks_of(item)

    try:
        with (
            closing(Roster(survey())) as roster,
            closing(_scorers(registry, workers, scheduler, len(roster))) as scorers,
            registry.database.export_to(out) as file,
        ):
            while True:
                batch = registry.batches.open(path.resolve(), roster.rows, earlier_list)
                once_in = election or (f"batch {batch.id}" if one_per_signer else None)
                entries = roster.match(batch.id, registry.batches.marks(batch))
                done = _logged(registry, _submissions(source, reading, entries, batch, once_in), scorers, len(roster))
                results = Results(file, batch, columns, with_fields=form is not None)
                for posed, case in track(done, "Scoring", total=len(roster)) if progress else done:
                    results.add(posed, case)
                file.flush()  # a full disk must show before the results count as given out
                if registry.batches.report(batch):
                    return results.summary()
                # Another run of this list has finished first, so these items were decided before.
                file.seek(0)
                file.truncate()
    except Unavailable as error:
        raise Unavailable(f"{error} {RESUMES}") from error
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise ParaphError(f"{out} cannot be written: {error.strerror}. Make room. {RESUMES}") from error


def _scorers(registry: Registry, workers: int | None, scheduler: str | None, total: int) -> Scorers:
    if scheduler:
        from paraph.batch.cluster import Cluster  # Dask is an extra

        return Cluster(registry, scheduler)
    return ThisMachine(registry, min(usable_cores() if workers is None else workers, total))


def _submissions(
    source: Source, reading: Reading, entries: Iterator[Entry], batch: Batch, once_in: str | None
) -> Iterator[Submission]:
    for item, entry in zip_longest(source.items(), entries):
        if not (item and entry and marks_of(item).digest == entry.digest):
            raise ParaphError(f"{batch.path} or an image changed while it was being read. Run the same command again.")
        asked = reading.submission(item)
        doubts = asked.doubts + (DUPLICATE_ID,) * entry.repeats
        yield replace(
            asked, doubts=doubts, key=entry.key, case=entry.case, batch=batch.path, batch_id=batch.id, once_in=once_in
        )


def _logged(
    registry: Registry, submissions: Iterator[Submission], scorers: Scorers, remaining: int
) -> Iterator[tuple[Posed, Case]]:
    flying: deque[tuple[list[Posed], Pending]] = deque()
    while True:
        ahead = CHUNKS_AHEAD * scorers.count()
        # Chunks shrink towards the end, so that the workers finish together.
        while len(flying) < ahead and (taken := take(submissions, min(scorers.largest_chunk, 1 + remaining // ahead))):
            chunk = prepare(registry, taken)
            flying.append((chunk, scorers.submit(questions) if (questions := questions_of(chunk)) else list))
            remaining -= len(taken)
        if not flying:
            return
        chunk, pending = flying.popleft()
        try:
            verdicts = pending()
        except Crashed:
            verdicts = [_alone(registry, scorers, question) for question in questions_of(chunk)]
        yield from zip(chunk, finish(registry, chunk, verdicts), strict=True)


def _alone(registry: Registry, scorers: Scorers, question: Question) -> Verdict:
    """A worker that dies takes its whole chunk with it. Only a question on its own shows its guilt."""
    try:
        return scorers.submit([question])()[0]
    except Crashed:
        return Verdict(registry.verifier.unusable(CRASHED))
