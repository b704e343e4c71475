"""From labelled corpora to a finished model folder."""

import shutil
from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path

from paraph.errors import ParaphError
from paraph.evaluation.corpus import read_corpus
from paraph.evaluation.inks import Signer, load_signers
from paraph.methods import load_method
from paraph.model import CARD, copy_extractor, image_digest, load_model, seal_model
from paraph.training.calibration import HARDEST_SLACK, fit_calibration
from paraph.training.job import Job
from paraph.training.trials import run_trials, similarity_of

HELD_OUT_SHARE = 0.2
LEAST_SIGNERS = 4
SLACKS = {"strokes": 2.0}  # its scores carry over from corpus to corpus better than the papers' methods' do


def train_model(
    name: str,
    sources: Sequence[Path],
    folder: Path,
    *,
    seed: int = 0,
    steps: int | None = None,
    start: Path | None = None,
    options: Mapping[str, str] | None = None,
) -> None:
    """Learn from four fifths of each corpus's signers, and calibrate on the rest."""
    trainer = import_module(f"paraph.training.{name.replace('-', '_')}")
    check_unused(folder)
    seen = load_model(name, start).seen_images().tolist() if start else []
    trainer.read_options(options or {}, steps, start)  # a typing slip should not wait for the corpora
    corpora = [read_corpus(source) for source in sources]
    if start:
        copy_extractor(start, folder)
    model = folder if folder.is_dir() else None
    named = zip(corpora, (source.name for source in sources), strict=True)
    splits = [hold_out(load_signers(samples, name, model=model)) for samples, name in named]
    learning, held_out = zip(*splits, strict=True)
    if not any(signer.forged and len(signer.genuine) > 2 for corpus in held_out for signer in corpus):
        raise ParaphError(
            "Calibration needs forgeries and three genuine signatures of held-out signers, the last fifth by name. "
            "Without forgeries, use `paraph calibrate` on the shipped model."
        )
    folder.mkdir(parents=True, exist_ok=True)
    job = Job(learning, held_out, folder, seed, steps, start, options or {})
    trainer.fit(job)
    method = load_method(name, folder)
    trials = list(run_trials(method, held_out, similarity_of(method), seed=seed))
    seen += [image_digest(sample.path) for samples in corpora for sample in samples]
    origin = {
        "corpora": [source.stem for source in sources],
        "seed": seed,
        "steps": steps,
        "fine_tuned": bool(start),
        "options": dict(options or {}),
    }
    seal_model(folder, name, fit_calibration(trials, SLACKS.get(name, HARDEST_SLACK)), seen, origin)
    shutil.rmtree(job.checkpoints, ignore_errors=True)


def check_unused(folder: Path) -> None:
    if (folder / CARD).exists():
        raise ParaphError(f"{folder} already holds a model. Choose another folder, or delete this one first.")


def hold_out(corpus: Sequence[Signer]) -> tuple[list[Signer], list[Signer]]:
    """Split into signers to learn from and signers to calibrate on: the last fifth by name.

    Neighbouring names tend to share a sitting and a scanner, so a block of them is a harder and
    more honest test than a random draw.
    """
    ordered = sorted((signer for signer in corpus if signer.genuine), key=lambda signer: signer.name)
    if len(ordered) < LEAST_SIGNERS:
        raise ParaphError(f"Training needs {LEAST_SIGNERS} or more signers in each corpus; one has {len(ordered)}.")
    held = max(2, round(HELD_OUT_SHARE * len(ordered)))
    return ordered[:-held], ordered[-held:]
