"""Fixtures for both databases. A conftest.py takes them with `from stores import *`."""

import os
import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path

import pytest

from paraph import Policy, Registry, Verifier

__all__ = ["lenient", "postgresql_server", "postgresql_url", "registry", "signature", "store"]


def _server_programs():
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs PostgreSQL's initdb")
    return Path(found).resolve().parent


@pytest.fixture(scope="session")
def postgresql_server():
    """The socket folder of a throwaway server, which listens on no port."""
    programs = _server_programs()
    user = "postgres" if os.geteuid() == 0 else None  # the server refuses to run as root
    with tempfile.TemporaryDirectory(prefix="paraph-") as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [programs / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "--username=paraph", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
        run("pg_ctl", "-l", f"{folder}/log", "-o", f"-k {folder} -c listen_addresses= -c fsync=off", "-w", "start")
        try:
            yield folder
        finally:
            run("pg_ctl", "-m", "immediate", "-w", "stop")


@pytest.fixture
def postgresql_url(postgresql_server):
    """An empty database."""
    import psycopg

    name = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(host=postgresql_server, user="paraph", dbname="postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        yield f"postgresql://paraph@/{name}?host={postgresql_server}"
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgresql"])
def store(request, tmp_path):
    """The path or URL of a registry that does not exist yet, on each database in turn."""
    return str(tmp_path / "store.db") if request.param == "sqlite" else request.getfixturevalue("postgresql_url")


@pytest.fixture(scope="session")
def lenient():
    """A verifier that accepts the generated signers' own signatures and no stranger's."""
    return Verifier(policy=Policy(false_accept=0.5, false_reject=None))


@pytest.fixture(scope="session")
def signature(generated):
    """The path of a generated signer's genuine signature; both count from 1 to 8."""
    return lambda signer, number: generated / f"signer-{signer:03}" / "genuine" / f"{number:02}.png"


@pytest.fixture
def registry(store, lenient, signature):
    """Draws no audits. Holds "ann" and "bob", who are generated signers 1 and 2, with their signatures 1 to 3."""
    with Registry(store, lenient, audit_share=0) as opened:
        for number, name in enumerate(["ann", "bob"], 1):
            opened.enroll(name, [signature(number, each) for each in (1, 2, 3)])
        yield opened
