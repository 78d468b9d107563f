"""Settings for a process in which several jobs run at once."""

import ctypes
import gc
import os
import sys

_M_ARENA_MAX = -8  # from glibc's malloc.h


def use_one_arena() -> None:
    """Otherwise glibc gives each thread an arena, which keeps the most memory that it ever used."""
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(_M_ARENA_MAX, 1)


def tune_for_many_jobs() -> None:
    """For a process that is the judge's own. Call this before NumPy is imported."""
    use_one_arena()
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")  # or its idle threads spin on every core
    sys.setswitchinterval(1e-3)  # a thread that holds a GPU must not wait long for the GIL
    gc.set_threshold(20_000)
