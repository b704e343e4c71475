from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from paraph import ParaphError, Registry
from paraph.registry import Conflict, NotFound, ReviewRules, rejections, version_of


def wait(registry, count):
    return [registry.verify(b"junk", "ann").id for _ in range(count)]


def claimed(registry, reviewer, count=1, **options):
    return [case.id for case in registry.queue.claim(reviewer, count, **options)]


def test_two_reviewers_never_get_the_same_case(registry, store):
    waiting = wait(registry, 24)

    def work(name):
        done = []
        with Registry(store) as own:
            while cases := own.queue.claim(name, 2):
                done.append(own.reviews.decide(cases[0].id, "reject", by=name).id)
        return done

    with ThreadPoolExecutor(4) as pool:
        assert sorted(case for done in pool.map(work, "abcd") for case in done) == waiting


def test_a_claim_is_kept_until_it_expires_or_is_released(registry):
    wait(registry, 4)
    assert claimed(registry, "a", 2) == claimed(registry, "a", 2) == [1, 2]
    assert claimed(registry, "b", lasts=timedelta(0)) == claimed(registry, "c") == [3]
    with pytest.raises(Conflict, match="c is reviewing"):
        registry.reviews.decide(3, "accept", by="b")
    registry.queue.release("a")
    assert claimed(registry, "c", 5) == [3, 1, 2, 4]


def test_an_escalated_case_goes_to_someone_else(registry):
    wait(registry, 1)
    assert registry.reviews.decide(1, "escalate", by="a").status == "escalated"
    assert claimed(registry, "a") == []
    with pytest.raises(Conflict, match="another reviewer"):
        registry.reviews.decide(1, "accept", by="a")
    assert claimed(registry, "b") == [1]
    assert registry.reviews.decide(1, "reject", by="b").outcome == "reject"
    assert registry.reviews.undo(1, by="b").status == "escalated"


def test_decisions_are_added_and_never_overwritten(registry, signature):
    original = registry.verify(signature(3, 1), "ann")
    registry.reviews.decide(1, "accept", by="a", note="Known\r\ncustomer\0")
    with pytest.raises(Conflict, match="not yours"):
        registry.reviews.undo(1, by="b")
    assert registry.reviews.undo(1, by="a").outcome is None
    assert claimed(registry, "b") == []
    for _ in range(2):
        registry.reviews.decide(1, "reject", by="a", key="retried")
    with pytest.raises(Conflict, match="already decided"):
        registry.reviews.decide(1, "accept", by="b")
    registry.reviews.decide(1, "accept", by="b", overrule=True)
    case = registry.reviews.note(1, "Rang the customer", by="b")
    assert [each.action for each in case.reviews] == ["accept", "undo", "reject", "accept", "note"]
    assert case.reviews[0].note == "Known\ncustomer\ufffd"
    assert (case.result, case.outcome, case.status) == (original.result, "accept", "closed")


def test_audits_join_the_queue_and_the_dashboard_counts_disagreement(registry, signature):
    registry.verify(signature(1, 4), "ann")
    registry.audit_share = 1
    for image in (signature(1, 5), b"junk", signature(1, 6), signature(1, 7)):
        registry.verify(image, "ann")
    assert registry.dashboard().audit_disagreement_rate is None
    assert claimed(registry, "a", 9) == [2, 3, 4, 5]
    for case, action in [(2, "accept"), (4, "reject"), (5, "escalate")]:
        registry.reviews.decide(case, action, by="a")
    board = registry.dashboard()
    assert (board.signers, board.cases, board.waiting, board.escalated) == (2, 5, 1, 1)
    assert board.decisions == {"accept": 4, "review": 0, "reject": 0, "unusable": 1}
    assert board.outcomes == {"accept": 3, "reject": 1}
    assert (board.audited, board.audit_disagreement_rate) == (2, 0.5)
    assert board.oldest_waiting == registry.cases.get(3).submitted_at


def test_only_a_confirmed_signature_becomes_a_reference(registry, signature):
    registry.verify(signature(1, 5), ["ann", "bob"])
    with pytest.raises(Conflict, match="No person has accepted"):
        registry.reviews.promote(1, signer="ann")
    registry.reviews.decide(1, "accept", by="a")
    assert len(registry.signers.get("ann").active) == 3
    with pytest.raises(ParaphError, match="ann or bob"):
        registry.reviews.promote(1)
    for _ in range(2):
        registry.reviews.promote(1, signer="ann", by="a")
    assert registry.verify(signature(1, 6), "ann").result.references == 4
    registry.reviews.undo(1, by="a")
    assert [each.from_case for each in registry.signers.get("ann").references if each.retired_at] == [1]


def test_promotion_refuses_a_copy_and_never_brings_back_what_was_retired(registry, signature):
    registry.signers.retire("ann", 1)
    for number in 1, 2, 5:
        registry.reviews.decide(registry.verify(signature(1, number), "ann").id, "accept", by="a")
    for case, words in (1, "on file already"), (2, "repeats a signature"):
        with pytest.raises(Conflict, match=words):
            registry.reviews.promote(case)

    def promote_again():
        registry.reviews.undo(3, by="a")
        registry.reviews.decide(3, "accept", by="a")
        registry.reviews.promote(3)

    registry.reviews.promote(3)
    promote_again()
    registry.signers.retire("ann", registry.signers.get("ann").active[2].id, by="boss")
    with pytest.raises(Conflict, match="boss has retired"):
        promote_again()
    assert [each.id for each in registry.signers.get("ann").active] == [2, 3]


def reject(registry, by, **options):
    return registry.reviews.decide(1, "reject", by=by, reason="signature_differs", **options)


def test_a_rejection_takes_two_people_of_different_groups(registry):
    wait(registry, 1)
    for name, group in ("a", "Red"), ("b", "red"), ("c", "blue"), ("d", None):
        registry.tokens.create(name, "reviewer", group=group)
    registry.reviews.set_rules(ReviewRules(rejections=2, distinct_groups=True))
    with pytest.raises(ParaphError, match="needs a reason"):
        registry.reviews.decide(1, "reject", by="a")
    first = reject(registry, "a")
    assert (first.status, first.outcome) == ("escalated", None)
    for name, words in ("a", "already"), ("b", "your group"), ("d", "no group"):
        with pytest.raises(Conflict, match=words):
            reject(registry, name, overrule=True)
    assert [claimed(registry, name) for name in "abc"] == [[], [], [1]]
    closed = reject(registry, "c")
    assert (closed.status, closed.outcome) == ("closed", "reject")
    assert [(each.group, each.reason) for each in rejections(closed)] == [
        ("red", "signature_differs"),
        ("blue", "signature_differs"),
    ]
    assert registry.reviews.undo(1, by="c").outcome is None
    assert registry.reviews.decide(1, "accept", by="c").outcome == "accept"
    assert reject(registry, "a", overrule=True).status == "escalated"


def test_whoever_escalated_may_be_the_second_to_reject_and_an_undone_rejection_binds_nobody(registry):
    wait(registry, 1)
    registry.reviews.set_rules(ReviewRules(rejections=3))
    registry.reviews.decide(1, "escalate", by="a")
    reject(registry, "b")
    assert claimed(registry, "a") == [1]
    reject(registry, "a")
    assert claimed(registry, "b") == []
    registry.reviews.undo(1, by="a")
    registry.queue.release("a")
    assert claimed(registry, "a") == [1]
    assert [reject(registry, name).outcome for name in "ac"] == [None, "reject"]


def test_a_decision_counts_only_for_the_item_that_was_seen(registry):
    seen, other = (version_of(registry.cases.get(case)) for case in wait(registry, 2))
    with pytest.raises(Conflict, match="has changed"):
        reject(registry, "a", version=other)
    assert reject(registry, "a", version=seen).outcome == "reject"


def test_tokens_are_stored_hashed_and_can_be_revoked(registry):
    token, secret = registry.tokens.create("ann", "reviewer")
    assert registry.tokens.find(secret) == token
    assert registry.tokens.find(secret[:-1]) is None
    with registry.database.reading() as connection:
        assert secret[7:] not in str(connection.exec_driver_sql("SELECT * FROM tokens").all())
    assert registry.tokens.list() != (registry.tokens.revoke(token.id),)
    assert registry.tokens.find(secret) is None
    with pytest.raises(NotFound):
        registry.tokens.revoke(99)
    with pytest.raises(ParaphError, match="no role"):
        registry.tokens.create("ann", "root")
