import io
import json
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from PIL import Image

from paraph.registry import Conflict, NotFound


def codes(case):
    return [reason.code for reason in case.reasons]


def test_a_case_is_logged_with_all_that_went_into_it(registry, lenient, signature):
    case = registry.verify(signature(1, 5), "ann", zone=(0, 0, 1, 1), label="00042", by="clerk")
    assert (case.decision, case.outcome, case.status) == ("accept", "accept", "closed")
    assert registry.cases.get(case.id) == case
    assert (case.reference_ids, case.submitted_by, case.label) == ((1, 2, 3), "clerk", "00042")
    assert (case.result.model, case.result.policy) == (lenient.model.id, lenient.policy)
    assert datetime.now(UTC) - case.submitted_at < timedelta(minutes=5)
    assert registry.cases.image(case.id) == signature(1, 5).read_bytes()
    assert json.loads(case.to_json())["result"] == case.result.to_dict()
    explanation = registry.explain(case)
    assert explanation.result == case.result
    assert explanation.profile.names == ("01.png", "02.png", "03.png")


def test_whatever_is_not_accepted_waits_for_a_person(registry, signature):
    cases = [
        registry.verify(signature(3, 1), "ann"),
        registry.verify(b"junk", "ann"),
        registry.verify(signature(1, 5), "ann", force_review=True),
    ]
    assert [(case.status, case.outcome) for case in cases] == [("waiting", None)] * 3
    assert (cases[2].decision, codes(cases[2])) == ("review", ["review_requested"])
    assert registry.explain(cases[1]).questioned is None


def test_an_unknown_signer_or_case_is_an_error(registry, signature):
    with pytest.raises(NotFound, match="no signer 'Ann'"):
        registry.verify(signature(1, 5), ["ann", "Ann"])
    for number in (1, -1, 10**30):
        with pytest.raises(NotFound, match="no case"):
            registry.cases.get(number)


def test_a_signature_seen_before_is_not_accepted_again(registry, signature):
    assert "seen_before" not in codes(registry.verify(signature(1, 5), "ann"))
    resaved = io.BytesIO()
    with Image.open(signature(1, 5)) as picture:
        picture.resize((picture.width * 4 // 5, picture.height * 4 // 5)).save(resaved, "JPEG", quality=60)
    for image, signer in [(signature(1, 5), "ann"), (resaved.getvalue(), "ann"), (signature(1, 5), "bob")]:
        case = registry.verify(image, signer)
        assert case.decision != "accept"
        assert "seen_before" in codes(case)
    assert not any("seen_before" in codes(registry.verify(signature(1, each), "ann")) for each in (6, 7, 8))


def test_two_signatures_in_one_file_are_no_repeat(registry, signature):
    file = io.BytesIO()
    with Image.open(signature(1, 5)) as first, Image.open(signature(1, 6)) as second:
        first.save(file, "TIFF", save_all=True, append_images=[second])
    flags = ["seen_before" in codes(registry.verify(file.getvalue(), "ann", page=page)) for page in (1, 2, 2)]
    assert flags == [False, False, True]


def test_a_joint_account_shares_the_false_accept_rate(registry, lenient, signature):
    case = registry.verify(signature(2, 5), ["ann", "bob", "ann"])
    assert (case.signer, case.signers, case.reference_ids) == ("bob", ("ann", "bob"), (4, 5, 6))
    assert case.result.policy.false_accept == lenient.policy.false_accept / 2
    assert registry.cases.list(signer="ann").items == (case,)


def test_retries_with_one_key_make_one_case(registry, signature):
    with ThreadPoolExecutor(6) as pool:
        cases = list(pool.map(lambda _: registry.verify(signature(1, 5), "ann", key="k", by="bank"), range(6)))
    assert set(cases) == set(registry.cases.list().items) == {cases[0]}
    with pytest.raises(Conflict, match="another request"):
        registry.verify(signature(1, 6), "ann", key="k", by="bank")
    assert registry.verify(signature(1, 6), "ann", key="k", by="other bank").id == 2


def test_cases_are_filtered_and_paged(registry):
    for number in range(5):
        registry.verify(b"junk", "ann" if number % 2 else "bob", label=str(number))

    def numbers(**filters):
        page = registry.cases.list(**filters)
        return [case.id for case in page.items], page.next

    assert numbers(limit=2) == ([1, 2], 2)
    assert numbers(limit=2, after=3) == ([4, 5], None)
    assert numbers(signer="bob", newest_first=True, after=5) == ([3, 1], None)
    assert numbers(label="3", status="waiting", decision="unusable") == ([4], None)
    assert numbers(since=registry.cases.get(5).submitted_at) == ([5], None)
