import pytest
from PIL import Image

from paraph.errors import ParaphError
from paraph.evaluation.corpus import read_corpus
from paraph.synthesis import write_corpus


def test_the_command_writes_a_corpus_that_reads_back(cli, tmp_path):
    done = cli("synth", "made", "--signers", 2, "--genuine", 2, "--skilled", 1, "--simple", 0)
    assert done.returncode == 0, done.stderr
    samples = read_corpus(tmp_path / "made")
    assert [(each.path.relative_to(tmp_path / "made").as_posix(), each.signer, each.kind) for each in samples] == [
        (f"{signer}/{kind}/{number}.png", signer, kind)
        for signer in ("signer-001", "signer-002")
        for kind, number in (("genuine", "01"), ("genuine", "02"), ("skilled", "01"))
    ]
    with Image.open(samples[0].path) as image:
        assert image.info["dpi"] == pytest.approx((300, 300), abs=0.1)


def test_a_seed_fixes_the_signers_and_two_seeds_share_none(tmp_path):
    def images(name, seed):
        manifest = write_corpus(tmp_path / name, signers=3, genuine=1, skilled=0, simple=0, seed=seed)
        return {sample.path.read_bytes() for sample in read_corpus(manifest)}

    first = images("first", 0)
    assert first == images("again", 0)
    assert first.isdisjoint(images("other", 1))


@pytest.mark.parametrize("taken", ["manifest.csv", "signer-002/skilled/01.png"])
def test_nothing_is_written_if_a_file_would_be_replaced(tmp_path, taken):
    mine = tmp_path / taken
    mine.parent.mkdir(parents=True, exist_ok=True)
    mine.write_text("mine")
    with pytest.raises(ParaphError, match="already exists"):
        write_corpus(tmp_path, signers=2)
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [mine]
    assert mine.read_text() == "mine"


@pytest.mark.parametrize("count", [{"signers": 0}, {"signers": 10**9}, {"genuine": 0}, {"skilled": -1}, {"seed": -1}])
def test_impossible_counts_are_refused(tmp_path, count):
    with pytest.raises(ParaphError, match="Ask for"):
        write_corpus(tmp_path, **count)
