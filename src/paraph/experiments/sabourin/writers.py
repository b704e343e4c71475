"""Draw the writers from a corpus, and encode their genuine signatures."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from paraph.errors import ParaphError, UnusableImage
from paraph.evaluation.corpus import Sample, genuine_by_signer
from paraph.experiments.sabourin.protocol import MOST_SAMPLES, QUICK, Protocol
from paraph.ink.find import find_ink
from paraph.methods.shadow_code.shadows import Codes, encode
from paraph.progress import progress_bar


@dataclass(frozen=True, eq=False)
class Writers:
    """`learning` and `test` are the halves of each writer's signatures, of shape (writers, signatures, bars)."""

    names: list[str]
    learning: Codes
    test: Codes
    unusable: int


def draw_writers(samples: Sequence[Sample], protocol: Protocol, rng: np.random.Generator) -> Writers:
    """Only the drawn writers' images are read. One left short by unusable images gives way to the next."""
    candidates = _candidates(samples, protocol)
    drawn: dict[str, list[Codes]] = {}
    unusable = 0
    with progress_bar() as bar:
        task = bar.add_task("Reading writers", total=protocol.writers)
        for index in rng.permutation(len(candidates)):
            own = candidates[index]
            codes = [code for sample in own if (code := _code(sample)) is not None]
            unusable += len(own) - len(codes)
            if len(codes) >= protocol.least_samples:
                drawn[own[0].signer] = codes
                bar.advance(task)
            if len(drawn) == protocol.writers:
                break
        else:
            raise _too_small(protocol, f"has {len(drawn)}, since {unusable} of its images are unusable")
    half = min(map(len, drawn.values())) // 2
    learning = np.array([codes[:half] for codes in drawn.values()])
    return Writers(list(drawn), learning, np.array([codes[-half:] for codes in drawn.values()]), unusable)


def _candidates(samples: Sequence[Sample], protocol: Protocol) -> list[list[Sample]]:
    genuine = genuine_by_signer(samples)
    # Two writers of the same name are no random forgery of each other.
    by_name = {own[0].name: own[:MOST_SAMPLES] for own in genuine if len(own) >= protocol.least_samples}
    if len(by_name) < protocol.writers:
        most = max(map(len, genuine), default=0)
        raise _too_small(protocol, f"has {len(by_name)} (it has {len(genuine)} writers in all, with up to {most} each)")
    return list(by_name.values())


def _code(sample: Sample) -> Codes | None:
    try:
        return encode(find_ink(sample.path))
    except UnusableImage:
        return None


def _too_small(protocol: Protocol, found: str) -> ParaphError:
    smaller = f", or use --quick, which needs {QUICK.writers} writers with {QUICK.least_samples}"
    return ParaphError(
        f"The experiments need {protocol.writers} writers with {protocol.least_samples} or more genuine signatures "
        f"each, and the corpus {found}. Add signatures{'' if protocol == QUICK else smaller}."
    )
