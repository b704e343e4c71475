"""The integrated classifier as a verification method."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import save

from paraph.ink.signature import Ink
from paraph.methods import Comparison, Features, unit_vector
from paraph.methods.shadow_code import classifiers
from paraph.methods.shadow_code.masks import NAMES, STARTS
from paraph.methods.shadow_code.settings import KNN, Settings
from paraph.methods.shadow_code.shadows import Codes, encode

WEIGHTS = "cohort.safetensors"
POOLED_MASK = NAMES.index("n")


@dataclass(frozen=True, eq=False)
class Cohort:
    """Other people's signatures, which stand for random forgeries. `signers` numbers whose each one is."""

    codes: Codes
    signers: NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class ShadowCode:
    settings: Settings
    cohort: Cohort

    def describe(self, ink: Ink) -> Features:
        return {"code": encode(ink)}

    def enroll(self, references: Sequence[Features]) -> Features:
        codes = np.stack([each["code"] for each in references])
        to_cohort = self._distances(codes, self.cohort.codes)
        # A user's cohort may hold this very signer, so the likeliest one is left out.
        others = self.cohort.signers != self.cohort.signers[to_cohort.sum(axis=0).min(axis=0).argmin()]
        if self.settings.classifier == KNN:
            return {"codes": codes, "others": others}
        among = self._distances(codes, codes)
        thresholds = classifiers.learn_thresholds(among, to_cohort[:, :, others], np.arange(len(codes)))
        return {"codes": codes, "thresholds": thresholds}

    def compare(self, questioned: Features, enrolled: Features) -> Comparison:
        """The median margin is positive when most masks vote genuine, so it is the vote in continuous form."""
        code = questioned["code"][None]
        own = self._distances(code, enrolled["codes"])[:, 0]
        if self.settings.classifier == KNN:
            others = self._distances(code, self.cohort.codes)[:, 0, enrolled["others"]]
            margins = classifiers.knn_margins(own, others, self.settings.k)
        else:
            margins = classifiers.minimum_distance_margins(own, enrolled["thresholds"])
        verdict = classifiers.integrate(margins > 0, self.settings.alpha)
        return Comparison(float(np.median(margins)), abstains=bool(verdict == 0))

    def pooled(self, features: Features) -> NDArray[np.float32]:
        """The code of one mask."""
        code = features["code"][STARTS[POOLED_MASK] : STARTS[POOLED_MASK + 1]]
        return unit_vector(code - code.mean())

    def match_map(self, ink: Ink, questioned: Features, enrolled: Features) -> None:
        """A shadow does not say which stroke cast it."""

    def save(self, folder: Path) -> None:
        arrays: Features = {"codes": self.cohort.codes.astype(np.float16), "signers": self.cohort.signers}
        (folder / WEIGHTS).write_bytes(save(arrays, {"settings": json.dumps(asdict(self.settings))}))

    def _distances(self, first: Codes, second: Codes) -> classifiers.Floats:
        return classifiers.distances(first, second, self.settings.masks)


def load(folder: Path) -> ShadowCode:
    with safe_open(folder / WEIGHTS, "numpy") as file:
        cohort = Cohort(file.get_tensor("codes").astype(np.float32), file.get_tensor("signers"))
        return ShadowCode(Settings(**json.loads(file.metadata()["settings"])), cohort)
