"""The cases of one run with their answers, made ready while the compiler works."""

from collections.abc import Iterator
from functools import cached_property, partial

from judge.grading.background import in_background
from judge.problem.case import Case, CaseSpec, expand
from judge.problem.edges import fixed_specs, stretched
from judge.problem.model import Problem
from judge.problem.reference import Reference

LEAST_CASES = 200
LEAST_FUZZED = 120
SMALL_ELEMENTS = 80_000  # up to here, the simulator runs every check


class Plan:
    """It depends on the problem and the seed alone, so many submissions can share one."""

    def __init__(self, problem: Problem, seed: int, *, on_gpu: bool) -> None:
        self.problem, self.seed = problem, seed
        self.reference = Reference(problem)
        fixed = fixed_specs(problem, seed, on_gpu=on_gpu)
        self.largest = max(problem.bytes(spec.shape) for spec in fixed)
        if problem.speed:
            self.largest = max(self.largest, problem.bytes(problem.speed.modelled))
        room, self._stretched = problem.simulated_work, stretched(problem)
        beyond = [r for r in fixed if problem.work(r.shape) > room and not self.is_stretched(r)]
        within = [spec for spec in fixed if spec not in beyond]
        self._fixed = in_background(lambda: [self.case(spec) for spec in within])
        self._fuzzed = in_background(
            lambda: self._fuzz(len([r for r in within if self.is_small(r)]))
        )
        self._limits = [in_background(partial(self.case, spec)) for spec in beyond]

    def case(self, spec: CaseSpec) -> Case:
        return expand(self.reference, spec)

    def is_small(self, spec: CaseSpec) -> bool:
        sizes, problem = spec.shape, self.problem
        return (
            problem.elements(sizes) <= SMALL_ELEMENTS
            and problem.work(sizes) <= problem.simulated_work
        )

    def is_stretched(self, spec: CaseSpec) -> bool:
        """Whether a correct solution may well be too slow to simulate on it."""
        return spec.shape in self._stretched

    def cases(self, *, small_only: bool = False) -> Iterator[Case]:
        """The small fixed cases, the fuzzed ones, and then the large."""
        fixed = self._fixed.result()
        yield from (case for case in fixed if self.is_small(case.spec))
        yield from self._fuzzed.result()
        if not small_only:
            yield from (case for case in fixed if not self.is_small(case.spec))
            yield from (future.result() for future in self._limits)

    @cached_property
    def largest_simulated(self) -> Case:
        return max(self._fixed.result(), key=lambda case: self.problem.bytes(case.sizes))

    def _fuzz(self, fixed_count: int) -> list[Case]:
        from judge.problem.fuzzing import fuzzed_specs  # Hypothesis is slow to import

        count = max(LEAST_FUZZED, LEAST_CASES - fixed_count)
        return [self.case(spec) for spec in fuzzed_specs(self.problem, self.seed, count)]
