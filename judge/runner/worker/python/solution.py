"""A Python submission: running its file, finding its solve, and placing errors at its lines."""

import builtins
import inspect
import sys
import traceback
import types
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from judge.runner.worker.executor import Message
from judge.runner.worker.python.allowance import Allowance

_MESSAGE_LENGTH = 400


class SignatureError(Exception):
    pass


class Script:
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

    def solve(self, arguments: Sequence[object]) -> Callable[..., object]:
        """Raises SignatureError unless the file has a solve that takes these arguments."""
        solve: Callable[..., object] | None = vars(self._module).get("solve")
        if solve is None:
            raise SignatureError("This file defines no function named solve")
        if not callable(solve) or type(solve).__module__.startswith("triton"):
            raise SignatureError("solve must be a plain function that launches kernels")
        try:
            inspect.signature(solve).bind(*arguments)
        except TypeError as error:
            count = len(arguments)
            raise SignatureError(
                f"solve cannot take this problem's {count} arguments ({error})"
            ) from None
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

    def describe(self, error: BaseException) -> Message:
        lines = [
            line
            for link in causes(error)
            for frame, line in traceback.walk_tb(link.__traceback__)
            if frame.f_code.co_filename == self.path
        ]
        described = {
            "kind": "exception",
            "message": summary(error),
            "advice": None,
            "line": lines[-1] if lines else None,
        }
        if isinstance(error, SignatureError):
            return {**described, "kind": "signature", "message": str(error)}
        if isinstance(error, SystemExit):
            message = f"The submission called exit({error.code or 0}) before solve returned"
            return {**described, "kind": "exit", "message": message}
        if isinstance(error, ImportError):
            advice = "A submission is one file, and can import only what is installed."
            return {**described, "kind": "compiler", "advice": advice}
        return described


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
