import numpy as np
import pytest

from paraph.synthesis import Hand


@pytest.fixture(scope="session")
def ink():
    """A grey signature on pure white."""
    image = Hand(3).genuine(0)
    paper = 0.97 * np.median(image)
    return image.point(lambda level: min(255, round(level * 255 / paper)))
