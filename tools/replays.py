"""How many second presentations are seen, and how many first ones are mistaken: python tools/replays.py MANIFEST ...

Each signer's signatures are logged. Some are then presented again, each in one way.
"""

import argparse
import tempfile
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import numpy as np

from paraph import Registry, UnusableImage
from paraph.evaluation.corpus import genuine_by_signer, read_corpora
from paraph.ink.find import find_ink
from paraph.synthesis.copying import TRICKS, rescanned

REFERENCES = 3
WAYS = "rescanned", "faxed", "turned", "trimmed", "traced"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifests", nargs="+", type=Path)
    parser.add_argument("--signers", type=int, default=50)
    options, rng, seen = parser.parse_args(), np.random.default_rng(0), defaultdict(list)
    people = [
        each for each in genuine_by_signer(read_corpora(options.manifests)) if len(each) >= REFERENCES + len(WAYS)
    ]
    with tempfile.TemporaryDirectory() as folder, Registry(Path(folder) / "registry.db") as registry:
        for samples in people[:: max(len(people) // options.signers, 1)][: options.signers]:
            with suppress(UnusableImage):
                signer = registry.enroll(samples[0].signer, [each.path for each in samples[:REFERENCES]]).signer
                greys = [255 - np.pad(find_ink(each.path).pixels, 20) for each in samples[REFERENCES:]]
                again = [(way, rescanned(TRICKS[way](grey, rng), rng)) for way, grey in zip(WAYS, greys, strict=False)]
                for kind, grey in [*(("first", grey) for grey in greys), *again]:
                    seen[kind].append(any(each.code == "seen_before" for each in registry.verify(grey, signer).reasons))
    for kind, outcomes in seen.items():
        print(f"{kind:12}{np.mean(outcomes):7.1%} of {len(outcomes)} seen before")


if __name__ == "__main__":
    main()
