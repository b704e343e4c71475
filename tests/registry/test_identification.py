import json

import numpy as np
import pytest
from PIL import Image
from sqlalchemy import delete, select

from paraph import ParaphError, Registry, UnusableImage, Verifier
from paraph.registry.signers import identification
from paraph.registry.storage.schema import signer_vectors


def names(candidates):
    return [each.signer for each in candidates]


def warned(enrolment):
    return [str(each) for each in enrolment.warnings if each.code == "enrolled_elsewhere"]


@pytest.fixture(scope="module")
def office(tmp_path_factory, signature):
    """Generated signers 1 to 7, under the default policy. Signer 8 is a stranger."""
    path = tmp_path_factory.mktemp("office") / "store.db"
    with Registry(path) as registry:
        for signer in range(1, 8):
            assert not warned(registry.enroll(f"s{signer}", [signature(signer, each) for each in range(1, 6)]))
    return path


def test_the_signer_comes_first_even_from_a_shortlist_of_two(office, signature, monkeypatch):
    monkeypatch.setattr(identification, "SHORTLIST", 2)
    with Registry(office) as registry:
        assert [names(registry.identify(signature(n, 6), limit=1)) for n in range(1, 8)] == [
            [f"s{n}"] for n in range(1, 8)
        ]
        assert not registry.cases.list().items


def test_scores_are_those_of_a_verification_and_a_stranger_matches_nobody(office, signature, verifier):
    with Registry(office) as registry:
        found = registry.identify(signature(3, 7))
        assert not any(each.matches for each in registry.identify(signature(8, 1)))
    expected = verifier.verify(signature(3, 7), verifier.enroll([signature(3, each) for each in range(1, 6)]))
    assert (found[0].score, found[0].box) == (pytest.approx(expected.score), expected.box)
    assert [each.matches for each in found] == [True] + [False] * 4
    assert found == sorted(found, key=lambda each: -each.score)


def test_a_match_must_be_better_among_more_signers(office, signature, monkeypatch):
    with Registry(office) as registry:
        assert registry.identify(signature(3, 7))[0].matches
        monkeypatch.setattr(identification, "STRANGERS_PER_FORGER", 1e-4)  # as if millions were on file
        assert not registry.identify(signature(3, 7))[0].matches


def test_a_search_follows_what_another_process_enrols_retires_and_erases(registry, store, lenient, signature):
    assert names(registry.identify(signature(2, 5))) == ["bob", "ann"]
    with Registry(store, lenient) as other:
        other.enroll("cy", [signature(3, 1)])
        other.erase("bob")
        assert names(registry.identify(signature(3, 5))) == ["cy", "ann"]
        other.enroll("cy", [signature(4, 1)])
        other.signers.retire("cy", other.signers.get("cy").active[0].id)
    assert not any(each.matches for each in registry.identify(signature(3, 5)))
    assert registry.identify(signature(4, 5))[0].signer == "cy"
    with registry.database.reading() as connection:
        assert sorted(connection.scalars(select(signer_vectors.c.signer))) == ["ann", "cy"]


@pytest.mark.parametrize("method", ["strokes", "graphometric", "shadow-code"])
def test_signers_without_a_vector_are_indexed_by_any_method(tmp_path, signature, method, monkeypatch):
    monkeypatch.setattr(identification, "SHORTLIST", 1)
    with Registry(tmp_path / "store.db") as registry:
        assert registry.identify(signature(1, 1)) == []
        for signer in (1, 2, 3):
            registry.enroll(f"s{signer}", [signature(signer, each) for each in (1, 2, 3)])
        with registry.database.writing() as connection:
            connection.execute(delete(signer_vectors))
    with Registry(tmp_path / "store.db", Verifier(method)) as registry:
        assert names(registry.identify(signature(2, 5), limit=1)) == ["s2"]


def test_enrolment_warns_of_a_hand_that_is_on_file_under_another_id(registry, signature):
    assert not warned(registry.enroll("ann", [signature(1, 4)]))
    (warning,) = warned(registry.enroll("robert", [signature(2, each) for each in (4, 5, 6)]))
    assert "'bob'" in warning
    assert len(registry.signers.get("robert").active) == 3


def test_each_signer_of_a_document_is_named_with_their_page(office, signature, tmp_path):
    with Image.open(signature(2, 6)) as first, Image.open(signature(5, 6)) as second:
        first.save(tmp_path / "two.tif", save_all=True, append_images=[second])
    with Registry(office) as registry:
        assert {(each.signer, each.page) for each in registry.identify(tmp_path / "two.tif", limit=2)} == {
            ("s2", 1),
            ("s5", 2),
        }


def test_bad_input_is_refused(office, signature):
    with Registry(office) as registry:
        with pytest.raises(UnusableImage):
            registry.identify(np.full((200, 600), 255, np.uint8))
        for limit in (0, 101, 2.5):
            with pytest.raises(ParaphError, match="limit"):
                registry.identify(signature(1, 6), limit=limit)


def test_the_command_lists_signers_and_says_whether_one_matches(office, signature, cli):
    done = cli("identify", signature(3, 7), "--registry", office, "--json", "--limit", 2)
    assert (done.returncode, json.loads(done.stdout)[0]["signer"]) == (0, "s3")
    done = cli("identify", signature(8, 1), "--registry", office)
    assert done.returncode == 1
    assert "Nobody matches" in done.stdout
    assert cli("identify", signature(8, 1), "--registry", "mistyped.db").returncode == 2
