"""A batch's rate against the library's on one core, and its memory as the batch grows."""

import itertools
import os

from benchmarks.harness import measure_command, median_seconds, note
from paraph import Registry, Template
from paraph.registry import usable_cores
from paraph.synthesis import write_corpus

HANDS, ITEMS, SAMPLE = 40, 10_000, 600
LENGTHS = 10_000, 100_000


def run(scratch):
    write_corpus(scratch, signers=HANDS, genuine=10, skilled=5, simple=0)
    names = sorted(folder.name for folder in scratch.glob("signer-*"))
    crops = [(name, path) for name in names for path in sorted((scratch / name).glob("*/*.png"))[5:]]
    crops.sort(key=lambda crop: (crop[1].name, crop[0]))  # so that a signer's items lie far apart
    with Registry(scratch / "paraph.db") as registry:
        for name in names:
            registry.enroll(name, sorted((scratch / name / "genuine").iterdir())[:5])
        rates(scratch, registry, crops)
    memory(scratch, crops)


def rates(scratch, registry, crops):
    """As on a real day, each item is another signer's, so the library too builds a profile for each."""
    verifier, stored = registry.verifier, {}
    for signer in registry.signers.list().items:
        stored[signer.id] = [each.data for each in registry.templates.fetch([r.id for r in signer.active]).values()]

    def enrol(name):
        return verifier.enroll([Template.from_bytes(data) for data in stored[name]])

    items = [(f"{name}/{number}", path) for number, (name, path) in enumerate(_distinct(crops))]
    clone_signers(registry, [name for name, _ in items])
    sample = list(itertools.islice(itertools.cycle(crops), SAMPLE))
    what, table = f"{ITEMS:,} crops of as many signers", _table(scratch, items)
    compare_with_library(what, table, ITEMS, lambda crop: verifier.verify(crop[1], enrol(crop[0])), sample)


def compare_with_library(what, file, count, verify, sample):
    """Time the batch of `count` items, start-up included. The library takes the `sample` before it and after."""

    def one_core():
        return len(sample) / median_seconds(lambda: list(map(verify, sample)), 1)

    os.sync()  # or the disk would still be writing the references during the batch
    before = one_core()
    rate = count / measure_command(f"paraph batch, {what}", *batch_arguments(file), repeats=1)
    library, cores = (before + one_core()) / 2, usable_cores()
    note("  its rate", f"{rate:.0f}/s")
    note("  the library's on one core", f"{library:.0f}/s")
    note(f"  as a share of {cores} times the library's (85% or more)", f"{rate / library / cores:.0%}")


def memory(scratch, crops):
    """Only one item in fifty is a signature, or the long batch would take minutes. All take the same path."""
    (scratch / "junk.png").write_bytes(b"junk")
    for length in LENGTHS:
        cycle = enumerate(itertools.islice(itertools.cycle(crops), length))
        items = [(name, scratch / "junk.png" if number % 50 else path) for number, (name, path) in cycle]
        arguments = batch_arguments(_table(scratch, items))
        measure_command(f"paraph batch, {length:,} items, most unreadable", *arguments, repeats=1)


def _distinct(crops):
    """Copies that differ in a trailing number, so that the registry must store each."""
    copies = []
    for number, (name, path) in enumerate(itertools.islice(itertools.cycle(crops), ITEMS)):
        copies.append((name, path.with_name(f"copy-{number}.png")))
        copies[-1][1].write_bytes(path.read_bytes() + b"%d" % number)
    return copies


def clone_signers(registry, names):
    """Give "signer-001/7" the references and templates of "signer-001"."""
    statements = [
        "INSERT INTO signers SELECT :new, enrolled_at, :new FROM signers WHERE id = :old",
        "INSERT INTO signer_references (signer, name, image, added_at, added_by) "
        "SELECT :new, id, image, added_at, added_by FROM signer_references WHERE signer = :old",
        "INSERT INTO templates SELECT id, method, key, padding, data FROM signer_references "
        "CROSS JOIN templates ON reference = CAST(name AS INTEGER) WHERE signer = :new",
    ]
    with registry.database.writing() as connection:
        for statement in statements:
            connection.exec_driver_sql(statement, [{"new": name, "old": name.split("/")[0]} for name in names])
    registry.database.scrub()


def batch_arguments(file):
    return "batch", file, "--out", file.with_name("results.csv"), "--registry", file.with_name("paraph.db")


def _table(scratch, items):
    table = scratch / f"{len(items)}.csv"
    table.write_text("id,signer,image\n" + "".join(f"{n},{name},{path}\n" for n, (name, path) in enumerate(items)))
    return table
