"""Addresses, stalled programs, and what a command leaves behind."""

import os
import signal
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import quote

import pytest
from registry.jobs import linger

from paraph import ParaphError, Registry
from paraph.registry import Unavailable, Workers
from paraph.registry.errors import Crashed
from paraph.registry.storage import database

only_sqlite = pytest.mark.parametrize("store", ["sqlite"], indirect=True)


@only_sqlite
@pytest.mark.parametrize("is_shared", [False, True], ids=["alone", "open elsewhere"])
def test_the_one_file_holds_what_workers_wrote(registry, store, signature, tmp_path, is_shared):
    with closing(sqlite3.connect(store)) as other:
        if is_shared:
            other.execute("SELECT * FROM signers").fetchall()
        with closing(Workers(registry, 1)) as workers:
            workers.run(Registry.enroll, "cy", [signature(3, 1)])
        subprocess.run(["cp", store, tmp_path / "copy.db"], check=True)  # closing it here would drop SQLite's locks
    with Registry(tmp_path / "copy.db", create=False) as copy:
        assert len(copy.signers.get("cy").active) == 1


@only_sqlite
def test_closing_gives_up_a_job_that_would_hold_ctrl_c(registry, tmp_path):
    os.mkfifo(started := tmp_path / "started")
    with closing(Workers(registry, 1)) as workers:
        running, waiting = workers.submit(linger, started), workers.submit(linger, started)
        started.read_text()
    assert isinstance(running.exception(), Crashed)
    assert waiting.cancelled()


def test_workers_that_nobody_closed_do_not_hold_the_exit(tmp_path):
    script = "import paraph.registry as r; workers = r.Workers(r.Registry('a.db'), 1)"
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True, timeout=120)


def test_an_old_sqlite_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    with pytest.raises(Unavailable, match=r"3\.35 or later.*3\.34\.1"):
        Registry(tmp_path / "a.db")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "address",
    [
        "postgresql://paraph@{escaped}/{name}",
        "postgres://paraph:hunter2%2F%@{down}:5432,{escaped}:5432/{name}?target_session_attrs=read-write",
        "postgresql+psycopg://paraph:hunter2/x@/{name}?host={folder}&prepare_threshold=0",
        "postgresql:///{name}?prepare_threshold=none&host={folder}&user=paraph&password=hunter2",
        "host={folder} dbname={name} prepare_threshold=none user=paraph password=hunter2",
    ],
)
def test_any_address_that_libpq_takes_opens(address, postgresql_url, postgresql_server, tmp_path):
    name, folder = postgresql_url.split("/")[3].split("?")[0], postgresql_server
    url = address.format(name=name, folder=folder, escaped=quote(folder, safe=""), down=quote(str(tmp_path), safe=""))
    with Registry(url) as registry, closing(Workers(registry, 1)) as workers:
        assert workers.run(Registry.dashboard).cases == 0
        assert name in registry.database.name and "hunter2" not in registry.database.name
        with registry.database.reading() as connection:
            expected = None if "=none" in url else 0 if "threshold=0" in url else 5
            assert connection.connection.driver_connection.prepare_threshold == expected


@pytest.mark.parametrize("form", ["me:hunter2@/x?host={}&colour=red", "me:a@hunter2@/x?host={}&prepare_threshold=x"])
def test_a_faulty_address_is_refused_without_its_password(form, tmp_path):
    with pytest.raises(ParaphError, match="not one that PostgreSQL takes") as caught:
        Registry(f"postgresql://{form.format(tmp_path)}")
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize("is_same_process", [False, True])
def test_a_stalled_writer_on_postgresql_is_ended_and_rolled_back(postgresql_url, monkeypatch, is_same_process):
    from paraph.registry.storage import postgresql

    monkeypatch.setattr(postgresql, "STALLED_SECONDS", 0.1)
    monkeypatch.setattr(postgresql, "WAIT_SECONDS", 0.2)
    monkeypatch.setattr(database, "TURN_SECONDS", 0.1)
    with Registry(postgresql_url) as stalled, Registry(postgresql_url) as other:
        with pytest.raises(Unavailable), stalled.database.writing() as connection:
            connection.exec_driver_sql("INSERT INTO signers (id, enrolled_at) VALUES ('lost', now())")
            (stalled if is_same_process else other).tokens.create("rita", "reviewer")
        assert ([each.name for each in stalled.tokens.list()], list(stalled.signers.list().items)) == (["rita"], [])


def test_a_busy_writer_on_postgresql_is_waited_for(postgresql_url, monkeypatch):
    from paraph.registry.storage import postgresql

    monkeypatch.setattr(postgresql, "STALLED_SECONDS", 0.3)
    monkeypatch.setattr(postgresql, "WAIT_SECONDS", 0.1)
    with Registry(postgresql_url) as busy, Registry(postgresql_url) as other, ThreadPoolExecutor(1) as pool:
        with busy.database.writing() as connection:
            waiting = pool.submit(other.tokens.create, "rita", "reviewer")
            connection.exec_driver_sql("SELECT pg_sleep(1); INSERT INTO signers (id, enrolled_at) VALUES ('a', now())")
        assert waiting.result() and len(other.signers.list().items) == 1


@only_sqlite
def test_a_stalled_writer_on_sqlite_is_named_to_all_who_wait(registry, store, monkeypatch):
    monkeypatch.setattr(database, "PATIENCE", 0.1)
    with closing(sqlite3.connect(store, isolation_level=None)) as stalled, ThreadPoolExecutor(3) as pool:
        stalled.execute("BEGIN IMMEDIATE")
        for waiting in [pool.submit(registry.tokens.create, name, "reviewer") for name in "abc"]:
            with pytest.raises(Unavailable, match="Another program has been writing"):
                waiting.result()
        assert registry.signers.get("ann")
    assert registry.tokens.create("a", "reviewer")


@only_sqlite
def test_writers_go_on_while_an_erasure_waits_for_a_stalled_reader(registry, store, monkeypatch):
    attempted, try_pragma = threading.Event(), database.try_pragma
    monkeypatch.setattr(database, "try_pragma", lambda *arguments: (attempted.set(), try_pragma(*arguments))[1])
    with ThreadPoolExecutor(1) as pool, closing(sqlite3.connect(store, isolation_level=None)) as stalled:
        stalled.execute("BEGIN").execute("SELECT * FROM signers").fetchall()
        erasure = pool.submit(registry.erase, "bob")
        attempted.wait()
        for name in "abcde":
            registry.tokens.create(name, "reviewer")
        assert not erasure.done()
    erasure.result()


@only_sqlite
def test_ctrl_z_waits_for_the_write_to_end(registry, store):
    script = """
import signal, sys, paraph
with paraph.Registry(sys.argv[1]).database.writing() as connection:
    signal.raise_signal(signal.SIGTSTP)
    connection.exec_driver_sql("UPDATE case_counter SET last = 7")
"""
    with subprocess.Popen([sys.executable, "-c", script, store], process_group=0) as process:
        try:
            assert os.WIFSTOPPED(os.waitpid(process.pid, os.WUNTRACED)[1])
            assert registry.verify(b"junk", "ann").id == 8
        finally:
            process.send_signal(signal.SIGKILL)
