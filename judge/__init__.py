"""An autograder for GPU programming exercises.

`judge.submit(problem, file)` returns a `judge.Result`. The names load on first use, so that the
worker and `judge --help` start quickly.
"""

import importlib
from typing import TYPE_CHECKING

from judge.errors import JudgeError, UsageError

if TYPE_CHECKING:
    from judge.grading.session import submit
    from judge.result import Result, Verdict

__version__ = "0.1.0"
__all__ = ["JudgeError", "Result", "UsageError", "Verdict", "submit"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'judge' has no attribute {name!r}")
    module = "judge.grading.session" if name == "submit" else "judge.result"
    return getattr(importlib.import_module(module), name)
