import json

import click

from paraph.cli import options


@click.command()
@click.option("--out", required=True, metavar="FILE_OR_URL", help="A new SQLite file, or an empty PostgreSQL database.")
@click.option("--replace", is_flag=True, help="Replace the file if it exists, once the new copy is whole.")
@options.registry
@options.as_json
def backup(out: str, replace: bool, registry: str | None, as_json: bool) -> None:
    """Copy the registry, even while it is in use. The copy is a registry too."""
    from paraph.registry import back_up

    copy = back_up(registry, out, replace=replace)
    print(json.dumps({"copy": copy}) if as_json else f"Copied the registry to {copy}.")
