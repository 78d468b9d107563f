"""Where the modelled time goes, as causes with their lines."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from judge.result.wording import Phrase, phrase, word
from judge.sim.cost import gpu
from judge.sim.cost.charges import Charges, Reason
from judge.sim.cost.counters import Launches, Tally
from judge.sim.cost.growth import Projection

# Time that a better layout would save altogether. These are named even where a larger cost runs
# beside them and hides most of it.
WASTE = frozenset({"uncoalesced", "bank_conflicts", "constant_divergence", "spills"})
_USUAL_THREADS = range(128, 513)


@dataclass(frozen=True)
class Cause:
    kind: str
    message: str
    advice: str
    parameters: dict[str, Any]
    file: str | None = None
    line: int | None = None
    share: float = 0.0  # of the whole modelled time

    @classmethod
    def of(
        cls, kind: str, parameters: dict[str, Any], file: str | None = None, line: int | None = None
    ) -> "Cause":
        message, advice = word(f"cost.{kind}", parameters)
        return cls(kind, message, advice or "", parameters, file, line)

    @property
    def phrase(self) -> Phrase:
        return phrase(f"cost.{self.kind}", **self.parameters)

    def plus(self, share: float) -> "Cause":
        return dataclasses.replace(self, share=self.share + share)


def explain(one: Projection, times: Charges) -> Iterator[tuple[float, Cause]]:
    """A cause, with its nanoseconds, for each reason on each line."""
    tallies = {(t.file, t.line, t.operation): t for t in one.kernel.tallies}
    totals: dict[tuple[Reason, str | None, int | None, str | None], float] = defaultdict(float)
    for charge, time in times.items():
        totals[charge.reason, charge.file, charge.line, charge.operation] += time
    for (reason, file, line, operation), time in totals.items():
        if reason is Reason.LAUNCHES and one.launches < 2:
            continue  # no solution can do without it
        if operation:
            parameters = _of_line(reason, tallies[file, line, operation], one.kernel)
        else:
            parameters = _of_launch(reason, one)
            at = _busiest(one.kernel, reason) or one.kernel
            file, line = at.file, at.line
        yield time, Cause.of(reason.name.lower(), parameters, file, line)


def _busiest(kernel: Launches, reason: Reason) -> Tally | None:
    """The line to point at for a cause that belongs to the whole launch, if one stands out."""
    if reason is Reason.BARRIERS:
        return max(kernel.tallies, key=lambda tally: tally.slots, default=None)
    if reason not in (Reason.WAITING, Reason.SMALL_GRID):
        return None
    loads = (tally for tally in kernel.tallies if tally.operation == "global_load")
    return max(loads, key=lambda tally: tally.l2_sectors, default=None)


def _of_line(reason: Reason, tally: Tally, kernel: Launches) -> dict[str, Any]:
    space, _, action = tally.operation.rpartition("_")

    def each(total: int) -> float:
        return round(total / tally.count, 1)

    match reason:
        case Reason.UNCOALESCED:
            worst = tally.worst
            assert worst is not None
            # A line with several accesses averages them, which hides the bad one.
            is_typical = worst.needed * tally.count <= 1.1 * tally.sectors
            which = phrase("cost_part.each" if is_typical else "cost_part.worst")
            return {"which": which, "action": action, "needed": worst.needed, "ideal": worst.ideal}
        case Reason.BANK_CONFLICTS:
            needed, ideal = each(tally.wavefronts), each(tally.ideal_wavefronts)
            return {"action": action, "needed": needed, "ideal": ideal}
        case Reason.CONSTANT_DIVERGENCE:
            return {"addresses": each(tally.wavefronts + tally.count)}
        case Reason.DIVERGENCE:
            return {"lanes": each(tally.lanes)}
        case Reason.CONTENTION:
            return {"space": space, "remedy": _contention_remedy(tally, kernel)}
        case Reason.SPILLS:
            return {"registers": kernel.registers}
        case Reason.ARITHMETIC:
            unit = "tensor" if 2 * tally.tensor_flops > tally.flops else "float"
            return {"work": phrase(f"cost_arithmetic.{unit}")}
        case Reason.ACCESSES if space:
            return {"what": phrase("cost_part.accesses", space=space, action=action)}
        case Reason.ACCESSES:
            return {"what": phrase("cost_part.other")}
    return {"space": space, "action": action}


def _contention_remedy(tally: Tally, kernel: Launches) -> Phrase:
    """The next step, given how far the kernel has already combined its values."""
    lanes = tally.lanes / tally.count
    if tally.operation == "global_atomic" and tally.sectors > 2 * tally.count:
        is_merge = tally.sectors <= 1.5 * tally.ideal_sectors and tally.lanes >= 4 * tally.sectors
        is_merge = is_merge and any(t.operation == "shared_atomic" for t in kernel.tallies)
        return phrase("cost_remedy.fewer_blocks" if is_merge else "cost_remedy.private_copy")
    if lanes > 1.5:
        return phrase("cost_remedy.combine_lanes")
    warps = -(-kernel.threads // gpu.WARP)
    is_per_warp = warps > 1 and tally.count >= warps * kernel.blocks
    return phrase("cost_remedy.combine_warps" if is_per_warp else "cost_remedy.fewer_blocks")


def _of_launch(reason: Reason, one: Projection) -> dict[str, Any]:
    match reason:
        case Reason.SMALL_BLOCKS | Reason.SMALL_GRID:
            grid = phrase("cost_part.grid", blocks=round(one.blocks), threads=one.kernel.threads)
            usual = one.kernel.threads in _USUAL_THREADS
            remedy = phrase("cost_remedy.more_each" if usual else "cost_remedy.usual_blocks")
            return {"grid": grid, "multiprocessors": gpu.MULTIPROCESSORS, "remedy": remedy}
        case Reason.LOW_OCCUPANCY:
            resident = one.kernel.occupancy
            return {"limit": resident.limit, "warps": resident.warps, "slots": gpu.WARP_SLOTS}
        case Reason.LAUNCHES:
            return {"count": round(one.launches)}
    return {}
