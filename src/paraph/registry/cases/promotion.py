"""Make a reference of a signature that a person has accepted."""

from sqlalchemy import Connection, update

from paraph.decision.attribution import Attribution
from paraph.decision.result import Decision
from paraph.decision.rules import COPY_CODE
from paraph.errors import ParaphError
from paraph.registry.cases.repeats import SEEN_BEFORE
from paraph.registry.errors import Conflict
from paraph.registry.records import Case, Review
from paraph.registry.signers.directory import forget_vectors, restore_reference
from paraph.registry.signers.enrolment import Specimen, add_references, find_reference
from paraph.registry.storage import originals
from paraph.registry.storage.originals import Original
from paraph.registry.storage.schema import references
from paraph.registry.text import signer_id

REPEATS = (COPY_CODE, SEEN_BEFORE)


def promote(connection: Connection, case: Case, signer: str | None, number: int | None, by: str) -> str:
    """Return whose reference it became. `number` counts the case's signatures from 1."""
    if not case.signatures or case.image is None:
        raise Conflict(f"Case {case.id} holds no usable signature. Enrol a better image instead.")
    signer = _owner(case, signer)
    signature = _signature(case, signer, number)
    if any(reason.code in REPEATS for reason in (*case.reasons, *signature.reasons)):
        raise Conflict(f"Case {case.id} repeats a signature that is on file, so it would add nothing as a reference.")
    original = Original(originals.load(connection, case.image), case.image)
    specimen = Specimen(f"case {case.id}", original, case.page, case.zone, signature.page, signature.box)
    known = find_reference(connection, signer, specimen)
    if known is None:
        add_references(connection, signer, [specimen], by, from_case=case.id)
    elif known.from_case != case.id:
        raise Conflict(f"This signature is on file already, as reference {known.id}.")
    elif known.retired_at in {entry.at for entry in case.reviews}:  # by `withdraw`, and not by anyone's choice
        restore_reference(connection, signer, known.id)
    elif known.retired_at:
        raise Conflict(f"{known.retired_by} has retired this signature, as reference {known.id}. It stays so.")
    return signer


def withdraw(connection: Connection, case: Case, entry: Review) -> None:
    """A reference must not outlive the acceptance that it rests on."""
    owners = {*case.signers, *(each.signer for each in case.reviews if each.signer)}
    promoted = references.c.signer.in_(owners), references.c.from_case == case.id
    retirement = update(references).where(*promoted, references.c.retired_at.is_(None))
    retirement = retirement.values(retired_at=entry.at, retired_by=entry.reviewer).returning(references.c.signer)
    for signer in set(connection.scalars(retirement)):
        forget_vectors(connection, signer)


def _owner(case: Case, signer: str | None) -> str:
    if signer is None and len(case.signers) == 1:
        return case.signers[0]
    if signer is None or signer_id(signer) not in case.signers:
        raise ParaphError(f"Say whose signature case {case.id} is: {' or '.join(case.signers)}.")
    return signer_id(signer)


def _signature(case: Case, signer: str, number: int | None) -> Attribution:
    count = len(case.signatures)
    if number is None and count == 1:
        return case.signatures[0]
    if number is None or not 0 < number <= count:
        raise ParaphError(f"Say which signature of case {case.id} is {signer}'s, from 1 to {count}.")
    chosen = case.signatures[number - 1]
    if count > 1 and chosen.decision == Decision.ACCEPT and chosen.signer not in (signer, None):
        raise Conflict(f"Signature {number} of case {case.id} is {chosen.signer}'s. Choose another.")
    return chosen
