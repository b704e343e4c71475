"""A real `paraph serve` on loopback: one request at a time, and then 32 clients at once."""

import io
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count

import httpx
import psutil
from PIL import Image

import paraph
from benchmarks.harness import measure, note
from paraph.registry.signers.profiles import MAX_TEMPLATES
from paraph.synthesis import Hand
from tests.locate.documents import contract, signature
from tests.service.running import LeanClient, announced, paraph_serving

CLIENTS, SECONDS = 32, 20
HANDS, REFERENCES, ROUNDS = 8, 5, 24
SIGNERS = MAX_TEMPLATES // REFERENCES + 2 * CLIENTS  # too many to stay in memory, as on a real day


def run(scratch):
    hands = [Hand(seed) for seed in range(HANDS)]
    references = [[_png(hand.genuine(index)) for index in range(REFERENCES)] for hand in hands]
    with paraph.Registry(scratch / "paraph.db") as registry:
        for signer in range(SIGNERS):
            registry.enroll(str(signer), references[signer % HANDS])
    # A signer gets a fresh signature in each round, as on a real day, and not a replay.
    crops = [[_png(hand.genuine(REFERENCES + index)) for index in range(ROUNDS)] for hand in hands]
    page, numbers = _png(contract(signature(0))[0]), count()

    def verify(client, image=None):
        """Bytes after its end make each file a new one, which has to be stored."""
        number = next(numbers)
        signer = 0 if image else number % SIGNERS
        crop = crops[signer % HANDS][number // SIGNERS % ROUNDS]
        return client.verify((image or crop) + str(number).encode(), str(signer), str(number))

    with paraph_serving(scratch, "serve", "--registry", "paraph.db") as (process, said):
        url, secret = announced(said)
        admin = httpx.Client(base_url=url, headers={"Authorization": f"Bearer {secret}"}, trust_env=False)
        with closing(LeanClient(url, secret)) as client, admin:
            for name, image, file in ("a crop", None, crops[0][0]), ("an A4 page at 300 dpi", page, page):
                evidence = f"/v1/cases/{_scored(*verify(client, image))['case']}/evidence"
                measure(
                    f"POST /v1/verify: {name}",
                    lambda image=image: _scored(*verify(client, image)),
                    floor=lambda file=file: Image.open(io.BytesIO(file)).load(),
                    children_only=True,
                )
                measure(
                    "  its pictures for review",
                    lambda at=evidence: admin.get(at).raise_for_status(),
                    children_only=True,
                )
        _press(psutil.Process(process.pid), lambda: closing(LeanClient(url, secret)), verify)


def _press(server, connect, verify):
    processes = [server, *server.children()]
    start, cpu_before = time.perf_counter(), _cpu_seconds(processes)

    def work(_):
        outcomes = []
        with connect() as client:
            while (sent := time.perf_counter()) < start + SECONDS:
                status, answer = verify(client)
                outcomes.append((status == 200 and answer["score"] is not None, time.perf_counter() - sent))
        return outcomes

    with ThreadPoolExecutor(CLIENTS) as pool:
        succeeded, waits = zip(*(each for outcomes in pool.map(work, range(CLIENTS)) for each in outcomes), strict=True)
    seconds, cpu = time.perf_counter() - start, _cpu_seconds(processes) - cpu_before
    percentiles = statistics.quantiles(waits, n=100)
    note(f"{CLIENTS} clients for {SECONDS} s: verifications a second", f"{sum(succeeded) / seconds:.0f}")
    note("  errors", str(succeeded.count(False)))
    note("  median wait", f"{1000 * percentiles[49]:.0f} ms")
    note("  99th percentile", f"{1000 * percentiles[98]:.0f} ms")
    note("  the service's CPU time for each", f"{1000 * cpu / len(waits):.1f} ms")
    note("  its memory", f"{sum(each.memory_info().rss for each in processes) / 1e6:.0f} MB")


def _cpu_seconds(processes):
    return sum(sum(each.cpu_times()[:2]) for each in processes)


def _scored(status, answer):
    if status != 200 or answer["score"] is None:
        raise RuntimeError(answer)
    return answer


def _png(image):
    image.save(file := io.BytesIO(), "PNG")
    return file.getvalue()
