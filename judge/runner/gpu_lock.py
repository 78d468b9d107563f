"""Judges on one machine share a GPU while they check answers, and use it alone while they time."""

import contextlib
import functools
import os
import tempfile
import threading
import time
from collections.abc import Iterator

from judge.files.locks import LockBusyError, lock
from judge.sandbox.process import CancelledError

_MACHINE = "machine"
_WAIT_FOR_OTHER_JOBS = 180  # seconds. One of them may be suspended, and so never end.


class Patience(threading.Event):
    """Counts as set after some seconds, or when `cancel` is."""

    def __init__(self, seconds: float, cancel: threading.Event | None = None) -> None:
        super().__init__()
        self._end, self._cancel = time.monotonic() + seconds, cancel

    def is_set(self) -> bool:
        return time.monotonic() > self._end or bool(self._cancel and self._cancel.is_set())


class MachineShare:
    """A job's share of the processor. Every job on a GPU holds one from start to end."""

    def __init__(self, cancel: threading.Event) -> None:
        self._cancel, self._held = cancel, contextlib.ExitStack()
        self._hold(exclusive=False)

    def close(self) -> None:
        self._held.close()

    @contextlib.contextmanager
    def alone(self) -> Iterator[None]:
        """Wait until the other jobs have ended, and keep new ones waiting."""
        self._hold(exclusive=True)
        yield
        self._hold(exclusive=False)

    def _hold(self, *, exclusive: bool) -> None:
        self._held.close()
        patience = Patience(_WAIT_FOR_OTHER_JOBS, self._cancel)
        try:
            self._held.enter_context(gpu_lock(_MACHINE, exclusive=exclusive, cancel=patience))
        except CancelledError:
            if self._cancel.is_set():
                raise


@contextlib.contextmanager
def gpu_lock(uuid: str, *, exclusive: bool, cancel: threading.Event) -> Iterator[None]:
    """All who want the GPU alone share a second lock, and nobody else passes until that is free.

    So they are not overtaken, and the GPU has to fall quiet only once for all of them.
    """
    with _opened(f"{uuid}.lock") as gpu, contextlib.ExitStack() as in_line:
        try:
            lock(
                in_line.enter_context(_opened(f"{uuid}.line")), exclusive=not exclusive, wait=cancel
            )
            if not exclusive:
                in_line.close()
            lock(gpu, exclusive=exclusive, wait=cancel)
        except LockBusyError:
            raise CancelledError from None
        yield


@functools.cache
def _folder() -> str:
    return "/dev/shm" if os.access("/dev/shm", os.W_OK) else tempfile.gettempdir()


@contextlib.contextmanager
def _opened(name: str) -> Iterator[int]:
    """An empty file that every user can lock. It lasts until the machine restarts."""
    path = f"{_folder()}/judge-card-{name}"  # all versions must use the same name
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW)
    except FileNotFoundError:
        with contextlib.suppress(FileExistsError), open(path, "xb") as created:
            os.fchmod(created.fileno(), 0o444)
        descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
