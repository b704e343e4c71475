"""Accounts, forms, households and elections in a batch."""

import pytest
from verifier.papers import LEFT, RIGHT, signed_contract

from paraph import Field, Form, ParaphError
from paraph.registry import Conflict, Rule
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
