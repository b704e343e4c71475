from datetime import date
from decimal import Decimal

import pytest
from verifier.papers import signed_contract

from paraph import ParaphError, Policy, Registry, Verifier
from paraph.notation import Notation
from paraph.registry import Band, NotFound, Rule, every
from paraph.synthesis import Hand

only_sqlite = pytest.mark.parametrize("store", ["sqlite"], indirect=True)
HANDS = {"cy": Hand(3), "dee": Hand(4), "stranger": Hand(6)}


def codes(case):
    return [reason.code for reason in case.reasons]


@pytest.fixture
def table(registry, tmp_path):
    def load(*rows, header="account,signers,needed,above,from,until", **options):
        (tmp_path / "mandates.csv").write_text("\n".join([header, *rows]))
        return registry.accounts.import_table(tmp_path / "mandates.csv", **options)

    return load


def test_an_import_replaces_the_rules_and_keeps_their_history(registry, table):
    rows = ["007,ann|bob|cy,1", '007,ann|bob|cy,2,"$10,000"', "8,bob,1,,31/01/2026,2026-12-31"]
    done = table(*rows, by="clerk")
    assert (done.accounts, done.changed, done.without_references) == (2, 2, ("cy",))
    assert table(*rows).changed == 0
    assert table(rows[0], "007,ann|bob,2,5.000", notation=Notation(","), by="boss").changed == 1
    account = registry.accounts.get("007")
    assert account.rules == (Rule(("ann", "bob", "cy")), Rule(("ann", "bob"), 2, Decimal(5000)))
    assert [(each.added_by, each.withdrawn_by) for each in account.history] == [
        ("clerk", None),
        ("clerk", "boss"),
        ("boss", None),
    ]
    assert account.to_dict()["rules"][1]["above"] == "5000.00"
    assert [each.id for each in every(registry.accounts.list)] == ["007", "8"]
    assert registry.accounts.list(limit=1).next == "007"


@only_sqlite
@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("2,ann|ann,2", "2 cannot be needed"),
        ("2,ann,two", "how many must sign"),
        ("2,ann,1,1.000", "ambiguous"),
        ("2,ann,1,,01/02/2026", "ambiguous"),
        ("2,ann,1,,2026-02-01,2026-01-01", "before it begins"),
        ("1,ann,1", "repeats an earlier"),
        (",ann,1", "account's ID"),
    ],
)
def test_one_faulty_row_imports_nothing(registry, table, row, cause):
    with pytest.raises(ParaphError, match=f"line 3: .*{cause}"):
        table("1,ann,1", row)
    assert not registry.accounts.list().items


@only_sqlite
def test_the_same_row_twice_asks_for_two_people(registry, table, signature):
    table("1,ann|bob,1", "1,ann|bob,1")
    assert [each.code for each in registry.verify(signature(1, 4), account="1").reasons] == ["signature_missing"]


@only_sqlite
def test_a_limit_under_another_name_is_not_passed_over(table):
    with pytest.raises(ParaphError, match="'valid_until' is not read"):
        table("1,ann,1,2020-01-01", header="account,signers,needed,valid_until")


def test_two_signatures_must_be_by_two_holders(registry, table):
    for name in ("cy", "dee"):
        registry.enroll(name, [HANDS[name].genuine(index) for index in range(5)])
    table("A,cy|dee|unenrolled,1", "A,cy|dee|unenrolled,2,10000")
    fresh = iter(range(5, 99))

    def cheque(amount, *names):
        paper = signed_contract(*(HANDS[name].genuine(next(fresh)) for name in names))
        case = registry.verify(paper, account="A", amount=amount)
        assert registry.cases.get(case.id) == case
        return case

    both = cheque(20_000, "dee", "cy")
    assert (both.decision, both.signed_by, both.result.policy.false_accept) == ("accept", ("cy", "dee"), 0.25)
    assert ([each.signer for each in both.signatures], both.mandate[0].needed) == (["dee", "cy"], 2)
    assert both.score == min(each.score for each in both.signatures)
    assert len(registry.explain(both).signatures) == 2
    assert registry.explain(both, 1).result.box == both.signatures[1].box
    twice = cheque(20_000, "cy", "cy")
    assert (twice.decision, twice.signed_by, codes(twice)[0]) == ("review", ("cy",), "signature_missing")
    assert cheque(5, "cy", "dee").decision == "accept"
    assert cheque(5, "cy", "stranger").decision == "review"


@only_sqlite
def test_an_authority_ends_on_a_day_or_at_once(registry, table, signature):
    table("A,ann|bob,1")
    registry.accounts.end("A", signer="ann", last_day="2026-03-31")
    cases = [
        registry.verify(signature(1, 4 + n), account="A", date=day)
        for n, day in enumerate(["2026-03-31", date(2026, 4, 1)])
    ]
    assert [codes(case) for case in cases] == [["matches"], ["authority_ended"]]
    assert registry.verify(signature(2, 4), account="A").decision == "accept"
    assert registry.accounts.end("A").rules == ()
    backdated = registry.verify(signature(2, 5), account="A", date="2020-01-01")
    assert (backdated.decision, codes(backdated)) == ("review", ["authority_ended", "no_mandate"])
    for slip in (lambda: registry.verify(b"", account="a"), lambda: registry.accounts.end("A", signer="Ann")):
        with pytest.raises(NotFound):
            slip()


@only_sqlite
def test_a_holder_without_references_blocks_nobody_and_a_tiny_rate_is_no_error(registry, store, signature):
    with Registry(store, Verifier(policy=Policy(1e-6))) as strict:
        assert strict.verify(signature(1, 4), ["ann", "bob"]).result.policy.false_accept == 1e-6
    for reference in registry.signers.get("bob").references:
        registry.signers.retire("bob", reference.id)
    assert registry.verify(signature(1, 5), ["bob", "ann"]).decision == "accept"
    with Registry(store) as usual:
        bobs = usual.verify(signature(2, 5), ["bob", "ann"])
    assert (bobs.decision, codes(bobs)[-1]) == ("review", "no_references")


def test_amount_bands_set_a_stricter_rate_or_a_review(registry, table, signature):
    table("A,ann,1")
    assert registry.accounts.set_bands([Band(5000), Band("1,000", 0.2)]) == (Band(1000, 0.2), Band(5000))
    cases = [
        registry.verify(signature(1, 4 + n), account="A", amount=each)
        for n, each in enumerate([1000, 1001, 5001, None])
    ]
    assert [(case.result.policy.false_accept, "large_amount" in codes(case)) for case in cases] == [
        (0.5, False),
        (0.2, False),
        (0.2, True),
        (0.2, True),
    ]
    assert registry.verify(signature(1, 8), "ann").decision == "accept"
