"""The fixed cases up to `simulated_work`.

Their shapes never depend on the seed, so finding a common bug does not depend on luck.
"""

import itertools
from collections.abc import Iterable, Iterator

from judge.problem.case import MINUS_ZERO, PLANTED_VALUES
from judge.problem.case_spec import EXAMPLE, CaseSpec
from judge.problem.model import Problem, Sizes
from judge.problem.shapes import UNLIMITED, fit

Choice = tuple[Sizes | None, str]  # a shape, if there is one, and a pattern

EDGES = (1, 2, 3, 4, 5, 31, 32, 33, 255, 256, 257, 1023, 1024, 1025, 2049, 4100)
# Around 32, 64 and 128 KiB of floats, where a row stops fitting in shared memory.
_LONG_EDGES = (8193, 16384, 32769)
# Uneven shapes of several tiles, and even ones that take a solution's aligned path.
_TILED = ((33, 17, 65), (64, 32, 96), (68, 132, 36), (131, 67, 35), (128, 128, 128), (256, 32, 128))
_LARGE = 1 << 16


def example_specs(problem: Problem, seed: int) -> list[CaseSpec]:
    """The worked example, and other values in its shape, which a copied answer would fail."""
    sizes = problem.example.sizes
    others = (CaseSpec.of(sizes, problem.patterns[0], seed * 1000 + 999 - at) for at in range(2))
    return [CaseSpec.of(sizes, EXAMPLE, 0), *others]


def fixed_specs(problem: Problem, seed: int) -> list[CaseSpec]:
    """From the least work to the most."""
    longest = [*corners(problem, problem.simulated_work)]
    chosen = [*_small(problem), *_large(problem), *longest, *problem.extra_cases]
    chosen += [(sizes, precise_pattern(problem)) for sizes, _ in longest]
    specs = [*as_specs(chosen, seed * 1000), *_planted(problem, seed * 1000 + 900)]
    specs.sort(key=lambda spec: problem.work(spec.shape))
    return [spec for spec in specs if problem.work(spec.shape) <= problem.simulated_work]


def as_specs(chosen: Iterable[Choice], first_seed: int) -> list[CaseSpec]:
    distinct = dict.fromkeys((tuple(sizes.items()), pattern) for sizes, pattern in chosen if sizes)
    return [CaseSpec(*pair, first_seed + index) for index, pair in enumerate(distinct)]


def precise_pattern(problem: Problem) -> str:
    """For long cases that must also refuse a lower precision. Small integers would not."""
    has_floats = any(array.dtype in ("float32", "float64") for array in problem.inputs)
    sums_integers = problem.long_pattern == "integers" and "uniform" in problem.patterns
    return "few_nonzero" if has_floats and sums_integers else problem.long_pattern


def _planted(problem: Problem, first_seed: int) -> Iterator[CaseSpec]:
    """Every special value in every input, and then -0 as the largest value."""
    inputs, count = range(len(problem.inputs)), len(problem.sizes)
    plants = tuple((which, 2 * at + which, at) for which in inputs for at in range(PLANTED_VALUES))
    wanted = [(first, problem.patterns[0], plants) for first in (37, 300)]
    if "negative" in problem.patterns:
        wanted.append((37, "negative", tuple((which, 1, MINUS_ZERO) for which in inputs)))
    for index, (first, pattern, planted) in enumerate(wanted if plants else ()):
        if sizes := fit(problem, [first, *[19] * (count - 1)], problem.simulated_work):
            yield CaseSpec(tuple(sizes.items()), pattern, first_seed + index, planted)


def _small(problem: Problem) -> Iterator[Choice]:
    count = len(problem.sizes)
    room = problem.simulated_work
    exact = itertools.cycle([problem.patterns[0], problem.long_pattern])
    for edge in EDGES:
        if edge <= 33:
            yield fit(problem, [edge] * count, room), next(exact)
        for position in range(count):
            wishes = [edge if at == position else 3 + 2 * (at % 3) for at in range(count)]
            yield fit(problem, wishes, room, keep=position), next(exact)
    for edge, position in itertools.product(_LONG_EDGES, range(count)):
        wishes = [edge if at == position else 2 for at in range(count)]
        sizes = fit(problem, wishes, room, keep=position)
        if sizes and list(sizes.values())[position] > 0.99 * edge:
            yield sizes, problem.long_pattern
    if count > 1:
        for shape in _TILED:
            yield fit(problem, [shape[at % 3] for at in range(count)], room), next(exact)
    far = "constant" in problem.patterns and {"offset", "wide"} & {*problem.patterns}
    for pattern in (*problem.patterns, *(["constant_far"] if far else [])):
        for first in (1, 37, 1100 if count == 1 else 70):
            wishes = [first, *(min(first, 6 + 13 * (at % 2)) for at in range(count - 1))]
            yield fit(problem, wishes, room), pattern
        if count > 1:
            yield fit(problem, [*(5 for _ in range(count - 1)), 300], room, count - 1), pattern


def _large(problem: Problem) -> Iterator[Choice]:
    """Just past 65,536 elements, where 16-bit indices and 256 blocks of 256 threads end."""
    count = len(problem.sizes)
    for narrow in (None, *range(count)):
        edge = 3
        while edge < 1 << 18:
            edge = edge * 33 // 32 + 2
            wishes = [17 if at == narrow else edge + 6 * at for at in range(count)]
            sizes = fit(problem, wishes)
            if sizes is None or problem.work(sizes) > problem.simulated_work:
                break
            if problem.elements(sizes) > _LARGE + 64:
                yield sizes, problem.long_pattern
                if narrow is None:
                    spiked = "spike_last" in problem.patterns
                    yield sizes, "spike_last" if spiked else problem.patterns[0]
                    return
                break


def corners(problem: Problem, work: int) -> Iterator[Choice]:
    """Each size as large as it gets with the others small."""
    for position in range(len(problem.sizes)):
        wishes = [UNLIMITED if at == position else 2 for at in range(len(problem.sizes))]
        sizes = fit(problem, wishes, work, keep=position)
        if sizes and work < UNLIMITED and sizes != fit(problem, wishes, keep=position):
            wishes[position] = list(sizes.values())[position] - 1  # not a round number
            sizes = fit(problem, wishes, work, keep=position)
        yield sizes, problem.long_pattern
