import json
import random
import sqlite3
import zipfile
from contextlib import closing
from datetime import timedelta

import pytest
from sqlalchemy import func, select

from paraph import ParaphError, Registry
from paraph.registry import NotFound, Submission, Unavailable, Verdict, log_cases
from paraph.registry.storage import database, schema
from paraph.registry.storage.originals import read_original

only_sqlite = pytest.mark.parametrize("store", ["sqlite"], indirect=True)


def count(registry, table):
    with registry.database.reading() as connection:
        return connection.scalar(select(func.count()).select_from(table))


def blobs(registry):
    with registry.database.reading() as connection:
        return {
            data for table in (schema.images, schema.templates) for data in connection.scalars(select(table.c.data))
        }


def pieces_on_disk(folder, wanted):
    files = b"".join(path.read_bytes() for path in folder.glob("store.db*"))
    return sum(piece in files for piece in wanted)


def test_erasing_leaves_a_tombstone_and_the_other_signers(registry, signature):
    registry.verify(signature(1, 5), "ann")
    registry.reviews.note(1, "A note about Ann")
    registry.verify(signature(2, 1), "ann")  # the same file as a reference of Bob's
    registry.verify(signature(1, 6), ["ann", "bob"])
    bobs = registry.verify(signature(2, 5), ["ann", "bob"])
    tombstone = registry.erase("ann", by="officer")
    assert registry.erase("ann") == tombstone
    assert (tombstone.signer, tombstone.erased_by) == ("ann", "officer")
    assert [(case.id, case.signers) for case in registry.cases.list().items] == [(bobs.id, ("bob",))]
    tables = schema.images, schema.templates, schema.references, schema.reviews, schema.case_signers
    assert [count(registry, table) for table in tables] == [4, 3, 3, 0, 1]
    with pytest.raises(NotFound, match="was erased"):
        registry.verify(signature(1, 7), "ann")
    with pytest.raises(NotFound, match="no signer"):
        registry.erase("nobody")
    registry.enroll("ann", signature(4, 1))
    assert registry.verify(signature(4, 2), "ann").result.references == 1


@only_sqlite
def test_no_image_or_template_can_be_found_in_the_files(registry, store, signature, tmp_path):
    registry.verify(signature(1, 5), "ann")
    rng = random.Random(0)
    for _ in range(60):  # small files share pages, which is where copies linger
        registry.verify(rng.randbytes(rng.randint(200, 2200)), rng.choice(["ann", "bob"]))
    before = blobs(registry)
    registry.database.scrub()
    with closing(sqlite3.connect(store)) as bystander:
        bystander.execute("SELECT count(*) FROM signers").fetchall()
        pieces = {blob: [blob[at : at + 48] for at in range(150, len(blob) - 48, len(blob) // 5)] for blob in before}
        assert pieces_on_disk(tmp_path, [each[0] for each in pieces.values()]) > 0.9 * len(before)
        registry.erase("ann")
        kept = b"".join(blobs(registry))
        erased = [piece for each in pieces.values() for piece in each if piece not in kept]
        assert len(erased) > 100
        assert pieces_on_disk(tmp_path, erased) == 0


@only_sqlite
def test_erasure_says_so_when_a_reader_keeps_copies_alive(registry, store, monkeypatch):
    monkeypatch.setattr(database, "PATIENCE", 0.1)
    registry.close()
    with closing(sqlite3.connect(store, isolation_level=None)) as reader, Registry(store) as impatient:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM images").fetchall()
        with pytest.raises(Unavailable, match="copies remain"):
            impatient.erase("ann")
        reader.execute("COMMIT")
        assert impatient.erase("ann").signer == "ann"


def test_a_case_in_flight_does_not_bring_an_erased_signers_image_back(registry, signature):
    scored = registry.verify(signature(1, 5), "ann")
    registry.erase("ann")
    late = (
        Submission(("ann",), read_original(signature(1, 5)), "clerk"),
        Verdict(scored.result, "ann", {"ann": (1, 2, 3)}),
    )
    with registry.database.writing() as connection:
        (case,) = log_cases(connection, [late], 0)
    assert (case.id, case.decision, case.image, count(registry, schema.images)) == (2, "unusable", None, 3)


def test_purging_spares_young_and_waiting_cases_and_promoted_images(registry, signature):
    for image in (signature(1, 5), signature(1, 6), b"junk"):
        registry.verify(image, "ann")
    registry.reviews.decide(2, "accept")
    registry.reviews.promote(2)
    assert registry.purge(timedelta(days=1)) == 0
    assert registry.purge(timedelta(0)) == 2
    assert registry.purge(timedelta(0), include_waiting=True) == 1
    assert count(registry, schema.images) == 7
    assert registry.signers.image(7) == signature(1, 6).read_bytes()


def test_an_export_holds_a_signers_records_and_originals(registry, signature, tmp_path):
    case = registry.verify(signature(2, 5), "bob")
    registry.verify(signature(1, 5), "ann")
    registry.export("bob", tmp_path / "bob.zip")
    assert (tmp_path / "bob.zip").stat().st_mode & 0o777 == 0o600
    with zipfile.ZipFile(tmp_path / "bob.zip") as archive:
        assert len(archive.namelist()) == 6
        assert json.loads(archive.read("signer.json")) == registry.signers.get("bob").to_dict()
        assert json.loads(archive.read("cases/1.json")) == case.to_dict()
        assert archive.read("references/4.png") == signature(2, 1).read_bytes()
        assert archive.read("cases/1.png") == signature(2, 5).read_bytes()
    with pytest.raises(NotFound):
        registry.export("nobody", tmp_path / "bob.zip")
    assert zipfile.is_zipfile(tmp_path / "bob.zip")


@only_sqlite
def test_an_export_cannot_replace_the_registry(registry, store):
    with pytest.raises(ParaphError, match="registry itself"):
        registry.export("ann", store)
