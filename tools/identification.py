"""How often the right signer comes first: python tools/identification.py MANIFEST ...

Each signer is enrolled with three references, and their next genuine signatures are identified.
"""

import argparse
import tempfile
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import numpy as np

from paraph import Registry, UnusableImage, Verifier
from paraph.evaluation.corpus import genuine_by_signer, read_corpora

REFERENCES = 3


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifests", nargs="+", type=Path)
    parser.add_argument("--questioned", type=int, default=21, help="for each signer")
    parser.add_argument("--method")
    options, tally = parser.parse_args(), defaultdict(list)
    people = {samples[0].signer: samples for samples in genuine_by_signer(read_corpora(options.manifests))}
    with tempfile.TemporaryDirectory() as folder, Registry(Path(folder) / "r.db", Verifier(options.method)) as registry:
        for signer, samples in people.items():
            with suppress(UnusableImage):  # all of this signer's signatures then count as missed
                warnings = registry.enroll(signer, [each.path for each in samples[:REFERENCES]]).warnings
                tally["enrolments warned of another ID"].append(any(w.code == "enrolled_elsewhere" for w in warnings))
        for signer, samples in people.items():
            for sample in samples[REFERENCES:][: options.questioned]:
                found = []
                with suppress(UnusableImage):
                    found = registry.identify(sample.path)
                tally["the right signer is first"].append(bool(found) and found[0].signer == signer)
                tally["the right signer matches"].append(any(each.matches for each in found if each.signer == signer))
                tally["another signer matches"].append(any(each.matches for each in found if each.signer != signer))
    print(f"{len(people)} signers")
    for name, outcomes in tally.items():
        print(f"{name:34}{np.mean(outcomes):7.1%} of {len(outcomes)}")


if __name__ == "__main__":
    main()
