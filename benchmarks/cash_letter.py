"""A cash letter's rate against the library's on one core, and its memory at ten times the size.

`python -m benchmarks.cash_letter CHEQUES` runs it at another size.
"""

import itertools
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.harness import measure_command, median_seconds, note
from paraph import Registry, UnusableImage, x9
from paraph.registry import enrol_all, read_offers, usable_cores
from paraph.synthesis.cash_letter import ENVELOPE, MANDATES, REFERENCES, write_cash_letter

CHEQUES, CHEQUES_A_SIGNER, SAMPLE = 10_000, 20, 400
REAL_ONE_IN = 50


def run(scratch, cheques=CHEQUES):
    with ProcessPoolExecutor(usable_cores()) as pool:
        signers, mapper = max(4, cheques // CHEQUES_A_SIGNER), partial(pool.map, chunksize=50)
        day = write_cash_letter(scratch, cheques=cheques, signers=signers, references=5, mapper=mapper)
    with Registry(scratch / "paraph.db") as registry:
        list(enrol_all(registry, read_offers(scratch / REFERENCES)))
        registry.accounts.import_table(scratch / MANDATES)
        _rates(registry, day, cheques)
    seconds = median_seconds(lambda: sum(1 for _ in x9.read_cheques(day)), 1)
    note("read the file and check its totals", f"{cheques / seconds:.0f}/s")
    for length in cheques, 10 * cheques:
        arguments = _arguments(_mostly_unreadable(day, length))
        measure_command(f"paraph batch, {length:,} cheques, most unreadable", *arguments, repeats=1)


def _rates(registry, day, cheques):
    """The library is given each front, and the profiles of its account's holders ready made."""
    verifier, sample = registry.verifier, []
    for cheque in itertools.islice(x9.read_cheques(day), SAMPLE):
        rules = registry.accounts.get(cheque.code_line.account_and_serial()[0]).rules
        sample.append((cheque.front, {signer for rule in rules for signer in rule.signers}))
    profiles = {name: verifier.enroll(day.parent / REFERENCES / name) for name in set().union(*dict(sample).values())}

    def one_core():
        start = time.perf_counter()
        for front, holders in sample:
            try:
                signatures = verifier.extract_all(front)
            except UnusableImage:
                continue
            for name in holders:
                verifier.verify(signatures, profiles[name])
        return len(sample) / (time.perf_counter() - start)

    os.sync()  # or the disk would still be writing the references during the batch
    # Start-up is included. Memory is not watched here, as the watcher would take part of a core.
    command = [sys.executable, "-m", "paraph", *_arguments(day)]
    before = one_core()
    rate = cheques / median_seconds(lambda: subprocess.run(command, check=True, capture_output=True), 1)
    library, cores = (before + one_core()) / 2, usable_cores()
    note("library on one core", f"{library:.0f}/s")
    note(f"paraph batch, a cash letter of {cheques:,} cheques", f"{rate:.0f}/s")
    note(f"  as a share of {cores} times the library's (85% or more)", f"{rate / library / cores:.0%}")


def _mostly_unreadable(day, length):
    """Or the long one would take half an hour. Every item has a serial and a file of its own, and is logged."""

    def items():
        cheques = itertools.chain.from_iterable(map(x9.read_cheques, itertools.repeat(day)))
        for number, cheque in zip(range(length, 2 * length), cheques, strict=False):
            code_line = replace(cheque.code_line, auxiliary=f"9{number}")
            front = (bytes(2000) if number % REAL_ONE_IN else cheque.front) + b"%d" % number
            yield x9.presented(ENVELOPE, str(number), code_line, cheque.amount, front, b"back")

    with (path := day.with_name(f"{length}.x937")).open("wb") as file:
        x9.write_file(file, ENVELOPE, items())
    return path


def _arguments(cash_letter):
    folder = cash_letter.parent
    return "batch", cash_letter, "--out", folder / "results.csv", "--registry", folder / "paraph.db"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        run(Path(folder), int(sys.argv[1]))
