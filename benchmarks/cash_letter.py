"""A cash letter's rate against the library's on one core, and its memory against one a tenth the size.

`python -m benchmarks.cash_letter CHEQUES` runs it at another size.
"""

import csv
import itertools
import math
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.batch import batch_arguments, clone_signers, compare_with_library
from benchmarks.harness import measure_command, median_seconds, note
from paraph import Registry, UnusableImage, x9
from paraph.registry import enrol_all, every, read_offers, usable_cores
from paraph.synthesis.cash_letter import ENVELOPE, MANDATES, REFERENCES, write_cash_letter

CHEQUES, CHEQUES_A_SIGNER = 10_000, 20
MAX_DRAWN = 200  # drawing a cheque takes as long as scoring it, so each serves many accounts


def run(scratch, cheques=CHEQUES):
    count = min(MAX_DRAWN, cheques)
    with ProcessPoolExecutor(usable_cores()) as pool:
        signers, mapper = max(4, count // CHEQUES_A_SIGNER), partial(pool.map, chunksize=10)
        day = write_cash_letter(scratch, cheques=count, signers=signers, references=5, mapper=mapper)
    drawn, branches = list(x9.read_cheques(day)), itertools.count(100)
    with Registry(scratch / "paraph.db") as registry:
        list(enrol_all(registry, read_offers(scratch / REFERENCES)))
        registry.accounts.import_table(scratch / MANDATES)
        accounts = {account.id: account.rules for account in every(registry.accounts.list)}
        short, long = (_repeated(registry, accounts, drawn, size, branches) for size in (cheques // 10, cheques))
        verify = _library(registry.verifier, accounts, scratch / REFERENCES)
    measure_command(f"paraph batch, {cheques // 10:,} cheques", *batch_arguments(short), repeats=1)
    compare_with_library(f"{cheques:,} cheques", long, cheques, verify, drawn)
    seconds = median_seconds(lambda: sum(1 for _ in x9.read_cheques(long)), 1)
    note("read the file and check its totals", f"{cheques / seconds:.0f}/s")


def _library(verifier, accounts, references):
    """It is given each front, and the profiles of its account's holders ready made."""
    profiles = {folder.name: verifier.enroll(folder) for folder in references.iterdir()}

    def verify(cheque):
        try:
            signatures = verifier.extract_all(cheque.front)
        except UnusableImage:
            return
        for name in _holders(accounts[cheque.code_line.account_and_serial()[0]]):
            verifier.verify(signatures, profiles[name])

    return verify


def _repeated(registry, accounts, drawn, size, branches):
    """A cash letter in which each branch presents the drawn cheques, as files, accounts and signers of its own."""
    own = list(itertools.islice(branches, math.ceil(size / len(drawn))))
    path = registry.database.file.with_name(f"{size}.x937")
    _open_accounts(registry, accounts, own, path.with_suffix(".csv"))

    def items():
        # In this order a signer's cheques lie far apart, as on a real day.
        for number, (cheque, branch) in enumerate(itertools.islice(itertools.product(drawn, own), size)):
            code_line = replace(cheque.code_line, on_us=f"{branch}{cheque.code_line.on_us}")
            yield x9.presented(ENVELOPE, str(number), code_line, cheque.amount, cheque.front + b"%d" % branch, b"back")

    with path.open("wb") as file:
        x9.write_file(file, ENVELOPE, items())
    return path


def _open_accounts(registry, accounts, branches, table):
    holders = _holders(itertools.chain(*accounts.values()))
    clone_signers(registry, [f"{name}/{branch}" for branch in branches for name in holders])
    rows = (
        (f"{branch}{account}", "|".join(f"{name}/{branch}" for name in rule.signers), rule.needed, rule.above)
        for branch in branches
        for account, rules in accounts.items()
        for rule in rules
    )
    with table.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("account", "signers", "needed", "above"), *rows])
    registry.accounts.import_table(table)


def _holders(rules):
    return {signer for rule in rules for signer in rule.signers}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        run(Path(folder), int(sys.argv[1]))
