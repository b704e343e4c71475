"""How many writers, signatures and repeats the experiments take."""

from dataclasses import dataclass

NEIGHBOURS = (1, 3, 5, 7, 9)
MOST_REFERENCES = 10
FORGERIES_EACH = 5  # from each other writer, for learning and again for testing
MOST_SAMPLES = 40


@dataclass(frozen=True)
class Protocol:
    writers: int
    least_samples: int
    repeats: int


FULL = Protocol(writers=20, least_samples=24, repeats=25)
QUICK = Protocol(writers=6, least_samples=12, repeats=3)
