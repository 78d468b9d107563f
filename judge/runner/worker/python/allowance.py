"""Time that is not the submission's: importing, compiling, autotuning and interpreting."""

import contextlib
import ctypes
import functools
import time
from collections.abc import Callable, Iterator
from typing import Any


class Allowance:
    """Keeps protocol.ENGINE_CLOCK, which tells the judge how much time not to charge."""

    def __init__(self, shared: int, synchronize: Callable[[], object]) -> None:
        self._clock = (ctypes.c_double * 2).from_address(shared)  # total, and a pause's start
        self._synchronize = synchronize
        self.paused_nanoseconds = 0

    @property
    def is_paused(self) -> bool:
        return bool(self._clock[1])

    def grant(self, seconds: float) -> None:
        self._clock[0] += seconds

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        if self.is_paused:
            yield
            return
        self._synchronize()  # so that no kernel runs or hangs while the clock is stopped
        self._clock[1] = started = time.monotonic()
        try:
            yield
        finally:
            seconds = time.monotonic() - started
            self.paused_nanoseconds += int(seconds * 1e9)
            self._clock[0] += seconds
            self._clock[1] = 0

    def exempt(self, owner: object, name: str) -> None:
        """Pause in every call of this function or method from now on."""
        original = getattr(owner, name)

        @functools.wraps(original)
        def exempted(*arguments: Any, **keywords: Any) -> Any:
            with self.paused():
                return original(*arguments, **keywords)

        setattr(owner, name, exempted)
