import copy
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from sqlalchemy import select

from paraph import ParaphError, Registry, UnusableImage
from paraph.registry import NotFound, every
from paraph.registry.storage import schema


def test_enrolment_is_safe_to_repeat_and_keeps_the_originals(registry, signature):
    done = registry.enroll("ann", [signature(1, each) for each in (1, 2, 3, 4, 4)], by="clerk")
    assert (done.added, done.references) == (1, 4)
    assert "duplicate_reference" in [warning.code for warning in done.warnings]
    newest = registry.signers.get("ann").references[-1]
    assert (newest.name, newest.added_by) == ("04.png", "clerk")
    assert registry.signers.image(newest.id) == signature(1, 4).read_bytes()


def test_one_unusable_image_enrols_nothing(registry, signature, tmp_path):
    (tmp_path / "broken.png").write_bytes(b"junk")
    for signer in ("ann", "new"):
        with pytest.raises(UnusableImage, match=r"broken\.png"):
            registry.enroll(signer, [signature(1, 4), tmp_path / "broken.png"])
    assert [(each.id, len(each.references)) for each in registry.signers.list().items] == [("ann", 3), ("bob", 3)]


def test_a_retired_reference_is_not_used_until_it_is_restored(registry, signature):
    registry.verify(signature(1, 5), "ann")
    registry.signers.retire("ann", 2)
    assert registry.enroll("ann", signature(1, 2)).warnings[0].code == "retired_reference"
    assert registry.verify(signature(1, 6), "ann").reference_ids == (1, 3)
    assert len(registry.explain(1).profile.references) == 3
    registry.signers.restore("ann", 2)
    assert registry.verify(signature(1, 7), "ann").result.references == 3
    with pytest.raises(NotFound, match="no reference 2"):
        registry.signers.retire("bob", 2)


def test_a_signer_with_every_reference_retired_is_never_accepted(registry, signature):
    for number in (1, 2, 3):
        registry.signers.retire("ann", number)
    case = registry.verify(signature(1, 5), "ann")
    assert (case.decision, case.reasons[0].code, case.status) == ("unusable", "no_references", "waiting")


def test_templates_are_rebuilt_from_the_originals_after_an_upgrade(registry, store, lenient, signature):
    before = registry.verify(signature(1, 5), "ann")
    upgraded = copy.copy(lenient)
    upgraded.model = replace(lenient.model, template_key="next")
    with Registry(store, upgraded) as later:
        assert later.verify(signature(1, 5), "ann").score == pytest.approx(before.score)
    with registry.database.reading() as connection:
        keys = connection.scalars(select(schema.templates.c.key).order_by(schema.templates.c.reference)).all()
    assert keys == ["next"] * 3 + [lenient.model.template_key] * 3


def test_every_kind_of_image_scores_as_in_the_library(registry, lenient, signature):
    path = signature(1, 5)
    expected = lenient.verify(path, lenient.enroll([signature(1, each) for each in (1, 2, 3)])).score
    with path.open("rb") as file, Image.open(path) as picture:
        for image in (path, str(path), path.read_bytes(), file, picture, np.asarray(picture)):
            assert registry.verify(image, "ann").score == pytest.approx(expected)
    with pytest.raises(ParaphError, match="not a template"):
        registry.enroll("ann", lenient.extract(path))


def test_ids_are_text_and_lists_are_paged(registry, signature):
    ids = ["00123", "123", "Zoe\u0308", "a%", "'; DROP TABLE signers; --", "../up"]
    for each in ids:
        registry.enroll(each, signature(3, 1))
    assert registry.signers.get(" Zoë ").id == "Zoë"
    first = registry.signers.list(limit=5)
    rest = registry.signers.list(after=first.next, limit=3)
    assert rest.next is None
    assert [each.id for each in first.items + rest.items] == sorted({*ids, "ann", "bob", "Zoë"} - {"Zoe\u0308"})
    assert [each.id for each in every(registry.signers.list, prefix="a%")] == ["a%"]
    for bad in ("", " ", "a\0b", "x" * 201, 123):
        with pytest.raises(ParaphError, match="signer's ID"):
            registry.enroll(bad, signature(3, 1))
