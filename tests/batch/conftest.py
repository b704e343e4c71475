import csv

import pytest
from stores import *  # noqa: F403

from paraph.batch import run_batch


@pytest.fixture
def run(registry, tmp_path):
    def run_list(on=registry, name="cases.csv", **options):
        return run_batch(on, tmp_path / name, tmp_path / "results.csv", workers=0, **options)

    return run_list


@pytest.fixture
def sheet(tmp_path):
    """Write the rows as cases.csv, below the usual header and any further columns."""

    def write(rows, *columns):
        with (tmp_path / "cases.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([("id", "signer", "image", *columns), *rows])
        return tmp_path / "cases.csv"

    return write


@pytest.fixture
def results(tmp_path):
    def read():
        with (tmp_path / "results.csv").open(newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))

    return read
