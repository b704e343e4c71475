import threading

import cv2
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from paraph.threads import single_threaded


def counts():
    return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"} | {cv2.getNumThreads()}


@pytest.fixture(autouse=True)
def three_threads():
    before = cv2.getNumThreads()
    cv2.setNumThreads(3)
    with threadpool_limits(3, "blas"):
        yield
    cv2.setNumThreads(before)


def test_the_callers_settings_come_back_even_after_an_error():
    before = counts()
    with pytest.raises(KeyError), single_threaded():
        with single_threaded():
            assert counts() == {1}
        assert counts() == {1}
        raise KeyError
    assert counts() == before >= {3}


def test_the_limit_lasts_until_the_last_thread_leaves():
    before, inside, leave = counts(), threading.Event(), threading.Event()

    @single_threaded()
    def work():
        inside.set()
        leave.wait()

    with single_threaded():
        (other := threading.Thread(target=work)).start()
        inside.wait()
    during = counts()
    leave.set()
    other.join()
    assert (during, counts()) == ({1}, before)
