import numpy as np
import pytest


def test_the_print_network_learns_print_from_handwriting():
    torch = pytest.importorskip("torch")
    from paraph.training.cleaner.loop import train

    torch.manual_seed(0)
    upright = np.tile(np.float16([1, 1, 0, 0, 0, 0]), (32, 16))
    level = np.tile(np.float16([[1], [1], [0], [0]]), (8, 96))
    network = train([level], [level], [upright], steps=20, rng=np.random.default_rng(0))
    printed, written = network.train()(torch.from_numpy(np.float32([[upright], [level]]))).detach().numpy()[:, 0]
    assert printed[upright > 0].mean() > 0.5 > written[level > 0].mean()
