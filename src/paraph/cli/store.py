"""What the commands that read the registry share."""

import sys
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any

import click

from paraph.cli import options

yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask first. Only a terminal is ever asked.")


def with_store(command: options.Command) -> options.Command:
    """Pass the command the open `store`, and `as_json`. A mistyped path is an error, and never an empty store."""

    @options.registry
    @options.as_json
    @wraps(command)
    def run(registry: str | None, **others: Any) -> None:
        from paraph.registry import Registry

        with Registry(registry, create=False) as store:
            command(store=store, **others)

    return run


def confirm(question: str, yes: bool) -> None:
    if not yes and sys.stdin.isatty():
        click.confirm(question, abort=True, err=True)


def print_records(records: Iterable[Any], as_json: bool, header: str, line: Callable[[Any], str]) -> None:
    """Stream a table or a JSON array, however long."""
    print("[" if as_json else header, end="")
    for index, record in enumerate(records):
        print(f"{',' if index else ''}\n{record.to_json()}" if as_json else f"\n{line(record)}", end="")
    print("]" if as_json else "")
