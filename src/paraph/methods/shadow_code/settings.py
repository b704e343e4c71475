"""The paper's options, as a model stores them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from paraph.errors import ParaphError
from paraph.methods.shadow_code.masks import NAMES

KNN, MINIMUM_DISTANCE = "knn", "minimum-distance"


@dataclass(frozen=True)
class Settings:
    """`masks` holds a letter for each mask that votes, and `alpha` the share of them that must agree."""

    classifier: str = MINIMUM_DISTANCE
    k: int = 1
    masks: str = NAMES
    alpha: float = 13 / 15

    def changed(self, options: Mapping[str, str]) -> "Settings":
        """Apply options as a user types them."""
        values = {}
        for name, text in options.items():
            if name not in _OPTIONS:
                raise ParaphError(f"The shadow code has no option {name!r}. It has: {', '.join(_OPTIONS)}, cohort.")
            parse, allowed, wanted = _OPTIONS[name]
            try:
                values[name] = parse(text.strip().lower())
                valid = allowed(values[name])
            except (ValueError, ArithmeticError):
                valid = False
            if not valid:
                raise ParaphError(f"The option {name} must be {wanted}, not {text!r}.")
        settings = replace(self, **values)
        if "k" in values and settings.classifier != KNN:
            raise ParaphError(f"The option k belongs to the kNN classifier. Add --set classifier={KNN}.")
        return settings


def _letters(text: str) -> str:
    return "".join(sorted(set(text) - set(", ")))


def _share(text: str) -> float:
    return float(Fraction(text) if "/" in text else text)


# For each option: how to read it, which values are allowed, and how to say so.
_OPTIONS: dict[str, tuple[Callable[[str], Any], Callable[[Any], bool], str]] = {
    "classifier": (str, lambda name: name in (KNN, MINIMUM_DISTANCE), f"{KNN} or {MINIMUM_DISTANCE}"),
    "k": (int, lambda k: k > 0 and k % 2 == 1, "an odd number from 1"),
    "masks": (_letters, lambda names: bool(names) and set(names) <= set(NAMES), "letters from a to o, such as j,n,o"),
    "alpha": (_share, lambda alpha: 0.5 <= alpha <= 1, "from 0.5 to 1, such as 0.8 or 13/15"),
}
