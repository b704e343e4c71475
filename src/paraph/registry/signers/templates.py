"""Templates are a cache: one for each reference and method, made again whenever the model changes."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Protocol, Self

from sqlalchemy import Connection, and_, bindparam, delete, insert, select

from paraph.ink.sides import Sides
from paraph.ink.zone import Zone
from paraph.model import Model
from paraph.registry.storage import originals
from paraph.registry.storage.database import Database
from paraph.registry.storage.schema import references, templates

_CURRENT = and_(templates.c.reference == references.c.id, templates.c.key == bindparam("key"))
_FETCH = (
    select(*references.c["id", "name", "image", "page", "zone", "box"], templates.c.data)
    .outerjoin(templates, _CURRENT)
    .where(references.c.id.in_(bindparam("ids", expanding=True)))
)
_FETCH_CACHED = (
    select(*references.c["id", "name"], templates.c.data)
    .join(templates, _CURRENT)
    .where(references.c.id.in_(bindparam("ids", expanding=True)))
)


@dataclass(frozen=True, repr=False)
class Material:
    """What one reference's template is made of: `data` is the template if `cached`, else the original."""

    name: str
    cached: bool
    data: bytes
    page: int | None = None
    zone: Zone | None = None
    box: Sides | None = None


class TemplateSource(Protocol):
    def fetch(self, ids: Collection[int]) -> dict[int, Material]:
        """The references that still exist among `ids`."""

    def keep(self, made: Mapping[int, bytes]) -> None:
        """Cache the templates that had to be made."""


@dataclass(frozen=True, repr=False)
class StoredTemplates:
    database: Database
    model: Model
    at_hand: dict[int, Material] = field(default_factory=dict)

    def with_at_hand(self, ids: Collection[int]) -> Self:
        """Read many signers' templates in one query, ahead of need. Originals can be huge, so they wait."""
        with self.database.reading() as connection:
            rows = connection.execute(_FETCH_CACHED, {"ids": list(ids), "key": self.model.template_key})
            return replace(self, at_hand={row.id: Material(row.name, True, row.data) for row in rows})

    def fetch(self, ids: Collection[int]) -> dict[int, Material]:
        if self.at_hand.keys() >= set(ids):
            return {each: self.at_hand[each] for each in ids}
        with self.database.reading() as connection:
            rows = connection.execute(_FETCH, {"ids": list(ids), "key": self.model.template_key}).all()
            return {
                row.id: Material(
                    row.name,
                    row.data is not None,
                    row.data or originals.load(connection, row.image),
                    row.page,
                    row.zone and tuple(row.zone),
                    row.box and tuple(row.box),
                )
                for row in rows
            }

    def keep(self, made: Mapping[int, bytes]) -> None:
        with self.database.writing() as connection:
            store_templates(connection, self.model, made)


def store_templates(connection: Connection, model: Model, made: Mapping[int, bytes]) -> None:
    method, key = model.name.value, model.template_key
    # The signer may have been erased while these were made.
    if ids := connection.scalars(select(references.c.id).where(references.c.id.in_(list(made)))).all():
        connection.execute(delete(templates).where(templates.c.reference.in_(ids), templates.c.method == method))
        rows = [{"reference": each, "method": method, "key": key, "data": made[each]} for each in ids]
        connection.execute(insert(templates), rows)
