import json
from importlib import import_module

import numpy as np
import pytest

from paraph.errors import ParaphError
from paraph.experiments.output import Section, Table, write_report


def write(folder):
    rows = [["=1+1", np.float32(0.125), np.int64(3)], ["<b>x</b>", float("nan"), None]]
    section = Section("Errors", tables=[Table("errors", "", ["signer", "rate", "count"], rows, digits=1)])
    return write_report(folder, "Title", [section], facts={"Seed": np.int64(1)})


def test_text_stays_text_and_only_the_page_rounds(tmp_path):
    page = write(tmp_path).read_text()
    assert "&lt;b&gt;x" in page
    assert ">0.1<" in page
    assert page.count(">absent<") == 2
    assert (tmp_path / "results-errors.csv").read_text().splitlines()[1:] == ["'=1+1,0.125,3", "<b>x</b>,,"]
    assert json.loads((tmp_path / "results.json").read_text())["tables"]["errors"] == [
        {"signer": "=1+1", "rate": 0.125, "count": 3},
        {"signer": "<b>x</b>", "rate": None, "count": None},
    ]


@pytest.mark.parametrize("name", ["report.html", "results.json", "results-errors.csv"])
def test_an_existing_file_is_never_replaced(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(ParaphError, match=f"already holds {name}"):
        write(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize("paper", ["bertolini", "sabourin"])
def test_a_folder_that_cannot_be_made_fails_before_the_work(paper, generated, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(NotADirectoryError):
        import_module(f"paraph.experiments.{paper}").reproduce([generated], tmp_path / "file" / "results")
