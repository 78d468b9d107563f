"""The cases of one problem and seed, with their answers. They are made while the compiler works."""

import contextlib
import enum
import functools
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import Future

from judge.grading.background import in_background
from judge.grading.shared_cache import SharedCache
from judge.problem.case import Case, expand
from judge.problem.case_spec import EXAMPLE, CaseSpec
from judge.problem.edges import example_specs, fixed_specs
from judge.problem.limits import limit_specs
from judge.problem.model import Problem
from judge.problem.reference import Reference
from judge.result import GroupName

LEAST_CASES = 200
LEAST_FUZZED = 120
FEW_CASES = 8  # in place of both, where even the example is too large to write down
SMALL_ELEMENTS = 80_000
_ONE_WARP = 33  # the largest size in the group `small`
_MADE_AHEAD = max(1, len(os.sched_getaffinity(0)) // 2)


class Scale(enum.Enum):
    SMALL = enum.auto()  # the simulator runs every check on every block
    MEDIUM = enum.auto()  # up to the problem's `simulated_work`
    FULL = enum.auto()  # beyond that, up to the limits


class TestSuite:
    """It is the same on every device, and many submissions can share one."""

    __test__ = False  # for pytest

    def __init__(
        self, problem: Problem, seed: int, large_cases: SharedCache[Future[Case]] | None = None
    ) -> None:
        self.problem, self.seed = problem, seed
        self.reference = Reference(problem)
        self.least_cases = FEW_CASES if problem.example.drawn else LEAST_CASES
        self.scale = functools.lru_cache(maxsize=1024)(self._scale)  # each run asks many times
        self._examples = example_specs(problem, seed)
        fixed = [*self._examples, *fixed_specs(problem, seed)]
        known = {(spec.sizes, spec.pattern) for spec in fixed}
        at_limits = [s for s in limit_specs(problem, seed) if (s.sizes, s.pattern) not in known]
        self.full_size = [spec for spec in at_limits if self.scale(spec) is Scale.FULL]
        fixed += [spec for spec in at_limits if spec not in self.full_size]
        shapes = [spec.shape for spec in (*fixed, *self.full_size)]
        shapes += [dict(problem.speed.modelled)] if problem.speed else []
        shapes += [dict(problem.counts.sizes)] if problem.counts else []
        self.largest = max(map(problem.bytes, shapes))
        small = [spec for spec in fixed if self.scale(spec) is Scale.SMALL]
        self._large_cases = large_cases or SharedCache(0)
        self._small = in_background(lambda: [*map(self.case, small)])
        self._fuzzed = in_background(lambda: self._fuzz(len(small)))
        self._medium = in_background(lambda: [self.case(s) for s in fixed if s not in small])

    def case(self, spec: CaseSpec) -> Case:
        return expand(self.reference, spec)

    def _scale(self, spec: CaseSpec) -> Scale:
        sizes, problem = spec.shape, self.problem
        if problem.work(sizes) > problem.simulated_work:
            return Scale.SMALL if spec in self._examples else Scale.FULL
        return Scale.SMALL if problem.elements(sizes) <= SMALL_ELEMENTS else Scale.MEDIUM

    def group(self, spec: CaseSpec) -> GroupName:
        if spec.pattern == EXAMPLE or spec in self._examples:
            return GroupName.EXAMPLE
        if self.scale(spec) is not Scale.SMALL:
            return GroupName.FULL_SIZE
        if spec.plants or spec.pattern not in (self.problem.patterns[0], self.problem.long_pattern):
            return GroupName.SPECIAL
        return GroupName.SMALL if max(spec.shape.values()) <= _ONE_WARP else GroupName.UNEVEN

    def small_cases(self) -> Iterator[Case]:
        """The fixed ones, and then the fuzzed."""
        yield from self._small.result()
        yield from self._fuzzed.result()

    def medium_cases(self) -> list[Case]:
        return self._medium.result()

    @functools.cached_property
    def largest_simulated(self) -> Case:
        """Of the cases that are not full size."""
        cases = (*self._small.result(), *self.medium_cases())
        return max(cases, key=lambda case: self.problem.bytes(case.sizes))

    @contextlib.contextmanager
    def large_case(self, spec: CaseSpec, coming: Sequence[CaseSpec] = ()) -> Iterator[Case]:
        """A full-size case. These take much memory, so only a few of them exist at a time."""
        with self._lease(spec) as making:
            self.make_ahead(coming, self._weight(spec))
            yield making.result()

    def make_ahead(self, specs: Sequence[CaseSpec], in_use: int = 0) -> None:
        """Start making the first few of these full-size cases, as far as there is room."""
        for spec in specs[:_MADE_AHEAD]:
            if (in_use := in_use + self._weight(spec)) > self._large_cases.bound:
                return
            with self._lease(spec):
                pass

    def _lease(self, spec: CaseSpec) -> contextlib.AbstractContextManager[Future[Case]]:
        def make() -> Future[Case]:
            return in_background(lambda: self.case(spec))

        return self._large_cases.lease((self.problem.digest, spec), make, self._weight(spec))

    def _weight(self, spec: CaseSpec) -> int:
        """About the bytes that a case holds: its inputs, and its answers with their bounds."""
        inputs = sum(array.count(spec.shape) * array.item_size for array in self.problem.inputs)
        return inputs + 8 * sum(array.count(spec.shape) for array in self.problem.outputs)

    def _fuzz(self, fixed_count: int) -> list[Case]:
        from judge.problem.fuzzing import fuzzed_specs  # Hypothesis is slow to import

        count = max(min(LEAST_FUZZED, self.least_cases), self.least_cases - fixed_count)
        return [self.case(spec) for spec in fuzzed_specs(self.problem, self.seed, count)]


def lease_suite(
    suites: SharedCache[TestSuite],
    large_cases: SharedCache[Future[Case]],
    problem: Problem,
    seed: int,
) -> contextlib.AbstractContextManager[TestSuite]:
    # Two copies of a problem have one digest, but each has its own baseline and calibration.
    key = problem.folder.absolute(), problem.digest, seed
    return suites.lease(key, lambda: TestSuite(problem, seed, large_cases))
