"""A store that version 0.1.0 wrote, with its templates cut down to the part that says where each signature lay.

"borrower" was enrolled from a contract with two signatures, and "a(soft hyphen)nn" beside "ann". The batch
today.csv has four rows for "ann", of which the third is a stranger's and the fourth lacked its file (cases 1 to 4).
A reviewer rejected the second. It was run with another policy (5 to 8), and then with the file supplied (9).
"""

import csv
import lzma
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic import command
from alembic.config import Config

from paraph import Registry
from paraph.batch import run_batch
from paraph.registry import case_table
from paraph.registry.storage import migrations, schema

RIGHT_HAND_SIGNATURE = 1429, 2605, 2102, 2765


def copy_to_postgresql(file, url):
    source, target = sa.create_engine(f"sqlite:///{file}"), sa.create_engine(url.replace("://", "+psycopg://", 1))
    with source.connect() as reading, target.begin() as writing:
        config = Config(attributes={"connection": writing})
        config.set_main_option("script_location", str(Path(migrations.__file__).parent))
        command.upgrade(config, "0001")
        tables = sa.MetaData()
        tables.reflect(reading)
        for table in tables.sorted_tables:
            writing.execute(table.delete())
            if rows := [row._asdict() for row in reading.execute(table.select())]:
                writing.execute(table.insert(), rows)
        for name in ("signer_references", "reviews"):
            writing.exec_driver_sql(f"SELECT setval('{name}_id_seq', max(id)) FROM {name}")
        writing.exec_driver_sql("ANALYZE")
    source.dispose()
    target.dispose()


@pytest.fixture
def old(store, lenient, tmp_path):
    file = tmp_path / "store.db"
    file.write_bytes(lzma.decompress((Path(__file__).parent / "format-1-batches.db.xz").read_bytes()))
    if store.startswith("postgresql"):
        copy_to_postgresql(file, store)
    with Registry(store, lenient, create=False, audit_share=0) as registry:
        yield registry


def test_it_opens_whole(old):
    cases = old.cases.list().items
    assert [case.outcome for case in cases] == [
        "accept",
        "reject",
        None,
        None,
        "accept",
        "accept",
        None,
        None,
        "accept",
        "accept",
    ]
    assert (cases[1].reviews[0].note, cases[1].closed_at) == ("Stopped by the customer", cases[1].reviews[0].at)
    assert [each.id for each in old.signers.list().items] == ["ann", "ann (2)", "borrower"]
    assert (cases[9].signers, cases[9].signed_by) == (("ann (2)",), ("ann (2)",))
    assert len(old.cases.list(batch="/scans/today.csv").items) == 9
    assert old.explain(1).questioned is not None
    assert "seen_before" in [each.code for each in old.verify(old.cases.image(1), "ann").reasons]
    if not old.database.file:
        with old.database.reading() as connection:
            sampled = (
                connection.exec_driver_sql("SELECT attname FROM pg_stats WHERE tablename = 'reviews'").scalars().all()
            )
        assert ("reviewer" in sampled, "note" in sampled) == (True, False)


def test_a_reference_still_means_the_same_signature(old):
    (reference,) = old.signers.get("borrower").references
    assert (reference.page, reference.box) == (1, RIGHT_HAND_SIGNATURE)
    (template,) = old.profiles.get((reference.id,), old.templates).references
    assert template.ink.box == pytest.approx(RIGHT_HAND_SIGNATURE, abs=60)
    assert old.enroll("borrower", old.signers.image(reference.id)).added == 0
    with old.database.writing() as connection:  # had nothing said which, neither would be guessed
        connection.execute(sa.update(schema.references).values(box=None))
        connection.execute(sa.delete(schema.templates))
    del old.profiles
    assert old.verify(old.cases.image(1), "borrower").reasons[0].code == "no_references"


def test_its_batch_is_continued_with_one_case_for_each_item(old, tmp_path):
    for row, case in enumerate([1, 2, 3, 9], 1):
        (tmp_path / f"{row}.png").write_bytes(old.cases.image(case))
    (tmp_path / "today.csv").write_text(
        "id,signer,image,amount\n" + "".join(f"{n},ann,{n}.png,{n}00\n" for n in (1, 2, 3, 4))
    )
    for revised in (4, 0):
        summary = run_batch(old, tmp_path / "today.csv", tmp_path / "results.csv", workers=0)
        assert (summary.revised, summary.decided_before, old.queue.backlog()) == (revised, 4, 1)
    rows = csv.DictReader(line.decode() for line in case_table(old.cases.list(batch="today.csv").items))
    assert [(row["id"], row["case"], row["outcome"]) for row in rows] == [
        ("2", "2", "reject"),
        ("1", "5", "accept"),
        ("3", "7", ""),
        ("4", "9", "accept"),
    ]
    assert [old.cases.get(number).superseded_by for number in (1, 3, 4, 6, 8)] == [5, 7, 9, 2, 9]
