"""Accounts, forms, households and elections in a batch."""

import pytest
from PIL import Image
from verifier.papers import LEFT, RIGHT, signed_contract

from paraph import Field, Form, ParaphError
from paraph.registry import Band, Conflict, Rule
from paraph.synthesis import Hand

only_sqlite = pytest.mark.parametrize("store", ["sqlite"], indirect=True)


def test_rows_may_name_an_account(registry, run, results, signature, tmp_path):
    registry.accounts.replace("007", [Rule(("ann", "bob")), Rule(("ann", "bob"), 2, 10_000)])
    rows = [("007", "", "10000"), ("007", "", "10.000,01"), ("007", "", "1.000"), ("7", "", "5"), ("007", "ann", "")]
    rows.append(("no mandate", "bob|nobody", "n/a"))
    images = [signature(1, each) for each in range(4, 9)] + [signature(2, 4)]
    lines = [f"{n};{';'.join(row)};{image};Acme\n" for n, (row, image) in enumerate(zip(rows, images, strict=True))]
    (tmp_path / "cases.csv").write_text("".join(["id;account;signer;amount;image;Payee\n", *lines]))
    run()
    assert [(row["decision"], row["reasons"], row["signed_by"]) for row in results()] == [
        ("accept", "matches", "ann"),
        ("review", "signature_missing", "ann"),
        ("review", "signature_missing|bad_amount", "ann"),
        ("unusable", "unknown_account", ""),
        ("review", "signature_missing", "ann"),
        ("accept", "matches", "bob"),
    ]
    case = registry.cases.get(2)
    assert (case.account, str(case.amount), case.columns["payee"]) == ("007", "10000.01", "Acme")
    assert registry.cases.image(4) == images[3].read_bytes()


@only_sqlite
def test_a_list_must_say_who_signs(run, signature, tmp_path):
    (tmp_path / "cases.csv").write_text(f"id,name,image\n1,ann,{signature(1, 4)}\n")
    with pytest.raises(ParaphError, match="no column signer or account"):
        run()


@only_sqlite
def test_the_result_names_who_in_the_household_signed(run, sheet, results, signature):
    sheet([(n, "ann", signature(n, 4), "bob|nobody") for n in (1, 2, 3)], "household")
    run()
    assert [(row["decision"], row["signed_by"], "signed_by_other" in row["reasons"]) for row in results()] == [
        ("accept", "ann", False),
        ("review", "bob", True),
        ("review", "", False),
    ]


def test_each_signer_has_one_accepted_item_in_an_election(registry, run, sheet, results, signature):
    sheet([(1, "ann", signature(3, 1)), (2, "ann", signature(1, 4)), (3, "ann", signature(1, 5))])
    run(election="May")
    assert [row["decision"] for row in results()] == ["review", "accept", "review"]
    sheet([(4, "ann", signature(1, 6)), (5, "bob", signature(2, 4))])
    run(election="May")
    assert [row["reasons"] for row in results()] == ["already_accepted", "matches"]
    with pytest.raises(Conflict, match="has one: case 2"):
        registry.reviews.decide(1, "accept")
    registry.reviews.decide(2, "reject")
    assert registry.reviews.decide(3, "accept").outcome == "accept"
    sheet([(6, "ann", signature(1, 7)), (7, "ann", signature(1, 8))])
    run(one_per_signer=True)
    assert [row["reasons"] for row in results()] == ["matches", "already_accepted"]


@only_sqlite
def test_one_form_applies_to_every_row(registry, run, sheet, results, tmp_path):
    voter, witness = Hand(3), Hand(4)
    registry.enroll("cy", [voter.genuine(index) for index in range(5)])
    pairs = [(voter.genuine(5), witness.genuine(0)), (witness.genuine(1), voter.genuine(6)), (voter.genuine(7), None)]
    for number, pair in enumerate(pairs):
        signed_contract(*pair).save(tmp_path / f"{number}.png")
    sheet([(number, "cy", f"{number}.png") for number in range(3)])
    with pytest.raises(ParaphError, match=r"signer \{signer\}"):
        run(form=Form([Field("voter", 1, LEFT)]))
    run(form=Form([Field("voter", 1, LEFT, "{signer}"), Field("witness", 1, RIGHT)]))
    assert [(row["decision"] == "accept", row["signed_by"]) for row in results()] == [
        (True, "cy"),
        (False, ""),
        (False, "cy"),
    ]
    assert results()[2]["fields"].startswith("voter:signed:accept|witness:unsigned")
    case = registry.cases.get(1)
    assert [(each.field, each.signer) for each in case.signatures] == [("voter", "cy"), ("witness", None)]
    assert registry.explain(case).questioned.ink.box[0] < case.signatures[1].box[0]


@only_sqlite
def test_a_witness_may_sign_many_ballots(registry, run, sheet, results, tmp_path):
    hands = {"cy": Hand(3), "dee": Hand(4)}
    for name, hand in hands.items():
        registry.enroll(name, [hand.genuine(index) for index in range(5)])
    rows = [(5, "cy", "5.png", "dee"), (6, "dee", "6.png", "cy"), (7, "cy", "7.png", "dee")]
    for index, voter, image, witness in rows:
        signed_contract(hands[witness].genuine(index), hands[voter].genuine(index)).save(tmp_path / image)
    sheet(rows, "witness")
    run(form=Form([Field("witness", 1, LEFT, "{witness}"), Field("voter", 1, RIGHT, "{signer}")]), one_per_signer=True)
    assert ["already_accepted" in row["reasons"] for row in results()] == [False, False, True]


@only_sqlite
def test_an_account_that_lost_its_zeros_does_not_escape_its_mandate(registry, run, sheet, results, signature):
    registry.accounts.replace("007", [Rule(("ann", "bob"), 2)])
    sheet([(1, "ann", signature(1, 4), "7"), (2, "ann", signature(1, 5), "70")], "account")
    run()
    assert [row["reasons"] for row in results()] == ["mandate_unchecked", "matches"]


@only_sqlite
def test_a_form_does_not_stand_in_for_a_mandate(registry, run, results, signature, tmp_path):
    registry.accounts.replace("A", [Rule(("ann",))])
    (tmp_path / "cases.csv").write_text(f"id,account,image\n1,A,{signature(3, 1)}\n2,B,{signature(3, 2)}\n")
    run(form=Form([Field("drawer")]))
    assert [(row["decision"], "mandate_unchecked" in row["reasons"]) for row in results()] == [
        ("review", True),
        ("accept", False),
    ]


@only_sqlite
def test_an_empty_amount_is_in_every_band(registry, run, sheet, results, signature):
    registry.accounts.set_bands([Band(1000)])
    sheet([(1, "ann", signature(1, 4), ""), (2, "ann", signature(1, 5), "5")], "amount")
    run()
    assert [row["reasons"] for row in results()] == ["large_amount", "matches"]


@only_sqlite
def test_a_signature_is_remembered_for_its_maker_whoever_was_asked_for(registry, signature):
    registry.verify(signature(2, 4), "ann", others=["bob"])
    rescanned = Image.open(signature(2, 4)).rotate(2, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    assert [each.code for each in registry.verify(rescanned, "bob").reasons] == ["seen_before"]


def test_an_old_list_does_not_bring_back_an_erased_holder(registry, run, results, tmp_path):
    cy, dee = Hand(3), Hand(4)
    for name, hand in {"cy": cy, "dee": dee}.items():
        registry.enroll(name, [hand.genuine(index) for index in range(3)])
    registry.accounts.replace("A", [Rule(("cy", "dee")), Rule(("cy", "dee"), 2, 100)])
    images = [cy.genuine(5), cy.genuine(6), signed_contract(cy.genuine(7), dee.genuine(7)), dee.genuine(5)]
    for number, image in enumerate(images, 1):
        image.save(tmp_path / f"{number}.png")
    rows = ["1,cy|dee,,1.png,5", "2,,A,2.png,5", "3,,A,3.png,500", "4,,A,4.png,5"]
    (tmp_path / "cases.csv").write_text("\n".join(["id,signer,account,image,amount", *rows]))
    run()
    registry.erase("cy")
    both = registry.cases.get(3)
    run()
    assert [(row["decision"], row["case"]) for row in results()] == [
        ("unusable", "5"),
        ("unusable", "6"),
        ("accept", "3"),
        ("accept", "4"),
    ]
    assert [registry.cases.get(number).images for number in (5, 6)] == [set(), set()]
    assert registry.cases.get(3) == both
