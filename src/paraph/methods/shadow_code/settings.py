"""The paper's options, as a model stores them."""

from dataclasses import dataclass

from paraph.methods.shadow_code.masks import NAMES

KNN, MINIMUM_DISTANCE = "knn", "minimum-distance"


@dataclass(frozen=True)
class Settings:
    """`masks` holds a letter for each mask that votes, and `alpha` the share of them that must agree."""

    classifier: str = MINIMUM_DISTANCE
    k: int = 1
    masks: str = NAMES
    alpha: float = 13 / 15
