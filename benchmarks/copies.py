"""What the check for copies adds to a verification, and replay detection to a logged one."""

import itertools
import statistics
import time
from dataclasses import replace
from unittest import mock

import numpy as np
from sqlalchemy import insert

import paraph
from benchmarks.harness import measure, note
from paraph.registry.cases.replays import ReplayDetector, Trace
from paraph.registry.storage.schema import presentations
from paraph.synthesis import Hand

SIGNERS, QUESTIONED, ROUNDS = 20, 5, 5
REAL_CASES, CASES = 40, (40, 1_000, 5_000)


def run(scratch):
    _copy_check(scratch)
    _replays(scratch)


def _copy_check(scratch):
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


def _replays(scratch):
    """Beyond the real cases, the rows hold the hash of another hand, which is as slow to search."""
    hand = Hand(900)
    with paraph.Registry(scratch / "registry.db") as registry:
        registry.enroll("ann", [hand.genuine(index) for index in range(5)])
        for index in range(REAL_CASES):
            registry.verify(hand.genuine(5 + index), "ann")
        template = registry.verifier.extract(hand.genuine(99))
        measure("hash a signature for replay detection", lambda: Trace.of(replace(template)))
        trace, other = Trace.of(template), Trace.of(registry.verifier.extract(Hand(901).genuine(0)))

        def search():
            with registry.database.writing() as connection:
                ReplayDetector(connection).present(10**6, ["ann"], b"new", trace)

        for before, count in itertools.pairwise((REAL_CASES, *CASES)):
            row = {"signer": "ann", "position": 0, "perceptual_hash": other.hashes}
            if rows := [row | {"case_id": number + 1} for number in range(before, count)]:
                with registry.database.writing() as connection:
                    connection.execute(insert(presentations), rows)
            measure(f"search a signer's {count:,} cases for a replay", search)


def _milliseconds(verifier, path, profile):
    start = time.process_time()
    verifier.verify(path, profile)
    return 1000 * (time.process_time() - start)
