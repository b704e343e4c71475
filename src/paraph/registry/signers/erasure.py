"""Remove a signer so that their signatures cannot be recovered, and leave other people what is theirs."""

import json
from contextlib import suppress
from dataclasses import dataclass, replace

from sqlalchemy import Connection, delete, insert, select, update

from paraph.errors import UnusableImage
from paraph.ink.sides import area, clipped
from paraph.registry.accounts.directory import drop_from_rules, rules_naming
from paraph.registry.cases.digests import note_erased
from paraph.registry.cases.log import case_row
from paraph.registry.cases.purging import delete_cases
from paraph.registry.cases.replays import forget_other_signatures
from paraph.registry.errors import NotFound
from paraph.registry.paging import in_steps
from paraph.registry.records import Case, Record, Tombstone
from paraph.registry.signers.directory import active_references, find_tombstone, unknown_signer
from paraph.registry.signers.holdings import File, Holdings, Region, holdings_of, regions_of, was_only_theirs
from paraph.registry.signers.redaction import blanked, without
from paraph.registry.storage import originals, schema
from paraph.registry.storage.database import Database
from paraph.registry.storage.schema import case_signers, cases, references, revisions


@dataclass(frozen=True)
class ErasurePlan(Record):
    """The `references` and `cases` go. The `kept_cases` are someone else's too, and only lose the signer's name.

    The signer's signatures are blanked in the `redacted_files`, and their ID leaves the rules of `mandates`.
    """

    signer: str
    references: int
    cases: int
    kept_cases: int
    redacted_files: int
    mandates: int


def plan_erasure(database: Database, signer: str) -> ErasurePlan:
    with database.reading() as connection:
        held, rules = holdings_of(connection, signer), rules_naming(connection, signer)
        if not (_is_held(connection, signer, held) or find_tombstone(connection, signer)):
            raise unknown_signer(connection, signer)
    counts = len(held.references), len(held.cases), len(held.joint_cases), len(_to_redact(held)), len(rules)
    return ErasurePlan(signer, *counts)


def erase_signer(database: Database, signer: str, by: str) -> Tombstone:
    redacted: set[str] = set()
    while True:
        with database.writing() as connection:
            held = holdings_of(connection, signer)
            if not (due := {digest: file for digest, file in _to_redact(held).items() if digest not in redacted}):
                tombstone = _erase(connection, signer, held, by)
                break
        # Decoding is slow, so other writers go on meanwhile, and may bring more files.
        redacted |= {_redact(database, digest, file) for digest, file in due.items()}
    database.scrub()
    return tombstone


def _is_held(connection: Connection, signer: str, held: Holdings) -> bool:
    return bool(
        held.cases or held.joint_cases or active_references(connection, [signer]) or rules_naming(connection, signer)
    )


def _to_redact(held: Holdings) -> dict[str, File]:
    return {digest: file for digest, file in held.files.items() if file.shared and file.own - file.others}


def _redact(database: Database, digest: str, file: File) -> str:
    """Return the digest under which the file is stored from now on."""
    data = None
    with suppress(NotFound, UnusableImage):  # purged meanwhile, or never readable
        with database.reading() as connection:
            original = originals.load(connection, digest)
        data = blanked(original, file.own - file.others, file.others)
    if data is None:
        return digest
    new = originals.original_of(data)
    with database.writing() as connection:
        originals.store(connection, [new])
        for table in (references, cases, revisions):
            connection.execute(update(table).where(table.c.image == digest).values(image=new.digest))
        originals.drop_unused(connection, [digest, new.digest])
    return new.digest


def _erase(connection: Connection, signer: str, held: Holdings, by: str) -> Tombstone:
    if _is_held(connection, signer, held):
        connection.execute(insert(schema.tombstones), {"signer": signer, "erased_at": schema.now(), "erased_by": by})
    note_erased(connection, _signed_with_others(held, signer))
    for step in in_steps(case.id for case in held.cases):
        delete_cases(connection, step)
        connection.execute(delete(schema.presentations).where(schema.presentations.c.case_id.in_(step)))
    for case in held.joint_cases + held.other_cases:
        _leave_case(connection, case, signer, held.files.get(case.image or "", File()))
    for table in (case_signers, schema.presentations):
        connection.execute(delete(table).where(table.c.signer == signer))
    connection.execute(delete(schema.signers).where(schema.signers.c.id == signer))
    drop_from_rules(connection, signer)
    originals.drop_unused(connection, held.files)
    if not (tombstone := find_tombstone(connection, signer)):
        raise unknown_signer(connection, signer)
    return tombstone


def _signed_with_others(held: Holdings, signer: str) -> list[int]:
    """The cases whose rows still name someone, or an account, once the signer is gone."""
    joint = [case for case in held.joint_cases if regions_of(case, signer, alone=False)]
    return [
        case.id for case in held.cases + joint if case.account or len(case.signers) > 1 or signer not in case.signers
    ]


def _leave_case(connection: Connection, case: Case, signer: str, file: File) -> None:
    """The outcome stands, but the case forgets who the signer was and what their signature looked like."""
    gone = [index for index, each in enumerate(case.signatures) if _was_blanked(Region(each.page, each.box), file)]
    row = case_row(_without_signatures(case, gone, signer))
    record = without(
        {name: row[name] for name in ("signer", "findings", "columns")} | {"result": json.loads(row["result"])}, signer
    )
    record |= {name: row[name] for name in ("signers", "reference_ids", "search_key", "score")}
    record |= {"result": json.dumps(record["result"]), "columns": record["columns"] or None}
    connection.execute(update(cases).where(cases.c.id == case.id), record)
    connection.execute(update(schema.reviews).filter_by(case_id=case.id, signer=signer).values(signer=None))
    if gone:
        kept = [(each.page, each.box) for index, each in enumerate(case.signatures) if index not in gone]
        forget_other_signatures(connection, case.id, kept)
    stored = connection.execute(select(revisions).filter_by(case_id=case.id).order_by(revisions.c.id)).all()
    for old, each in zip(case.history, stored, strict=True):
        image = None if was_only_theirs(old, signer) else each.image
        values = {"record": json.dumps(without(json.loads(each.record), signer)), "image": image}
        connection.execute(update(revisions).where(revisions.c.id == each.id), values)


def _was_blanked(signature: Region, file: File) -> bool:
    def covers(region: Region) -> bool:
        shared = area(clipped(signature.zone, region.zone))  # type: ignore[arg-type]
        return region.page == signature.page and 2 * shared > area(signature.zone)  # type: ignore[arg-type]

    return any(map(covers, file.own)) and signature not in file.others


def _without_signatures(case: Case, gone: list[int], signer: str) -> Case:
    signatures = tuple(
        replace(each, signer=None, score=None) if index in gone else each for index, each in enumerate(case.signatures)
    )
    left = {(each.page, each.box) for each in signatures if each.score is not None}
    result = replace(
        case.result, signatures=tuple(each for each in case.result.signatures if (each.page, each.box) in left)
    )
    case = replace(case, signers=tuple(each for each in case.signers if each != signer), signatures=signatures)
    if case.signer != signer:
        return replace(case, result=result)
    # The case's score was the signer's. Another's takes its place, if there is one.
    if heir := next((each for each in signatures if each.signer in case.references and each.signer != signer), None):
        result = replace(result, score=heir.score, page=heir.page, box=heir.box)
        return replace(case, result=result, signer=heir.signer, reference_ids=case.references[str(heir.signer)])
    return replace(case, result=result, signer=None, reference_ids=())
