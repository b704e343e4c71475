"""One pooled vector for each signer: a cache in the store, mirrored in memory for a search by matrix product."""

import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, delete, exists, func, insert, select

from paraph.model import Model
from paraph.progress import track
from paraph.registry.signers.directory import active_references
from paraph.registry.signers.profiles import ReferenceIds, load_templates
from paraph.registry.signers.templates import StoredTemplates
from paraph.registry.storage.database import Database
from paraph.registry.storage.schema import signer_vectors, signers
from paraph.template import Template
from paraph.verifier import Verifier

SIGNERS_PER_WRITE = 20
ROWS_PER_PRODUCT = 512  # which stay in the processor's cache as floats


@dataclass(frozen=True)
class _Mirror:
    """The store's rows, in the order of their `ids`. Bytes take a quarter of the memory of floats."""

    ids: NDArray[np.int64] = field(default_factory=lambda: np.empty(0, np.int64))
    signers: NDArray[np.object_] = field(default_factory=lambda: np.empty(0, object))
    vectors: NDArray[np.int8] = field(default_factory=lambda: np.empty((0, 0), np.int8))
    lengths: NDArray[np.float32] = field(default_factory=lambda: np.empty(0, np.float32))

    def only(self, ids: Sequence[int]) -> "_Mirror":
        kept = np.isin(self.ids, ids)
        return _Mirror(self.ids[kept], self.signers[kept], self.vectors[kept], self.lengths[kept])

    def extended(self, rows: Sequence[Sequence], size: int) -> "_Mirror":
        ids, names, data = zip(*rows, strict=True)
        vectors = np.frombuffer(b"".join(each or bytes(size) for each in data), np.int8).reshape(-1, size)
        lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=np.float32))
        return _Mirror(
            np.append(self.ids, ids),
            np.append(self.signers, np.array(names, object)),
            np.concatenate([self.vectors.reshape(-1, size), vectors]),
            np.append(self.lengths, lengths),
        )


class SignerIndex:
    """Each search first takes up what any process has enrolled, retired or erased. Threads may share one."""

    def __init__(self, database: Database, verifier: Verifier) -> None:
        self._database, self._verifier = database, verifier
        self._is_current = signer_vectors.c.key == verifier.model.template_key
        self._mirror = _Mirror()
        self._lock = threading.Lock()

    def nearest(self, templates: Sequence[Template], count: int) -> tuple[list[str], int]:
        """The `count` signers who are most like these signatures of one hand, and how many were searched."""
        query = pooled_vector(self._verifier.model, templates)
        mirror = self._refreshed(len(query))
        usable = np.flatnonzero(mirror.lengths)
        if len(usable) > count:
            starts = range(0, len(mirror.ids), ROWS_PER_PRODUCT)
            products = [mirror.vectors[start : start + ROWS_PER_PRODUCT].astype(np.float32) @ query for start in starts]
            cosines = np.concatenate(products)[usable] / mirror.lengths[usable]
            return mirror.signers[usable[np.argpartition(-cosines, count)[:count]]].tolist(), len(usable)
        return mirror.signers[usable].tolist(), len(usable)

    def complete(self, *, limit: int | None = None, progress: bool = False) -> None:
        """Make the vectors that are missing, or `limit` of them: after an upgrade, or a change of references."""
        with self._database.reading() as connection:
            if connection.scalar(select(func.count()).select_from(signers)) == self._stored_count(connection):
                return
            has_vector = exists().where(signer_vectors.c.signer == signers.c.id, self._is_current)
            missing = connection.scalars(select(signers.c.id).where(~has_vector).limit(limit)).all()
        groups = [missing[start : start + SIGNERS_PER_WRITE] for start in range(0, len(missing), SIGNERS_PER_WRITE)]
        for group in track(groups, "Indexing", total=len(groups)) if progress and len(groups) > 1 else groups:
            self._make(group)

    def _make(self, names: Sequence[str]) -> None:
        model = self._verifier.model
        with self._database.reading() as connection:
            references = active_references(connection, names)
        source, made = StoredTemplates(self._database, model), {}
        for signer, ids in references.items():
            templates = [template for _, template in load_templates(self._verifier, ids, source)]
            made[signer] = ids, packed_vector(model, templates)
        with self._database.writing() as connection:
            store_vectors(connection, model, made)

    def _stored_count(self, connection: Connection) -> int:
        return connection.execute(select(func.count()).where(self._is_current)).scalar_one()

    def _refreshed(self, size: int) -> _Mirror:
        """A row never changes and its id never recurs, so the last id and the count show any change."""
        with self._lock, self._database.reading() as connection:
            mirror, columns = self._mirror, signer_vectors.c
            newer = select(*columns["id", "signer", "vector"]).where(columns.id > int(mirror.ids.max(initial=0)))
            if rows := connection.execute(newer.where(self._is_current).order_by(columns.id)).all():
                mirror = mirror.extended(rows, size)
            if len(mirror.ids) != self._stored_count(connection):
                mirror = mirror.only(connection.scalars(select(columns.id).where(self._is_current)).all())
            self._mirror = mirror
            return mirror


def pooled_vector(model: Model, templates: Iterable[Template]) -> NDArray[np.float32]:
    return np.mean([model.method.pooled(template.features) for template in templates], axis=0, dtype=np.float32)


def packed_vector(model: Model, templates: Sequence[Template]) -> bytes:
    """Empty for a signer with no usable reference."""
    if not templates:
        return b""
    vector = pooled_vector(model, templates)
    return np.rint(127 * vector / (np.abs(vector).max() + 1e-9)).astype(np.int8).tobytes()


def store_vectors(connection: Connection, model: Model, made: Mapping[str, tuple[ReferenceIds, bytes]]) -> None:
    """Keep each vector whose signer still has the references that it was made of. It replaces an earlier model's."""
    in_use = active_references(connection, made)
    if current := [signer for signer, (ids, _) in made.items() if in_use.get(signer) == ids]:
        of_method = signer_vectors.c.key.startswith(f"{model.name.value}-")
        connection.execute(delete(signer_vectors).where(signer_vectors.c.signer.in_(current), of_method))
        rows = [{"signer": signer, "key": model.template_key, "vector": made[signer][1]} for signer in current]
        connection.execute(insert(signer_vectors), rows)
