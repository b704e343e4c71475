"""`verify --signer` and the review queue, with 1,000 signers on file and with 100,000."""

import itertools
import statistics
from functools import partial

from benchmarks.harness import measure, measure_command, median_seconds, note
from paraph import Registry
from paraph.registry.storage import schema
from paraph.synthesis import Hand

SIZES = 1_000, 100_000
ROUNDS = 40
NUMBERS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {})"


def run(scratch):
    hand, questioned = Hand(1), scratch / "questioned.png"
    references = [hand.genuine(index) for index in range(5)]
    hand.genuine(5).save(questioned)
    actions = {}
    for size in SIZES:
        registry = Registry(scratch / f"{size}.db")
        registry.enroll("real", references)
        registry.verify(questioned, "real", force_review=True)
        fill(registry, size)
        actions[size] = {
            "verify, profile not in memory": partial(_verify_afresh, registry, questioned),
            "claim and decide a case": partial(_review, registry),
            "a page of signers": partial(registry.signers.list, after=f"{size // 2:06}"),
            "dashboard": registry.dashboard,
        }
        for label, action in actions[size].items():
            measure(f"{label}, {size:,} signers", action)

    commands = [
        measure_command(
            f"paraph verify --signer, {size:,} signers",
            *("verify", questioned, "--signer", "real", "--registry", scratch / f"{size}.db"),
        )
        for size in SIZES
    ]
    note("large over small: paraph verify --signer (at most 1.5)", f"{commands[1] / commands[0]:.2f}")
    for label in itertools.islice(actions[SIZES[0]], 2):
        # In turns, so that a busy moment slows both alike.
        rounds = [[median_seconds(actions[size][label], 1) for size in SIZES] for _ in range(ROUNDS)]
        small, large = map(statistics.median, zip(*rounds, strict=True))
        note(f"large over small: {label}", f"{large / small:.2f}")


def _verify_afresh(registry, questioned):
    del registry.profiles
    registry.verify(questioned, "real")


def _review(registry):
    case, _ = registry.queue.claim("ann", 2)
    registry.reviews.decide(case.id, "reject", by="ann")


def fill(registry, size):
    """Five references and a case for each signer; the newest fifth of the cases wait for a person.

    The rows and indexes are real, but the images and templates are stubs: real ones would fill a disk.
    """
    numbers, name = NUMBERS.format(size), "printf('%06d', i)"
    own = {"id": "i + 1", "signer": name, "signers": f"json_array({name})", "label": name, "image": name}
    own["status"] = f"iif(i > {size * 0.8}, 'waiting', 'closed')"
    case = ", ".join(own.get(column.name, f'cases."{column.name}"') for column in schema.cases.c)
    columns = ", ".join(f'"{column.name}"' for column in schema.cases.c)
    statements = [
        f"{numbers} INSERT INTO signers SELECT {name}, enrolled_at, {name} FROM n, (SELECT enrolled_at FROM signers)",
        f"{numbers} INSERT INTO images SELECT {name}, x'', x'00' FROM n",
        f"{numbers} INSERT INTO signer_references (signer, name, image, added_at, added_by) SELECT {name}, name, "
        f"{name}, added_at, added_by FROM n CROSS JOIN (SELECT * FROM signer_references WHERE signer = 'real' LIMIT 5)",
        "INSERT INTO templates SELECT id, 'strokes', 'stub', x'', x'00' FROM signer_references WHERE signer <> 'real'",
        f"{numbers} INSERT INTO cases ({columns}) SELECT {case} FROM n CROSS JOIN cases WHERE cases.id = 1",
        f"{numbers} INSERT INTO case_signers SELECT {name}, i + 1, 1 FROM n",
        f"{numbers} INSERT INTO presentations SELECT {name}, i + 1, 0, randomblob(16), randomblob(32) FROM n",
        f"UPDATE case_counter SET last = {size + 1}",
    ]
    with registry.database.writing() as connection:
        for statement in statements:
            connection.exec_driver_sql(statement)
    registry.database.scrub()
