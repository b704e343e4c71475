import json
import sys
from typing import TYPE_CHECKING

import click

from paraph.cli import options
from paraph.cli.store import print_records, with_store
from paraph.service.settings import Address, sign_in_link

if TYPE_CHECKING:
    from paraph.registry import Registry, Token


@click.group()
def tokens() -> None:
    """Say who may use the service."""


@tokens.command()
@click.argument("name", help="The person or program, as the log will call them.")
@click.option("--role", type=click.Choice(["admin", "submitter", "reviewer"]), required=True, help="What they may do.")
@click.option("--group", metavar="NAME", help="A reviewer's team or party, if those who reject must differ in it.")
@click.option("--url", default=Address().url, metavar="URL", help="The service, for the sign-in link.")
@options.registry
@options.as_json
def create(name: str, role: str, group: str | None, url: str, registry: str | None, as_json: bool) -> None:
    """Make a token and print it. It cannot be shown again."""
    from paraph.registry import Registry

    with Registry(registry) as store:
        token, secret = store.tokens.create(name, role, group=group)
    link = sign_in_link(url, secret)
    if as_json:
        print(json.dumps(token.to_dict() | {"token": secret, "link": link}))
        return
    print(secret)
    print(f"Made token {token.id} in {store.database.name}.", file=sys.stderr)
    if sys.stderr.isatty():  # anything else may be a log
        print(f"{token.name} can sign in with this link:\n  {link}", file=sys.stderr)


@tokens.command("list")
@with_store
def list_tokens(store: "Registry", as_json: bool) -> None:
    """List the tokens, without their secrets."""
    print_records(store.tokens.list(), as_json, f"{'token':>5}  {'role':9}  {'made':10}  {'revoked':10}  name", _line)


@tokens.command()
@click.argument("token", type=int, help="The token's number, from `paraph tokens list`.")
@with_store
def revoke(store: "Registry", token: int, as_json: bool) -> None:
    """End a token at once, also in a service that is running."""
    revoked = store.tokens.revoke(token)
    store.queue.release(revoked.name)
    print(revoked.to_json() if as_json else f"Revoked token {revoked.id}, of {revoked.name}.")


def _line(token: "Token") -> str:
    revoked = f"{token.revoked_at:%Y-%m-%d}" if token.revoked_at else ""
    group = f"  ({token.group})" if token.group else ""
    return f"{token.id:5}  {token.role:9}  {token.created_at:%Y-%m-%d}  {revoked:10}  {token.name}{group}"
