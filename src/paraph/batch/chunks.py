"""Group items, and look each group up in the registry at once: its signers, and what is logged already."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from paraph.batch.items import Item
from paraph.errors import ParaphError
from paraph.reasons import Reason
from paraph.registry import Case, Registry
from paraph.registry.cases.log import Submission, already_logged, log_cases
from paraph.registry.cases.scoring import Question, Verdict, unscored
from paraph.registry.signers.directory import active_references, unknown_signer
from paraph.registry.signers.profiles import ReferenceIds
from paraph.registry.text import LONGEST_NAME, permitted_signers, printable

CHUNK_BYTES = 8_000_000


@dataclass
class Chunk:
    """Each submission has either a case that is `logged`, a verdict that is `settled`, or one of `questions`."""

    items: list[Item]
    submissions: list[Submission] = field(default_factory=list)
    logged: dict[str | None, Case] = field(default_factory=dict)
    settled: dict[str | None, Verdict] = field(default_factory=dict)
    questions: dict[str | None, Question] = field(default_factory=dict)


def take(items: Iterator[Item], most: int) -> list[Item]:
    """The next items: fewer than `most` if their files are large."""
    taken, sizes = [], {}
    for item in items:
        taken.append(item)
        if item.original:
            sizes[item.original.digest] = len(item.original.data)
        if len(taken) >= most or sum(sizes.values()) >= CHUNK_BYTES:
            break
    return taken


def prepare(registry: Registry, items: list[Item], batch: str, by: str) -> Chunk:
    chunk, readings = Chunk(items), [_readings(item.cells["signer"]) for item in items]
    with registry.database.reading() as connection:
        on_file = active_references(connection, {name for options in readings for each in options for name in each})
        for item, options in zip(items, readings, strict=True):
            signers = next((each for each in options if on_file.keys() >= set(each)), options[-1] if options else ())
            references = {name: on_file[name] for name in signers if name in on_file}
            fault = item.fault
            if not fault and not signers:
                fault = Reason("bad_row", "The signer cell does not hold a signer's ID, or holds too many.")
            elif not fault and (unknown := [name for name in signers if name not in on_file]):
                fault = Reason("unknown_signer", str(unknown_signer(connection, unknown[0])))
            asked = _submission(registry, item, signers, references, batch, by)
            chunk.submissions.append(asked)
            if fault:
                chunk.settled[asked.key] = Verdict(unscored(registry.verifier, fault))
            elif item.original:
                chunk.questions[asked.key] = Question(item.original.data, item.page, item.zone, references)
        chunk.logged = already_logged(connection, chunk.submissions)
    for key in chunk.logged:
        chunk.questions.pop(key, None)
    return chunk


def finish(registry: Registry, chunk: Chunk, verdicts: list[Verdict]) -> list[Case]:
    """Log the chunk, given the verdict on each of its questions, and return each item's case."""
    by_key, cases = chunk.settled | dict(zip(chunk.questions, verdicts, strict=True)), dict(chunk.logged)
    if fresh := [(asked, by_key[asked.key]) for asked in chunk.submissions if asked.key not in cases]:
        with registry.database.writing() as connection:
            logged = log_cases(connection, fresh, registry.audit_share)
        cases |= {asked.key: case for (asked, _), case in zip(fresh, logged, strict=True)}
    return [cases[asked.key] for asked in chunk.submissions]


def _readings(cell: str) -> list[tuple[str, ...]]:
    """A cell is one signer's ID, or failing that the IDs of a joint account."""
    readings = []
    for names in ([cell], [name for name in re.split("[|;]", cell) if name.strip()]):
        with suppress(ParaphError):
            readings.append(permitted_signers(names))
    return readings


def _submission(
    registry: Registry, item: Item, signers: tuple[str, ...], references: dict[str, ReferenceIds], batch: str, by: str
) -> Submission:
    """The key covers all that a user would mend between runs, so a row is scored anew only if it has changed."""
    identity = _digest(
        batch, item.cells["id"], item.cells["signer"], item.repeat, item.original and item.original.digest
    )
    label = printable(item.cells["id"])[:LONGEST_NAME] or None
    asked = Submission(signers, item.original, by, item.page, item.zone, item.doubts, label, None, batch, identity)
    verifier, usable = registry.verifier, {name: bool(ids) for name, ids in references.items()}
    fault = item.fault and item.fault.code
    policy = float(verifier.policy.false_accept), float(verifier.policy.false_reject or 0)
    return replace(asked, key=_digest(identity, asked.request, usable, fault, verifier.model.id, policy).hex())


def _digest(*parts: object) -> bytes:
    return hashlib.sha256(ascii(parts).encode()).digest()[:16]
