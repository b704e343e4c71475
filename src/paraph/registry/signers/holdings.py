"""What in the registry is one signer's own, and what they share with other people."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, select

from paraph.decision.attribution import Attribution
from paraph.ink.zone import Zone
from paraph.registry.paging import in_steps
from paraph.registry.records import Case, Reference, Revision
from paraph.registry.signers.directory import active_references
from paraph.registry.storage.rows import load_cases, reference_of
from paraph.registry.storage.schema import case_signers, cases, references, revisions

WHOLE_PAGE = (0, 0, 1, 1)


class Region(NamedTuple):
    """A zone of a page, or a signature's box on it."""

    page: int
    zone: Zone


@dataclass
class File:
    """A stored file: the signer's regions in it, and other people's. It is `shared` if others' records need it."""

    own: set[Region] = field(default_factory=set)
    others: set[Region] = field(default_factory=set)
    shared: bool = False
    is_part: bool = False  # the signer's is only a part of it, whether or not the rest is anyone's on file
    is_by_page: bool = False  # a page was asked for, so any other may be someone else's


@dataclass(frozen=True)
class Holdings:
    """`cases` are the signer's alone. `joint_cases` name them, but are someone else's too, and `other_cases` do
    not name them, but share a file or once did name them."""

    references: list[Reference]
    cases: list[Case]
    joint_cases: list[Case]
    other_cases: list[Case]
    files: dict[str, File]


def holdings_of(connection: Connection, signer: str) -> Holdings:
    own_references = _references(connection, references.c.signer == signer)
    named = _cases(connection, connection.scalars(select(case_signers.c.case_id).filter_by(signer=signer)))
    people = {name for case in named for name in case.signers}
    enrolled = {name for step in in_steps(people) for name in active_references(connection, step)}
    alone = {case.id for case in named if _is_alone(case, signer, enrolled)}
    mention = revisions.c.record.contains(json.dumps(signer), autoescape=True)
    numbers = set(connection.scalars(select(revisions.c.case_id).where(mention))) - {case.id for case in named}
    once_named = [case for case in _cases(connection, numbers) if any(signer in old.signers for old in case.history)]
    images = [*(each.image for each in own_references), *(each for case in named + once_named for each in case.images)]
    files = {digest: File() for digest in images}
    sharing: set[int] = set()
    for step in in_steps(files):
        for reference in _references(connection, references.c.image.in_(step)):
            _note_reference(files[reference.image], reference, signer)
        sharing.update(connection.scalars(select(cases.c.id).where(cases.c.image.in_(step))))
        sharing.update(connection.scalars(select(revisions.c.case_id).where(revisions.c.image.in_(step))))
    others = once_named + _cases(connection, sharing - {case.id for case in named + once_named})
    for case in named + others:
        _note_case(files, case, signer, case.id in alone)
    return Holdings(
        own_references,
        [case for case in named if case.id in alone],
        [case for case in named if case.id not in alone],
        others,
        files,
    )


def regions_of(record: Reference | Case, signer: str, *, alone: bool = True) -> set[Region]:
    """Where `signer` signed, or was to sign. `alone` says that the case is nobody else's."""
    if isinstance(record, Reference):
        return {Region(record.page or 1, each) for each in (record.zone, record.box) if each and each != WHOLE_PAGE}
    found = record.signatures
    regions = {Region(each.page, each.box) for each in found if _whose(each) == signer or (alone and len(found) == 1)}
    if alone and len(found) <= 1 and record.zone and record.zone != WHOLE_PAGE:
        regions.add(Region(found[0].page if found else record.page or 1, record.zone))
    return regions


def was_only_theirs(old: Revision, signer: str) -> bool:
    return (old.signed_by or old.signers) == (signer,)


def _whose(signature: Attribution) -> str | None:
    return signature.signer if signature.field else signature.likely_signer


def _is_alone(case: Case, signer: str, enrolled: set[str]) -> bool:
    if signer not in case.signers:
        return False
    partners = {each for each in case.signers if each != signer and (case.mandate or each in enrolled)}
    has_partners = partners or any(_whose(each) not in (None, signer) and case.mandate for each in case.signatures)
    return not has_partners or (bool(case.signatures) and all(_whose(each) == signer for each in case.signatures))


def _note_reference(file: File, reference: Reference, signer: str) -> None:
    if reference.signer == signer:
        file.own |= regions_of(reference, signer)
        file.is_part |= reference.zone not in (None, WHOLE_PAGE)
        file.is_by_page |= reference.page not in (None, 1)
    else:
        file.others.add(Region(reference.page or 1, reference.box or reference.zone or WHOLE_PAGE))
        file.shared = True


def _note_case(files: dict[str, File], case: Case, signer: str, alone: bool) -> None:
    if file := files.get(case.image or ""):
        file.own |= regions_of(case, signer, alone=alone)
        file.is_part |= len(case.signatures) > 1 or case.zone not in (None, WHOLE_PAGE)
        file.is_by_page |= case.page is not None
        if not alone:
            file.others.update(_needed_by(case, signer))
            file.shared = True
    for old in case.history:
        if old.image != case.image and (file := files.get(old.image or "")):
            theirs = was_only_theirs(old, signer)
            if old.result.page and old.result.box:
                (file.own if theirs else file.others).add(Region(old.result.page, old.result.box))
            file.shared |= not (alone or theirs)


def _needed_by(case: Case, signer: str) -> Iterator[Region]:
    """The evidence of a case that is, at least in part, someone else's."""
    for each in case.signatures:
        if _whose(each) != signer and (_whose(each) or each.field or len(case.signatures) == 1):
            yield Region(each.page, each.box)
    if not case.signatures and case.zone:
        yield Region(case.page or 1, case.zone)


def _references(connection: Connection, which: ColumnElement[bool]) -> list[Reference]:
    return [reference_of(row) for row in connection.execute(select(references).where(which).order_by(references.c.id))]


def _cases(connection: Connection, numbers: Iterable[int]) -> list[Case]:
    query = select(cases).order_by(cases.c.id)
    return [
        case for step in in_steps(sorted(numbers)) for case in load_cases(connection, query.where(cases.c.id.in_(step)))
    ]
