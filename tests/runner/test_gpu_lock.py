import glob
import os
import threading
import uuid

import pytest

from judge.runner.gpu_lock import gpu_lock
from judge.sandbox.process import CancelledError


@pytest.fixture
def gpu():
    name = uuid.uuid4().hex
    yield name
    for path in glob.glob(f"/dev/shm/judge-card-{name}.*"):
        os.remove(path)


@pytest.mark.parametrize(
    ("holder", "comer", "waits"),
    [(False, False, False), (False, True, True), (True, False, True), (True, True, True)],
)
def test_only_checking_is_shared(gpu, holder, comer, waits):
    impatient = threading.Event()
    impatient.set()
    with gpu_lock(gpu, exclusive=holder, cancel=threading.Event()):
        try:
            with gpu_lock(gpu, exclusive=comer, cancel=impatient):
                waited = False
        except CancelledError:
            waited = True
    assert waited == waits
    with gpu_lock(gpu, exclusive=True, cancel=impatient):
        pass


def test_nobody_overtakes_a_job_that_waits_to_time(gpu):
    never, impatient, order = threading.Event(), threading.Event(), []
    impatient.set()

    def time_alone():
        with gpu_lock(gpu, exclusive=True, cancel=never):
            order.append("timed")

    with gpu_lock(gpu, exclusive=False, cancel=never):
        (timer := threading.Thread(target=time_alone)).start()
        with pytest.raises(CancelledError):  # as soon as the timer is in line
            while timer.is_alive():
                with gpu_lock(gpu, exclusive=False, cancel=impatient):
                    pass
        order.append("checked")
    timer.join()
    assert order == ["checked", "timed"]
