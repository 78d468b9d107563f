"""The worker's handle on runner/api_trace, through which a submission's runtime calls pass."""

import ctypes
from collections.abc import Sequence
from typing import Protocol

from judge.runner.worker.interposer import Interposer

Words = Sequence[int]

_WORDS = ctypes.POINTER(ctypes.c_uint64)
_Before = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_char_p, _WORDS)
_After = ctypes.CFUNCTYPE(None, ctypes.c_char_p, _WORDS, ctypes.c_int)
_FORWARD = -1


class Listener(Protocol):
    def before(self, name: str, words: Words) -> int | None:
        """A status to return in the runtime's place, or None to let the call through."""

    def after(self, name: str, words: Words, status: int) -> None: ...


class ApiTrace:
    """Load it before the interposer."""

    def __init__(self, path: str) -> None:
        self._library = ctypes.CDLL(path, ctypes.RTLD_GLOBAL)
        self._listener: Listener | None = None
        self.trouble: Exception | None = None  # a hook cannot raise through C
        self._hooks = _Before(self._before), _After(self._after)

    @property
    def listener(self) -> Listener | None:
        return self._listener

    @listener.setter
    def listener(self, listener: Listener | None) -> None:
        self._listener = listener
        self._library.judge_trace_listen(listener is not None)

    def attach(self, interposer: Interposer, runtime: ctypes.CDLL, prefix: str) -> None:
        self.interposer, self.runtime, self.prefix = interposer, runtime, prefix
        handles = (ctypes.c_void_p(library._handle) for library in (interposer.library, runtime))
        self._library.judge_trace_attach(*handles, *self._hooks)

    def _before(self, name: bytes, words: Words) -> int:
        try:
            answer = self.listener.before(name.decode(), words[:8]) if self.listener else None
        except Exception as error:
            self.trouble, answer = error, None
        return _FORWARD if answer is None else answer

    def _after(self, name: bytes, words: Words, status: int) -> None:
        try:
            if self.listener:
                self.listener.after(name.decode(), words[:8], status)
        except Exception as error:
            self.trouble = error
