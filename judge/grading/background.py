"""Computing in a thread that nobody waits for if the run ends early."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

_Value = TypeVar("_Value")


def in_background(compute: Callable[[], _Value]) -> Future[_Value]:
    """For pure computation only: work that owns a process or a file belongs in a Scope."""
    future: Future[_Value] = Future()

    def run() -> None:
        try:
            future.set_result(compute())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future
