import json
import pickle

import pytest
from verifier.papers import LEFT, RIGHT, pages, signed_contract

import paraph
from paraph import Field, Form, Reason
from paraph.forms import FoundFields
from paraph.synthesis import Hand

LAX = paraph.Policy(false_accept=0.1)
OTHER = Hand(0)
LEASE = Form([Field("tenant", zone=LEFT, signer="ann"), Field("landlord", zone=RIGHT, signer="bob")])
ANYONE = Form([Field("tenant", zone=LEFT), Field("landlord", zone=RIGHT)])
BLANK, MARK, UNREADABLE = (Reason(code, "Why.") for code in ("blank", "mark", "unreadable_page"))


@pytest.fixture(scope="module")
def profiles(verifier, profile):
    return {"ann": profile, "bob": verifier.enroll([OTHER.genuine(index) for index in range(5)])}


@pytest.fixture(scope="module")
def lease(hand):
    return signed_contract(hand.genuine(5), OTHER.genuine(5))


def states(result):
    return [(field.state, field.decision) for field in result.fields]


def test_each_field_is_judged_against_its_own_signer(verifier, profiles, lease):
    result = verifier.verify_form(lease, LEASE, profiles, policy=LAX)
    assert (result.decision, states(result)) == ("accept", [("signed", "accept")] * 2)
    assert result.fields[0].score == verifier.verify(lease, profiles["ann"], zone=LEFT).score
    assert result.score == min(field.score for field in result.fields)
    assert paraph.Result.from_dict(result.to_dict()) == result


def test_the_right_people_on_the_wrong_lines_are_rejected(verifier, profiles, lease):
    swapped = LEASE.with_signers({"ann": "bob", "bob": "ann"}.get)
    result = verifier.verify_form(lease, swapped, profiles, policy=LAX)
    assert (result.decision, states(result)) == ("reject", [("signed", "reject")] * 2)
    assert result.reasons[0].message.startswith("tenant: ")


def test_without_signers_it_tells_whether_all_is_signed(verifier, lease, hand):
    assert verifier.verify_form(lease, ANYONE).decision == "accept"
    result = verifier.verify_form(signed_contract(hand.genuine(5)), ANYONE)
    assert result.decision != "accept"
    assert [field.state for field in result.fields] == ["signed", "unsigned"]
    assert [reason.code for reason in result.reasons] == ["signature_missing"]


def test_a_signer_without_references_is_never_taken_for_anyone(verifier, profile, lease):
    result = verifier.verify_form(lease, LEASE, {"ann": profile}, policy=LAX)
    assert (result.decision, result.fields[1].reasons[0].code) == ("review", "no_references")
    with pytest.raises(paraph.ParaphError, match="needs an ID"):
        LEASE.with_signers(lambda _: "")


def test_one_signature_cannot_fill_two_fields(verifier, hand):
    once = signed_contract(hand.genuine(5))
    overlapping = Form([Field("a", zone=LEFT), Field("b", zone=(0, 0.5, 1, 1))])
    each_page = Form([Field("a", 1, LEFT), Field("b", 2, LEFT)])
    for document, form in (once, overlapping), (pages(once, once), each_page):
        result = verifier.verify_form(document, form)
        assert (result.decision, result.reasons[0].code) == ("review", "repeated_signature")
    assert verifier.verify_form(pages(once, signed_contract(hand.genuine(6))), each_page).decision == "accept"


@pytest.mark.parametrize(
    ("content", "state", "if_required", "if_optional"),
    [
        (BLANK, "unsigned", "reject", "accept"),
        (Reason("no_signature", "Why."), "unsigned", "review", "accept"),
        (Reason("no_such_page", "Why."), "unsigned", "review", "accept"),
        (UNREADABLE, "unsigned", "review", "review"),
        (MARK, "mark", "review", "review"),
        (Hand(1), "signed", "reject", "review"),
    ],
)
def test_what_a_field_means_for_the_form(verifier, profiles, lease, content, state, if_required, if_optional):
    if isinstance(content, Hand):
        content = verifier.extract_all(content.genuine(0))
    found = FoundFields([verifier.extract_all(lease, zone=LEFT), content])
    for required, decision in (True, if_required), (False, if_optional):
        form = Form([LEASE.fields[0], Field("witness", signer="bob", required=required)])
        result = verifier.verify_form(found, form, profiles, policy=LAX)
        assert (result.decision, result.fields[1].state) == (decision, state)


def test_a_damaged_file_is_unusable_even_if_nothing_is_required(verifier):
    result = verifier.verify_form(b"torn", Form([Field("a", required=False), Field("b", required=False)]))
    assert (result.decision, len(result.reasons), len(result.fields)) == ("unusable", 1, 2)


def test_a_form_reads_alike_from_a_spreadsheet_and_from_json(tmp_path):
    text = "Lease\r\nField;Page;Zone;Signer;Required;Note\r\ntenant;2.0;0, 0.5, 0.5, 1;007;;x\r\nwitness;1;;;No;\r\n"
    (tmp_path / "form.csv").write_text(text, encoding="utf-8-sig")
    form = Form.read(tmp_path / "form.csv")
    assert form == Form([Field("tenant", 2, (0, 0.5, 0.5, 1), "007"), Field("witness", 1, required=False)])
    assert Form.from_rows(json.loads(json.dumps(form.to_rows()))) == pickle.loads(pickle.dumps(form)) == form


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("field,page,zone\n", "from 1 to"),
        ("field,page,zone\na,1,\na,2,", "two fields named 'a'"),
        ("field,page,zone\n,1,0 0 1 1", "line 2: A field needs a name"),
        ("field,page,zone\na,,", "neither a page nor a zone"),
        ("field,page,zone\na\x1b[0m,1,", "control character"),
        ("field,page,zone\na,1,0 0 1 1\nTotal,1,", "line 3: .*spreadsheet's total"),
        ("field,page,zone\na,0,", "counted from 1"),
        ("field,page,zone\na,last,", "line 2: The page 'last'"),
        ("field,page,zone\na,1,0,0,1,1", "quotes"),
        ("field,page,zone,required\na,1,,perhaps", "yes or no"),
        ("field,page,zone,signer id\na,1,,ann", "Name it signer"),
    ],
)
def test_a_faulty_form_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "form.csv").write_text(text)
    with pytest.raises(paraph.ParaphError, match=cause):
        Form.read(tmp_path / "form.csv")
