"""A signer's ID may hold slashes, so it always ends its path."""

import io
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, File, Query, Response, UploadFile
from pydantic import Field

from paraph.reasons import Reason
from paraph.registry import Enrolment, ErasurePlan, Listing, NotFound, Registry, Signer, Tombstone, load_templates
from paraph.reports.pictures import colour_strokes
from paraph.service.case_evidence import active_profile
from paraph.service.context import DRAWING, Admin, Scorers, Store
from paraph.service.downloads import described, download, download_original
from paraph.service.forms import FOR_EACH, ZONE, Fields, IdSearch, PageOrBlank, ZoneText, reference_images
from paraph.service.uploads import UploadRoute

CHUNK_BYTES = 1 << 20

router = APIRouter(prefix="/v1", tags=["Signers"])
uploads = APIRouter(prefix="/v1", tags=["Signers"], route_class=UploadRoute)


class References(Fields):
    signer: str = Field(description="The signer's ID, new or on file.")
    image: list[UploadFile] = Field(description="Genuine signatures, or cards and documents in one person's hand.")
    page: list[PageOrBlank] = Field([], description=f"The page to read. {FOR_EACH}")
    zone: list[ZoneText] = Field([], description=f"Where to look: {ZONE} {FOR_EACH}")


@dataclass(frozen=True)
class CheckedSigner(Signer):
    """`warnings` concern the references now in use, such as one that is unlike the others."""

    warnings: tuple[Reason, ...]


class Search(IdSearch):
    contains: str = Field("", description="Only IDs that hold these words, whatever their letter case and accents.")


@uploads.post("/signers")
def enrol(references: Annotated[References, File()], caller: Admin, workers: Scorers) -> Enrolment:
    """Add every specimen in the images to a signer's references: all of them or none. Safe to repeat.

    An image with signatures by different people is refused. The answer's `places` then holds each one's page and
    box, and a box works as a `zone`.
    """
    images = reference_images(references.image, references.page, references.zone)
    return workers.run(Registry.enroll, references.signer, images, by=caller.name)


@router.get("/signers")
def list_signers(search: Annotated[Search, Query()], _: Admin, store: Store) -> Listing[Signer]:
    """The signers on file, in order of ID."""
    return store.signers.list(**dict(search))


@router.get("/signers/{signer:path}", dependencies=DRAWING)
def get_signer(signer: str, _: Admin, store: Store) -> CheckedSigner:
    """A signer and their references."""
    found = store.signers.get(signer)
    with suppress(NotFound):  # none may be in use
        return CheckedSigner(**vars(found), warnings=active_profile(store, signer).warnings)
    return CheckedSigner(**vars(found), warnings=())


@router.delete("/signers/{signer:path}")
def erase_signer(signer: str, caller: Admin, store: Store) -> Tombstone:
    """Destroy a signer's references, cases and images, but not what is someone else's too. Safe to repeat."""
    return store.erase(signer, by=caller.name)


@router.get("/erasure/signers/{signer:path}")
def plan_erasure(signer: str, _: Admin, store: Store) -> ErasurePlan:
    """What erasing a signer would destroy, and what would stay because it is someone else's too."""
    return store.plan_erasure(signer)


@router.get("/export/signers/{signer:path}", **described("application/zip"))
def export_signer(signer: str, _: Admin, store: Store) -> Response:
    """All that is held about a signer, as a ZIP archive."""
    with ExitStack() as stack:
        archive = stack.enter_context(tempfile.TemporaryFile())
        store.export(signer, archive)
        archive.seek(0)
        still_open = stack.pop_all()

    def chunks() -> Iterator[bytes]:
        with still_open:
            yield from iter(lambda: archive.read(CHUNK_BYTES), b"")

    return download(chunks(), "signer.zip", "application/zip")


@router.get("/references/{reference}/image", **described())
def get_reference_image(reference: int, _: Admin, store: Store) -> Response:
    """The file that was enrolled."""
    return download_original(store.signers.image(reference), f"reference-{reference}")


@router.get("/references/{reference}/ink", dependencies=DRAWING, **described("image/png"))
def get_reference_ink(reference: int, _: Admin, store: Store) -> Response:
    """The signature that was found in that file, without its paper."""
    if not (found := load_templates(store.verifier, (store.signers.reference(reference).id,), store.templates)):
        raise NotFound(f"This model finds no signature in reference {reference}. Retire it.")
    colour_strokes(found[0][1].ink).convert("L").save(file := io.BytesIO(), "PNG", compress_level=3)
    return Response(file.getvalue(), media_type="image/png")


@router.post("/references/{reference}/retire")
def retire_reference(reference: int, caller: Admin, store: Store) -> Signer:
    """Stop using a reference. It stays on file for the cases that used it."""
    return store.signers.retire(store.signers.reference(reference).signer, reference, by=caller.name)


@router.post("/references/{reference}/restore")
def restore_reference(reference: int, _: Admin, store: Store) -> Signer:
    """Use a retired reference again."""
    return store.signers.restore(store.signers.reference(reference).signer, reference)
