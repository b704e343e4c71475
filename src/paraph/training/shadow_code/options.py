"""What `paraph train --method shadow-code --set NAME=VALUE` accepts."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from paraph.errors import ParaphError
from paraph.evaluation.corpus import Sample
from paraph.methods.shadow_code.masks import NAMES
from paraph.methods.shadow_code.method import load
from paraph.methods.shadow_code.settings import KNN, MINIMUM_DISTANCE, Settings
from paraph.training.shadow_code.cohort import list_cohort


@dataclass(frozen=True)
class Options:
    """`cohort` is empty unless the user gave one."""

    settings: Settings
    cohort: list[Sample]


def read_options(given: Mapping[str, str], steps: int | None = None, start: Path | None = None) -> Options:
    """Check what the user typed, without reading an image. The model in `start` supplies what is not given."""
    if steps is not None:
        raise ParaphError("The shadow code has no network to train. Leave --steps out.")
    texts = {name.strip().lower(): text.strip() for name, text in given.items()}
    source = texts.pop("cohort", None)
    if source == "":
        raise ParaphError("The option cohort is empty. Give a manifest, or a folder with a subfolder for each signer.")
    values = {name: _value(name, text) for name, text in texts.items()}
    settings = replace(load(start).settings if start else Settings(), **values)
    if "k" in values and settings.classifier != KNN:
        raise ParaphError(f"The option k belongs to the kNN classifier. Add --set classifier={KNN}.")
    return Options(settings, list_cohort(Path(source).expanduser()) if source else [])


def _value(name: str, text: str) -> Any:
    if name not in _SETTINGS:
        raise ParaphError(f"The shadow code has no option {name!r}. Choose from: {', '.join(_SETTINGS)}, cohort.")
    parse, allowed, wanted = _SETTINGS[name]
    try:
        if allowed(value := parse(text.lower())):
            return value
    except (ValueError, ArithmeticError):
        pass
    raise ParaphError(f"The option {name} must be {wanted}, not {text!r}.")


def _letters(text: str) -> str:
    return "".join(sorted(set(text) - set(", ")))


def _share(text: str) -> float:
    return float(Fraction(text) if "/" in text else text)


# For each setting: how to read it, which values are allowed, and how to say so.
_SETTINGS: dict[str, tuple[Callable[[str], Any], Callable[[Any], bool], str]] = {
    "classifier": (str, lambda name: name in (KNN, MINIMUM_DISTANCE), f"{KNN} or {MINIMUM_DISTANCE}"),
    "k": (int, lambda k: k > 0 and k % 2 == 1, "an odd number from 1"),
    "masks": (_letters, lambda names: bool(names) and set(names) <= set(NAMES), "letters from a to o, such as j,n,o"),
    "alpha": (_share, lambda alpha: 0.5 <= alpha <= 1, "from 0.5 to 1, such as 0.8 or 13/15"),
}
