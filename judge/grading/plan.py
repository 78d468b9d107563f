"""The cases of one run with their answers, made ready while the compiler works."""

from collections.abc import Iterator
from functools import cached_property, partial

from judge.grading.background import in_background
from judge.problem.case import Case, Recipe, expand
from judge.problem.edges import fixed_recipes, stretched
from judge.problem.model import Problem
from judge.problem.reference import Reference

LEAST_CASES = 200
LEAST_FUZZED = 120
SMALL_ELEMENTS = 80_000  # up to here, the simulator runs every check


class Plan:
    """It depends on the problem and the seed alone, so many submissions can share one."""

    def __init__(self, problem: Problem, seed: int, *, on_card: bool) -> None:
        self.problem, self.seed = problem, seed
        self.reference = Reference(problem)
        fixed = fixed_recipes(problem, seed, on_card=on_card)
        self.largest = max(problem.bytes(recipe.shape) for recipe in fixed)
        if problem.speed:
            self.largest = max(self.largest, problem.bytes(problem.speed.modelled))
        room, self._stretched = problem.simulated_work, stretched(problem)
        beyond = [r for r in fixed if problem.work(r.shape) > room and not self.is_stretched(r)]
        within = [recipe for recipe in fixed if recipe not in beyond]
        self._fixed = in_background(lambda: [self.case(recipe) for recipe in within])
        self._fuzzed = in_background(
            lambda: self._fuzz(len([r for r in within if self.is_small(r)]))
        )
        self._limits = [in_background(partial(self.case, recipe)) for recipe in beyond]

    def case(self, recipe: Recipe) -> Case:
        return expand(self.reference, recipe)

    def is_small(self, recipe: Recipe) -> bool:
        sizes, problem = recipe.shape, self.problem
        return (
            problem.elements(sizes) <= SMALL_ELEMENTS
            and problem.work(sizes) <= problem.simulated_work
        )

    def is_stretched(self, recipe: Recipe) -> bool:
        """Whether a correct solution may well be too slow to simulate on it."""
        return recipe.shape in self._stretched

    def cases(self, *, small_only: bool = False) -> Iterator[Case]:
        """The small fixed cases, the fuzzed ones, and then the large."""
        fixed = self._fixed.result()
        yield from (case for case in fixed if self.is_small(case.recipe))
        yield from self._fuzzed.result()
        if not small_only:
            yield from (case for case in fixed if not self.is_small(case.recipe))
            yield from (future.result() for future in self._limits)

    @cached_property
    def largest_simulated(self) -> Case:
        return max(self._fixed.result(), key=lambda case: self.problem.bytes(case.sizes))

    def _fuzz(self, fixed_count: int) -> list[Case]:
        from judge.problem.fuzzing import fuzzed_recipes  # Hypothesis is slow to import

        count = max(LEAST_FUZZED, LEAST_CASES - fixed_count)
        return [self.case(recipe) for recipe in fuzzed_recipes(self.problem, self.seed, count)]
