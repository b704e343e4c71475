"""Evaluating a corpus, and writing a verification's report."""

import numpy as np

import paraph
from benchmarks.harness import measure, measure_command
from paraph.evaluation.copies import find_copies
from paraph.reports.verification import write_report
from paraph.synthesis import write_corpus


def run(scratch):
    corpus = scratch / "corpus"
    write_corpus(corpus, signers=20, genuine=12, skilled=8, simple=0, seed=0)
    measure_command("paraph evaluate, 400 images", "evaluate", corpus, "--out", scratch / "out", repeats=1)
    measure_command("paraph demo", "demo", "--out", scratch / "demo", repeats=3)

    verifier = paraph.Verifier()
    questioned, *references = sorted((corpus / "signer-001/genuine").iterdir())[:6]
    explanation = verifier.explain(questioned, verifier.enroll(references))
    report = scratch / "report.html"
    measure("verification report, 5 references", lambda: write_report(explanation, report, source=questioned))

    size = len(explanation.questioned.fingerprint)
    for count in 5_000, 20_000:
        fingerprints = list(np.random.default_rng(0).integers(-127, 128, (count, size), np.int8))
        measure(f"search {count:,} images for copies", lambda among=fingerprints: find_copies(among), repeats=1)
