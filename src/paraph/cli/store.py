"""What the commands that read the registry share."""

import sys
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any

import click

from paraph.cli import options
from paraph.notation import DATE_ORDERS, DECIMAL_MARKS, Notation

yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask first. Only a terminal is ever asked.")
by_option = click.option("--by", metavar="NAME", help="Who acts, if not the logged-in user.")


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


def with_notation(command: options.Command) -> options.Command:
    """Take the options that say how a table writes amounts and dates, and pass the command a `notation`."""

    @click.option("--decimal-mark", type=click.Choice(DECIMAL_MARKS), help="How to read an amount such as 1.234.")
    @click.option("--date-order", type=click.Choice(DATE_ORDERS), help="How to read a date such as 01/02/2026.")
    @wraps(command)
    def run(decimal_mark: str | None, date_order: str | None, **others: Any) -> None:
        command(notation=Notation(decimal_mark, date_order), **others)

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
