"""Write out a signer's data as a ZIP archive, and cases as CSV."""

import csv
import io
import json
import os
import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from paraph.errors import ParaphError
from paraph.registry.cases import Cases
from paraph.registry.database import Database
from paraph.registry.errors import NotFound
from paraph.registry.paging import every
from paraph.registry.records import Case
from paraph.registry.review import standing
from paraph.registry.signers import Signers
from paraph.tables import as_text_cell

RESULT_COLUMNS = ("decision", "score", "reasons", "details", "case")
CASE_COLUMNS = (
    *("id", "signer", *RESULT_COLUMNS, "status", "outcome", "reviewer", "reviewed_at", "notes", "audit"),
    *("submitted_at", "submitted_by", "batch", "model", "false_accept", "false_reject", "image_sha256"),
)
FILE_STARTS = {
    "png": rb"\x89PNG",
    "jpg": rb"\xff\xd8",
    "tif": rb"II[*+]\0|MM\0[*+]",
    "pdf": rb"%PDF",
    "bmp": rb"BM",
    "gif": rb"GIF8",
    "webp": rb"RIFF....WEBP",
    "heic": rb"....ftyp",
}


@contextmanager
def private_file(path: Path, database: Database) -> Iterator[IO[bytes]]:
    """A file that only its owner can read, and that replaces `path` only once it is whole."""
    path = path.resolve()
    if path == database.file:
        raise ParaphError(f"{path} is the registry itself. Name another file to write.")
    if path.exists() and not path.is_file():
        raise ParaphError(f"{path} is a folder or a device. Name a file to write.")
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.partial")
    partial.unlink(missing_ok=True)  # left by a run that was killed
    descriptor = os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    own = os.fstat(descriptor)
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        if not _is_file(partial, own):
            raise ParaphError(f"Another run took over the writing of {path}. Let that one finish.")
        partial.replace(path)
    finally:
        if _is_file(partial, own):
            partial.unlink()


def write_signer(signers: Signers, cases: Cases, signer: str, file: IO[bytes]) -> None:
    """`signer.json`, each case's record, and every original image under its reference's or case's number."""
    record = signers.get(signer)
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("signer.json", json.dumps(record.to_dict(), indent=2))
        for reference in record.references:
            _write_image(archive, f"references/{reference.id}", signers.image(reference.id))
        for case in every(cases.list, signer=signer):
            archive.writestr(f"cases/{case.id}.json", json.dumps(case.to_dict(), indent=2))
            with suppress(NotFound):
                _write_image(archive, f"cases/{case.id}", cases.image(case.id))


def csv_lines(rows: Iterable[Iterable[Any]]) -> Iterator[bytes]:
    """Numbers stay numbers, and text cannot become a formula."""
    for row in rows:
        line = io.StringIO()
        csv.writer(line).writerow([as_text_cell(cell) if isinstance(cell, str) else cell for cell in row])
        yield line.getvalue().encode()


def case_table(cases: Iterable[Case]) -> Iterator[bytes]:
    """The lines of a CSV file with one row for each case."""
    yield from csv_lines([CASE_COLUMNS])
    yield from csv_lines(map(_case_cells, cases))


def result_cells(case: Case) -> tuple[Any, ...]:
    """A value for each of `RESULT_COLUMNS`."""
    codes, messages = "|".join(each.code for each in case.reasons), " ".join(each.message for each in case.reasons)
    return case.decision.value, None if case.score is None else round(case.score, 6), codes, messages, case.id


def _case_cells(case: Case) -> tuple[Any, ...]:
    last = next(reversed(standing(case.reviews)), None)
    notes = " | ".join(f"{each.reviewer}: {each.note}" for each in case.reviews if each.note)
    return (
        *(case.label, "|".join(case.signers), *result_cells(case), case.status, case.outcome),
        *(last and last.reviewer, last and last.at.isoformat(timespec="seconds"), notes, "yes" if case.audit else "no"),
        *(case.submitted_at.isoformat(timespec="seconds"), case.submitted_by, case.batch, case.result.model),
        *(case.result.policy.false_accept, case.result.policy.false_reject, case.image),
    )


def _write_image(archive: zipfile.ZipFile, stem: str, data: bytes) -> None:
    extension = next((name for name, start in FILE_STARTS.items() if re.match(start, data, re.DOTALL)), "bin")
    archive.writestr(f"{stem}.{extension}", data)


def _is_file(path: Path, wanted: os.stat_result) -> bool:
    return path.exists() and os.path.samestat(path.stat(), wanted)
