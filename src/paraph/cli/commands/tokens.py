import json
import sys
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from paraph.cli import options
from paraph.cli.store import open_registry, print_records
from paraph.service.settings import Address, sign_in_link

if TYPE_CHECKING:
    from paraph.registry import Token

DEFAULT_URL = Address().url


def register(app: typer.Typer) -> None:
    group = typer.Typer(help="Say who may use the service.", no_args_is_help=True)
    group.command()(create)
    group.command("list")(list_tokens)
    group.command()(revoke)
    app.add_typer(group, name="tokens")


def create(
    name: Annotated[str, typer.Argument(help="The person or program, as the log will call them.")],
    role: Annotated[Literal["admin", "submitter", "reviewer"], typer.Option(help="What they may do.")],
    url: Annotated[str, typer.Option("--url", metavar="URL", help="The service, for the sign-in link.")] = DEFAULT_URL,
    registry: options.Registry = None,
    as_json: options.Json = False,
) -> None:
    """Make a token and print it. It cannot be shown again."""
    from paraph.registry import Registry

    with Registry(registry) as store:
        token, secret = store.tokens.create(name, role)
    link = sign_in_link(url, secret)
    if as_json:
        print(json.dumps(token.to_dict() | {"token": secret, "link": link}))
        return
    print(secret)
    print(f"Made token {token.id} in {store.database.name}.", file=sys.stderr)
    if sys.stderr.isatty():  # anything else may be a log
        print(f"{token.name} can sign in with this link:\n  {link}", file=sys.stderr)


def list_tokens(registry: options.Registry = None, as_json: options.Json = False) -> None:
    """List the tokens, without their secrets."""
    with open_registry(registry) as store:
        print_records(
            store.tokens.list(), as_json, f"{'token':>5}  {'role':9}  {'made':10}  {'revoked':10}  name", _line
        )


def revoke(
    token: Annotated[int, typer.Argument(help="The token's number, from `paraph tokens list`.")],
    registry: options.Registry = None,
    as_json: options.Json = False,
) -> None:
    """End a token at once, also in a service that is running."""
    with open_registry(registry) as store:
        revoked = store.tokens.revoke(token)
        store.queue.release(revoked.name)
    print(revoked.to_json() if as_json else f"Revoked token {revoked.id}, of {revoked.name}.")


def _line(token: "Token") -> str:
    revoked = f"{token.revoked_at:%Y-%m-%d}" if token.revoked_at else ""
    return f"{token.id:5}  {token.role:9}  {token.created_at:%Y-%m-%d}  {revoked:10}  {token.name}"
