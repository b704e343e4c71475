from contextlib import closing

import pytest
from service.jobs import crash
from starlette.exceptions import HTTPException

from paraph import Registry, UnusableImage
from paraph.service.unlogged import compare, try_signature
from paraph.service.workers import Workers


def test_a_worker_answers_as_this_process_would_and_is_replaced_after_a_crash(office, signature):
    office.audit_share, image = 1, signature(1, 4).read_bytes()
    with closing(Workers(office, 1)) as workers:
        assert workers.run(try_signature, image, "ann", None, None) == try_signature(office, image, "ann", None, None)
        with pytest.raises(UnusableImage, match=r"bad\.png cannot be a reference"):
            workers.run(compare, image, [("bad.png", b"junk")], None, None)
        with pytest.raises(RuntimeError, match="TypeError"):
            workers.run(compare)
        with pytest.raises(HTTPException, match="A worker died"):
            workers.run(crash)
        case = workers.run(Registry.verify, image, "ann")
    assert (case, case.audit) == (office.cases.get(1), True)
