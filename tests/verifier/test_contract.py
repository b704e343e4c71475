import dataclasses
import io
import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import paraph
from paraph.method_names import MethodName
from paraph.synthesis import Hand

LAX = paraph.Policy(false_accept=0.5)
BLANK = Image.new("L", (400, 150), 255)


def codes(reasons):
    return [reason.code for reason in reasons]


def saved(image, kind="PNG", **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


@pytest.mark.parametrize("method", MethodName)
def test_every_method_ranks_the_signer_above_strangers(method, hand, references):
    verifier = paraph.Verifier(method)
    profile = verifier.enroll(references)
    genuine = [verifier.verify(hand.genuine(index), profile).score for index in range(5, 10)]
    strangers = [verifier.verify(Hand(seed).genuine(0), profile).score for seed in range(10, 15)]
    assert np.median(genuine) > max(strangers)


def test_strangers_never_pass_and_are_rejected_only_while_rejection_is_on(verifier, profile):
    strangers = [verifier.extract(Hand(seed).genuine(0)) for seed in range(10, 20)]
    assert {verifier.verify(each, profile).decision for each in strangers} - {"review"} == {"reject"}
    spared = [verifier.verify(each, profile, policy=paraph.Policy(false_reject=None)) for each in strangers]
    assert all(each.decision == "review" and each.reasons for each in spared)


def test_every_kind_of_image_gives_one_result(verifier, profile, hand, references, tmp_path):
    image, path = hand.genuine(5), tmp_path / "questioned.png"
    image.save(path)
    template = verifier.extract(image)
    stored = paraph.Template.from_bytes(template.to_bytes())
    sources = [path, str(path), saved(image), io.BytesIO(saved(image)), np.asarray(image), template, stored]
    assert {verifier.verify(source, profile) for source in sources} == {paraph.verify(image, references)}


def test_a_result_is_frozen_and_converts_to_json(verifier, profile, hand):
    result = verifier.verify(hand.genuine(5), profile, policy=LAX)
    assert json.loads(result.to_json())["decision"] == "accept"
    assert result.to_dict()["reasons"][0]["code"] == "matches"
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.score = 9


@given(paper=st.integers(170, 255), ink=st.integers(0, 100))
def test_tone_does_not_move_the_score(verifier, profile, hand, paper, ink):
    image = hand.genuine(5)
    toned = image.point(lambda level: round(ink + level * (paper - ink) / 255))
    assert verifier.verify(toned, profile).score == pytest.approx(verifier.verify(image, profile).score, abs=0.25)


def test_the_order_of_references_does_not_matter(verifier, profile, hand):
    reversed_profile = verifier.enroll(profile.references[::-1])
    scores = [verifier.verify(hand.genuine(5), each).score for each in (profile, reversed_profile)]
    assert scores[0] == pytest.approx(scores[1], abs=1e-3)


@pytest.mark.parametrize(
    "resave",
    [
        lambda image: image,
        lambda image: saved(image, "JPEG", quality=40),
        lambda image: image.resize((image.width * 2, image.height * 2)),
        lambda image: image.resize((image.width * 3 // 5, image.height * 3 // 5)),
    ],
)
def test_a_copy_of_a_reference_goes_to_review(verifier, profile, references, resave):
    result = verifier.verify(resave(references[2]), profile, policy=LAX)
    assert (result.decision, result.reasons[0].code) == ("review", "copy_of_reference")
    assert "reference 3" in result.reasons[0].message


def test_a_duplicate_reference_counts_once(verifier, profile, references, hand):
    repeated = verifier.enroll([*references, saved(references[0], "JPEG")])
    assert codes(repeated.warnings) == ["duplicate_reference"]
    assert verifier.verify(hand.genuine(5), repeated) == verifier.verify(hand.genuine(5), profile)


def test_a_strangers_reference_is_pointed_out(verifier, profile, references):
    assert not profile.warnings
    (warning,) = verifier.enroll([*references[:4], Hand(11).genuine(0)]).warnings
    assert (warning.code, warning.message[:11]) == ("odd_reference", "reference 5")


def test_strangers_among_the_references_do_not_let_forgeries_in(verifier, references, hand):
    mixed = verifier.enroll([references[0], *(Hand(seed).genuine(0) for seed in range(20, 24))])
    questioned = [hand.skilled(0), hand.skilled(1), *(Hand(seed).genuine(0) for seed in range(30, 36))]
    assert "accept" not in {verifier.verify(image, mixed).decision for image in questioned}


@pytest.mark.parametrize("content", [BLANK, b"", b"not an image"])
def test_content_without_a_signature_is_unusable(verifier, profile, content):
    result = verifier.verify(content, profile)
    assert (result.decision, result.score) == ("unusable", None)
    assert result.reasons
    with pytest.raises(paraph.UnusableImage):
        verifier.extract(content)


def test_mistakes_raise_and_name_their_cause(verifier, profile, references, tmp_path):
    BLANK.save(tmp_path / "empty-field.png")
    with pytest.raises(paraph.UnusableImage, match=r"empty-field\.png cannot be a reference"):
        verifier.enroll([references[0], tmp_path / "empty-field.png"])
    with pytest.raises(FileNotFoundError):
        verifier.verify(tmp_path / "missing.png", profile)
    with pytest.raises(paraph.ParaphError, match="from 1 to"):
        verifier.enroll([])
    with pytest.raises(paraph.ParaphError, match="original images"):
        paraph.Verifier("shadow-code").verify(references[0], profile)
    with pytest.raises(paraph.ParaphError, match="Choose from"):
        paraph.Verifier("signet")
    with pytest.raises(paraph.ParaphError, match="not a model folder"):
        paraph.Verifier(model=tmp_path)


def test_slips_with_the_arguments_name_the_next_step(verifier, profile, references):
    with pytest.raises(TypeError, match=r"paraph\.Policy\(.*not 0\.05"):
        paraph.Verifier(policy=0.05)
    with pytest.raises(TypeError, match=r"paraph\.Policy\("):
        verifier.verify(references[0], profile, policy=0)
    for names in ["one"], "ab":
        with pytest.raises(paraph.ParaphError, match="a list of 2"):
            verifier.enroll(references[:2], names=names)
    for data in saved(references[0]), profile.references[0].to_bytes()[:-9], "template.bin":
        with pytest.raises(paraph.ParaphError, match=r"Verifier\.extract"):
            paraph.Template.from_bytes(data)


def test_a_folder_gives_the_references_directly_in_it(verifier, generated, monkeypatch):
    folder = generated / "signer-001" / "genuine"
    assert verifier.enroll(str(folder)).names == tuple(map(str, sorted(folder.iterdir())))
    assert len(verifier.enroll(bytearray((folder / "01.png").read_bytes())).references) == 1
    with pytest.raises(paraph.ParaphError, match="holds no images"):
        verifier.enroll(folder.parent)
    monkeypatch.chdir(folder)
    with pytest.raises(IsADirectoryError):
        verifier.enroll(["01.png", ""])


def test_a_copied_model_ignores_hidden_files_and_misses_its_own(tmp_path):
    shipped = paraph.Verifier("shadow-code").model
    folder = shutil.copytree(shipped.folder, tmp_path / "copy")
    (folder / "._cohort.safetensors").write_bytes(b"resource fork")
    assert paraph.Verifier(model=folder).model.id == shipped.id
    (folder / "seen.safetensors").unlink()
    with pytest.raises(paraph.ParaphError, match=r"no seen\.safetensors"):
        paraph.Verifier(model=folder)


def test_threads_share_a_verifier(verifier, profile, hand):
    images = [hand.genuine(index) for index in range(5, 17)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda image: verifier.verify(image, profile), images))
    assert together == [verifier.verify(image, profile) for image in images]


def test_the_map_marks_the_part_that_was_changed(verifier, profile, hand):
    pixels = np.array(hand.genuine(5))
    half = pixels.shape[1] // 2
    pixels[:, half:] = pixels[:, half:][:, ::-1].copy()
    explanation = verifier.explain(pixels, profile)
    shades, mask = explanation.match_map, explanation.questioned.ink.mask
    third = mask.shape[1] // 3
    assert shades[:, :third][mask[:, :third]].mean() > shades[:, -third:][mask[:, -third:]].mean() + 0.15


@pytest.mark.parametrize("method", MethodName)
def test_verifying_imports_nothing_heavy(generated, method):
    first, second = (str(generated / "signer-001" / "genuine" / name) for name in ("01.png", "02.png"))
    script = f"import sys, paraph; paraph.verify({first!r}, {second!r}, method='{method}'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"torch", "sklearn", "scipy", "matplotlib", "sqlalchemy", "pypdfium2"} & set(loaded)


def test_a_result_cannot_be_mistaken_for_true(verifier, profile):
    with pytest.raises(TypeError, match="decision"):
        bool(verifier.verify(Hand(4).genuine(0), profile))


@pytest.mark.parametrize(
    ("wrong", "named"), [({"page": 1.0}, "page"), ({"page": "1"}, "page"), ({"zone": "0,0,1,1"}, "zone")]
)
def test_a_page_or_zone_of_the_wrong_type_is_named(verifier, profile, hand, wrong, named):
    with pytest.raises(TypeError, match=named):
        verifier.verify(hand.genuine(6), profile, **wrong)


@pytest.mark.parametrize("rate", ["0.01", None])
def test_a_rate_must_be_a_number(rate):
    with pytest.raises(paraph.ParaphError, match="false-accept"):
        paraph.Policy(rate)
