"""Enrolment from documents that hold several signatures."""

from dataclasses import replace

import pytest
from images.files import saved
from sqlalchemy import delete
from verifier.papers import LEFT, RIGHT, card, signed_contract

from paraph import ReferenceImage, SeveralHands
from paraph.registry import NotFound, enrol_all, read_offers
from paraph.registry.signers.pinning import template_at
from paraph.registry.storage import schema
from paraph.synthesis import Hand

only_sqlite = pytest.mark.parametrize("store", ["sqlite"], indirect=True)


@pytest.fixture(scope="module")
def contract():
    return saved(signed_contract(Hand(3).genuine(0), Hand(4).genuine(0)), "PNG")


def test_a_card_enrols_each_specimen_once_and_finds_each_again(registry):
    sheet = saved(card([Hand(3).genuine(index) for index in range(4)]), "PNG")
    assert registry.enroll("cy", sheet, names=["card.png"]).added == 4
    references = registry.signers.get("cy").references
    assert [(each.name, each.page) for each in references] == [(f"card.png, signature {n}", 1) for n in (1, 2, 3, 4)]
    for again in (sheet, ReferenceImage(sheet, page=1), ReferenceImage(sheet, zone=references[2].box)):
        assert registry.enroll("cy", again).added == 0
    with registry.database.writing() as connection:
        connection.execute(delete(schema.templates))
    profile = registry.profiles.get(tuple(each.id for each in references), registry.templates)
    assert [each.ink.box for each in profile.references] == [each.box for each in references]


@only_sqlite
def test_several_hands_are_refused_until_a_zone_chooses(registry, contract, tmp_path):
    with pytest.raises(SeveralHands, match="different people") as refusal:
        registry.enroll("cy", [Hand(3).genuine(1), contract])
    assert len(refusal.value.places) == 2
    with pytest.raises(NotFound):
        registry.signers.get("cy")
    (tmp_path / "c.png").write_bytes(contract)
    (tmp_path / "all.csv").write_text(f'signer,image,zone\ncy,c.png,"{LEFT}"\ndee,c.png,"{RIGHT}"\nboth,c.png,\n')
    outcomes = dict(enrol_all(registry, read_offers(tmp_path / "all.csv")))
    assert (outcomes["cy"].added, outcomes["dee"].added, outcomes["both"].reason.code) == (1, 1, "several_hands")


@pytest.mark.parametrize("finds", ["the other one", "both as one"])
def test_a_pinned_signature_is_found_although_the_locator_has_changed(verifier, contract, monkeypatch, finds):
    find_signatures = verifier.model.extractor.signatures
    left, right = (each.ink for each in verifier.extract_all(contract))
    wrong = right if finds == "the other one" else replace(right, box=(*left.box[:2], 9999, right.box[3]))
    monkeypatch.setattr(
        verifier.model.extractor,
        "signatures",
        lambda image, **place: [wrong] if image is contract else find_signatures(image, **place),
    )
    profile = verifier.enroll([Hand(3).genuine(index) for index in (1, 2, 3)])
    assert verifier.verify(template_at(verifier, contract, 1, None, left.box), profile).score > 0
