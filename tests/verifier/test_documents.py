"""The right person in the wrong place is never accepted."""

import pickle

import pytest
from verifier.papers import LEFT, RIGHT, card, cheque_back, cheque_front, pages, signed_contract

import paraph
from paraph.references import of_one_hand
from paraph.synthesis import Hand

LAX = paraph.Policy(false_accept=0.1)
OTHER = Hand(0)


def codes(reasons):
    return [reason.code for reason in reasons]


@pytest.fixture(scope="module")
def witnessed(hand):
    """A stranger on the first line, and the signer on the second."""
    return signed_contract(OTHER.genuine(0), hand.genuine(5))


@pytest.mark.parametrize("where", [{}, {"page": 1}, {"zone": (0, 0.5, 1, 1)}])
def test_several_signatures_are_all_judged_and_never_accepted(verifier, profile, witnessed, where):
    result = verifier.verify(witnessed, profile, policy=LAX, **where)
    stranger, signer = result.signatures
    assert (stranger.decision, signer.decision, result.decision) == ("reject", "accept", "review")
    assert (result.score, result.page, result.box) == (signer.score, 1, signer.box)
    assert stranger.box[2] < signer.box[0]
    assert codes(result.reasons) == ["several_signatures"]
    assert "Number 2 (page 1" in result.reasons[0].message
    assert paraph.Result.from_dict(result.to_dict()) == result


def test_a_zone_says_which_signature_is_meant(verifier, profile, witnessed):
    decisions = [verifier.verify(witnessed, profile, zone=zone, policy=LAX).decision for zone in (LEFT, RIGHT)]
    assert decisions == ["reject", "accept"]


def test_a_documents_templates_serve_every_profile(verifier, profile, witnessed):
    templates = verifier.extract_all(witnessed)
    assert verifier.verify(templates, profile) == verifier.verify(witnessed, profile)
    nobody = verifier.verify(templates, verifier.enroll([Hand(1).genuine(index) for index in range(5)]))
    assert nobody.decision == "reject"
    assert "None of them matches" in nobody.reasons[0].message


def test_one_template_cannot_stand_for_several_signatures(verifier, hand):
    twice = signed_contract(hand.genuine(5), hand.genuine(6))
    with pytest.raises(paraph.UnusableImage, match="several signatures"):
        verifier.extract(twice)


def test_a_box_finds_its_signature_again(verifier, witnessed):
    for template in verifier.extract_all(witnessed):
        nearby = tuple(side + 15 for side in template.ink.box)
        assert verifier.extract(witnessed, page=1, box=nearby).to_bytes() == template.to_bytes()
    with pytest.raises(paraph.UnusableImage, match="at the pixels"):
        verifier.extract(witnessed, page=1, box=(0, 0, 300, 100))


def test_a_copy_is_named_whichever_signature_it_is(verifier, profile, hand, references):
    templates = [verifier.extract(each) for each in (hand.genuine(5), references[0])]
    assert codes(verifier.verify(templates, profile, policy=LAX).reasons) == ["several_signatures", "copy_of_reference"]


def test_one_signed_page_of_two_is_not_accepted(verifier, profile, hand):
    document = pages(signed_contract(hand.genuine(5)), signed_contract(OTHER.genuine(0)))
    result = verifier.verify(document, profile, policy=LAX)
    assert (result.decision, [each.page for each in result.signatures]) == ("review", [1, 2])
    assert verifier.verify(document, profile, page=1, policy=LAX).decision == "accept"


@pytest.mark.parametrize("drawer", [None, OTHER, Hand(3)], ids=["unsigned", "stranger", "holder"])
def test_a_cheque_is_judged_by_its_front(verifier, profile, hand, drawer):
    front, back = cheque_front(drawer and drawer.genuine(5)).convert("L"), cheque_back(hand.genuine(6))
    alone = verifier.verify(front, profile, policy=LAX)
    assert verifier.verify(pages(front, back), profile, policy=LAX) == alone
    assert (alone.decision == "accept") == (drawer not in (None, OTHER))
    assert verifier.verify(pages(back, front), profile, policy=LAX).score == alone.score


def test_the_back_of_a_cheque_is_read_when_asked_for(verifier, profile, hand):
    document = pages(cheque_front(None), cheque_back(hand.genuine(6)))
    assert verifier.verify(document, profile, page=2, policy=LAX).decision == "accept"


def test_a_card_of_one_hand_enrols_every_specimen(verifier, hand):
    profile = verifier.enroll(card([hand.genuine(index) for index in range(4)]), names=["card"])
    assert profile.names == tuple(f"card, signature {number}" for number in (1, 2, 3, 4))
    assert verifier.verify(hand.genuine(5), profile, policy=LAX).decision == "accept"


@pytest.mark.parametrize("hands", ["ab", "aabb", "abab", "baaaa", "aaaaaab"])
def test_different_hands_are_refused_in_any_order(verifier, hand, hands):
    templates = [verifier.extract({"a": hand, "b": OTHER}[each].genuine(index)) for index, each in enumerate(hands)]
    with pytest.raises(paraph.SeveralHands, match="different people"):
        of_one_hand(verifier.model, templates, "card")


def test_contracts_that_two_people_signed_need_a_zone(verifier, hand):
    earlier = [signed_contract(hand.genuine(index), OTHER.genuine(index)) for index in range(2)]
    lender_alone = signed_contract(None, OTHER.genuine(4))
    with pytest.raises(paraph.SeveralHands, match=r"reference 1 .*1: page 1, pixels .*2: page 1.* zone") as caught:
        paraph.verify(lender_alone, earlier)
    assert len(pickle.loads(pickle.dumps(caught.value)).places) == 2
    chosen = [paraph.ReferenceImage(each, zone=LEFT) for each in earlier]
    assert paraph.verify(lender_alone, chosen, policy=LAX).decision != "accept"
    assert paraph.verify(hand.genuine(5), chosen, policy=LAX).decision == "accept"


@pytest.mark.parametrize(("own", "others", "genuine"), [(3, 2, "accept"), (2, 2, "review"), (1, 1, "review")])
def test_someone_enrolled_among_the_signers_references_is_not_accepted(verifier, hand, own, others, genuine):
    profile = verifier.enroll([*map(OTHER.genuine, range(others)), *map(hand.genuine, range(own))])
    intruder = verifier.verify(OTHER.genuine(5), profile, policy=LAX)
    assert (intruder.decision, codes(intruder.reasons)) == ("review", ["mixed_references"])
    assert verifier.verify(hand.genuine(5), profile, policy=LAX).decision == genuine


@pytest.mark.parametrize("each", [1, 3])
def test_references_by_two_people_are_pointed_out(hand, each):
    mixed = [person.genuine(index) for person in (hand, OTHER) for index in range(each)]
    assert set(codes(paraph.verify(hand.genuine(5), mixed).warnings)) == {"odd_reference"}
