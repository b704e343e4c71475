import os
import shutil
import threading
from contextlib import ExitStack
from types import SimpleNamespace

import httpx
import pytest
from playwright.sync_api import expect
from service.browsing import chromium
from stores import *  # noqa: F403

from paraph import Registry
from paraph.service.server import Service
from paraph.service.settings import Address, Limits, sign_in_link

PATIENCE_MS = 30_000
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
            running = stack.enter_context(ExitStack())

            def run(port):
                service = Service(registry, Address(port=port), Limits(**limits), workers=0)
                thread = threading.Thread(target=service.run)
                thread.start()
                running.callback(thread.join)
                running.callback(service.stop)
                return service

            service = run(0)
            controls = {"stop": running.close, "restart": lambda: run(httpx.URL(service.url).port)}
            secrets = {name: registry.tokens.create(name, role)[1] for name, role in PEOPLE.items()}
            headers = {name: {"Authorization": f"Bearer {secret}"} for name, secret in secrets.items()}
            options = {"base_url": f"{service.url}/v1", "timeout": 120, "trust_env": False}
            transport = stack.enter_context(httpx.HTTPTransport())
            clients = {
                name: httpx.Client(headers=each, transport=transport, **options) for name, each in headers.items()
            }
            nobody = httpx.Client(transport=transport, **options)
            return SimpleNamespace(url=service.url, secrets=secrets, nobody=nobody, **controls, **clients)

        yield start


@pytest.fixture
def api(serve, office):
    return serve(office)


@pytest.fixture
def desk(serve, registry, signature):
    """Like `api`, but on each database in turn, and with four of Ann's signatures waiting."""
    for number in 4, 5, 6, 7:
        registry.verify(signature(1, number), "ann", force_review=True)
    return serve(registry)


@pytest.fixture(scope="session")
def upload(signature):
    """A generated signature as one of httpx's `files`."""
    return lambda signer, number, field="image": (field, (f"{number}.png", signature(signer, number).read_bytes()))


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with chromium() as started:
        yield started


@pytest.fixture
def visit(browser):
    """Open a page in a browser of its own. A script error, or anything that the security policy blocks, fails."""
    pages, faults = [], []

    def open_page(url, secret=None, width=1280, height=720):
        pages.append(page := browser.new_page(viewport={"width": width, "height": height}))
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Failed to load resource" in message.text or faults.append(message.text))
        page.on("dialog", lambda dialog: dialog.accept())  # "Leave this page?"
        page.goto(sign_in_link(url, secret) if secret else url)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []
