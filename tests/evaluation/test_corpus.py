import pytest

from paraph import ParaphError
from paraph.evaluation.corpus import read_corpora, read_corpus

LAYOUTS = {
    "flat": {
        "ada/1.png": "ada genuine",
        "ada/Forged-1.JPG": "ada skilled",
        "Ben Fake/ben fake.tif": "Ben Fake genuine",
    },
    "by kind": {
        "ada/Genuine/1.png": "ada genuine",
        "ada/forged/1.png": "ada skilled",
        "ada/simple/1.png": "ada simple",
    },
    "kind first": {"genuine/ada/1.png": "ada genuine", "forgeries/simple/ada/1.png": "ada simple"},
    "twin folders": {"049/01_049.png": "049 genuine", "049_forg/01_0114049.png": "049 skilled"},
    "cedar": {"full_org/original_7_1.png": "cedar-007 genuine", "full_forg/forgeries_7_12.png": "cedar-007 skilled"},
    "bhsig260": {"Bengali/007/B-S-7-G-01.tif": "bengali-007 genuine", "Hindi/007/H-S-7-F-01.tif": "hindi-007 skilled"},
    "utsig": {
        "Genuine/7/1.tif": "utsig-007 genuine",
        "Forgery/Simple/7/11.tif": "utsig-007 skilled",
        "Forgery/Skilled/7/1.tif": "utsig-007 skilled",
        "Forgery/Opposite Hand/7/1.tif": None,
    },
    "sigcomp2009": {
        "genuines/NFI-00701007.png": "nfi-007 genuine",
        "forgeries/NFI-01601007.png": "nfi-007 skilled",
        "training/NISDCC-021_007_001_6g.PNG": "nisdcc-007 skilled",
    },
    "sigcomp2011": {
        "Dutch/TrainingSet/Offline Genuine/001_01.PNG": "dutch-001 genuine",
        "Dutch/TrainingSet/Offline Forgeries/0119001_01.png": "dutch-001 skilled",
        "Dutch/Reference(646)/013/013_01.PNG": "dutch-013 genuine",
        "Dutch/Questioned(1287)/013/01_013.png": "dutch-013 genuine",
        "Chinese/Questioned(487)/013/01_0113013.PNG": "chinese-013 skilled",
    },
}


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def labels(folder, source=""):
    return {s.path.relative_to(folder).as_posix(): f"{s.signer} {s.kind}" for s in read_corpus(folder / source)}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_reads_each_layout_and_skips_litter(tmp_path, layout):
    touch(tmp_path, *LAYOUTS[layout], "Thumbs.db", "README.txt", "__MACOSX/ada/1.png", "ada/._1.png")
    assert labels(tmp_path) == {name: label for name, label in LAYOUTS[layout].items() if label}


@pytest.mark.parametrize("stray", ["Bengali/007/scan.png", "logo.png"])
def test_an_image_that_fits_no_layout_is_named(tmp_path, stray):
    touch(tmp_path, *LAYOUTS["bhsig260"], stray)
    with pytest.raises(ParaphError, match=stray):
        read_corpus(tmp_path)


def test_linked_folders_are_followed_but_not_in_circles(tmp_path):
    touch(tmp_path, "elsewhere/1.png", "corpus/ada/1.png")
    (tmp_path / "corpus/ben").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "corpus/ada/up").symlink_to(tmp_path / "corpus")
    assert labels(tmp_path / "corpus") == {"ada/1.png": "ada genuine", "ben/1.png": "ben genuine"}


def test_reads_a_manifest_as_typed_and_prefers_it_to_the_layout(tmp_path):
    touch(tmp_path, "scans/1.png", "scans/2.png")
    text = (
        "Branch 12\n\nKind;Signer;Path\nGenuine ;ada;scans\\1.png\n;;\nFORGED;ada;scans/2.png\nforged;ada;scans/2.png\n"
    )
    (tmp_path / "manifest.csv").write_text(text)
    assert labels(tmp_path) == {"scans/1.png": "ada genuine", "scans/2.png": "ada skilled"}
    assert len(read_corpus(tmp_path)) == 2


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1.png,ada,maybe", "'maybe' is no kind"),
        ("1.png,,genuine", "the signer is empty"),
        ("2.png,ada,genuine", "there is no file"),
        ("1.png,Ada,skilled", "is 'Ada' the signer 'ada'"),
    ],
)
def test_a_bad_row_is_named_by_line(tmp_path, row, cause):
    touch(tmp_path, "1.png")
    (tmp_path / "list.csv").write_text(f"path,signer,kind\n1.png,ada,genuine\n{row}\n")
    with pytest.raises(ParaphError, match=f"line 3: {cause}"):
        read_corpus(tmp_path / "list.csv")


@pytest.mark.parametrize(("name", "cause"), [("", "holds no images"), ("absent", "There is no")])
def test_an_empty_or_missing_corpus_is_an_error(tmp_path, name, cause):
    with pytest.raises(ParaphError, match=cause):
        read_corpus(tmp_path / name)


def test_one_image_is_not_taken_for_a_manifest(generated):
    with pytest.raises(ParaphError, match="is one image"):
        read_corpus(f"{generated}/signer-001/genuine/01.png")


def test_several_corpora_join_unless_their_signers_share_a_name(tmp_path):
    touch(tmp_path, "one/ada/1.png", "two/ben/1.png", "three/ada/1.png")
    assert [sample.signer for sample in read_corpora([tmp_path / "one", tmp_path / "two"])] == ["ada", "ben"]
    with pytest.raises(ParaphError, match="signer 'ada'"):
        read_corpora([tmp_path / "one", tmp_path / "three"])


@pytest.mark.parametrize(
    ("folder", "manifests"),
    [("cedar", "cedar-*"), ("bhsig260/Bengali", "bengali-*"), ("utsig", "utsig-*"), ("sigcomp2009", "sigcomp2009-*")],
)
def test_public_layouts_agree_with_their_manifests(corpora, folder, manifests):
    def groups(samples):
        signers = {}
        for sample in samples:
            signers.setdefault(sample.signer, set()).add((sample.path, sample.kind))
        return set(map(frozenset, signers.values()))

    assert groups(read_corpus(corpora / folder)) == groups(read_corpora(list(corpora.glob(manifests))))
