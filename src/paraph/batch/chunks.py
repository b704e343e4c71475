"""Group items, so that each group is looked up, scored and logged at once."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from paraph.errors import ParaphError
from paraph.registry import (
    Case,
    Posed,
    Question,
    Registry,
    Submission,
    Verdict,
    active_references,
    backfill,
    log_cases,
    pose,
    signer_id,
)

CHUNK_BYTES = 8_000_000


def take(submissions: Iterator[Submission], most: int) -> list[Submission]:
    """The next ones: fewer than `most` if their files are large."""
    taken, sizes = [], {}
    for asked in submissions:
        taken.append(asked)
        if asked.original:
            sizes[asked.original.digest] = len(asked.original.data)
        if len(taken) >= most or sum(sizes.values()) >= CHUNK_BYTES:
            break
    return taken


def prepare(registry: Registry, submissions: Sequence[Submission]) -> list[Posed]:
    # A cell that looks like a joint account may be one signer's ID.
    whole = {}
    for index, asked in enumerate(submissions):
        with suppress(ParaphError):
            if not asked.form and (name := signer_id(asked.columns.get("signer", ""))) not in asked.signers:
                whole[index] = name
    with registry.database.reading() as connection:
        on_file = active_references(connection, whole.values()) if whole else {}
        submissions = [
            replace(asked, signers=(whole[index],)) if whole.get(index) in on_file else asked
            for index, asked in enumerate(submissions)
        ]
        return pose(connection, registry.verifier, submissions)


def questions_of(chunk: Sequence[Posed]) -> list[Question]:
    return [each.work for each in chunk if isinstance(each.work, Question)]


def finish(registry: Registry, chunk: Sequence[Posed], verdicts: Sequence[Verdict]) -> list[Case]:
    """Log the chunk, given the verdict on each of its questions, and return each item's case."""
    answers = iter(verdicts)
    scored = [
        (each.asked, next(answers) if isinstance(each.work, Question) else each.work)
        for each in chunk
        if not isinstance(each.work, Case)
    ]
    logged: Iterator[Case] = iter(())
    if scored:
        backfill(registry.database, registry.verifier, (signer for asked, _ in scored for signer in asked.named))
        with registry.database.writing() as connection:
            logged = iter(log_cases(connection, scored, registry.audit_share))
    return [each.work if isinstance(each.work, Case) else next(logged) for each in chunk]
