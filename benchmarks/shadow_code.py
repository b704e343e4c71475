"""The shadow code: all 15 masks within 5 ms an image, and the full reproduction within 2 minutes."""

from dataclasses import replace

import paraph
from benchmarks.harness import measure, measure_command
from paraph.ink.find import find_ink
from paraph.methods.shadow_code.shadows import encode
from paraph.synthesis import write_corpus


def run(scratch):
    manifest = write_corpus(scratch / "writers", signers=20, genuine=40, skilled=0, simple=0)
    *references, questioned = sorted((manifest.parent / "signer-001" / "genuine").iterdir())[:6]
    ink = find_ink(questioned)
    # A fresh Ink each time, since it would remember its pose.
    measure("All 15 shadow codes of one signature", lambda: encode(replace(ink)), repeats=200)

    verifier = paraph.Verifier("shadow-code")
    profile = verifier.enroll(references)
    measure("Verify a file against five references", lambda: verifier.verify(questioned, profile), repeats=50)
    command = "reproduce", "sabourin", manifest, "--out", scratch / "results"
    measure_command("Reproduce the paper: 20 writers, 40 signatures each", *command, repeats=1)
