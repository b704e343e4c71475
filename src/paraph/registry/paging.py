"""Lists that are read a page at a time, each page as quick as the first."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, Generic, TypeVar

from sqlalchemy import ColumnElement

from paraph.errors import ParaphError
from paraph.registry.records import Record
from paraph.registry.text import printable

Item = TypeVar("Item")
USUAL_PAGE, LARGEST_PAGE = 50, 500
STEP = 500


@dataclass(frozen=True)
class Listing(Record, Generic[Item]):
    """`next` is the `after` that fetches the following page, or None on the last."""

    items: tuple[Item, ...]
    next: Any


def one_more(limit: int) -> int:
    """How many rows to fetch for a page: the extra one shows that another page follows."""
    if not 0 < limit <= LARGEST_PAGE:
        raise ParaphError(f"A page holds 1 to {LARGEST_PAGE} items, not {limit}.")
    return limit + 1


def listing(items: Sequence[Any], limit: int) -> Listing:
    return Listing(tuple(items[:limit]), items[limit - 1].id if len(items) > limit else None)


def every(fetch: Callable[..., Listing[Item]], **filters: Any) -> Iterator[Item]:
    """Stream all the pages of `fetch`, holding no transaction open between them."""
    after = None
    while True:
        page = fetch(after=after, limit=LARGEST_PAGE, **filters)
        yield from page.items
        if (after := page.next) is None:
            return


def in_steps(items: Iterable[Item]) -> Iterator[list[Item]]:
    """Few enough at a time for one query's parameters."""
    rest = iter(items)
    while step := list(islice(rest, STEP)):
        yield step


def starting_with(column: ColumnElement[str], prefix: str, after: str | None) -> tuple[ColumnElement[bool], ...]:
    """One lower bound, so that the index is entered at the right place, and an upper one."""
    prefix = printable(prefix)
    return column > printable(after) if after and after >= prefix else column >= prefix, column < prefix + "\U0010ffff"
