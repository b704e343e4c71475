import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import paraph

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpora():
    """Real signatures, which may not be redistributed and so lie beside the checkout."""
    folder = Path(__file__).parents[2] / "shared" / "corpora"
    if not folder.is_dir():
        pytest.skip("needs the signature corpora in ../shared/corpora")
    return folder


@pytest.fixture(scope="session")
def verifier():
    return paraph.Verifier()


@pytest.fixture(scope="session")
def generated(tmp_path_factory):
    """A read-only corpus: manifest.csv, and signer-001 to signer-008 with genuine/01.png and so on."""
    from paraph.synthesis import write_corpus

    folder = tmp_path_factory.mktemp("generated")
    write_corpus(folder, signers=8, genuine=8, skilled=4, simple=2, seed=0)
    return folder


@pytest.fixture
def cli(tmp_path):
    """Run the real command in the test's own folder."""

    def run(*arguments, **environment):
        command = [sys.executable, "-m", "paraph", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, env=os.environ | environment)

    return run


def pytest_collection_modifyitems(items):
    # Not strict: a network's rounding differs between processors, and some of these cases are close.
    known = set(Path(__file__).with_name("known_faults.txt").read_text().splitlines())
    for item in items:
        if item.nodeid in known:
            item.add_marker(pytest.mark.xfail(reason="listed in tests/known_faults.txt"))
