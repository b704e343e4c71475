"""The original files. Each is stored once, under its SHA-256, for as long as a reference or case needs it."""

import hashlib
import io
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from PIL import Image
from sqlalchemy import Connection, bindparam, delete, exists, insert, select

from paraph.errors import ParaphError, UnusableImage
from paraph.images import ImageSource, file_bytes, open_document
from paraph.images.formats import HEAD_BYTES, format_of
from paraph.images.limits import MAX_PAGES
from paraph.ink.zone import Zone, ZoneLike, page_and_zone
from paraph.registry.errors import NotFound
from paraph.registry.storage.schema import cases, images, references, revisions
from paraph.template import Template

_STORED = select(images.c.digest).where(images.c.digest.in_(bindparam("digests", expanding=True)))


@dataclass(frozen=True, repr=False)
class Original:
    data: bytes
    digest: str


def read_original(source: ImageSource | Template) -> Original:
    """A file as it is, or pixels in a lossless encoding."""
    if isinstance(source, Template):
        raise ParaphError("The registry keeps original images, which outlast a model. Pass the image, not a template.")
    if (data := file_bytes(source)) is None:
        data = _encode(source)
    return original_of(data)


def original_of(data: bytes) -> Original:
    return Original(data, hashlib.sha256(data).hexdigest())


def suffix_of(data: bytes) -> str:
    """The usual ending of such a file's name."""
    try:
        return format_of(data[:HEAD_BYTES]).suffixes.split()[0]
    except UnusableImage:
        return ".bin"


def checked_place(page: int | None, zone: ZoneLike | None) -> tuple[int | None, Zone | None]:
    """A page and zone in the one form in which they are stored and compared."""
    page, zone = page_and_zone(page, zone)
    if page is not None and not 0 < page <= MAX_PAGES:
        raise ParaphError(f"Pages count from 1 to {MAX_PAGES}, so there is no page {page}.")
    return page and int(page), zone


def store(connection: Connection, originals: Iterable[Original]) -> set[str]:
    """Return the digests of those that were there already."""
    wanted = {each.digest: each.data for each in originals}
    known = set(connection.scalars(_STORED, {"digests": list(wanted)}))
    if new := [{"digest": digest, "data": data} for digest, data in wanted.items() if digest not in known]:
        connection.execute(insert(images), new)
    return known


def load(connection: Connection, digest: str | None) -> bytes:
    data = connection.scalar(select(images.c.data).where(images.c.digest == digest))
    if data is None:
        raise NotFound("No image is stored: the case was logged without one, or has been purged or erased.")
    return data


def drop_unused(connection: Connection, digests: Collection[str | None]) -> None:
    unused = [~exists().where(table.c.image == images.c.digest) for table in (references, cases, revisions)]
    if rows := [{"unused": digest} for digest in set(digests) if digest]:
        connection.execute(delete(images).where(images.c.digest == bindparam("unused"), *unused), rows)


def _encode(source: ImageSource) -> bytes:
    with open_document(source) as document:
        page = document.page(1)
    file = io.BytesIO()
    Image.fromarray(page.grey if page.colour is None else page.colour).save(file, "PNG", compress_level=1)
    return file.getvalue()
