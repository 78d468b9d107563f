import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from judge.files.locks import LockBusyError, locked


def test_a_held_lock_is_refused_to_a_caller_that_does_not_wait(tmp_path):
    path = tmp_path / "lock"
    with locked(path), pytest.raises(LockBusyError), locked(path, wait=False):
        pass
    with locked(path, wait=False):
        assert path.exists()
    assert not path.exists()


def test_waiting_callers_hold_it_one_at_a_time(tmp_path):
    inside = []

    def count_holders(number):
        with locked(tmp_path / "lock"):
            inside.append(number)
            time.sleep(0.002)
            holders = len(inside)
            inside.remove(number)
            return holders

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(count_holders, range(40))) == {1}
