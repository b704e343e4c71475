import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from PIL import Image
from verifier.papers import pages

from paraph import ParaphError, Policy, Registry, Verifier
from paraph.batch import Item, run_batch
from paraph.notation import Notation
from paraph.registry import Band, Conflict, Rule, read_original, version_of

only_sqlite = pytest.mark.parametrize("store", ["sqlite"], indirect=True)


@pytest.fixture
def rows(signature):
    """Five good cheques, each with its amount."""
    who = [("ann", 1, 4), ("ann", 1, 5), ("bob", 2, 4), ("bob", 2, 5), ("bob", 2, 6)]
    return [[str(n), name, signature(*which), f"{n}00"] for n, (name, *which) in enumerate(who, 1)]


@pytest.fixture
def again(run, sheet, rows):
    def write_and_run(*arguments, **options):
        sheet(rows, "amount")
        return run(*arguments, **options)

    return write_and_run


@pytest.fixture
def column(results):
    return lambda name: [row[name] for row in results()]


def outcomes(registry):
    return [case.outcome for case in registry.cases.list().items]


def test_another_policy_supersedes_the_machine_and_not_a_person(registry, store, again, rows, column, signature):
    rows[4][2] = signature(3, 1)
    with Registry(store, Verifier(policy=Policy(1e-6, None))) as strict:
        summary = again(strict)
        assert (summary.decided_before, column("decided_before")) == (0, [""] * 5)
        first = column("decision")
    registry.reviews.decide(1, "reject", by="eve", overrule=True)
    registry.reviews.decide(2, "escalate", by="eve")
    summary = again()
    assert (summary.revised, summary.decided_before, summary.waiting) == (5, 5, 2)
    cases = registry.cases.list().items
    assert [case.decision for case in cases] == ["accept"] * 4 + ["review"]
    assert [(case.status, case.outcome) for case in cases[:1] + cases[2:]] == [
        ("closed", "reject"),
        *[("closed", "accept")] * 2,
        ("waiting", None),
    ]
    assert cases[1].status == "escalated"
    assert [[old.result.decision for old in case.history] for case in cases] == [[each] for each in first]
    assert [column(name)[0] for name in ("decision", "outcome", "decided_before")] == ["reject"] * 3
    assert all("decided_before" in each for each in column("reasons"))
    assert again().resumed == 5
    assert registry.cases.list().items == cases


def test_mending_a_moved_list_keeps_each_item_its_case(registry, again, run, rows, column, signature, tmp_path):
    rows += [["6", "bob", signature(1, 6), ""], ["7", "ann", "late.png", ""]]
    again()
    rows[0][0], rows[5][1] = "one", "ann"
    rows.insert(1, ["new", "ann", signature(1, 8), ""])
    again()
    (tmp_path / "moved").mkdir()
    shutil.move(tmp_path / "cases.csv", tmp_path / "moved")
    shutil.copy(signature(1, 7), tmp_path / "moved" / "late.png")
    summary = run(name="moved/cases.csv")
    assert (summary.resumed, summary.revised, summary.waiting) == (7, 1, 0)
    assert column("case") == ["1", "8", *"234567"]
    assert (outcomes(registry), column("decided_before")[-1]) == (["accept"] * 8, "unusable")
    assert len(registry.cases.list(batch=str(tmp_path / "moved" / "cases.csv")).items) == 8
    assert [case.id for case in registry.cases.list(signer="bob").items] == [3, 4, 5]
    (tmp_path / "moved" / "late.png").unlink()
    assert (run(name="moved/cases.csv").resumed, registry.cases.get(7).outcome) == (8, "accept")


@only_sqlite
def test_corrected_references_catch_an_impostor(registry, again, rows, signature):
    registry.enroll("cy", [signature(4, each) for each in (1, 2, 3)])
    rows.append(["6", "cy", signature(4, 4), ""])
    again()
    assert outcomes(registry) == ["accept"] * 6
    for reference in registry.signers.get("cy").references:
        registry.signers.retire("cy", reference.id)
    registry.enroll("cy", [signature(3, each) for each in (1, 2, 3)])
    registry.reviews.decide(1, "accept")
    registry.reviews.promote(1)
    again()
    assert outcomes(registry) == ["accept"] * 5 + [None]
    assert registry.cases.get(1).decision == "accept"  # and no copy of the reference that it became


def test_a_changed_amount_goes_to_review_and_stays_there(registry, store, again, rows, column):
    again()
    registry.reviews.decide(2, "accept", by="eve")
    rows[0][3], rows[1][3], rows[2][3] = "9,000", "9000", "$300.00"
    again()
    assert column("decision") == ["review", "review", *["accept"] * 3]
    assert outcomes(registry) == [None, None, *["accept"] * 3]
    assert "from 100.00 to 9000.00" in column("details")[0]
    assert [each.action for each in registry.cases.get(2).reviews] == ["accept", "reopen"]
    registry.reviews.decide(2, "accept", by="eve")
    with Registry(store, Verifier(policy=Policy(0.4)), audit_share=0) as other:
        assert again(other).revised == 5
    assert outcomes(registry) == [None, *["accept"] * 4]
    assert column("decided_before") == ["accept"] * 5


@only_sqlite
def test_another_image_does_not_inherit_a_persons_accept(registry, again, rows, signature):
    again()
    registry.reviews.decide(1, "accept", by="eve")
    rows[0][2] = signature(3, 1)
    again()
    case = registry.cases.get(1)
    assert (case.status, case.outcome, case.history[0].image) == (
        "waiting",
        None,
        read_original(signature(1, 4)).digest,
    )
    assert "seen_before" in [each.code for each in registry.verify(signature(1, 4), "ann").reasons]


@only_sqlite
def test_tomorrows_list_makes_new_items_and_flags_a_repeat(registry, again, rows, column, signature, tmp_path):
    again()
    rows[:] = [[*rows[0][:3], "9000"], ["2", "ann", signature(1, 6), "200"], rows[2]]
    assert again().decided_before == 0
    assert (column("case"), column("reasons")) == (["6", "7", "8"], ["seen_before", "matches", "seen_before"])
    assert [case.id for case in registry.cases.list(batch=str(tmp_path / "cases.csv")).items] == [6, 7, 8]


@only_sqlite
def test_an_option_continues_a_list_of_another_name(registry, again, run, sheet, rows, column, tmp_path):
    again()
    sheet([[*row, "payee"] for row in rows], "amount", "note").rename(tmp_path / "mended.csv")
    for resumed in (0, 5):
        assert run(name="mended.csv", continues="cases.csv").resumed == resumed
        assert (column("case"), column("decision")) == ([*"12345"], ["accept"] * 5)
    with pytest.raises(ParaphError, match="no batch typo"):
        run(name="mended.csv", continues="typo.csv")


@only_sqlite
def test_a_row_that_could_be_either_of_two_items_is_a_new_one(registry, again, rows, column, signature):
    rows += [["6", "ann", signature(1, 6), ""], ["7", "ann", signature(1, 6), ""]]
    again()
    rows[5:] = [["8", "ann", signature(1, 6), ""]]
    again()
    assert (column("case")[-1], column("reasons")[-1]) == ("8", "seen_before")


@only_sqlite
def test_an_original_is_no_repeat_of_its_unpaid_duplicate(registry, store, again, rows, column):
    rows.append(["6", *rows[0][1:]])
    again()
    with Registry(store, Verifier(policy=Policy(0.4))) as other:
        again(other)
    assert column("decision") == ["accept"] * 5 + ["review"]


def test_a_purged_cheque_cannot_be_paid_again(registry, again, column):
    again()
    assert registry.purge(timedelta(0)) == 5
    again()
    assert (column("decision"), column("reasons")) == (["review"] * 5, ["seen_before"] * 5)


def test_two_runs_at_once_give_one_case_and_one_fresh_result_each(registry, sheet, rows, tmp_path):
    cases = sheet(rows, "amount")
    with ThreadPoolExecutor(2) as pool:
        summaries = pool.map(lambda name: run_batch(registry, cases, tmp_path / name, workers=0), ["a.csv", "b.csv"])
        assert sorted(each.decided_before for each in summaries) == [0, 5]
    assert outcomes(registry) == ["accept"] * 5


def test_a_repeated_serial_is_flagged_from_any_source_and_after_a_purge(registry, run, column, signature):
    class Cheques(list):
        def items(self):
            for number, serial in self:
                cells = {"id": str(number), "signer": "ann"}
                yield Item(cells, read_original(signature(1, number)), serial=("011000015", "12345", serial))

    for _ in range(2):
        run(name="monday", source=Cheques([(4, "101"), (5, "102"), (6, "101")]))
        assert ["duplicate_serial" in each for each in column("reasons")] == [False, False, True]
    registry.purge(timedelta(0))
    run(name="tuesday", source=Cheques([(7, "102"), (8, "103")]))
    assert column("reasons") == ["duplicate_serial", "matches"]


@only_sqlite
def test_saying_how_to_read_a_date_is_no_change_of_it(registry, run, column, signature, tmp_path):
    registry.accounts.replace("A", [Rule(("ann",))])
    (tmp_path / "cases.csv").write_text(f"id,account,image,date\n1,A,{signature(1, 4)},01/02/2026\n")
    run()
    assert (column("reasons"), "--date-order" in column("details")[0]) == (["bad_date"], True)
    run(notation=Notation(date_order="dmy"))
    assert (outcomes(registry), str(registry.cases.get(1).date)) == (["accept"], "2026-02-01")
    run(notation=Notation(date_order="mdy"))
    assert outcomes(registry) == [None]


@only_sqlite
def test_another_page_does_not_inherit_a_persons_accept(registry, run, sheet, rows, signature, tmp_path):
    (tmp_path / "stack.tif").write_bytes(pages(Image.open(signature(1, 8)), Image.open(signature(3, 1))))
    rows = [[*row[:3], "", ""] for row in rows] + [["6", "ann", "stack.tif", "1", "0 0 1 0.99"]]
    sheet(rows, "page", "zone")
    run()
    registry.reviews.decide(6, "accept", by="eve")
    rows[5][4] = "0 0 0.99 1"
    sheet(rows, "page", "zone")
    run()
    assert [each.action for each in registry.cases.get(6).reviews] == ["accept"]
    rows[5][3], seen = "2", version_of(registry.cases.get(6))
    sheet(rows, "page", "zone")
    run()
    assert outcomes(registry) == ["accept"] * 5 + [None]
    with pytest.raises(Conflict, match="changed since you saw it"):
        registry.reviews.decide(6, "accept", by="eve", version=seen)


@only_sqlite
def test_an_accept_on_an_unknown_account_is_none_on_another(registry, run, rows, signature, tmp_path):
    registry.accounts.replace("A", [Rule(("ann",))])
    for account in ("typo", "A"):
        lines = [f"1,A,{signature(1, 4)}", f"2,A,{signature(1, 5)}", f"3,{account},{signature(3, 1)}"]
        (tmp_path / "cases.csv").write_text("\n".join(["id,account,image", *lines]))
        run()
        if account == "typo":
            registry.reviews.decide(3, "accept", by="eve")
    assert outcomes(registry) == ["accept", "accept", None]


@only_sqlite
def test_a_reference_goes_with_the_accept_that_a_mended_row_voids(registry, again, rows, signature):
    rows[0][2] = signature(3, 1)
    again()
    registry.reviews.decide(1, "accept", by="eve")
    registry.reviews.promote(1)
    assert len(registry.signers.get("ann").active) == 4
    rows[0][1] = "bob"
    again()
    assert (registry.cases.get(1).outcome, len(registry.signers.get("ann").active)) == (None, 3)


@only_sqlite
@pytest.mark.parametrize("held_back", ["at once", "after it was paid"])
def test_a_mended_row_is_not_paid_beside_its_unflagged_twin(registry, again, rows, column, held_back):
    rows.insert(0, ["0", "cy", rows[-1][2], "50"])
    if held_back == "after it was paid":
        again()
        assert column("decision")[-1] == "accept"
    registry.accounts.set_bands([Band(450)])
    again()
    registry.enroll("cy", registry.signers.image(registry.signers.get("bob").references[0].id))
    again()
    assert "seen_before" in column("reasons")[0]


@only_sqlite
def test_a_row_that_once_named_anothers_scan_casts_no_doubt_on_it(registry, store, again, rows, signature):
    rows.append(["6", *rows[0][1:]])
    again()
    rows[5][2] = signature(1, 6)
    again()
    with Registry(store, Verifier(policy=Policy(0.4)), audit_share=0) as other:
        assert again(other).revised == 6
    assert outcomes(registry) == ["accept"] * 6
