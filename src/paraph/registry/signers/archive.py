"""All that is held about a signer, as a ZIP archive that shows nobody else's signature."""

import json
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from typing import IO

from paraph.errors import UnusableImage
from paraph.images import open_document
from paraph.registry.errors import NotFound
from paraph.registry.records import Case
from paraph.registry.signers.directory import find_signer
from paraph.registry.signers.holdings import File, Region, holdings_of, regions_of, was_only_theirs
from paraph.registry.signers.redaction import cuttings, without
from paraph.registry.storage import originals
from paraph.registry.storage.database import Database


def write_archive(database: Database, signer: str, file: IO[bytes]) -> None:
    """`signer.json`, each case's record, and the images under their reference's or case's number.

    A file that is the signer's alone is given as it came. Of any other, only their part is cut out.
    """
    with database.reading() as connection:
        record, held = find_signer(connection, signer), holdings_of(connection, signer)
    images = [(f"references/{each.id}", each.image, regions_of(each, signer)) for each in held.references]
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("signer.json", json.dumps(record.to_dict(), indent=2))
        for cases, alone in [(held.cases, True), (held.joint_cases, False)]:
            for case in cases:
                archive.writestr(f"cases/{case.id}.json", json.dumps(_own_record(case, signer), indent=2))
                images += _images_of(case, signer, alone)
        for name, digest, regions in images:
            with suppress(NotFound, UnusableImage):  # purged meanwhile, or no part of it can be told to be theirs
                with database.reading() as connection:
                    data = originals.load(connection, digest)
                for ending, content in _parts(data, held.files[digest], regions):
                    archive.writestr(f"{name}{ending}", content)


def _own_record(case: Case, signer: str) -> object:
    others = {*case.signers, *case.references, *(name for old in case.history for name in old.signers)} - {signer}
    return reduce(without, others, case.to_dict())


def _images_of(case: Case, signer: str, alone: bool) -> Iterator[tuple[str, str, set[Region]]]:
    if case.image:
        yield f"cases/{case.id}", case.image, regions_of(case, signer, alone=alone)
    for number, old in enumerate(case.history, 1):
        if old.image and old.image != case.image and was_only_theirs(old, signer):
            page, box = old.result.page, old.result.box
            yield f"cases/{case.id}-earlier-{number}", old.image, {Region(page, box)} if page and box else set()


def _parts(data: bytes, file: File, regions: set[Region]) -> Iterator[tuple[str, bytes]]:
    if not (file.shared or file.is_part or (file.is_by_page and _page_count(data) > 1)):
        yield originals.suffix_of(data), data
    elif regions:
        for number, cutting in enumerate(cuttings(data, regions, file.others), 1):
            yield f"-part-{number}.png", cutting


def _page_count(data: bytes) -> int:
    with open_document(data) as document:
        return document.page_count
