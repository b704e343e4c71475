"""The graphometric method: 64 vectors within 40 ms, a search within 3 s, and the reproduction within 20 minutes."""

from dataclasses import replace
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

import paraph
from benchmarks.harness import measure, measure_command
from paraph.ink.find import find_ink
from paraph.methods.graphometric import features
from paraph.methods.graphometric.fusion import Fusion
from paraph.synthesis import write_corpus
from paraph.training.graphometric.ensemble import choose_ensemble
from paraph.training.graphometric.fitness import Fitness
from paraph.training.graphometric.genetic import Evolution
from paraph.training.graphometric.trials import Trials


def run(scratch):
    manifest = write_corpus(scratch / "signers", signers=100, genuine=25, skilled=10, simple=10)
    *references, questioned = sorted((manifest.parent / "signer-001" / "genuine").iterdir())[:6]
    with threadpool_limits(1):
        ink = find_ink(questioned)
        # A fresh Ink each time, since it would remember its pose.
        measure("All 64 feature vectors of one signature", lambda: features.measure(replace(ink)), repeats=100)

        verifier = paraph.Verifier("graphometric")
        profile = verifier.enroll(references)
        measure("Verify a file against five references", lambda: verifier.verify(questioned, profile), repeats=50)
        searches()
    command = "reproduce", "bertolini", manifest, "--out", scratch / "results"
    measure_command("Reproduce the paper: 100 signers, 420 + 70 searches", *command, repeats=1)


def searches():
    """On the paper's larger validation set: 20 signers, with ten signatures of each of four kinds."""
    rng, numbers = np.random.default_rng(0), np.arange(800)
    trials = Trials(rng.random((64, 800), np.float32), (numbers % 4).astype(np.uint8), numbers // 40)
    for fitness, rule in [*((each, Fusion.SUM) for each in Fitness), (Fitness.AUC, Fusion.MAX)]:
        search = partial(choose_ensemble, trials, fitness, rule, Evolution(), rng)
        measure(f"One genetic search: {fitness} fitness, {rule} rule", search, repeats=5)
