"""Real processes, killed or starved in the middle of a batch."""

import json
import resource
import subprocess
import sys
import time
from contextlib import ExitStack

import psutil
import pytest

from paraph import ParaphError
from paraph.batch import run_batch
from paraph.registry import every

ROWS = 260
only_sqlite = pytest.mark.parametrize("store", ["sqlite"], indirect=True)


@pytest.fixture
def start(registry, store, sheet, signature, tmp_path):
    """Start the command on a batch of distinct files."""
    for number in range(ROWS):
        data = signature(1 + number % 2, 4 + number % 5).read_bytes()
        (tmp_path / f"{number}.png").write_bytes(data + b"%d" % number)
    sheet([(f"{number:05}", ["ann", "bob"][number % 2], f"{number}.png") for number in range(ROWS)])
    command = [sys.executable, "-m", "paraph", "batch", "cases.csv", "--out", "results.csv", "--registry", store]
    with ExitStack() as stack:

        def launch(*options, **more):
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
            process = stack.enter_context(
                subprocess.Popen([*command, "--json", *options], cwd=tmp_path, **pipes, **more)
            )
            stack.callback(process.kill)
            return process

        yield launch


@pytest.fixture
def finishes(registry, results):
    """Check that a run ends with every row exactly once in the results and the log, and return its summary."""

    def check(process):
        output, errors = process.communicate(timeout=300)
        assert process.returncode == 0, errors
        log = list(every(registry.cases.list))
        assert [case.label for case in log] == [row["id"] for row in results()] == [f"{n:05}" for n in range(ROWS)]
        assert [row["case"] for row in results()] == [str(case.id) for case in log]
        assert all(case.score is not None for case in log)
        assert ["seen_before" in row["reasons"] for row in results()] == [False] * 10 + [True] * (ROWS - 10)
        return json.loads(output)

    return check


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_killed_run_resumes_and_leaves_no_workers(registry, start, finishes, tmp_path):
    first = start("--workers", "2")
    wait_until(lambda: registry.cases.list(limit=1).items)
    workers = psutil.Process(first.pid).children()
    first.kill()
    wait_until(lambda: all(map(is_gone, workers)))
    assert len(workers) >= 2
    assert not (tmp_path / "results.csv").exists()
    summary = finishes(start("--workers", "2"))
    assert 0 < summary["resumed"] == ROWS - summary["logged"] < ROWS
    assert not list(tmp_path.glob("*.partial"))


@only_sqlite
def test_a_run_resumes_after_a_full_disk(registry, start, finishes, tmp_path):
    registry.database.scrub()
    room = 1_500_000 + (tmp_path / "store.db").stat().st_size
    starved = start("--workers", "2", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    _, errors = starved.communicate(timeout=300)
    assert starved.returncode == 2
    assert "free disk space" in errors
    assert "Traceback" not in errors
    assert 0 < finishes(start("--workers", "2"))["resumed"] < ROWS


@only_sqlite
def test_a_run_outlives_a_killed_worker(registry, start, finishes):
    run = start("--workers", "2")
    wait_until(lambda: registry.cases.list(limit=1).items)
    psutil.Process(run.pid).children()[-1].kill()
    assert finishes(run)["logged"] == ROWS


@only_sqlite
def test_an_item_that_kills_its_worker_costs_only_its_own_row(registry, store, sheet, results, signature, tmp_path):
    (tmp_path / "poison.png").write_bytes(b"poison")
    sheet([(each, "ann", "poison.png" if each == 5 else signature(1, each)) for each in range(4, 9)])
    # Every worker runs the top of the script, however it was started.
    (tmp_path / "script.py").write_text(
        "import os, sys, paraph, paraph.batch\n"
        "find = paraph.Verifier.extract_all\n"
        "paraph.Verifier.extract_all = lambda v, it, **at: os._exit(1) if it == b'poison' else find(v, it, **at)\n"
        "if __name__ == '__main__':\n"
        "    paraph.batch.run_batch(paraph.Registry(sys.argv[1]), 'cases.csv', 'results.csv', workers=1)\n"
    )
    subprocess.run([sys.executable, "script.py", store], cwd=tmp_path, check=True)
    assert [bool(row["score"]) for row in results()] == [True, False, True, True, True]
    assert results()[1]["reasons"] == "crashed"


@only_sqlite
def test_a_cluster_without_our_files_outlives_a_killed_worker(registry, start, finishes, tmp_path_factory):
    distributed = pytest.importorskip("distributed")
    with registry.database.writing() as connection:  # so that workers must rebuild Bob's, and send them back
        connection.exec_driver_sql("DELETE FROM templates WHERE reference > 3")
    quiet = {"dashboard_address": None, "host": "127.0.0.1", "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with distributed.LocalCluster(n_workers=0, **quiet) as cluster, ExitStack() as stack:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address, "--nthreads=1"]
        command += ["--no-nanny", "--no-dashboard", "--host=127.0.0.1", "--dashboard-address=127.0.0.1:0"]
        workers = []
        for _ in range(2):
            workers.append(stack.enter_context(subprocess.Popen(command, cwd=tmp_path_factory.mktemp("worker"))))
            stack.callback(workers[-1].kill)
        cluster.wait_for_workers(2, timeout=120)
        run = start("--scheduler", cluster.scheduler_address)
        wait_until(lambda: registry.cases.list(after=16, limit=1).items)
        workers[0].kill()
        assert not registry.cases.list(after=ROWS - 1).items
        assert finishes(run)["logged"] == ROWS
    assert all(material.cached for material in registry.templates.fetch(range(1, 7)).values())
    assert registry.cases.get(1).score == pytest.approx(registry.verify(registry.cases.image(1), "ann").score)


@only_sqlite
def test_a_scheduler_address_that_makes_no_sense_is_named(registry, sheet, tmp_path):
    pytest.importorskip("distributed")
    with pytest.raises(ParaphError, match="No Dask scheduler answers at nonsense://"):
        run_batch(registry, sheet([]), tmp_path / "results.csv", scheduler="nonsense://")


KILLED_AT_A_COMMIT = """
import itertools, os, signal, sys, paraph, paraph.batch, sqlalchemy
store, folder, rate = sys.argv[1:]
verifier, commit = paraph.Verifier(policy=paraph.Policy(float(rate))), sqlalchemy.Connection.commit
verifier.extract_all(folder + "/warm.png")
for fatal in itertools.count():
    if not os.fork():
        moments = itertools.count()
        def die_or_commit(connection):
            next(moments) == fatal and os.kill(os.getpid(), signal.SIGKILL)
            commit(connection)
            next(moments) == fatal and os.kill(os.getpid(), signal.SIGKILL)
        sqlalchemy.Connection.commit = die_or_commit
        paraph.batch.scorers.ThisMachine.largest_chunk = 1
        registry = paraph.Registry(store, verifier, audit_share=0)
        paraph.batch.run_batch(registry, folder + "/cases.csv", folder + "/results.csv", workers=0)
        os._exit(0)
    if (status := os.wait()[1]) != signal.SIGKILL:
        sys.exit(status or fatal < 4)
"""


def test_a_kill_before_or_after_any_commit_leaves_each_item_one_case(
    registry, store, sheet, results, signature, tmp_path
):
    """Each run dies a little further on, first with new items and then with a policy that scores them again."""
    (tmp_path / "warm.png").write_bytes(signature(1, 1).read_bytes())
    sheet([(each, "ann", signature(1, each)) for each in (4, 5, 6, 7, 8, 8)])
    for history, rate in enumerate(["0.5", "0.4"]):
        subprocess.run([sys.executable, "-c", KILLED_AT_A_COMMIT, store, tmp_path, rate], check=True, timeout=300)
        log = registry.cases.list().items
        assert [row["case"] for row in results()] == [str(case.id) for case in log] == [*"123456"]
        assert [(case.outcome, len(case.history)) for case in log] == [("accept", history)] * 5 + [(None, history)]
