import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from paraph.cli import options

if TYPE_CHECKING:
    from paraph.training.tuning import Tuning


@click.command()
@click.argument(
    "corpora", type=options.PATH, nargs=-1, required=True, help="Manifests or folders of your own signatures."
)
@options.out("FOLDER", "Where to put the tuned model.")
@options.method
@options.model
@options.seed
@options.as_json
def calibrate(
    corpora: tuple[Path, ...], out: Path, method: str | None, model: Path | None, seed: int, as_json: bool
) -> None:
    """Tune the policy to your signers and scanner. Forgeries are optional."""
    from paraph.model import load_model
    from paraph.training.tuning import tune_model

    tuning = tune_model(load_model(method, model), corpora, out, seed=seed)
    if as_json:
        print(json.dumps(asdict(tuning)))
    else:
        _print(tuning)
        print(f"\nSaved the model. Use it with --model {out}")


def _print(tuning: "Tuning") -> None:
    from paraph.reports.terminal import print_table

    print(
        f"{tuning.signers} signers, {tuning.genuine} genuine signatures and {tuning.skilled} skilled forgeries; "
        f"{tuning.unusable} unusable images left out.\n"
    )
    rows = [
        [
            str(each.references),
            each.kind,
            f"{each.accepted_before:.1%} to {each.accepted:.1%}",
            f"{each.rejected_before:.1%} to {each.rejected:.1%}",
        ]
        for each in tuning.shares
    ]
    print_table(["References", "Kind", "Accepted", "Rejected"], rows, numbers=[0, 2, 3])
    print("\nThat is the default policy on the sample itself, before and after. New signers may fare worse.")
    for name, lowest in ("false-accept", tuning.lowest_false_accept), ("false-reject", tuning.lowest_false_reject):
        if lowest is None:
            print(f"Without skilled forgeries, the sample cannot vouch for any {name} rate.")
        else:
            print(f"With 95% confidence, the sample can vouch for {name} rates of {lowest:.2%} or more.")
    print("For lower rates, a threshold was kept or made stricter, never loosened.")
