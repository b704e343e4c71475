import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from paraph.cli import options
from paraph.cli.store import Yes, confirm, open_registry, print_records

if TYPE_CHECKING:
    from paraph.registry import Signer

Id = Annotated[str, typer.Argument(metavar="ID", help="The signer.")]
Number = Annotated[int, typer.Argument(metavar="REFERENCE", help="Its number, from `paraph signers show`.")]


def register(app: typer.Typer) -> None:
    group = typer.Typer(help="List, show, export or erase signers, and retire references.", no_args_is_help=True)
    group.command("list")(list_signers)
    for command in (show, export, retire, restore, erase):
        group.command()(command)
    app.add_typer(group, name="signers")


def list_signers(
    prefix: Annotated[str, typer.Option(help="Only the IDs that start so.")] = "",
    registry: options.Registry = None,
    as_json: options.Json = False,
) -> None:
    """List the signers, with how many references each has in use."""
    from paraph.registry import every

    with open_registry(registry) as store:
        print_records(
            every(store.signers.list, prefix=prefix),
            as_json,
            f"{'signer':24} references  enrolled",
            lambda each: f"{each.id:24} {len(each.active):10}  {each.enrolled_at:%Y-%m-%d}",
        )


def show(signer: Id, registry: options.Registry = None, as_json: options.Json = False) -> None:
    """Show a signer's references."""
    with open_registry(registry) as store:
        _print(store.signers.get(signer), as_json)


def export(
    signer: Id,
    out: Annotated[Path, typer.Option(metavar="FILE.zip", help="The archive to write.")],
    registry: options.Registry = None,
    as_json: options.Json = False,
) -> None:
    """Save all that is held about a signer, with the original images."""
    with open_registry(registry) as store:
        store.export(signer, out)
    print(json.dumps({"out": str(out)}) if as_json else f"Wrote {out}.")


def retire(signer: Id, reference: Number, registry: options.Registry = None, as_json: options.Json = False) -> None:
    """Stop using a reference. It stays on file for the cases that used it."""
    with open_registry(registry) as store:
        _print(store.signers.retire(signer, reference), as_json)


def restore(signer: Id, reference: Number, registry: options.Registry = None, as_json: options.Json = False) -> None:
    """Use a retired reference again."""
    with open_registry(registry) as store:
        _print(store.signers.restore(signer, reference), as_json)


def erase(signer: Id, yes: Yes = False, registry: options.Registry = None, as_json: options.Json = False) -> None:
    """Destroy a signer's references, cases and images, leaving only a tombstone."""
    with open_registry(registry) as store:
        confirm(f"Destroy all references, cases and images of {signer!r}?", yes)
        tombstone = store.erase(signer)
        if not store.database.file:
            print("PostgreSQL keeps deleted rows on disk for a while. See docs/registry.md.", file=sys.stderr)
    print(tombstone.to_json() if as_json else f"Erased {tombstone.signer}. Backups and exports are yours to remove.")


def _print(signer: "Signer", as_json: bool) -> None:
    if as_json:
        print(signer.to_json())
        return
    print(f"{signer.id}, enrolled {signer.enrolled_at:%Y-%m-%d}\nreference  added       state    name")
    for each in signer.references:
        print(f"{each.id:9}  {each.added_at:%Y-%m-%d}  {'retired' if each.retired_at else 'in use':7}  {each.name}")
