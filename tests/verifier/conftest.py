import pytest

from paraph.synthesis import Hand


@pytest.fixture(scope="session")
def hand():
    return Hand(3)


@pytest.fixture(scope="session")
def references(hand):
    return [hand.genuine(index) for index in range(5)]


@pytest.fixture(scope="session")
def profile(verifier, references):
    return verifier.enroll(references)
