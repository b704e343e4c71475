"""Labelled signatures on disk."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from paraph.tables import read_rows


class Kind(StrEnum):
    GENUINE = "genuine"
    SIMPLE = "simple"
    SKILLED = "skilled"


@dataclass(frozen=True)
class Sample:
    """Signers with the same `name` write the same words, so they are no random forgery of each other."""

    path: Path
    signer: str
    kind: Kind
    name: str


def read_corpus(source: Path) -> list[Sample]:
    """Read a manifest, or a folder in any known layout."""
    rows = (row.cells for row in read_rows(source, ["path", "signer", "kind"]))
    return [Sample(source.parent / r["path"], r["signer"], Kind(r["kind"]), r.get("name", r["signer"])) for r in rows]
