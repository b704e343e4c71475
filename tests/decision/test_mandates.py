from datetime import date
from decimal import Decimal
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paraph import Decision
from paraph.decision.attribution import Attribution
from paraph.decision.mandates import Mandate, Rule, judge
from paraph.decision.rules import INCONCLUSIVE

DAY = date(2026, 6, 15)
TEN_THOUSAND = Decimal(10_000)
ANY_ONE, ANY_TWO = Rule(tuple("abc")), Rule(tuple("abc"), 2, TEN_THOUSAND)


def signed(*marks):
    """A letter is that person's signature, "?" an inconclusive one, and "x" one that matches nobody."""
    doubtful = {"?": Decision.REVIEW, "x": Decision.REJECT}
    return [
        Attribution(1, (0, 0, 1, 1), "a", 0, doubtful[mark], (INCONCLUSIVE,))
        if mark in doubtful
        else Attribution(1, (0, 0, 1, 1), mark[0], 2, Decision.ACCEPT, (), tuple(mark[1:]))
        for mark in marks
    ]


@pytest.mark.parametrize(
    ("amount", "rules"), [(0, [ANY_ONE]), (10_000, [ANY_ONE]), (10_001, [ANY_TWO]), (None, [ANY_TWO])]
)
def test_the_highest_tier_that_the_amount_exceeds_applies(amount, rules):
    assert list(Mandate.of([ANY_TWO, ANY_ONE], amount, DAY).rules) == rules


def test_without_an_amount_the_tier_that_needs_most_applies():
    assert Mandate.of([Rule(tuple("ab"), 2), Rule(("c",), 1, TEN_THOUSAND)], None, DAY).needed == 2


def test_without_an_amount_the_highest_tier_must_be_met_too():
    rules = [Rule(tuple("abc"), 2), Rule(("c",), 1, TEN_THOUSAND)]
    decision, reasons = judge(Mandate.of(rules, None, DAY), signed(*"ab"))
    assert (decision, [each.code for each in reasons]) == ("review", ["not_authorised"])
    assert judge(Mandate.of(rules, None, DAY), signed(*"ac"))[0] == "accept"
    assert judge(Mandate.of(rules, Decimal(5), DAY), signed(*"ab"))[0] == "accept"


def test_a_rule_is_in_force_on_its_first_and_last_day():
    rules = [Rule(("a",), first_day=DAY, last_day=DAY)]
    before, on, after = (Mandate.of(rules, None, DAY.replace(day=day)) for day in (14, 15, 16))
    assert (before.future, before.rules, on.holders, after.former, after.rules) == (("a",), (), ("a",), ("a",), ())


@pytest.mark.parametrize(
    ("amount", "marks", "decision", "codes"),
    [
        (1, "a", "accept", ["matches"]),
        (1, "aa", "accept", ["matches"]),
        (1, "ab", "accept", ["matches"]),
        (1, "ax", "review", ["differs"]),
        (1, "a?", "review", ["inconclusive"]),
        (1, "x", "reject", ["differs"]),
        (1, "f", "review", ["authority_ended"]),
        (1, "af", "review", ["authority_ended"]),
        (1, "k", "accept", ["matches"]),
        (20_000, "ab", "accept", ["matches"]),
        (20_000, "abk", "accept", ["matches"]),
        (20_000, "a", "review", ["signature_missing"]),
        (20_000, "aa", "review", ["signature_missing"]),
        (20_000, "ak", "review", ["not_authorised"]),
        (20_000, "a?", "review", ["inconclusive"]),
        (20_000, "ax", "reject", ["differs"]),
        (20_000, ["ab", "ba"], "review", ["same_hand"]),
    ],
)
def test_the_signatures_decide_the_item(amount, marks, decision, codes):
    mandate = Mandate.of([Rule(tuple("abck")), ANY_TWO], amount, DAY, withdrawn=[Rule(("f",))])
    found, reasons = judge(mandate, signed(*marks))
    assert (found, [each.code for each in reasons]) == (decision, codes)


people = st.sets(st.sampled_from("abcde"), min_size=1)


@given(st.lists(st.builds(Rule, people.map(tuple), st.integers(1, 2)), min_size=1, max_size=3), people)
def test_each_place_is_taken_by_a_different_person(rules, signers):
    places = [rule.signers for rule in rules for _ in range(rule.needed)]
    possible = any(all(map(tuple.__contains__, places, order)) for order in permutations(signers, len(places)))
    assert Mandate.of(rules, None, DAY).is_met_by(signers) == possible
