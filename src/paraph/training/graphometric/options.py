"""What `paraph train --method graphometric --set NAME=VALUE` accepts."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from enum import StrEnum
from pathlib import Path
from typing import Any

from paraph.errors import ParaphError
from paraph.methods.graphometric.fusion import Fusion
from paraph.methods.graphometric.weights import Weights
from paraph.training.graphometric.fitness import Fitness
from paraph.training.graphometric.genetic import Evolution
from paraph.training.graphometric.pool import FOLDS
from paraph.training.graphometric.trials import Validation

LEAST_TRAINING_SIGNERS, LEAST_VALIDATION_SIGNERS = 3, 2
RANGES = {
    "references": (1, 50),
    "training-signers": (LEAST_TRAINING_SIGNERS, 400),
    "validation-signers": (LEAST_VALIDATION_SIGNERS, 1000),
    "folds": (2, 100),
    "population": (2, 2000),
    "generations": (1, 100_000),
    "crossover": (0, 1),
    "mutation": (0, 1),
}
POOL_OPTIONS = ("training-signers", "folds")


@dataclass(frozen=True)
class Options:
    reference_fusion: Fusion = Fusion.MAX
    classifier_fusion: Fusion = Fusion.SUM
    fitness: Fitness = Fitness.AUC
    validation: Validation = Validation.ALL_FORGERIES
    references: int = 5
    training_signers: int = 40
    validation_signers: int = 100
    folds: int = FOLDS
    population: int = Evolution.population
    generations: int = Evolution.generations
    crossover: float = Evolution.crossover
    mutation: float = Evolution.mutation

    @property
    def texts(self) -> dict[str, str]:
        return {_spelled(name): str(value) for name, value in asdict(self).items()}

    @property
    def evolution(self) -> Evolution:
        return Evolution(self.population, self.generations, self.crossover, self.mutation)


def read_options(given: Mapping[str, str], steps: int | None = None, start: Path | None = None) -> Options:
    """Check what the user typed, without reading an image. The model in `start` supplies what is not given."""
    if steps is not None:
        raise ParaphError("The graphometric method takes no --steps. Use --set generations=N to shorten its search.")
    known = {_spelled(each.name): each for each in fields(Options)}
    texts = {_spelled(name): text.strip() for name, text in given.items()}
    for name in texts:
        if name not in known:
            raise ParaphError(f"The graphometric method has no option {name!r}. Choose from: {', '.join(known)}.")
        if start and name in POOL_OPTIONS:
            raise ParaphError(f"{name} shapes the SVMs, which --from and --fine-tune keep. Leave one of them out.")
    if start:
        texts = Weights(start).options | texts
    return Options(**{known[name].name: _value(name, text, known[name].type) for name, text in texts.items()})


def _spelled(name: str) -> str:
    return name.strip().lower().replace("_", "-")


def _value(name: str, text: str, kind: Any) -> Any:
    if issubclass(kind, StrEnum):
        if choice := next((each for each in kind if each.lower() == text.lower()), None):
            return choice
        raise ParaphError(f"{name} cannot be {text!r}. Choose from: {', '.join(kind)}.")
    least, most = RANGES[name]
    try:
        if least <= (number := kind(text)) <= most:
            return number
    except ValueError:
        pass
    raise ParaphError(f"{name} cannot be {text!r}. Give a {'whole ' * (kind is int)}number from {least} to {most}.")
