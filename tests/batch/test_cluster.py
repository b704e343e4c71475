import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

pytest.importorskip("distributed")

from paraph.batch.cluster import Kit, files_in


def test_a_workers_threads_share_one_model(verifier):
    model = verifier.model
    files = files_in(model.folder) | {"part/notes.txt": b"in a subfolder"}
    kit = Kit(files, verifier.policy, model.template_key)
    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(lambda _: kit.profiles, range(4))
    assert all(each is first for each in others)
    assert files_in(first.verifier.model.folder) == files


@pytest.mark.parametrize("store", ["sqlite"], indirect=True)
def test_a_lost_scheduler_gives_one_line(registry, store, sheet, signature, tmp_path):
    sheet([(number, "ann", signature(1, 4 + number % 5)) for number in range(600)])
    local = ["--no-dashboard", "--host=127.0.0.1", "--dashboard-address=127.0.0.1:0", "--scheduler-file=where.json"]
    with ExitStack() as stack:

        def start(*arguments, stderr=subprocess.DEVNULL):
            command = [sys.executable, "-m", *arguments]
            process = stack.enter_context(subprocess.Popen(command, cwd=tmp_path, stderr=stderr, text=True))
            stack.callback(process.kill)
            return process

        def wait_until(condition):
            deadline = time.monotonic() + 120
            while not condition():
                assert time.monotonic() < deadline
                time.sleep(0.05)

        scheduler = start("distributed.cli.dask_scheduler", "--port=0", *local)
        start("distributed.cli.dask_worker", "--nthreads=2", "--no-nanny", *local)
        where = tmp_path / "where.json"
        wait_until(lambda: where.exists() and where.read_text().endswith("}"))
        options = "--registry", store, "--scheduler", json.loads(where.read_text())["address"]
        run = start("paraph", "batch", "cases.csv", "--out", "results.csv", *options, stderr=subprocess.PIPE)
        wait_until(lambda: registry.cases.list(limit=1).items)
        scheduler.kill()
        errors = run.communicate(timeout=120)[1]
    assert (run.returncode, "Traceback" in errors) == (2, False), errors
    assert "the same command resumes" in errors.splitlines()[-1]
