"""Listen, and run the service until it is stopped."""

import logging
import signal
import socket
import threading
from contextlib import ExitStack, closing, suppress
from dataclasses import replace

import uvicorn
from starlette.types import ASGIApp

from paraph.errors import ParaphError
from paraph.registry import Registry, Workers, usable_cores
from paraph.service.app import build_app
from paraph.service.context import Context
from paraph.service.errors import log
from paraph.service.settings import Address, Limits

USUAL_MAX_WORKERS = 8  # about as many as the one process that speaks HTTP can keep busy
SPARE_CONNECTIONS = 800  # beside those in the queue; past them all, any request gets 503
KEEP_ALIVE_SECONDS = 75  # longer than a proxy's, or it would reuse a connection as it closes
SHUTDOWN_SECONDS = 30


class Service:
    """Making one takes the port and starts the workers, so `url` can be announced before `run`.

    By default there is a worker process for each core. With 0, this process does the scoring.
    """

    def __init__(self, registry: Registry, address: Address, limits: Limits, workers: int | None = None) -> None:
        with ExitStack() as stack:
            # The workers come first, or a forked one would hold the port too.
            pool = Workers(registry, min(usable_cores(), USUAL_MAX_WORKERS) if workers is None else workers)
            stack.enter_context(closing(pool))
            self._socket = stack.enter_context(_listen(address))
            address = replace(address, port=self._socket.getsockname()[1])
            self.url = address.url
            self._server = _server(build_app(Context(registry, pool), address, limits), address, limits)
            self._held = stack.pop_all()

    def run(self) -> None:
        """Serve until `stop`, Ctrl-C or SIGTERM, and then finish the requests under way."""
        with self._held, suppress(KeyboardInterrupt):
            if threading.current_thread() is threading.main_thread():
                # Uvicorn raises the signal again as it ends, and SIGTERM's default would skip the clean-up.
                before = signal.signal(signal.SIGTERM, signal.default_int_handler)
                self._held.callback(signal.signal, signal.SIGTERM, before)
            self._server.run([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True


def log_to_standard_error() -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    log.setLevel(logging.INFO)


def _server(app: ASGIApp, address: Address, limits: Limits) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        ssl_certfile=address.tls_cert,
        ssl_keyfile=address.tls_key,
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,  # it would hold signers' IDs, and whatever a client put in a query
        proxy_headers=False,
        server_header=False,
        limit_concurrency=limits.queue + SPARE_CONNECTIONS,
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    try:
        config.load()
    except OSError as error:
        raise ParaphError(
            f"The certificate {address.tls_cert} or its key cannot be used: {error.strerror}. "
            "Give a matching pair of PEM files as --tls-cert and --tls-key."
        ) from error
    return uvicorn.Server(config)


def _listen(address: Address) -> socket.socket:
    family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
    try:
        listener = socket.create_server((address.host, address.port), family=family)
    except OSError as error:
        raise ParaphError(f"Cannot listen there: {error.strerror}. Choose another --port or --host.") from error
    # Connections inherit this. Without it, each answer's body would wait 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
