import shutil

import pytest

from paraph import ParaphError
from paraph.batch import run_batch

only_sqlite = pytest.mark.parametrize("store", ["sqlite"], indirect=True)


def test_each_row_gets_a_result_and_a_case_whatever_is_wrong_with_it(
    registry, run, sheet, results, signature, tmp_path
):
    shutil.copy(signature(1, 4), tmp_path / "good.png")
    (tmp_path / "junk.png").write_text("junk")
    rows = {
        "matches": ("00123", "ann", "good.png", "1.0", "0 0 1 1", "no"),
        "review_requested": ("2", "ann", signature(1, 5), "", "", "X"),
        "duplicate_id": ("2", "ann", signature(1, 6)),
        "seen_before": ("4", "ann", "good.png"),
        "unknown_signer": ("5", "nobody", signature(1, 7)),
        "missing_file": ("6", "ann", "gone\0.png"),
        "no_such_page": ("7", "ann", "good.png", "2"),
    }
    bad = [("8", "", "good.png"), ("9", "ann", ""), ("10", "a\0b", "good.png"), ("11", "ann", "good.png", "first")]
    bad += [("12", "ann", "good.png", "", "2,2,1,1"), ("13", "ann", "good.png", "", "0", "0", "1", "1")]
    sheet([*rows.values(), *bad, ("14", "ann", "junk.png")], "page", "zone", "review")
    summary = run()
    found = results()
    assert [row["reasons"] for row in found[:-1]] == [*rows, *["bad_row"] * len(bad)]
    assert [row["decision"] for row in found] == ["accept", *["review"] * 3, *["unusable"] * 10]
    assert (summary.rows, summary.logged, summary.waiting) == (14, 14, 13)
    assert summary.decisions == {"accept": 1, "review": 3, "reject": 0, "unusable": 10}
    log = registry.cases.list().items
    assert [(str(case.id), case.label) for case in log] == [(row["case"], row["id"]) for row in found]
    assert (found[0]["id"], log[4].image) == ("00123", None)
    assert (run().resumed, [row["case"] for row in results()]) == (14, [row["case"] for row in found])


@only_sqlite
def test_scores_are_the_librarys_and_joint_accounts_share_the_rate(registry, lenient, run, sheet, results, signature):
    registry.enroll("a|b", signature(3, 1))
    sheet([("1", "bob", signature(1, 4)), ("2", "ann; bob", signature(2, 4)), ("3", "a|b", signature(3, 2))])
    run()
    profile = lenient.enroll([signature(2, each) for each in (1, 2, 3)])
    expected = [lenient.verify(signature(signer, 4), profile).score for signer in (1, 2)]
    assert [float(row["score"]) for row in results()[:2]] == pytest.approx(expected, abs=1e-5)
    assert [(case.signer, case.result.policy.false_accept) for case in registry.cases.list().items] == [
        ("bob", 0.5),
        ("bob", 0.25),
        ("a|b", 0.5),
    ]


@only_sqlite
def test_other_columns_pass_through_as_text_in_a_private_file(run, sheet, results, signature, tmp_path):
    sheet([("=1+1", "@ann", signature(1, 4), "+SUM(A1)", "7")], "=Payee", "score")
    run()
    (row,) = results()
    assert [row[name] for name in ("id", "signer", "'=payee", "input_score")] == ["'=1+1", "'@ann", "'+SUM(A1)", "7"]
    assert (tmp_path / "results.csv").stat().st_mode & 0o777 == 0o600


@only_sqlite
def test_an_item_that_breaks_the_scorer_does_not_stop_the_run(run, lenient, sheet, results, signature, monkeypatch):
    extract, poison = lenient.extract_all, signature(1, 4).read_bytes()
    monkeypatch.setattr(
        lenient,
        "extract_all",
        lambda image, **where: 1 / 0 if isinstance(image, bytes) and image == poison else extract(image, **where),
    )
    sheet([(each, "ann", signature(1, each)) for each in (4, 5)])
    run()
    assert [row["reasons"] for row in results()] == ["not_scored", "matches"]


@only_sqlite
def test_a_file_that_cannot_be_used_changes_nothing(registry, run, sheet, results, signature, tmp_path):
    cases = sheet([])
    assert (run().rows, results()) == (0, [])
    cases.write_text(f'id,signer,image\n1,ann,{signature(1, 4)}\n2,"ann\n')
    with pytest.raises(ParaphError, match="line 3"):
        run()
    with pytest.raises(ParaphError, match="would replace"):
        run_batch(registry, cases, cases)
    assert not registry.cases.list().items
