"""Judges on one machine share a GPU while they check, and have it alone while they time."""

import contextlib
import fcntl
import os
import tempfile
import threading
import time
from collections.abc import Iterator

from judge.sandbox.process import CancelledError


@contextlib.contextmanager
def gpu_lock(uuid: str, *, exclusive: bool, cancel: threading.Event) -> Iterator[None]:
    """Everyone passes a gate first, which one who waits to be alone holds shut."""
    with _opened(f"{uuid}.gate") as gate, _opened(f"{uuid}.lock") as lock:
        mode = fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH
        _acquire(gate, mode, cancel)
        _acquire(lock, mode, cancel)
        fcntl.flock(gate, fcntl.LOCK_UN)
        yield


@contextlib.contextmanager
def _opened(name: str) -> Iterator[int]:
    """An empty file that every user can lock. It lasts until the machine restarts."""
    folder = "/dev/shm" if os.access("/dev/shm", os.W_OK) else tempfile.gettempdir()
    path = os.path.join(folder, f"judge-card-{name}")
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_CREAT | os.O_EXCL, 0o444)
        os.fchmod(descriptor, 0o444)
    except FileExistsError:
        descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _acquire(descriptor: int, mode: int, cancel: threading.Event) -> None:
    while True:
        with contextlib.suppress(BlockingIOError):
            return fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
        if cancel.is_set():
            raise CancelledError
        time.sleep(0.002)
