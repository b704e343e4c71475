"""A day at a cheque desk, on generated accounts: enrol, import the mandates, and clear a cash letter."""

import shutil
from pathlib import Path

from paraph.batch import Summary, run_batch
from paraph.registry import Registry, read_offers
from paraph.synthesis.cash_letter import CASH_LETTER, MANDATES, REFERENCES, RUN, write_cash_letter

RESULTS = "results.csv"
SIGNERS = 6
CLERK = "scanner"


def write_day(folder: Path, cheques: int = RUN) -> None:
    """`folder` is the demo's own, and is replaced."""
    if folder.exists():
        shutil.rmtree(folder)
    write_cash_letter(folder, cheques=cheques, signers=SIGNERS)


def clear_day(registry: Registry, folder: Path) -> Summary:
    for signer, images in read_offers(folder / REFERENCES).items():
        registry.enroll(signer, images, by=CLERK)
    registry.accounts.import_table(folder / MANDATES, by=CLERK)
    return run_batch(registry, folder / CASH_LETTER, folder / RESULTS, workers=0, by=CLERK, progress=True)
