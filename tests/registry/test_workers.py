from contextlib import closing

import pytest
from registry.jobs import crash

from paraph import Registry, UnusableImage
from paraph.registry.errors import Crashed
from paraph.registry.workers import Workers


def test_a_worker_acts_as_this_process_would_and_is_replaced_after_a_crash(registry, signature):
    registry.audit_share = 1
    with closing(Workers(registry, 1)) as workers:
        with pytest.raises(UnusableImage, match=r"bad\.png cannot be a reference"):
            workers.run(Registry.enroll, "cy", [b"junk"], names=["bad.png"])
        with pytest.raises(RuntimeError, match="TypeError"):
            workers.run(Registry.verify)
        fatal, next_in_line = workers.submit(crash), workers.submit(Registry.verify, signature(1, 4), "ann")
        assert isinstance(fatal.exception(), Crashed)
        case = next_in_line.result()
    assert (case, case.audit) == (registry.cases.get(1), True)
    assert case.score == pytest.approx(registry.verify(signature(1, 4), "ann").score)
