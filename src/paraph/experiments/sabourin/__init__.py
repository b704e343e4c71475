"""The experiments of Sabourin and Genest (1994, Part II), against random forgeries."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from paraph.evaluation.corpus import read_corpora
from paraph.experiments.output import Section, Table, claims_table, make_folder, write_report
from paraph.experiments.sabourin.claims import judge_claims
from paraph.experiments.sabourin.protocol import FULL, MOST_SAMPLES, QUICK
from paraph.experiments.sabourin.sections import experiment_one, experiment_three, experiment_two
from paraph.experiments.sabourin.votes import collect_votes
from paraph.experiments.sabourin.writers import Writers, draw_writers


def reproduce(sources: Sequence[Path], out: Path, *, seed: int = 0, quick: bool = False) -> Path:
    """Run every experiment on writers drawn from `sources`, and return the report's path."""
    samples = read_corpora(sources)
    make_folder(out)
    protocol, rng = QUICK if quick else FULL, np.random.default_rng(seed)
    writers = draw_writers(samples, protocol, rng)
    results = collect_votes(writers, protocol.repeats, rng)

    verdicts = claims_table(judge_claims(results), "Two means count as equal if their standard deviations overlap.")
    drawn = Table("writers", "", ["signer"], [[name] for name in writers.names], shown=False)
    sections = [Section("The paper's claims", tables=[verdicts, drawn])]
    sections += [experiment(results) for experiment in (experiment_one, experiment_two, experiment_three)]
    facts = {
        "Corpus": ", ".join(source.resolve().name for source in sources),
        "Writers": protocol.writers,
        "Signatures a writer": 2 * writers.learning.shape[1],
        "Repeats": protocol.repeats,
        "Unusable images": writers.unusable,
        "Seed": seed,
    }
    title, subtitle = "Voting among shadow-code classifiers", "After Sabourin and Genest (1994), Part II"
    return write_report(out, title, sections, subtitle=subtitle, facts=facts, notes=_notes(writers, quick))


def _notes(writers: Writers, quick: bool) -> list[str]:
    half = writers.learning.shape[1]
    notes = ["The forgeries are other writers' genuine signatures. These errors say nothing about skilled forgeries."]
    if half < MOST_SAMPLES // 2:
        notes.append(f"Each writer has {half} signatures to learn from; in the paper they have {MOST_SAMPLES // 2}.")
    if quick:
        notes.append("This is a quick run, with too few writers and repeats to judge the paper by.")
    return notes
