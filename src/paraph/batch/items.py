"""An item to decide, from whatever source."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from paraph.ink.zone import Zone
from paraph.reasons import Reason
from paraph.registry import Original


@dataclass(frozen=True)
class Item:
    """`cells` come first in the results, and are kept with the case. Those that are read are `id`, `signer`,
    `account`, `amount`, `date`, `source` and `household`. An item that cannot be scored has a `fault`.

    `serial` is a cheque's routing number, account and serial, if it has them: a second item with the same is flagged.
    """

    cells: dict[str, str]
    original: Original | None = None
    page: int | None = None
    zone: Zone | None = None
    fault: Reason | None = None
    doubts: tuple[Reason, ...] = ()
    serial: tuple[str, ...] | None = None


class Source(Protocol):
    def items(self) -> Iterator[Item]:
        """It is called twice. The first pass runs to its end before anything is logged, and may refuse the file."""
