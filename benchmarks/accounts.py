"""A decision on an account, with 1,000 accounts on file and with 100,000."""

import itertools
import statistics
import time

from benchmarks.harness import measure, note
from benchmarks.registry import ROUNDS, SIZES, fill
from paraph import Registry
from paraph.batch import run_batch
from paraph.registry import Rule
from paraph.synthesis import Hand

HOLDERS = 3
ITEMS = 20  # in a batch


def run(scratch):
    hands = {f"holder {number}": Hand(number) for number in range(HOLDERS)}
    # Each decision gets a signature of its own, or it would be a repeat.
    cheques = [scratch / f"{index}.png" for index in range(ROUNDS + 3 * ITEMS)]
    for index, path in enumerate(cheques):
        hands["holder 0"].genuine(5 + index).save(path)
    registries = [_registry(scratch, size, hands) for size in SIZES]
    _compare("one decision", registries, _decide, cheques[:ROUNDS])
    lists = [scratch / f"{number}.csv" for number in range(3)]
    rest = iter(cheques[ROUNDS:])
    for table in lists:
        rows = (f"{path.stem},real,250,{path}\n" for path in itertools.islice(rest, ITEMS))
        table.write_text("".join(["id,account,amount,image\n", *rows]))
    _compare(f"a batch of {ITEMS}", registries, _clear, lists)


def _registry(scratch, size, hands):
    """Each account has two rules, a signer of its own with five references, and a case."""
    registry = Registry(scratch / f"{size}.db")
    registry.enroll("real", [Hand(99).genuine(index) for index in range(5)])
    registry.verify(Hand(99).genuine(5), "real", force_review=True)
    fill(registry, size)
    rows = (
        f"{n:06},{n:06}|{n + 1:06},{needed},{above}\n" for n in range(size) for needed, above in [(1, ""), (2, 10_000)]
    )
    (table := scratch / "mandates.csv").write_text("".join(["account,signers,needed,above\n", *rows]))
    measure(f"import the mandates of {size:,} accounts", lambda: registry.accounts.import_table(table), repeats=1)
    for name, hand in hands.items():
        registry.enroll(name, [hand.genuine(index) for index in range(5)])
    registry.accounts.replace("real", [Rule(tuple(hands)), Rule(tuple(hands), 2, 10_000)])
    return registry


def _compare(label, registries, action, inputs):
    # In turns, so that a busy moment slows both alike.
    rounds = [[_seconds(action, registry, each) for registry in registries] for each in inputs]
    small, large = map(statistics.median, zip(*rounds, strict=True))
    for size, seconds in zip(SIZES, (small, large), strict=True):
        note(f"{label}, {HOLDERS} holders, {size:,} accounts", f"{seconds * 1000:.1f} ms")
    note(f"large over small: {label} (at most 1.5)", f"{large / small:.2f}")


def _seconds(action, registry, given):
    vars(registry).pop("profiles", None)  # as on a real day, the holders' profiles are not in memory
    start = time.perf_counter()
    action(registry, given)
    return time.perf_counter() - start


def _decide(registry, cheque):
    registry.verify(cheque, account="real", amount=250)


def _clear(registry, table):
    run_batch(registry, table, table.with_name("results.csv"), workers=0)
