"""Running a problem's reference.py. Whatever goes wrong in it is the judge's error."""

import inspect
import sys
import traceback
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from judge.errors import JudgeError
from judge.files.text import read_text
from judge.problem.elements import cast
from judge.problem.model import Array, Problem, Sizes
from judge.problem.patterns import PATTERNS, Draw, Values
from judge.problem.signature import BFLOAT16
from judge.problem.tolerance import Approx, is_inexact


class Reference:
    """`reference`, and the optional `prepare`, `check`, `mistakes` and `pattern_*` functions."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._path = problem.folder / "reference.py"
        self._names: dict[str, Any] = {"__name__": "reference", "__file__": str(self._path)}
        self._names["print"] = partial(print, file=sys.stderr)  # stdout may be carrying JSON
        source = read_text(self._path) if problem.arrays else "def reference(): return {}"
        self._guarded(lambda: exec(compile(source, str(self._path), "exec"), self._names))
        if not callable(self._names.get("reference")):
            raise JudgeError(f"{self._path} must define a function named reference.")
        self._wants: dict[str, list[str]] = {
            name: list(inspect.signature(self._names[name]).parameters)
            for name in ("reference", "prepare", "check", "mistakes")
            if name in self._names
        }

    def pattern(self, name: str, draw: Draw) -> Values:
        function = self._names.get(f"pattern_{name}") or PATTERNS[name]
        values = np.asarray(self._guarded(lambda: function(draw))).reshape(-1)
        if values.size != draw.count:
            raise JudgeError(f"{self._path}: pattern_{name} must return draw.count values.")
        return values

    def prepare(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """Replacements for inputs that must have a structure, such as row offsets."""
        if not self.prepares:
            return {}
        replaced = self._call("prepare", arguments)
        known = self.problem.given_names
        if not isinstance(replaced, dict) or not set(replaced) <= set(known):
            raise JudgeError(f"{self._path}: prepare must return a dict with keys among {known}.")
        return replaced

    def expect(
        self, sizes: Sizes, scalars: Mapping[str, float], inputs: Mapping[str, Values]
    ) -> dict[str, Approx]:
        """The true outputs with their bounds, all flat."""
        answer = self._call("reference", {**sizes, **scalars, **self._widened("reference", inputs)})
        names = [array.name for array in self.problem.outputs]
        if not isinstance(answer, dict) or set(answer) != set(names):
            raise JudgeError(f"{self._path}: reference must return a dict with the keys {names}.")
        return {a.name: self._flat(a, sizes, answer[a.name]) for a in self.problem.outputs}

    def mistakes(
        self, sizes: Sizes, scalars: Mapping[str, float], inputs: Mapping[str, Values]
    ) -> list[tuple[str, str, dict[str, Values]]]:
        """For each mistake that the problem knows: a message, advice, and its flat outputs."""
        if "mistakes" not in self._wants:
            return []
        known = self._call("mistakes", {**sizes, **scalars, **self._widened("mistakes", inputs)})
        arrays, found = {array.name: array for array in self.problem.outputs}, []
        for mistake in self._guarded(lambda: list(known)):
            match mistake:
                case (str(message), str(advice), dict(wrong)) if wrong.keys() <= arrays.keys():
                    flat = {n: self._flat(arrays[n], sizes, v).value for n, v in wrong.items()}
                    found.append((message, advice, flat))
                case _:
                    raise JudgeError(
                        f"{self._path}: mistakes must yield (message, advice, a dict of outputs)."
                    )
        return found

    @property
    def prepares(self) -> bool:
        """Whether valid inputs have a structure that problem.yaml does not describe."""
        return "prepare" in self._wants

    @property
    def checked(self) -> list[str]:
        """The outputs that `check` judges, and that are therefore not compared."""
        return [a.name for a in self.problem.outputs if a.name in self._wants.get("check", ())]

    def check(self, arguments: Mapping[str, Any]) -> tuple[str, str | None] | None:
        """What is wrong with the outputs among `arguments` and what to try, or None."""
        if "check" not in self._wants or (said := self._call("check", arguments)) is None:
            return None
        match said:
            case str(message):
                return message, None
            case (str(message), str(advice)):
                return message, advice
        raise JudgeError(f"{self._path}: check must return None, a message or (message, advice).")

    def _widened(self, function: str, inputs: Mapping[str, Values]) -> dict[str, Values]:
        wanted = self._wants[function] if self._names.get("WIDEN", True) else ()
        return {
            name: values.astype(np.float64 if values.dtype.kind == "f" else np.int64)
            if name in wanted
            else values
            for name, values in inputs.items()
        }

    def _flat(self, array: Array, sizes: Sizes, answer: Any) -> Approx:
        approx = answer if isinstance(answer, Approx) else Approx(answer)
        value = np.asarray(approx.value)
        shape = array.shape(sizes)
        fits = value.shape == shape or (value.ndim < 2 and value.size == array.count(sizes))
        if not fits or value.dtype.kind not in "fiub":
            raise JudgeError(
                f"{self._path}: reference returned {value.dtype} of shape {value.shape} for "
                f"{array.name}, but problem.yaml asks for numbers of shape {shape}."
            )

        def bound(given: Values | float) -> Values | float:
            if not np.min(given, initial=0) >= 0:
                raise JudgeError(f"{self._path}: a bound on {array.name} is negative or NaN.")
            if np.ndim(given) == 0:
                return float(given)
            spread: Values = self._guarded(lambda: np.broadcast_to(given, value.shape))
            return spread.reshape(-1)

        if array.dtype == "uint64":
            value = value.astype(np.uint64)
        elif array.dtype == BFLOAT16 and not is_inexact(approx):
            value = cast(value, array.dtype)
        return Approx(
            value.reshape(-1), bound(approx.absolute), bound(approx.relative), approx.terms
        )

    def _call(self, name: str, arguments: Mapping[str, Any]) -> Any:
        for wanted in self._wants[name]:
            if wanted not in arguments:
                raise JudgeError(
                    f"{self._path}: {name} takes '{wanted}', but the names that it can take "
                    f"are {', '.join(arguments)}."
                )
        return self._guarded(lambda: self._names[name](*(arguments[w] for w in self._wants[name])))

    def _guarded(self, step: Callable[[], Any]) -> Any:
        try:
            with np.errstate(all="ignore"):
                return step()
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == str(self._path)]
            line = lines[-1] if lines else getattr(error, "lineno", None)
            place = f"{self._path}:{line}" if line else self._path
            what = error.msg if isinstance(error, SyntaxError) else error
            raise JudgeError(f"{place}: {type(error).__name__}: {what}") from error
