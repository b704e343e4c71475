"""The experiments of Bertolini, Oliveira, Justino and Sabourin (2010), on any corpus that is large enough."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from paraph.evaluation.corpus import read_corpora
from paraph.experiments.bertolini import figures, tables
from paraph.experiments.bertolini.claims import judge_claims
from paraph.experiments.bertolini.outcome import error_rates
from paraph.experiments.bertolini.protocol import BASE_REFERENCES, QUICK, Protocol, split_corpus
from paraph.experiments.bertolini.study import Study, run_study
from paraph.experiments.output import Cell, Section, claims_table, make_folder, write_report
from paraph.training.graphometric.trials import KINDS, Validation


def reproduce(sources: Sequence[Path], out: Path, *, seed: int = 0, quick: bool = False) -> Path:
    """Write the report with its CSV and JSON files into `out`, and return the report's path."""
    samples = read_corpora(sources)
    make_folder(out)
    protocol, rng = QUICK if quick else Protocol(), np.random.default_rng(seed)
    study = run_study(split_corpus(samples, protocol, rng), protocol, rng)
    return write_report(
        out,
        "Ensembles of graphometric classifiers",
        _sections(study, rng),
        subtitle="The experiments of Bertolini, Oliveira, Justino and Sabourin (2010)",
        facts={"Corpus": ", ".join(source.resolve().name for source in sources), "Seed": seed, **_facts(study)},
        notes=_notes(study),
    )


def _sections(study: Study, rng: np.random.Generator) -> list[Section]:
    chosen = "How often each classifier was chosen, in percent of the searches at every number of references."
    return [
        Section(
            "The paper's claims",
            "A claim holds if its side has the lower overall error, and the 95% interval of the difference over "
            "resampled test signers, in brackets, lies below zero.",
            tables=[claims_table(judge_claims(study, rng))],
        ),
        Section(
            "Single classifiers",
            f"With {BASE_REFERENCES} references. Validation set I holds genuine signatures and random forgeries, "
            "and set II every kind of forgery. The overall error is the mean of the rates beside it.",
            [figures.singles(study, validation) for validation in Validation],
            [tables.best_singles(study), tables.all_singles(study)],
        ),
        Section(
            "Ensembles",
            f"Means over {study.protocol.replications} searches. Each threshold has the least overall error on the "
            "validation set that chose the ensemble. TPR at 10% is the share of genuine signatures accepted while a "
            "tenth of the forgeries are.",
            tables=[
                *(tables.ensembles(study, validation) for validation in tables.TABLE_NUMBERS),
                tables.left_out(study),
                tables.searches(study),
            ],
        ),
        Section("Fitness functions", "Ensembles chosen on validation set II.", *figures.fitness_curves(study)),
        *(
            Section(f"Classifiers chosen on set {each}", chosen, *figures.selections(study, each))
            for each in Validation
        ),
        Section(
            "Fusion rules",
            f"All 64 classifiers with {BASE_REFERENCES} references, and thresholds from validation set II.",
            tables=[tables.fusions(study)],
        ),
    ]


def _facts(study: Study) -> dict[str, Cell]:
    split = study.split
    return {
        "Training signers": len(split.training),
        "Validation signers": len(split.validation),
        "Test signers": len(split.test),
        "Positive pairs": study.pairs[0],
        "Negative pairs": study.pairs[1],
        "Cross-validation folds": study.protocol.folds,
        "Searches": len(study.ensembles()),
        "Searches without curvature": len(study.ensembles(curvature=False)),
        "Generations": study.protocol.evolution.generations,
        "Unusable images skipped": split.unusable,
    }


def _notes(study: Study) -> list[str]:
    absent = np.compress(np.isnan(error_rates(study.ensembles())), KINDS)
    notes = [f"The test signers have no {kind} forgeries, so the overall error averages the rest." for kind in absent]
    if study.protocol is QUICK:
        notes.append("A quick run has few signers and short searches. Its figures only show that everything works.")
    return notes
