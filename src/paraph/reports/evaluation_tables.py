"""An evaluation's figures as tables of text, the same on a page and in a terminal."""

from collections import Counter
from dataclasses import dataclass

from paraph.evaluation.study import Evaluation
from paraph.evaluation.summary import Estimate
from paraph.reports.wording import percent, policy_meaning


@dataclass(frozen=True)
class Cell:
    figure: str
    interval: str = ""


@dataclass(frozen=True)
class Table:
    title: str
    columns: list[str]
    rows: dict[str, list[Cell]]
    note: str


def overview(evaluation: Evaluation) -> dict[str, str]:
    protocol = evaluation.protocol
    return {
        "Signers tested": f"{evaluation.signers:,}",
        "Images": ", ".join(f"{count:,} {kind}" for kind, count in evaluation.images.items()),
        "References": str(protocol.references),
        "Draws": str(protocol.draws),
        "Seed": str(protocol.seed),
        "Model": evaluation.model,
    }


def tables(evaluation: Evaluation) -> list[Table]:
    return [_separation_table(evaluation), _decision_table(evaluation)]


def _separation_table(evaluation: Evaluation) -> Table:
    kinds = list(evaluation.forgeries.values())
    rows = {
        "Equal error, global": [_share(each.equal_error_global) for each in kinds],
        "Equal error, per signer": [_share(each.equal_error_per_signer) for each in kinds],
        "AUC": [_share(each.auc) for each in kinds],
        "Cllr, in bits": [_cell(each.cllr, 1, 2) for each in kinds],
    }
    for rate in kinds[0].genuine_accepted_at:
        label = f"Accepted at {percent(rate)} FAR"
        rows[label] = [_share(each.genuine_accepted_at[rate]) for each in kinds]
    note = (
        "Ranges are 95% intervals from resampling signers. The global equal error uses one threshold for all. "
        "The one per signer fits each threshold in hindsight, which no deployment can. "
        "Accepted at 1% FAR is the share of genuine signatures that pass when 1% of the forgeries do."
    )
    return Table(
        "Genuine against each kind of forgery (%)", [kind.capitalize() for kind in evaluation.forgeries], rows, note
    )


def _decision_table(evaluation: Evaluation) -> Table:
    kinds, unusable = evaluation.decisions, Counter(each.kind for each in evaluation.audit.unusable)
    rows = {
        "Accepted": [_share(each.accept) for each in kinds.values()],
        "Reviewed": [_share(each.review) for each in kinds.values()],
        "Rejected": [_share(each.reject) for each in kinds.values()],
        "Unusable": [_share(each.unusable) for each in kinds.values()],
        "Unusable, files": [Cell(f"{unusable[kind]:,}" if kind in evaluation.images else "") for kind in kinds],
        "Trials, count": [Cell(f"{each.trials:,}") for each in kinds.values()],
    }
    note = f"Policy: {policy_meaning(evaluation.policy).lower()}."
    return Table("Decisions on each kind of signature (%)", [kind.capitalize() for kind in kinds], rows, note)


def _share(estimate: Estimate | None) -> Cell:
    return _cell(estimate, 100, 1) if estimate else Cell("too few")


def _cell(estimate: Estimate, factor: int, decimals: int) -> Cell:
    numbers = estimate.value, estimate.low, estimate.high
    value, *ends = (f"{factor * each:z.{decimals}f}" for each in numbers if each is not None)
    # When every signer agrees, resampling finds no spread, which is not to say that there is none.
    return Cell(value, f"({'-'.join(ends)})" if len(set(ends)) > 1 else "")
