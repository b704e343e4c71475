"""`identify` among 100,000 signers, and what the search adds to an enrolment."""

import itertools

import numpy as np
from sqlalchemy import insert, select

from benchmarks.harness import measure, measure_command, note
from paraph import Registry
from paraph.registry.signers.identification import SHORTLIST
from paraph.registry.signers.index import SignerIndex
from paraph.registry.storage import schema
from paraph.synthesis import Hand

SIGNERS, HANDS, REFERENCES, SEARCHES = 100_000, 100, 5, 30


def run(scratch):
    files = [scratch / f"{seed}.png" for seed in range(SEARCHES + 1)]
    for seed, file in enumerate(files):
        Hand(seed).genuine(9).save(file)
    with Registry(scratch / "registry.db") as registry:
        for seed in range(HANDS):
            registry.enroll(f"hand {seed}", [Hand(seed).genuine(index) for index in range(REFERENCES)])
        _add_vectors(registry)
        _add_references(registry, files)

        measure("the first search, which loads the index", lambda: registry.identify(files[-1]), repeats=1)
        firsts, queue = [], itertools.cycle(files[:SEARCHES])

        def search():
            registry.profiles.clear()  # as among so many real signers, whose profiles are seldom in memory
            firsts.append(registry.identify(next(queue))[0].signer)

        measure(f"identify among {SIGNERS:,} signers (at most 300 ms)", search, repeats=SEARCHES - 1)
        note("the right signer is first", f"{np.mean([each == f'hand {n}' for n, each in enumerate(firsts)]):.0%}")
        new = iter([(f"new {n}", [Hand(1000 + n).genuine(index) for index in range(REFERENCES)]) for n in range(6)])
        measure("enrol one more, with the search for their hand", lambda: registry.enroll(*next(new)), repeats=5)
    measure_command("cold paraph identify", "identify", files[0], "--registry", scratch / "registry.db", repeats=3)


def _add_vectors(registry):
    """Drawing every hand would take hours, so the others' vectors are random, with the hands' mean and covariance."""
    with registry.database.writing() as connection:
        stored = connection.execute(select(schema.signer_vectors)).all()
        real = np.array([np.frombuffer(row.vector, np.int8) for row in stored], np.float32)
        mixtures = np.random.default_rng(0).standard_normal((SIGNERS - HANDS, HANDS), np.float32) / HANDS**0.5
        vectors = (real.mean(axis=0) + mixtures @ (real - real.mean(axis=0))).clip(-127, 127).astype(np.int8)
        names = [f"{number:06}" for number in range(len(vectors))]
        people = [{"id": name, "search_key": name, "enrolled_at": schema.now()} for name in names]
        connection.execute(insert(schema.signers), people)
        rows = [{"signer": n, "key": stored[0].key, "vector": v.tobytes()} for n, v in zip(names, vectors, strict=True)]
        connection.execute(insert(schema.signer_vectors), rows)


def _add_references(registry, files):
    """Whoever can be shortlisted gets real templates, those of the last hand. All of them would fill a disk."""
    index = SignerIndex(registry.database, registry.verifier)
    shortlists = (index.nearest([registry.verifier.extract(file)], SHORTLIST)[0] for file in files)
    names = {name for shortlist in shortlists for name in shortlist if name.isdigit()}
    with registry.database.writing() as connection:
        for row in connection.execute(select(schema.references).filter_by(signer=f"hand {HANDS - 1}")).all():
            template = connection.execute(select(schema.templates).filter_by(reference=row.id)).one()._asdict()
            for name in names:
                copy = {key: value for key, value in row._asdict().items() if key != "id"} | {"signer": name}
                (number,) = connection.execute(insert(schema.references), copy).inserted_primary_key
                connection.execute(insert(schema.templates), template | {"reference": number})
