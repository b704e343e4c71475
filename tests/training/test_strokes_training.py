import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import paraph
from paraph.evaluation.corpus import read_corpus
from paraph.evaluation.inks import load_signers
from paraph.ink.find import find_ink
from paraph.methods.strokes.anchors import survey
from paraph.methods.strokes.canvas import canvas_of
from paraph.methods.strokes.evidence import part
from paraph.methods.strokes.gist import thumbnail_of
from paraph.methods.strokes.matching import Gallery, Spots
from paraph.methods.strokes.outline import trace_outline
from paraph.synthesis import Hand

torch = pytest.importorskip("torch", reason="needs the train extra")

from safetensors.torch import load_file  # noqa: E402

from paraph.training.strokes import loop  # noqa: E402
from paraph.training.strokes.anchor_network import AnchorNetwork  # noqa: E402
from paraph.training.strokes.batches import Batches  # noqa: E402
from paraph.training.strokes.canvases import canvases  # noqa: E402
from paraph.training.strokes.cell_network import CellNetwork  # noqa: E402
from paraph.training.strokes.contests import Contests  # noqa: E402
from paraph.training.strokes.generated import generated_signers  # noqa: E402
from paraph.training.strokes.gist_network import GistNetwork  # noqa: E402
from paraph.training.strokes.loss import pairing_loss  # noqa: E402
from paraph.training.strokes.pairs import Pairs  # noqa: E402
from paraph.training.strokes.surveys import Surveys  # noqa: E402
from paraph.training.strokes.wear import worn  # noqa: E402


def margin(model, generated):
    verifier, folder = paraph.Verifier(model=model), generated / "signer-008"
    genuine = sorted((folder / "genuine").iterdir())
    profile = verifier.enroll(genuine[:5])
    own, forged = (
        [verifier.verify(path, profile).score for path in paths] for paths in (genuine[5:], folder.glob("s*/*"))
    )
    return np.mean(own) - np.mean(forged)


@pytest.mark.parametrize("start", [[], ["--fine-tune"]])
def test_a_tiny_run_makes_a_working_model(cli, generated, tmp_path, start):
    done = cli("train", generated / "manifest.csv", "--out", "model", "--steps", 3, *start)
    assert done.returncode == 0, done.stderr
    assert margin(tmp_path / "model", generated) > 0
    assert not (tmp_path / "model" / "checkpoints").exists()


LESSONS = {
    CellNetwork: lambda *signers: Contests(Batches(*signers), canvases),
    AnchorNetwork: lambda *signers: Contests(Batches(*signers), Surveys()),
    GistNetwork: Pairs,
}


@pytest.mark.parametrize("kind", LESSONS)
def test_a_resumed_run_equals_an_unbroken_one(generated, tmp_path, monkeypatch, kind):
    monkeypatch.setattr(loop, "CHECKPOINT_EVERY", 2)
    corpora = [load_signers(read_corpus(generated / "manifest.csv"))]

    def train(name, stop_at=None):
        def on_step(step, loss):
            if step == stop_at:
                raise KeyboardInterrupt

        torch.manual_seed(0)
        network, lesson = kind(), LESSONS[kind](corpora, generated_signers(2))
        loop.train_network(network, lesson, steps=4, rate=0.01, seed=0, checkpoint=tmp_path / name, on_step=on_step)
        return network.state_dict()

    with pytest.raises(KeyboardInterrupt):
        train("broken", stop_at=3)
    torch.testing.assert_close(train("broken"), train("whole"))


def test_the_pairing_loss_is_low_only_when_neighbours_share_a_name(verifier):
    inks = [find_ink(Hand(seed).genuine(index)) for seed in range(4) for index in range(2)]
    gist = verifier.model.method.networks["gist"]
    spots = torch.from_numpy(np.concatenate([gist(thumbnail_of(ink)[None, None]) for ink in inks]))
    assert pairing_loss(spots) < 0.1
    assert pairing_loss(spots.roll(1, 0)) > 1


@given(st.integers(0, 2**32), st.sampled_from([(1, 1), (2, 300), (60, 2), (60, 200), (40, 1000)]))
def test_worn_ink_is_never_blank_and_its_source_stays_whole(seed, shape):
    rng = np.random.default_rng(seed)
    pixels = np.full(shape, 255, np.uint8)
    assert worn(pixels, pixels.T.copy(), rng).any()
    assert pixels.all()


@pytest.mark.parametrize("view", ["cells", "anchors"])
def test_the_shipped_network_computes_what_its_trainable_weights_do(verifier, view):
    ink = find_ink(Hand(3).genuine(0))
    network, seen = (
        (CellNetwork(), canvas_of(ink)[None]) if view == "cells" else (AnchorNetwork(), survey(trace_outline(ink)))
    )
    network.load_state_dict(load_file(verifier.model.folder / f"{view}.safetensors"))
    exact = Spots.of(network.eval()(torch.from_numpy(seen[None]))[0].detach().numpy())
    assert Gallery.of([exact]).likeness(part(Spots, verifier.model.method.describe(ink), view)) > 0.98
