"""The files of an evaluation: a page, its plots, the figures as JSON, and every score."""

from pathlib import Path

from matplotlib.figure import Figure

from paraph.evaluation import metrics, plots
from paraph.evaluation.audit import Audit
from paraph.evaluation.corpus import Kind
from paraph.evaluation.study import Evaluation
from paraph.evaluation.summary import KINDS, scores_of
from paraph.reports.evaluation_tables import overview, tables
from paraph.reports.page import write_page
from paraph.tables import csv_line

REPORT = "report.html"
LOWEST_DRAWN = -6  # strangers score far lower, and would squeeze the rest into a few bars
SCORE_COLUMNS = "signer", "draw", "kind", "path", "score", "decision", "reasons", "trained_on", "references"


def write_evaluation(evaluation: Evaluation, folder: Path, *, corpus: str = "") -> Path:
    """Fill `folder`, and return the page's path."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "summary.json").write_text(evaluation.to_json() + "\n")
    _write_scores(evaluation, folder / "scores.csv")
    pictures = {name: plots.to_svg(figure) for name, figure in _plots(evaluation).items()}
    for name, picture in pictures.items():
        (folder / f"{name}.svg").write_text(picture, encoding="utf-8")
    write_page(
        folder / REPORT,
        "evaluation.html",
        title="Evaluation",
        subtitle=corpus,
        evaluation=evaluation,
        overview=overview(evaluation),
        tables=tables(evaluation),
        plots=pictures,
        findings=_findings(evaluation.audit),
    )
    return folder / REPORT


def _plots(evaluation: Evaluation) -> dict[str, Figure]:
    scores = {kind: scores_of(evaluation.trials, kind) for kind in evaluation.decisions}
    curves = {kind: metrics.roc(scores[Kind.GENUINE], scores[kind]) for kind in evaluation.forgeries}
    thresholds = dict(zip(["reject below", "accept from"], evaluation.thresholds, strict=True))
    xlabel = "Score (log10 likelihood ratio)"
    return {
        "det": plots.det_plot(curves, order=KINDS),
        "roc": plots.roc_plot(curves, order=KINDS),
        "scores": plots.score_plot(scores, thresholds=thresholds, xlabel=xlabel, order=KINDS, floor=LOWEST_DRAWN),
    }


def _findings(audit: Audit) -> dict[str, tuple[list[str], list[tuple]]]:
    def finding(identical: bool, same_label: bool) -> str:
        return f"Same {'bytes' if identical else 'signature'}, {'same' if same_label else 'another'} label"

    duplicates = [(each.path, each.original, finding(each.identical, each.same_label)) for each in audit.duplicates]
    return {
        "Duplicate images": (["Image", "Repeats", "Finding"], duplicates),
        "Unusable images": (["Image", "Reason"], [(each.path, each.reason) for each in audit.unusable]),
    }


def _write_scores(evaluation: Evaluation, path: Path) -> None:
    known = set(evaluation.audit.trained_on)
    with path.open("wb") as file:
        file.write(csv_line(SCORE_COLUMNS))
        for trial in evaluation.trials:
            question = trial.signer, trial.draw, trial.kind, str(trial.path)
            answer = trial.score, trial.decision, " ".join(trial.reasons)
            file.write(csv_line([*question, *answer, int(trial.signer in known), "|".join(map(str, trial.references))]))
