import numpy as np
import pytest

import paraph
from paraph.evaluation.corpus import read_corpus
from paraph.evaluation.inks import load_signers

torch = pytest.importorskip("torch", reason="needs the train extra")

from paraph.training.strokes import loop  # noqa: E402
from paraph.training.strokes.network import CellNetwork  # noqa: E402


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


def test_a_resumed_run_equals_an_unbroken_one(generated, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_EVERY", 2)
    corpora = [load_signers(read_corpus(generated / "manifest.csv"))]

    def train(name, stop_at=None):
        def on_step(step, loss):
            if step == stop_at:
                raise KeyboardInterrupt

        torch.manual_seed(0)
        network = CellNetwork()
        loop.train_network(network, corpora, steps=4, rate=0.01, seed=0, checkpoint=tmp_path / name, on_step=on_step)
        return network.state_dict()

    with pytest.raises(KeyboardInterrupt):
        train("broken", stop_at=3)
    torch.testing.assert_close(train("broken"), train("whole"))
