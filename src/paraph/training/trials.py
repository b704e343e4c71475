"""Question held-out signers as an office would: clean references, and scans both good and poor."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from paraph.evaluation.inks import Signer
from paraph.ink.signature import Ink
from paraph.methods import Describer, Features, Method
from paraph.progress import track
from paraph.training.degrade import as_bitonal_scan

Measure = TypeVar("Measure")

REFERENCE_COUNTS = (1, 2, 3, 5, 10)
KINDS = ("genuine", "skilled", "simple", "random")
MOST_OF_A_KIND = 20
STRANGERS = 6
ENROLMENTS = 100  # for each corpus and count of references, shared among its signers
MOST_DRAWS = 8


class Scan(NamedTuple):
    ink: Ink
    features: Features


@dataclass(frozen=True)
class Trial(Generic[Measure]):
    corpus: int
    references: int
    signer: str
    kind: str
    measure: Measure


def run_trials(
    method: Describer,
    corpora: Sequence[Sequence[Signer]],
    measure: Callable[[Scan, Features], Measure],
    *,
    seed: int,
    poor_scans: bool = True,
    counts: Sequence[int] = REFERENCE_COUNTS,
) -> Iterator[Trial[Measure]]:
    """Apply `measure` to a questioned scan and an enrolled signer's features, trial by trial."""
    rng = np.random.default_rng(seed)
    for number, corpus in enumerate(corpora):
        signers = [signer for signer in corpus if signer.genuine]
        described = [_describe(method, signer, rng, poor_scans) for signer in track(signers, "Measuring")]
        draws = int(np.clip(round(ENROLMENTS / max(len(signers), 1)), 1, MOST_DRAWS))
        for index, own in enumerate(track(described, "Comparing")):
            genuine, words = own["genuine"], signers[index].words
            for count in np.repeat([count for count in counts if count < len(genuine)], draws):
                order = rng.permutation(len(genuine))
                enrolled = method.enroll([genuine[i][0].features for i in order[:count]])
                drawn = rng.permutation(len(described))[:STRANGERS]
                others = [described[i]["genuine"] for i in drawn if signers[i].words != words]
                asked = own | {
                    "genuine": [genuine[i] for i in order[count:]],
                    "random": [images[rng.integers(len(images))] for images in others],
                }
                for kind, images in asked.items():
                    for image in rng.permutation(len(images))[:MOST_OF_A_KIND]:
                        scan = int(rng.integers(len(images[image])))
                        value = measure(images[image][scan], enrolled)
                        yield Trial(number, int(count), signers[index].name, kind, value)


def similarity_of(method: Method) -> Callable[[Scan, Features], float]:
    def similarity(questioned: Scan, enrolled: Features) -> float:
        looks = [method.compare(questioned.features, enrolled)]
        if tilt := looks[0].tilt:
            # Verification gives forgeries this second chance too, so the thresholds must allow for it.
            looks.append(method.compare(method.describe(questioned.ink.turned(tilt)), enrolled))
        return max(looks, key=lambda look: look.net).similarity

    return similarity


def _describe(method: Describer, signer: Signer, rng: np.random.Generator, poor: bool) -> dict[str, list[list[Scan]]]:
    def scans(ink: Ink) -> list[Scan]:
        inks = [ink]
        if poor:
            pixels = as_bitonal_scan(ink.pixels, rng, skew=rng.uniform(-6, 6))
            inks.append(Ink(pixels, (0, 0, pixels.shape[1], pixels.shape[0])))
        return [Scan(each, method.describe(each)) for each in inks]

    return {kind: list(map(scans, getattr(signer, kind))) for kind in KINDS[:3]}
