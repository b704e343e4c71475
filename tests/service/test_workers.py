from contextlib import closing

import pytest
from registry.jobs import crash

from paraph import ParaphError
from paraph.registry.workers import Workers
from paraph.service.errors import refusal
from paraph.service.stateless import try_signature


def test_a_worker_explains_as_this_process_would_and_its_death_is_the_servers_fault(office, signature):
    question = signature(1, 4).read_bytes(), "ann", None, None
    with closing(Workers(office, 1)) as workers:
        assert workers.run(try_signature, *question) == try_signature(office, *question)
        with pytest.raises(ParaphError, match="A worker died") as death:
            workers.run(crash)
    assert refusal(death.value).status_code == 500
