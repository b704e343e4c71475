"""Lists that are read a page at a time, each page as quick as the first."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from paraph.errors import ParaphError
from paraph.registry.records import Record

Item = TypeVar("Item")
USUAL_PAGE, LARGEST_PAGE = 50, 500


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
