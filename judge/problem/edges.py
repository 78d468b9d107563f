"""The fixed cases, whose shapes never depend on the seed: no common bug escapes by luck."""

import itertools
from collections.abc import Iterator

from judge.problem.case_spec import EXAMPLE, CaseSpec
from judge.problem.model import Problem, Sizes
from judge.problem.shapes import UNLIMITED, fill, fit

EDGES = (1, 2, 3, 4, 5, 31, 32, 33, 255, 256, 257, 1023, 1024, 1025, 2049, 4100)
# Uneven shapes of several tiles, and even ones that take a solution's aligned path.
_TILED = ((33, 17, 65), (64, 32, 96), (68, 132, 36), (131, 67, 35), (128, 128, 128), (256, 32, 128))
_LARGE = 1 << 16
_STRETCH = 8  # how many times `simulated_work` it may take to bring one size past _LARGE


def example_specs(problem: Problem, seed: int) -> list[CaseSpec]:
    """The worked example, and other values in its shape, which a copied answer would fail."""
    sizes = problem.example.sizes
    others = (CaseSpec.of(sizes, problem.patterns[0], seed * 1000 + 999 - at) for at in range(2))
    return [CaseSpec.of(sizes, EXAMPLE, 0), *others]


def fixed_specs(problem: Problem, seed: int) -> list[CaseSpec]:
    """The cases of up to `simulated_work`, from the least work to the most."""
    return [s for s in _specs(problem, seed) if problem.work(s.shape) <= problem.simulated_work]


def full_size_specs(problem: Problem, seed: int) -> list[CaseSpec]:
    """The cases beyond `simulated_work`, up to the limits, from the least work to the most."""
    return [s for s in _specs(problem, seed) if problem.work(s.shape) > problem.simulated_work]


def _specs(problem: Problem, seed: int) -> list[CaseSpec]:
    chosen = [*_small(problem), *_large(problem), *_corners(problem, problem.simulated_work)]
    chosen += problem.extra_cases
    chosen += [(sizes, problem.long_pattern) for sizes in stretched(problem)]
    chosen += _corners(problem, UNLIMITED)
    chosen.append((fill(problem, [UNLIMITED] * len(problem.sizes)), problem.long_pattern))
    if problem.speed:
        chosen.append((problem.speed.timed, problem.speed.pattern))
    distinct = dict.fromkeys((tuple(sizes.items()), pattern) for sizes, pattern in chosen if sizes)
    specs = [CaseSpec(*pair, seed * 1000 + index) for index, pair in enumerate(distinct)]
    return sorted(specs, key=lambda spec: problem.work(spec.shape))


def stretched(problem: Problem) -> list[Sizes]:
    """Shapes that take one size past 65,535, where gridDim.y ends, at more than `simulated_work`.

    The simulator tries them all the same, and gives up on one early if it runs long.
    """
    room = problem.simulated_work
    shapes: list[Sizes] = []
    for position, size in enumerate(problem.sizes):
        wishes = [_LARGE + 67 if at == position else 2 for at in range(len(problem.sizes))]
        sizes = fit(problem, wishes, keep=position)
        if sizes and sizes[size.name] >= _LARGE and room < problem.work(sizes) <= _STRETCH * room:
            shapes.append(sizes)
    return shapes


def limits(problem: Problem) -> dict[str, int]:
    """The largest value that each size can take."""
    corners = [sizes for sizes, _ in _corners(problem, UNLIMITED) if sizes]
    corners.append(fill(problem, [UNLIMITED] * len(problem.sizes)) or problem.example.sizes)
    return {size.name: max(sizes[size.name] for sizes in corners) for size in problem.sizes}


def _small(problem: Problem) -> Iterator[tuple[Sizes | None, str]]:
    count = len(problem.sizes)
    room = problem.simulated_work
    exact = itertools.cycle([problem.patterns[0], problem.long_pattern])
    for edge in EDGES:
        if edge <= 33:
            yield fit(problem, [edge] * count, room), next(exact)
        for position in range(count):
            wishes = [edge if at == position else 3 + 2 * (at % 3) for at in range(count)]
            yield fit(problem, wishes, room, keep=position), next(exact)
    if count > 1:
        for shape in _TILED:
            yield fit(problem, [shape[at % 3] for at in range(count)], room), next(exact)
    for pattern in problem.patterns:
        for first in (1, 37, 1100 if count == 1 else 70):
            wishes = [first, *(min(first, 6 + 13 * (at % 2)) for at in range(count - 1))]
            yield fit(problem, wishes, room), pattern
        if count > 1:
            yield fit(problem, [*(5 for _ in range(count - 1)), 300], room, count - 1), pattern


def _large(problem: Problem) -> Iterator[tuple[Sizes | None, str]]:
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


def _corners(problem: Problem, work: int) -> Iterator[tuple[Sizes | None, str]]:
    """Each size as large as it gets with the others small."""
    for position in range(len(problem.sizes)):
        wishes = [UNLIMITED if at == position else 2 for at in range(len(problem.sizes))]
        sizes = fit(problem, wishes, work, keep=position)
        if sizes and work < UNLIMITED and sizes != fit(problem, wishes, keep=position):
            wishes[position] = list(sizes.values())[position] - 1  # not a round number
            sizes = fit(problem, wishes, work, keep=position)
        yield sizes, problem.long_pattern
