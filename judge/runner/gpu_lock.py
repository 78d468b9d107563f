"""Judges on one machine share a GPU while they check answers, and use it alone while they time."""

import contextlib
import os
import tempfile
import threading
from collections.abc import Iterator

from judge.files.locks import LockBusyError, lock
from judge.sandbox.process import CancelledError


@contextlib.contextmanager
def gpu_lock(uuid: str, *, exclusive: bool, cancel: threading.Event) -> Iterator[None]:
    """Everyone takes a gate lock first, and keeps it only while waiting for the GPU.

    So a judge that waits for exclusive use is not overtaken by those that come later.
    """
    with _opened(f"{uuid}.lock") as gpu:
        try:
            with _opened(f"{uuid}.gate") as gate:
                lock(gate, exclusive=exclusive, wait=cancel)
                lock(gpu, exclusive=exclusive, wait=cancel)
        except LockBusyError:
            raise CancelledError from None
        yield


@contextlib.contextmanager
def _opened(name: str) -> Iterator[int]:
    """An empty file that every user can lock. It lasts until the machine restarts."""
    folder = "/dev/shm" if os.access("/dev/shm", os.W_OK) else tempfile.gettempdir()
    path = os.path.join(folder, f"judge-card-{name}")  # all versions must use the same name
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_CREAT | os.O_EXCL, 0o444)
        os.fchmod(descriptor, 0o444)
    except FileExistsError:
        descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
