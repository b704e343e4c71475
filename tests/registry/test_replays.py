import io
import lzma
from datetime import timedelta
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from sqlalchemy import func, insert, select

from paraph import Registry
from paraph.registry.cases.replays import Trace
from paraph.registry.storage.schema import centre_lines, presentations
from paraph.synthesis import Hand
from paraph.synthesis.copying import faxed, rescanned, trimmed, turned


def grey(source):
    with Image.open(source) as picture:
        return np.asarray(picture.convert("L"))


def seen_in(case):
    """The number of the case that this one is said to repeat."""
    return next((int(str(each).rstrip(".").split()[-1]) for each in case.reasons if each.code == "seen_before"), None)


def test_a_skewed_bitonal_or_trimmed_scan_of_an_earlier_case_is_not_accepted(registry, signature):
    rng = np.random.default_rng(0)
    firsts = {number: registry.verify(signature(1, number), "ann") for number in range(4, 9)}
    assert not any(map(seen_in, firsts.values()))
    for number, first in firsts.items():
        pixels = grey(signature(1, number))
        for again in faxed(turned(pixels, rng), rng), rescanned(trimmed(pixels, rng), rng):
            case = registry.verify(again, "ann")
            assert (seen_in(case), case.decision != "accept") == (first.id, True)


def test_the_oldest_of_many_cases_is_not_forgotten(tmp_path, lenient):
    hand, rng = Hand(5), np.random.default_rng(0)
    with Registry(tmp_path / "store.db", lenient) as registry:
        registry.enroll("ann", [hand.genuine(index) for index in range(3)])
        first = registry.verify(hand.genuine(3), "ann")
        traces = [Trace.of(lenient.extract(hand.genuine(index))) for index in range(10, 40)]
        rows = [
            {"signer": "ann", "case_id": 100 + index, "position": 0, "perceptual_hash": traces[index % 30].hashes}
            for index in range(1500)
        ]
        with registry.database.writing() as connection:
            connection.execute(insert(presentations), rows)
        assert seen_in(registry.verify(rescanned(trimmed(np.asarray(hand.genuine(3)), rng), rng), "ann")) == first.id
        assert seen_in(registry.verify(hand.genuine(4), "ann")) is None


def test_a_purge_leaves_no_strokes_but_still_knows_the_scan(registry, signature):
    first = registry.verify(signature(1, 5), "ann")
    assert registry.purge(timedelta(0), include_waiting=True) == 1
    with registry.database.reading() as connection:
        assert connection.scalar(select(func.count()).select_from(centre_lines)) == 0
        assert [len(each) for each in connection.scalars(select(presentations.c.perceptual_hash))] == [64]
    with Image.open(signature(1, 5)) as picture:
        assert (
            seen_in(registry.verify(picture.resize(np.multiply(picture.size, 0.8).astype(int).tolist()), "ann"))
            == first.id
        )
    assert seen_in(registry.verify(signature(1, 6), "ann")) is None


def test_erasure_leaves_no_trace(registry, signature):
    registry.verify(signature(1, 5), "ann")
    registry.purge(timedelta(0), include_waiting=True)
    registry.verify(signature(1, 6), "ann")
    registry.erase("ann")
    with registry.database.reading() as connection:
        assert [connection.execute(select(table)).all() for table in (presentations, centre_lines)] == [[], []]


@pytest.mark.parametrize("trick", [trimmed, turned])
def test_a_case_of_format_1_is_known_by_its_strokes(tmp_path, trick):
    path, rng = tmp_path / "old.db", np.random.default_rng(0)
    path.write_bytes(lzma.decompress((Path(__file__).parent / "formats" / "0001.db.xz").read_bytes()))
    with Registry(path, create=False) as registry:
        again = rescanned(trick(grey(io.BytesIO(registry.cases.image(2))), rng), rng)
        assert seen_in(registry.verify(again, "00123")) == 2


def test_erasing_one_signer_of_a_joint_item_keeps_only_the_others_strokes(registry, signature):
    file = io.BytesIO()
    with Image.open(signature(1, 5)) as anns, Image.open(signature(2, 5)) as bobs:
        anns.save(file, "TIFF", save_all=True, append_images=[bobs])
    case = registry.verify(file.getvalue(), ["ann", "bob"])
    registry.erase("ann")
    with registry.database.reading() as connection:
        assert connection.scalars(select(centre_lines.c.position)).all() == [1]
    assert seen_in(registry.verify(rescanned(grey(signature(2, 5)), np.random.default_rng(0)), "bob")) == case.id


def test_an_unread_item_that_a_person_passed_is_not_paid_again(registry, signature):
    registry.enroll("cy", signature(3, 1))
    only = registry.signers.get("cy").references[0].id
    registry.signers.retire("cy", only)
    passed, waiting = (registry.verify(signature(3, each), "cy") for each in (2, 3))
    assert (passed.decision, waiting.decision) == ("unusable", "unusable")
    registry.reviews.decide(passed.id, "accept")
    registry.signers.restore("cy", only)
    assert [each.code for each in registry.verify(signature(3, 2), "cy").reasons] == ["seen_before"]
    assert registry.verify(signature(3, 3), "cy").decision == "accept"
