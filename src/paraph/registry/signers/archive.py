"""All that is held about a signer, as a ZIP archive."""

import json
import zipfile
from contextlib import suppress
from typing import IO

from paraph.registry.cases.search import Cases
from paraph.registry.errors import NotFound
from paraph.registry.paging import every
from paraph.registry.signers.directory import Signers
from paraph.registry.storage.originals import suffix_of


def write_archive(signers: Signers, cases: Cases, signer: str, file: IO[bytes]) -> None:
    """`signer.json`, each case's record, and every original image under its reference's or case's number."""
    record = signers.get(signer)
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("signer.json", json.dumps(record.to_dict(), indent=2))
        for reference in record.references:
            image = signers.image(reference.id)
            archive.writestr(f"references/{reference.id}{suffix_of(image)}", image)
        for case in every(cases.list, signer=signer):
            archive.writestr(f"cases/{case.id}.json", json.dumps(case.to_dict(), indent=2))
            with suppress(NotFound):
                image = cases.image(case.id)
                archive.writestr(f"cases/{case.id}{suffix_of(image)}", image)
