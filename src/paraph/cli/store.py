"""What the commands that read the registry share."""

import sys
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from paraph.registry import Registry

Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first. Only a terminal is ever asked.")]


def open_registry(path_or_url: str | None) -> "Registry":
    """A mistyped path is an error here, and never becomes an empty store."""
    from paraph.registry import Registry

    return Registry(path_or_url, create=False)


def confirm(question: str, yes: bool) -> None:
    if not yes and sys.stdin.isatty():
        typer.confirm(question, abort=True, err=True)


def print_records(records: Iterable[Any], as_json: bool, header: str, line: Callable[[Any], str]) -> None:
    """Stream a table or a JSON array, however long."""
    print("[" if as_json else header, end="")
    for index, record in enumerate(records):
        print(f"{',' if index else ''}\n{record.to_json()}" if as_json else f"\n{line(record)}", end="")
    print("]" if as_json else "")
