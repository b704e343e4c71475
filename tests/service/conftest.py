import threading
from contextlib import ExitStack
from types import SimpleNamespace

import httpx
import pytest
from stores import *  # noqa: F403

from paraph import Registry
from paraph.service.server import Service
from paraph.service.settings import Address, Limits

PEOPLE = {"admin": "admin", "submitter": "submitter", "rival": "submitter", "rita": "reviewer", "sam": "reviewer"}


@pytest.fixture
def office(tmp_path, lenient, signature):
    """Like `registry`, but on SQLite alone, for what does not depend on the database."""
    with Registry(tmp_path / "office.db", lenient, audit_share=0) as opened:
        for number, name in enumerate(["ann", "bob"], 1):
            opened.enroll(name, [signature(number, each) for each in (1, 2, 3)])
        yield opened


@pytest.fixture
def serve():
    """Serve a registry on a real socket. The result has a client for each of `PEOPLE`, and one for `nobody`."""
    with ExitStack() as stack:

        def start(registry, **limits):
            service = Service(registry, Address(port=0), Limits(**limits), workers=0)
            thread = threading.Thread(target=service.run)
            thread.start()
            stack.callback(thread.join)
            stack.callback(service.stop)
            secrets = {name: registry.tokens.create(name, role)[1] for name, role in PEOPLE.items()}
            headers = {name: {"Authorization": f"Bearer {secret}"} for name, secret in secrets.items()}
            options = {"base_url": f"{service.url}/v1", "timeout": 120, "trust_env": False}
            transport = stack.enter_context(httpx.HTTPTransport())
            clients = {
                name: httpx.Client(headers=each, transport=transport, **options) for name, each in headers.items()
            }
            nobody = httpx.Client(transport=transport, **options)
            return SimpleNamespace(url=service.url, secrets=secrets, nobody=nobody, **clients)

        yield start


@pytest.fixture
def api(serve, office):
    return serve(office)


@pytest.fixture(scope="session")
def upload(signature):
    """A generated signature as one of httpx's `files`."""
    return lambda signer, number, field="image": (field, (f"{number}.png", signature(signer, number).read_bytes()))
