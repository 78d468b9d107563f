"""Finding a simpler case that fails too. It holds no lock, so many searches can run at once."""

import contextlib
import dataclasses
import time
from collections.abc import Callable, Iterator, Sequence

from judge.problem.case_spec import EXAMPLE, CaseSpec
from judge.problem.model import Problem
from judge.problem.shapes import fit


def shrink(
    problem: Problem,
    spec: CaseSpec,
    fails: Callable[[CaseSpec], bool],
    seconds: float,
    guesses: Sequence[int] = (),
) -> CaseSpec:
    """The simplest case found within `seconds` for which `fails` holds, as it does for `spec`.

    `guesses` are values at which a size may begin to fail. They are tried before bisecting.
    """
    search = _Search(problem, spec, fails, time.monotonic() + seconds)
    with contextlib.suppress(_OutOfTimeError):
        before = None
        while search.best != before:
            before = search.best
            search.shrink_sizes(guesses)
            search.simplify_values()
    return search.best


class _OutOfTimeError(Exception):
    pass


class _Search:
    def __init__(
        self, problem: Problem, spec: CaseSpec, fails: Callable[[CaseSpec], bool], deadline: float
    ) -> None:
        self.best = spec
        self._problem, self._fails, self._deadline = problem, fails, deadline
        self._tried = {spec}

    def shrink_sizes(self, guesses: Sequence[int]) -> None:
        """First all sizes together, then each alone, the largest first."""
        tops = list(self.best.shape.values())
        for cap in _ladder(max(tops)):
            if self._try_sizes([min(top, cap) for top in tops]):
                break
        sizes = list(self.best.shape.values())
        for position in sorted(range(len(sizes)), key=lambda at: -sizes[at]):
            self._shrink_size(position, guesses)

    def simplify_values(self) -> None:
        if self.best.pattern == EXAMPLE:
            return
        self._try(dataclasses.replace(self.best, plants=()))
        for plant in self.best.plants:
            kept = tuple(other for other in self.best.plants if other != plant)
            self._try(dataclasses.replace(self.best, plants=kept))
        self._try(dataclasses.replace(self.best, pattern=self._problem.patterns[0]))

    def _shrink_size(self, position: int, guesses: Sequence[int]) -> None:
        def current() -> int:
            return self.best.sizes[position][1]

        def fails_at(value: int) -> bool:
            wishes = list(self.best.shape.values())
            wishes[position] = value
            return self._try_sizes(wishes)

        passes = -1  # the largest value below the current one that is known to pass
        for rung in _ladder(current()):
            if fails_at(rung):
                break
            passes = rung
        # Most faults begin at a guess, or just past a power of two, where the ladder has a rung.
        for value in (*guesses, None):
            value = current() - 1 if value is None else value
            if passes < value < current() and not fails_at(value):
                passes = value
        while passes + 1 < current():
            if not fails_at(middle := (passes + current()) // 2):
                passes = middle

    def _try_sizes(self, wishes: list[int]) -> bool:
        sizes, best = fit(self._problem, wishes), self.best
        if sizes is None or sizes == best.shape or any(sizes[n] > v for n, v in best.sizes):
            return False
        pattern = self._problem.patterns[0] if best.pattern == EXAMPLE else best.pattern
        return self._try(CaseSpec(tuple(sizes.items()), pattern, best.seed, best.plants))

    def _try(self, spec: CaseSpec) -> bool:
        if spec in self._tried:
            return False
        if time.monotonic() > self._deadline:
            raise _OutOfTimeError
        self._tried.add(spec)
        if failed := self._fails(spec):
            self.best = spec
        return failed


def _ladder(below: int) -> Iterator[int]:
    """0 to 5, then one more than each power of two. Together they cost less than twice the top."""
    rung = 0
    while rung < below:
        yield rung
        rung = rung + 1 if rung < 5 else 2 * rung - 1
