"""What every method's training is given."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from paraph.evaluation.inks import Signer


@dataclass(frozen=True, eq=False)
class Job:
    """A method's `fit` writes its weights, as .onnx and .safetensors files, into `folder`.

    `learning` and `held_out` hold one list of signers for each corpus. Calibration uses the
    held-out signers, so a method may fit only a handful of numbers on them. `start` is the folder
    of a model to fine-tune, and `steps` is None for the method's own default. `options` are the
    user's settings, which the method must check.
    """

    learning: Sequence[Sequence[Signer]]
    held_out: Sequence[Sequence[Signer]]
    folder: Path
    seed: int = 0
    steps: int | None = None
    start: Path | None = None
    options: Mapping[str, str] = field(default_factory=dict)

    @property
    def checkpoints(self) -> Path:
        """A folder for unfinished work, which goes when the model is sealed."""
        return self.folder / "checkpoints"
