"""Running harness.py for one case."""

import contextlib
import functools
import traceback
from collections.abc import Callable, Mapping
from typing import Any

from judge.runner.worker.harness.call import Call, RejectedError


class HarnessError(Exception):
    """The harness itself has a bug."""


def run_harness(path: str, text: str, call: Call, given: Mapping[str, Any]) -> None:
    """Its function names the arguments that it wants, as a reference does."""
    arguments = {"call": call, **given}
    try:
        harness = _load(path, text)
        wanted = harness.__code__.co_varnames[: harness.__code__.co_argcount]
        for name in wanted:
            if name not in arguments:
                known = ", ".join(arguments)
                raise TypeError(f"harness takes '{name}', but the names it can take are {known}")
        with contextlib.suppress(RejectedError):
            harness(*(arguments[name] for name in wanted))
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == path]
        line = lines[-1] if lines else getattr(error, "lineno", None)
        what = error.msg if isinstance(error, SyntaxError) else error
        place = f"{path}:{line}" if line else path
        raise HarnessError(f"{place}: {type(error).__name__}: {what}") from error


@functools.cache
def _load(path: str, text: str) -> Callable[..., None]:
    names: dict[str, Any] = {"__name__": "harness"}
    exec(compile(text, path, "exec"), names)
    if not callable(names.get("harness")):
        raise NameError("it must define a function named harness")
    harness: Callable[..., None] = names["harness"]
    return harness
