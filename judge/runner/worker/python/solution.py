"""A Python submission: running its file, finding its solve, and placing errors at its lines."""

import builtins
import inspect
import sys
import traceback
import types
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from judge.result import Kind, Severity
from judge.runner.worker.python.allowance import Allowance
from judge.sim.protocol import SimFinding

_MESSAGE_LENGTH = 400


def finding(
    kind: Kind,
    variant: str,
    line: int | None,
    severity: Severity = Severity.ERROR,
    **parameters: Any,
) -> SimFinding:
    return SimFinding(
        kind=kind,
        severity=severity,
        variant=variant,
        parameters=parameters,
        file="solution.py",
        line=line,
    )


class StoppedError(BaseException):
    """Ends a call with a finding. An `except Exception` in the submission cannot catch it."""

    def __init__(self, found: SimFinding) -> None:
        self.finding = found


class SignatureError(Exception):
    def __init__(self, found: SimFinding) -> None:
        self.finding = found


class Solution:
    def __init__(self, allowance: Allowance) -> None:
        self._allowance = allowance
        self.path = self.text = ""
        self._module = types.ModuleType("solution")

    def load(self, path: str) -> None:
        """Run the file. Its name is not `__main__`, so its own tests stay out of the way."""
        self.path, self.text = path, Path(path).read_text(encoding="utf-8")
        self._module = sys.modules["solution"] = types.ModuleType("solution")
        names = vars(self._module)
        names |= {"__file__": path, "__builtins__": {**vars(builtins), "__import__": self._import}}
        exec(compile(self.text, path, "exec"), names)

    def solve(self, names: list[str]) -> Callable[..., object]:
        """Raises SignatureError unless the file has a solve that takes arguments of these names."""
        solve: Callable[..., object] | None = vars(self._module).get("solve")
        if solve is None:
            raise SignatureError(finding(Kind.SIGNATURE, "python_missing", None, names=names))
        if not callable(solve) or type(solve).__module__.startswith("triton"):
            raise SignatureError(finding(Kind.SIGNATURE, "python_not_plain", None, names=names))
        try:
            inspect.signature(solve).bind(*names)
        except TypeError as error:
            found = finding(
                Kind.SIGNATURE,
                "python_arguments",
                None,
                count=len(names),
                why=str(error),
                names=names,
            )
            raise SignatureError(found) from None
        return solve

    def _import(self, name: str, *arguments: Any, **keywords: Any) -> Any:
        if name in sys.modules:
            return __import__(name, *arguments, **keywords)
        with self._allowance.paused():
            return __import__(name, *arguments, **keywords)

    def current_line(self) -> int | None:
        """The innermost of the submission's lines that is running."""
        frames = (frame for frame in callers() if frame.f_code.co_filename == self.path)
        return next((frame.f_lineno for frame in frames), None)

    def line_of(self, excerpt: str, number: int) -> int | None:
        """Where line `number` of a kernel's source, as a compiler saw it, lies in the file."""
        own = [line.strip() for line in self.text.split("\n")]
        quoted = [line.strip() for line in excerpt.split("\n")]
        if not 0 < number <= len(quoted):
            return None

        def agreement(at: int) -> int:
            shift = at - (number - 1)
            return sum(own[shift + i : shift + i + 1] == [line] for i, line in enumerate(quoted))

        places = [at for at, line in enumerate(own) if line == quoted[number - 1]]
        return max(places, key=agreement) + 1 if places else None

    def describe(self, error: BaseException) -> SimFinding:
        lines = [
            line
            for link in causes(error)
            for frame, line in traceback.walk_tb(link.__traceback__)
            if frame.f_code.co_filename == self.path
        ]
        line = lines[-1] if lines else None
        if isinstance(error, SignatureError):
            return error.finding
        if isinstance(error, SystemExit):
            return finding(Kind.EXIT, "called", line, status=str(error.code or 0))
        if isinstance(error, ImportError):
            return finding(Kind.COMPILER, "python_import", line, text=summary(error))
        return finding(Kind.EXCEPTION, "raised", line, text=summary(error), hint=None)


def callers() -> Iterator[types.FrameType]:
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        yield frame


def causes(error: BaseException) -> list[BaseException]:
    """`error`, what it was raised from, and so on."""
    chain = [error]
    while (cause := chain[-1].__cause__) and cause not in chain:
        chain.append(cause)
    return chain


def summary(error: BaseException) -> str:
    text = " ".join(str(error).split())[:_MESSAGE_LENGTH]
    return f"{type(error).__name__}: {text}" if text else type(error).__name__
