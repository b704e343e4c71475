import lzma
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from paraph import ParaphError, Registry
from paraph.registry import NotFound, Unavailable
from paraph.registry.storage import schema

FORMATS = Path(__file__).parent / "formats"


def test_the_migrations_build_the_schema_that_the_code_expects(store):
    with Registry(store) as registry, registry.database.reading() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": schema.VERSION_TABLE})
        assert context.get_current_revision() == schema.VERSION
        assert compare_metadata(context, schema.metadata) == []


def test_todays_format_has_a_fixture():
    assert (FORMATS / f"{schema.VERSION}.db.xz").exists()


@pytest.mark.parametrize("fixture", sorted(FORMATS.glob("*.xz")), ids=lambda path: path.name)
def test_every_released_format_opens_and_works(fixture, tmp_path):
    (tmp_path / "old.db").write_bytes(lzma.decompress(fixture.read_bytes()))
    with Registry(tmp_path / "old.db", create=False) as registry:
        assert [each.id for each in registry.signers.get("00123").active] == [1, 2, 3, 6]
        case = registry.cases.get(1)
        assert (case.label, case.outcome) == ("cheque 1", "accept")
        assert [each.action for each in case.reviews] == ["escalate", "accept", "promote"]
        assert registry.explain(1).questioned is not None
        assert [each.label for each in registry.queue.claim("ann", 5)] == ["cheque 2"]
        again = registry.verify(registry.cases.image(2), "00123")
        assert (again.id, again.result.references, again.reasons[-1].code) == (3, 4, "seen_before")
        assert registry.tokens.list()[0].revoked_at
        with pytest.raises(NotFound, match="was erased"):
            registry.signers.get("erased")


def test_a_store_that_does_not_exist_is_made_only_on_request(store, tmp_path):
    with pytest.raises(NotFound, match="no registry at"):
        Registry(store, create=False)
    assert not list(tmp_path.iterdir())


def test_a_later_format_is_refused(store):
    with Registry(store) as registry, registry.database.writing() as connection:
        connection.exec_driver_sql(f"UPDATE {schema.VERSION_TABLE} SET version_num = '9999'")
    with pytest.raises(Unavailable, match="later Paraph"):
        Registry(store)


def test_other_files_are_refused_and_left_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("not a database, but somebody's notes")
    with closing(sqlite3.connect(tmp_path / "other.db")) as connection:
        connection.execute("CREATE TABLE recipes (name)")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for name, cause in [("notes.txt", "not a database"), ("other.db", "another program's"), ("", "is a folder")]:
        with pytest.raises(Unavailable, match=cause):
            Registry(tmp_path / name)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_errors_keep_the_password_to_themselves(tmp_path):
    for url in (f"postgresql://me:hunter2@/x?host={tmp_path}", "oracle://me:hunter2@/x"):
        with pytest.raises(ParaphError) as error:
            Registry(url)
        assert "hunter2" not in str(error.value)


def test_the_default_store_is_private_and_in_the_current_folder(tmp_path, monkeypatch, signature):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PARAPH_REGISTRY", raising=False)
    with Registry() as registry:
        registry.enroll("ann", signature(1, 1))
        modes = {path.name: path.stat().st_mode & 0o777 for path in tmp_path.iterdir()}
    assert modes == {"paraph.db": 0o600, "paraph.db-wal": 0o600, "paraph.db-shm": 0o600}


def test_opening_an_up_to_date_store_does_not_load_alembic(tmp_path):
    Registry(tmp_path / "a.db").close()
    code = "import sys, paraph; paraph.Registry(sys.argv[1]); assert 'alembic' not in sys.modules"
    subprocess.run([sys.executable, "-c", code, tmp_path / "a.db"], check=True)


def test_processes_can_create_and_fill_one_store_at_once(store, signature):
    code = (
        "import sys, paraph; r = paraph.Registry(sys.argv[1]); r.enroll('ann', sys.argv[2]);"
        "[r.verify(b'junk', 'ann', key=str(n), by='clerk') for n in range(20)]"
    )
    processes = [subprocess.Popen([sys.executable, "-c", code, store, signature(1, 1)]) for _ in range(2)]
    assert [each.wait() for each in processes] == [0, 0]
    with Registry(store) as registry:
        assert len(registry.signers.get("ann").references) == 1
        assert [case.id for case in registry.cases.list().items] == list(range(1, 21))
