import lzma
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import select

from paraph import ParaphError, Registry
from paraph.registry import back_up
from paraph.registry.storage import schema


def contents(registry):
    with registry.database.reading() as connection:
        return {
            table.name: connection.execute(select(table).order_by(*table.primary_key)).all()
            for table in schema.metadata.sorted_tables
        }


def test_a_copy_made_during_a_write_is_whole_and_private(registry, store, signature, cli, tmp_path):
    registry.verify(signature(1, 4), "ann", label="cheque 1")
    before = contents(registry)
    with registry.database.writing() as connection:
        connection.exec_driver_sql("UPDATE case_counter SET last = 99")
        done = cli("backup", "--registry", store, "--out", "backups/monday.db")
    assert done.returncode == 0, done.stderr
    assert {(each.name, each.stat().st_mode & 0o777) for each in (tmp_path / "backups").iterdir()} == {
        ("monday.db", 0o600)
    }
    with Registry(tmp_path / "backups" / "monday.db", create=False) as copy:
        assert contents(copy) == before


@pytest.mark.parametrize("store", ["sqlite"], indirect=True)
def test_a_registry_moves_to_postgresql_and_back_and_no_number_recurs(
    registry, store, postgresql_url, signature, tmp_path
):
    case = registry.verify(signature(1, 4), "ann", force_review=True)
    registry.reviews.decide(case.id, "accept", by="rita")
    registry.erase("bob")  # whose references had the last numbers
    back_up(store, postgresql_url)
    back_up(postgresql_url, tmp_path / "again.db")
    for place in postgresql_url, tmp_path / "again.db":
        with Registry(place, registry.verifier, create=False) as copy:
            assert contents(copy) == contents(registry)
            copy.enroll("cy", signature(3, 1))
            assert copy.signers.get("cy").active[0].id == 7
            assert copy.reviews.decide(copy.verify(b"junk", "ann").id, "reject", by="rita").id == 2
    with pytest.raises(ParaphError, match="holds a registry already"):
        back_up(store, postgresql_url)


@pytest.mark.parametrize("store", ["sqlite"], indirect=True)
def test_nothing_is_replaced_unasked_or_while_in_use(registry, store, tmp_path):
    (earlier := tmp_path / "earlier.db").write_text("an earlier copy")
    with pytest.raises(ParaphError, match="--replace"):
        back_up(store, earlier)
    assert earlier.read_text() == "an earlier copy"
    back_up(store, earlier, replace=True)
    with Registry(earlier, create=False) as copy:
        assert contents(copy) == contents(registry)
        for place, cause in (earlier, "in use"), (store, "the registry itself"):
            with pytest.raises(ParaphError, match=cause):
                back_up(store, place, replace=True)


def test_a_backup_before_an_upgrade_leaves_both_in_the_old_format(tmp_path):
    (tmp_path / "old.db").write_bytes(lzma.decompress((Path(__file__).parent / "formats/0001.db.xz").read_bytes()))
    back_up(tmp_path / "old.db", tmp_path / "copy.db")
    for name in "old.db", "copy.db":
        with closing(sqlite3.connect(tmp_path / name)) as connection:
            assert connection.execute(f"SELECT * FROM {schema.VERSION_TABLE}").fetchall() == [("0001",)]
