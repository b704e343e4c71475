from pathlib import Path
from typing import TYPE_CHECKING

import click

from paraph.cli import options
from paraph.service.settings import Address, Limits, sign_in_link

if TYPE_CHECKING:
    from paraph.verifier import Verifier

port_option = click.option(
    "--port", type=click.IntRange(0, 65535), default=Address.port, metavar="N", help="The port; 0 takes a free one."
)


@click.command()
@port_option
@click.option("--host", default=Address.host, metavar="ADDRESS", help="Any but loopback needs TLS or a proxy.")
@click.option("--tls-cert", type=options.PATH, metavar="FILE.pem", help="Serve HTTPS with this chain.")
@click.option("--tls-key", type=options.PATH, metavar="FILE.pem", help="The certificate's private key.")
@click.option("--public-url", metavar="URL", help="The https address of your proxy.")
@click.option("--max-upload", type=float, default=Limits.upload_mb, metavar="MB", help="A larger request gets 413.")
@click.option("--max-queue", default=Limits.queue, metavar="N", help="More uploads at once get 503.")
@click.option("--max-rate", type=float, default=Limits.rate, metavar="N", help="A token's requests a second; then 429.")
@click.option("--workers", type=click.IntRange(0, 32), metavar="N", help="Processes.  [default: one a core, up to 8]")
@options.audit
@options.registry
@options.with_verifier
def serve(
    port: int,
    host: str,
    tls_cert: Path | None,
    tls_key: Path | None,
    public_url: str | None,
    max_upload: float,
    max_queue: int,
    max_rate: float,
    workers: int | None,
    audit: float,
    registry: str | None,
    verifier: "Verifier",
) -> None:
    """Run the HTTP API and the review page. The first start prints a sign-in link."""
    address, limits = Address(host, port, tls_cert, tls_key, public_url), Limits(max_upload, max_queue, max_rate)

    from paraph.registry import Registry, Role
    from paraph.service.server import Service, log_to_standard_error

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
