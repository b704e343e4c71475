"""Erasure and export where files and cases are shared."""

import io
import zipfile

import numpy as np
import pytest
from images.files import saved
from PIL import Image
from verifier.papers import LEFT, RIGHT, pages, signed_contract

from paraph import Registry
from paraph.registry import ErasurePlan, Rule
from paraph.synthesis import Hand

only_sqlite = pytest.mark.parametrize("store", ["sqlite"], indirect=True)
CYRIL, DEE = Hand(3), Hand(4)


@pytest.fixture
def office(store, lenient):
    with Registry(store, lenient, audit_share=0) as registry:
        for name, hand in {"cyril": CYRIL, "dee": DEE}.items():
            registry.enroll(name, [hand.genuine(index) for index in range(3)])
        yield registry


@pytest.fixture(scope="module")
def paper():
    return signed_contract(CYRIL.genuine(5), DEE.genuine(5)).convert("L")


def ink(data, box=None, page=1):
    with Image.open(io.BytesIO(data)) as picture:
        picture.seek(page - 1)
        return np.count_nonzero(np.asarray(picture.convert("L").crop(box)) < 128)


def test_erasing_a_joint_holder_keeps_the_others_cheques(office):
    accepted = office.verify(DEE.genuine(6), ["cyril", "dee"], force_review=True)
    office.reviews.decide(accepted.id, "accept", by="eve")
    for image in (DEE.genuine(7), b"junk", CYRIL.genuine(6)):
        office.verify(image, ["cyril", "dee"], force_review=True)
    assert office.plan_erasure("cyril") == ErasurePlan("cyril", 3, 1, 3, 0, 0)
    office.erase("cyril")
    cases = office.cases.list().items
    assert [(case.id, case.outcome) for case in cases] == [(1, "accept"), (2, None), (3, None)]
    assert "cyril" not in office.cases.list().to_json()
    assert office.explain(2).questioned is not None
    assert office.verify(DEE.genuine(8), ["cyril", "dee"]).decision == "accept"


def test_a_cheque_that_both_signed_stays_without_the_erased_signature(office, paper):
    office.accounts.replace("A", [Rule(("cyril", "dee"), 2)])
    before = office.verify(paper, account="A")
    original, (cyrils, dees) = office.cases.image(1), (each.box for each in before.signatures)
    assert office.plan_erasure("cyril") == ErasurePlan("cyril", 3, 0, 1, 1, 1)
    office.erase("cyril")
    case, image = office.cases.get(1), office.cases.image(1)
    assert (case.outcome, case.signed_by, case.signer) == ("accept", ("dee",), "dee")
    assert (ink(image, cyrils), ink(image, dees)) == (0, ink(original, dees))
    assert "cyril" not in case.to_json() + office.accounts.get("A").to_json()
    assert len(office.explain(1).signatures) == len(case.result.signatures) == 1
    office.enroll("cyril", CYRIL.genuine(0))
    assert office.accounts.get("A").rules == (Rule(("dee",), 2),)


@only_sqlite
@pytest.mark.parametrize("kind", ["TIFF", "PDF"])
def test_a_petition_is_exported_by_the_line_and_loses_an_erased_one(office, paper, tmp_path, kind):
    sheet = pages(paper, paper.rotate(180)) if kind == "TIFF" else saved(paper, "PDF", resolution=300)
    cyrils, dees = (office.verify(sheet, name, page=1, zone=zone) for name, zone in [("cyril", LEFT), ("dee", RIGHT)])
    office.export("cyril", tmp_path / "cyril.zip")
    with zipfile.ZipFile(tmp_path / "cyril.zip") as archive:
        (part,) = (archive.read(name) for name in archive.namelist() if "part" in name)
        assert len(archive.namelist()) == 6
    profile = office.profiles.get(cyrils.reference_ids, office.templates)
    assert Image.open(io.BytesIO(part)).width < 0.5 * paper.width
    assert office.verifier.verify(part, profile).score > 0
    office.erase("cyril")
    image = office.cases.image(dees.id)
    assert ink(image, cyrils.result.box) == 0 < ink(image, dees.result.box)
    assert kind == "PDF" or ink(image, page=2) == ink(sheet, page=2)
    assert office.explain(dees.id).questioned.ink.box == pytest.approx(dees.result.box, abs=3)
    assert sheet[-2000:-1900] not in (tmp_path / "store.db").read_bytes()


@only_sqlite
def test_a_shared_card_loses_the_erased_specimen(office, paper):
    card = saved(paper, "PNG")
    for name, zone in [("cyril", LEFT), ("dee", RIGHT)]:
        office.enroll(name, card, zone=zone)
    cyrils, dees = (office.signers.get(name).references[-1] for name in ("cyril", "dee"))
    office.erase("cyril")
    image = office.signers.image(dees.id)
    assert (ink(image, cyrils.box), ink(image, dees.box)) == (0, ink(card, dees.box))


@only_sqlite
def test_an_export_has_no_image_of_the_other_holders_cheque(office, tmp_path):
    office.verify(DEE.genuine(6), ["cyril", "dee"])
    office.export("cyril", tmp_path / "cyril.zip")
    with zipfile.ZipFile(tmp_path / "cyril.zip") as archive:
        assert [name for name in archive.namelist() if name.startswith("cases")] == ["cases/1.json"]
        assert b'"dee"' not in archive.read("cases/1.json")


@only_sqlite
def test_an_export_has_no_other_page_of_a_stack(office, tmp_path):
    office.verify(pages(CYRIL.genuine(6), Hand(6).genuine(0)), "cyril", page=1)
    office.verify(CYRIL.genuine(7), "cyril", page=1)
    office.export("cyril", tmp_path / "cyril.zip")
    with zipfile.ZipFile(tmp_path / "cyril.zip") as archive:
        assert archive.namelist()[-2:] == ["cases/1-part-1.png", "cases/2.png"]


@pytest.mark.parametrize("store", ["postgresql"], indirect=True)
def test_postgresqls_planner_keeps_no_notes(office):
    for _ in range(3):
        office.reviews.note(office.verify(b"junk", "cyril").id, "Has a tremor")
    with office.database.writing() as connection:
        connection.exec_driver_sql("ANALYZE")
        samples = str(
            connection.exec_driver_sql("SELECT pg_stats::text FROM pg_stats WHERE tablename = 'reviews'").all()
        )
    assert "reviewer" in samples
    assert "tremor" not in samples
