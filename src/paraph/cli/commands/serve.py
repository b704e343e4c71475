from pathlib import Path
from typing import Annotated

import typer

from paraph.cli import options
from paraph.service.settings import Address, Limits, sign_in_link

Port = Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="The port to listen on; 0 takes a free one.")]


def register(app: typer.Typer) -> None:
    app.command()(serve)


def serve(
    port: Port = Address.port,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Any but loopback needs TLS or a proxy.")] = Address.host,
    tls_cert: Annotated[Path | None, typer.Option(metavar="FILE.pem", help="Serve HTTPS with this chain.")] = None,
    tls_key: Annotated[Path | None, typer.Option(metavar="FILE.pem", help="The certificate's private key.")] = None,
    public_url: Annotated[str | None, typer.Option(metavar="URL", help="The https address of your proxy.")] = None,
    max_upload: Annotated[float, typer.Option(metavar="MB", help="A larger request gets 413.")] = Limits.upload_mb,
    max_queue: Annotated[int, typer.Option(metavar="N", help="More uploads at once get 503.")] = Limits.queue,
    max_rate: Annotated[float, typer.Option(metavar="N", help="A token's requests a second; then 429.")] = Limits.rate,
    workers: Annotated[
        int | None, typer.Option(min=0, max=32, metavar="N", help="Processes.  [default: one a core, up to 8]")
    ] = None,
    audit: Annotated[float, typer.Option(metavar="RATE", help="The share of accepts that a person checks.")] = 0.02,
    registry: options.Registry = None,
    method: options.Method = None,
    model: options.Model = None,
    false_accept: options.FalseAccept = options.DEFAULT_POLICY.false_accept,
    false_reject: options.FalseReject = options.DEFAULT_POLICY.false_reject,
) -> None:
    """Run the HTTP API and the review page. The first start prints a sign-in link."""
    address, limits = Address(host, port, tls_cert, tls_key, public_url), Limits(max_upload, max_queue, max_rate)

    from paraph.registry import Registry, Role
    from paraph.service.server import Service, log_to_standard_error

    verifier = options.make_verifier(method, model, false_accept, false_reject)
    with Registry(registry, verifier, audit_share=audit) as store:
        service = Service(store, address, limits, workers)
        print(f"Serving {store.database.name} at {service.url}. The API is described at /docs.")
        if store.tokens.list():
            print("For a new sign-in link, run: paraph tokens create NAME --role reviewer", flush=True)
        else:
            link = sign_in_link(service.url, store.tokens.create("admin", Role.ADMIN)[1])
            print(f"Sign in as admin with this link. It holds a token, and is shown only once:\n  {link}", flush=True)
        log_to_standard_error()
        service.run()
