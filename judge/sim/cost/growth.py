"""Projecting a small run to the size that a GPU would time.

An atomic for each thread is ruinous in a grid that grows with the input and nearly free in one
that is fixed or has a cap, and one small run cannot tell these apart. So a second, smaller run
shows which costs grow, and a rehearsal at the timed size gives the true grids.
"""

import dataclasses
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from judge.sim.cost.charges import IMBALANCE, Charges, Reason, charges_of
from judge.sim.cost.counters import Counters, Launches
from judge.sim.cost.gpu import Rates
from judge.sim.cost.overflow import with_reuse_growth

# Rounding up to whole blocks blurs a comparison, so this much of the input's growth is enough.
IN_STEP = 0.8
# A side kernel whose warps issue fewer instructions than this is taken to grow only by its grid.
SHORT_PATH = 128


@dataclass(frozen=True)
class Growth:
    """How the timed run's work compares with the modelled run's, which counts as 1."""

    along: float = 1.0  # the factor by which one chosen size multiplies the work when timed
    beside: float = 1.0  # and the other sizes
    smaller: float = 0.0  # the work of a second run, with the chosen size made smaller
    smaller_report: Mapping[str, Any] | None = None
    rehearsal: Mapping[str, Any] | None = None  # a report at the timed sizes, with nothing run

    def linear(self, now: float, before: float) -> float:
        """A quantity that is part constant in the chosen size, and part proportional to it."""
        slope = min(max((now - before) / (1 - self.smaller), 0), now)
        return (now + slope * (self.along - 1)) * self.beside

    def at_least(self, now: float, before: float) -> float:
        """Like `linear`, for work that may be constant in the other sizes too, or that the first
        run may have done in part once and for all.
        """
        if not self.smaller:
            return now
        now = min(now, before / self.smaller)
        slope = min(max((now - before) / (1 - self.smaller), 0), now)
        return now + slope * (self.along * self.beside - 1)

    def is_in_step(self, now: float, before: float) -> bool:
        return now > before and now * self.smaller >= IN_STEP * before


Key = tuple[str, int]  # a kernel's name, and the rank of its grid among that kernel's grids


@dataclass(frozen=True)
class Projection:
    kernel: Launches  # as it ran
    launches: float
    blocks: float  # of one launch
    charges: Charges  # of one launch
    key: Key


def project(kernels: Sequence[Launches], growth: Growth, rates: Rates) -> Iterator[Projection]:
    earlier, timed = (
        by_key(Counters.of(report).kernels if report else ())
        for report in (growth.smaller_report, growth.rehearsal)
    )
    slots = sum(kernel.slots for kernel in kernels)
    ran = by_key(kernels)
    for key, kernel in ran.items():
        before = earlier.get(key)
        if true := timed.get(key):
            launches, blocks = float(true.launches), float(true.grid_blocks)
        else:
            launches, blocks = _guessed_shape(kernel, before, growth)
        kernel = dataclasses.replace(kernel, timed_blocks=blocks)
        before = before and dataclasses.replace(before, timed_blocks=blocks)
        if before:
            kernel, before = with_reuse_growth(kernel, before, growth.along)
        now, earlier_charges = (
            charges_of(kernel, rates),
            charges_of(before, rates) if before else {},
        )
        repeats = launches / kernel.launches
        more_blocks = repeats * blocks / kernel.grid_blocks
        is_minor = 2 * kernel.slots < slots and kernel.path.slots < SHORT_PATH * kernel.blocks
        if is_minor and more_blocks >= IN_STEP * growth.along:
            grown = _scaled(now, more_blocks)
        else:
            grown = _grown(kernel, before, now, earlier_charges, more_blocks, growth)
        charges = _scaled(grown, 1 / repeats)
        if IMBALANCE in now:
            # A long block at the edge of a matrix stays as it is. One that walks the input grows.
            long, less = now[IMBALANCE], earlier_charges.get(IMBALANCE, 0)
            charges[IMBALANCE] = growth.at_least(long, less) if before else long
        name, rank = key
        unseen = [k for (n, r), k in timed.items() if n == name and r > rank]
        one = Projection(kernel, launches, blocks, charges, key)
        yield one if (name, rank + 1) in ran or not unseen else _standing_for(one, unseen)


def _standing_for(one: Projection, others: Sequence[Launches]) -> Projection:
    """At the timed size a kernel may have more grids. Their blocks cost what its smallest's do."""
    launches = one.launches + sum(each.launches for each in others)
    total = one.launches * one.blocks + sum(each.launches * each.grid_blocks for each in others)
    charges = _scaled(one.charges, total / launches / one.blocks)
    return Projection(one.kernel, launches, total / launches, charges, one.key)


def is_representative(report: Mapping[str, Any], growth: Growth) -> bool:
    """False if solve picks other kernels for the timed size than those that were counted."""
    return growth.rehearsal is None or launches_alike(report, growth.rehearsal)


def launches_alike(smaller: Mapping[str, Any], larger: Mapping[str, Any]) -> bool:
    """Whether two calls launch the same kernels, in blocks of the same size.

    A grid of one block, such as the last level of a sum, may take its size from the input.
    """
    few, many = (by_key(Counters.of(each).kernels) for each in (smaller, larger))
    return kernel_names(smaller) == kernel_names(larger) and all(
        few[name, 1].grid_blocks == 1 or few[name, 1].threads == many[name, 1].threads
        for name in kernel_names(smaller)
    )


def runs_new_loop(rehearsal: Mapping[str, Any], report: Mapping[str, Any]) -> bool:
    """Whether the rehearsal enters a long or an unrolled loop that the other call lacks."""
    return not set(rehearsal["counters"]["loops"]) <= set(report["counters"]["loops"])


def kernel_names(report: Mapping[str, Any]) -> set[str]:
    return {kernel["name"] for kernel in report["counters"]["kernels"]}


def by_key(kernels: Sequence[Launches]) -> dict[Key, Launches]:
    """A kernel's nth largest grid in one run answers to its nth largest in another.

    Launch order would not do: a recursion may start from its smallest level, and add levels.
    """
    seen: Counter[str] = Counter()
    numbered = {}
    for kernel in sorted(kernels, key=lambda kernel: -kernel.grid_blocks):
        seen[kernel.name] += 1
        numbered[kernel.name, seen[kernel.name]] = kernel
    return numbered


def _guessed_shape(
    kernel: Launches, before: Launches | None, growth: Growth
) -> tuple[float, float]:
    launches, blocks = float(kernel.launches), kernel.grid_blocks * growth.beside
    if before and growth.is_in_step(kernel.launches, before.launches):
        launches *= growth.along
    elif before and growth.is_in_step(kernel.grid_blocks, before.grid_blocks):
        blocks *= growth.along
    return launches, blocks


def _scaled(charges: Charges, factor: float) -> Charges:
    return {charge: time * factor for charge, time in charges.items()}


def _grown(
    kernel: Launches,
    before: Launches | None,
    charges: Charges,
    charged: Charges,
    more_blocks: float,
    growth: Growth,
) -> Charges:
    """The charges when timed, where there are `more_blocks` times as many blocks in all.

    `charges` are those of `kernel`, and `charged` those of `before`.
    """
    more_work = max(growth.along * growth.beside, more_blocks)
    if more_blocks >= IN_STEP * growth.along:
        grown = _scaled(charges, more_work)
    elif before is None:  # such as one more level of a reduction
        grown = _scaled(charges, more_blocks)
    elif growth.is_in_step(kernel.blocks, before.blocks):
        # The grid meets its cap beyond both runs. Only the traffic is sure to keep growing.
        grown = {
            charge: time * (more_work if charge.is_traffic else more_blocks)
            for charge, time in charges.items()
        }
    else:
        # The grid is fixed or at its cap, so what each block costs regardless stays as it is.
        more = kernel.blocks / before.blocks
        per_block = Growth(growth.along, growth.beside, growth.smaller * more)
        grown = {
            charge: per_block.linear(time, charged.get(charge, 0) * more)
            for charge, time in charges.items()
        }
    return grown | {
        charge: time * more_blocks
        for charge, time in charges.items()
        if charge.reason is Reason.SMALL_BLOCKS
    }
