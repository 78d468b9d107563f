"""The cases that take every size to its limit. Those beyond `simulated_work` are full size."""

import itertools
from collections.abc import Iterator

from judge.problem.case_spec import CaseSpec
from judge.problem.edges import EDGES, Choice, as_specs, corners, precise_pattern
from judge.problem.model import Problem, Sizes
from judge.problem.shapes import UNLIMITED, fill, fit

# Just past 65,535 blocks along y, and just past 1024 blocks of 1024 threads.
_STEPS = ((1 << 16) + 67, (1 << 20) + 67)
# The first count that float32 cannot hold, and ways to write it as a product.
_PAST_FLOAT = (1 << 24) + 1
_FACTORS = ((24929, 673), (65281, 257), (172961, 97))
_MODERATE = 4_500_000  # elements; such a case takes about a tenth of a second


def limit_specs(problem: Problem, seed: int) -> list[CaseSpec]:
    """From the least work to the most."""
    long, precise = problem.long_pattern, precise_pattern(problem)
    largest, most = fill(problem, [UNLIMITED] * len(problem.sizes)), limits(problem)
    chosen: list[Choice] = [*problem.extra_cases]
    chosen += [
        (sizes, long) for sizes in (*_steps(problem), *_together(problem), *_uneven(problem, most))
    ]
    if problem.speed:
        chosen.append((problem.speed.timed, problem.speed.pattern))
    # A case of this size takes seconds, so it is left out if it would add nothing to the others.
    for sizes, pattern in (
        (largest, precise if problem.speed else long),
        *corners(problem, UNLIMITED),
    ):
        if sizes and _adds_something(problem, sizes, [other for other, _ in chosen if other], most):
            chosen.append((sizes, pattern))
    shapes = [sizes for sizes, _ in chosen if sizes and problem.elements(sizes) <= _MODERATE]
    for name, limit in most.items():
        reaching = (sizes for sizes in shapes if sizes[name] == limit)
        chosen.append((min(reaching, key=problem.work, default=None), precise))
    # Integer inputs are often counted, and a count overflows soonest when they are all the same.
    counted = "constant" in problem.patterns and all("int" in a.dtype for a in problem.inputs)
    chosen.append((past_float(problem), "constant" if counted else precise))
    return sorted(as_specs(chosen, seed * 1000 + 500), key=lambda spec: problem.work(spec.shape))


def _adds_something(problem: Problem, sizes: Sizes, others: list[Sizes], most: Sizes) -> bool:
    """Whether it is cheap, or the largest, or the first with its set of sizes at their limits."""
    work, largest = problem.work(sizes), max(map(problem.work, others), default=0)
    at_limits = [name for name in sizes if sizes[name] == most[name]]
    covered = any(all(other[name] == most[name] for name in at_limits) for other in others)
    return 4 * work < largest or work > 1.1 * largest or not covered


def limits(problem: Problem) -> dict[str, int]:
    """The largest value that each size can take."""
    shapes = [sizes for sizes, _ in corners(problem, UNLIMITED) if sizes]
    shapes.append(fill(problem, [UNLIMITED] * len(problem.sizes)) or problem.example.sizes)
    shapes += [sizes for sizes, _ in problem.extra_cases]
    for size in problem.sizes:  # one that another bounds is largest when that one is
        large = {size.name, *size.high.sizes}
        wishes = [UNLIMITED if other.name in large else 1 for other in problem.sizes]
        if len(large) == 2 and (sizes := fill(problem, wishes)):
            shapes.append(sizes)
    return {size.name: max(sizes[size.name] for sizes in shapes) for size in problem.sizes}


def past_float(problem: Problem) -> Sizes | None:
    """A shape in which one size, or the product of two, is 2**24 + 1.

    A size that must be even is twice that, because half of it is often the number of threads.
    """
    count, most = len(problem.sizes), list(limits(problem).values())
    wanted = [{at: times * _PAST_FLOAT} for times in (1, 2) for at in range(count)]
    for first, second in itertools.permutations(range(count), 2):
        wanted += [{first: long, second: short} for long, short in _FACTORS]
    for values in wanted:
        if any(value > most[at] for at, value in values.items()):
            continue
        sizes = fit(problem, [values.get(at, 2) for at in range(count)])
        if sizes and all(sizes[problem.sizes[at].name] == value for at, value in values.items()):
            return sizes
    return None


def _steps(problem: Problem) -> Iterator[Sizes]:
    """Each size past the usual limits of a grid, even if `simulated_work` stops it earlier."""
    count = len(problem.sizes)
    for position, size in enumerate(problem.sizes):
        alone = [UNLIMITED if at == position else 2 for at in range(count)]
        simulated = fit(problem, alone, problem.simulated_work, keep=position) or {size.name: 0}
        for step in (step for step in _STEPS if simulated[size.name] < step - 66):
            wishes = [step if at == position else 2 for at in range(count)]
            sizes = fit(problem, wishes, keep=position)
            if sizes and step - 67 <= sizes[size.name] and problem.work(sizes) <= 8 * _STEPS[1]:
                yield sizes


def _together(problem: Problem) -> Iterator[Sizes]:
    """Several sizes large and the rest at their lowest, because a grid may multiply sizes.

    Each pair goes to its limits. Each three that are sides of arrays go as far as is cheap.
    """
    count = len(problem.sizes)
    sides = {side.text for array in problem.arrays for side in array.dimensions}
    named = [at for at, size in enumerate(problem.sizes) if size.name in sides]
    pairs = itertools.combinations(range(count), 2) if count > 2 else ()
    threes = itertools.combinations(named, 3) if count > 3 else ()
    for large in (*pairs, *threes):
        wishes = [UNLIMITED if at in large else 1 for at in range(count)]
        if sizes := fill(problem, wishes, UNLIMITED if len(large) == 2 else _MODERATE):
            yield sizes


def _uneven(problem: Problem, most: Sizes) -> Iterator[Sizes]:
    """Each size large and far from a round number, with the others at a middle value.

    Limits are usually round, and a solution may take another path for large inputs.
    """
    middle = [
        min(300, limit * 7 // 10) // 4 * 4 + 3 * (at % 2) for at, limit in enumerate(most.values())
    ]
    for position, limit in enumerate(most.values()):
        wishes = [*middle]
        wishes[position] = min(limit * 7 // 10, _MODERATE * 98 // 100) // 8 * 8 + 4
        sizes = fit(problem, wishes, _MODERATE, keep=position)
        if sizes and limit > max(EDGES):
            yield sizes
