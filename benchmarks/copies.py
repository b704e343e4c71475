"""What the check for copies adds to a verification."""

import statistics
import time
from unittest import mock

import numpy as np

import paraph
from benchmarks.harness import note
from paraph.synthesis import Hand

SIGNERS, QUESTIONED, ROUNDS = 20, 5, 5


def run(scratch):
    """Generated hands are steadier than real ones, so more of their signatures become suspects."""
    verifier, cases = paraph.Verifier(), []
    for hand in map(Hand, range(900, 900 + SIGNERS)):
        profile = verifier.enroll([hand.genuine(index) for index in range(5)])
        for index in range(5, 5 + QUESTIONED):
            cases.append((scratch / f"{hand.seed}-{index}.png", profile))
            hand.genuine(index).save(cases[-1][0])

    checked, unchecked = [], []
    for _ in range(ROUNDS):
        checked.append([_milliseconds(verifier, *case) for case in cases])
        with mock.patch("paraph.judgement.original_of", lambda *_: None):
            unchecked.append([_milliseconds(verifier, *case) for case in cases])
    checked, unchecked = np.min(checked, axis=0), np.min(unchecked, axis=0)
    for name, average in ("median", statistics.median), ("mean", statistics.mean):
        note(f"{name} verification without the copy check", f"{average(unchecked):.2f} ms")
        note(f"{name} verification with it", f"{average(checked):.2f} ms")
        note(f"the copy check adds, to the {name}", f"{average(checked) / average(unchecked) - 1:.1%}")


def _milliseconds(verifier, path, profile):
    start = time.process_time()
    verifier.verify(path, profile)
    return 1000 * (time.process_time() - start)
