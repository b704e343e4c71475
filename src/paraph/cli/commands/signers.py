import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from paraph.cli import options
from paraph.cli.store import confirm, print_records, with_store, yes_option

if TYPE_CHECKING:
    from paraph.registry import ErasurePlan, Registry, Signer

_signer = click.argument("signer", metavar="ID", help="The signer.")
_reference = click.argument("reference", type=int, help="Its number, from `paraph signers show`.")


@click.group()
def signers() -> None:
    """List, show, export or erase signers, and retire references."""


@signers.command("list")
@click.option("--prefix", default="", help="Only the IDs that start so.")
@with_store
def list_signers(store: "Registry", prefix: str, as_json: bool) -> None:
    """List the signers, with how many references each has in use."""
    from paraph.registry import every

    print_records(
        every(store.signers.list, prefix=prefix),
        as_json,
        f"{'signer':24} references  enrolled",
        lambda each: f"{each.id:24} {len(each.active):10}  {each.enrolled_at:%Y-%m-%d}",
    )


@signers.command()
@_signer
@with_store
def show(store: "Registry", signer: str, as_json: bool) -> None:
    """Show a signer's references."""
    _print(store.signers.get(signer), as_json)


@signers.command()
@_signer
@options.out("FILE.zip", "The archive to write.")
@with_store
def export(store: "Registry", signer: str, out: Path, as_json: bool) -> None:
    """Save all that is held about a signer, with no one else's signature."""
    store.export(signer, out)
    print(json.dumps({"out": str(out)}) if as_json else f"Wrote {out}.")


@signers.command()
@_signer
@_reference
@with_store
def retire(store: "Registry", signer: str, reference: int, as_json: bool) -> None:
    """Stop using a reference. It stays on file for the cases that used it."""
    _print(store.signers.retire(signer, reference), as_json)


@signers.command()
@_signer
@_reference
@with_store
def restore(store: "Registry", signer: str, reference: int, as_json: bool) -> None:
    """Use a retired reference again."""
    _print(store.signers.restore(signer, reference), as_json)


@signers.command()
@_signer
@click.option("--dry-run", is_flag=True, help="Only say what would be removed.")
@yes_option
@with_store
def erase(store: "Registry", signer: str, dry_run: bool, yes: bool, as_json: bool) -> None:
    """Destroy a signer's references, cases and images, leaving only a tombstone. What is someone else's stays."""
    plan = store.plan_erasure(signer)
    if dry_run:
        print(plan.to_json() if as_json else _in_words(plan))
        return
    print(_in_words(plan), file=sys.stderr)
    confirm(f"Erase {plan.signer!r}?", yes)
    tombstone = store.erase(signer)
    if not store.database.file:
        print("PostgreSQL keeps deleted rows on disk for a while. See docs/registry.md.", file=sys.stderr)
    print(tombstone.to_json() if as_json else f"Erased {tombstone.signer}. Backups and exports are yours to remove.")


def _in_words(plan: "ErasurePlan") -> str:
    return (
        f"To be destroyed, with their images: {plan.references} references and {plan.cases} cases.\n"
        f"To be kept, without {plan.signer}: {plan.kept_cases} cases that are also someone else's, "
        f"{plan.redacted_files} shared files and {plan.mandates} rules of mandates."
    )


def _print(signer: "Signer", as_json: bool) -> None:
    if as_json:
        print(signer.to_json())
        return
    print(f"{signer.id}, enrolled {signer.enrolled_at:%Y-%m-%d}\nreference  added       state    name")
    for each in signer.references:
        print(f"{each.id:9}  {each.added_at:%Y-%m-%d}  {'retired' if each.retired_at else 'in use':7}  {each.name}")
