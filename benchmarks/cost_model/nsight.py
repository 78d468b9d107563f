"""The profile's first cause against Nsight Compute's counters in nsight.csv. Needs no GPU.

python -m benchmarks.cost_model.nsight

For each recorded solution below a top tier, this says whether the counters of the kernel at fault
show that cause, and how much of the cause's time is left in the next tier's solution.
"""

import csv
from collections.abc import Callable

from benchmarks.cost_model.kernels import HERE, counted
from benchmarks.cost_model.nsight_record import METRICS, steps
from judge.sim.cost import Cause, Cost
from judge.toolchain.symbols import short_names

Counters = dict[str, float]
UNITS = ("dram_percent", "l2_percent", "l1_percent", "issue_percent", "atomic_percent")
BUSY_PERCENT = 60  # below this, Nsight's own rules put the time down to latency


def is_busiest(counters: Counters, *units: str) -> bool:
    return max(counters[unit] for unit in units) >= 0.9 * max(counters[unit] for unit in UNITS)


def is_idle(counters: Counters) -> bool:
    return max(counters[unit] for unit in UNITS) < BUSY_PERCENT


def is_scattered(counters: Counters) -> bool:
    """A warp's 32 words fit in four sectors."""
    return any(counters[f"{kind}_sectors"] > 8 * counters[f"{kind}s"] for kind in ("load", "store"))


def stalls_on(counters: Counters, stall: str) -> bool:
    return counters[stall] > counters["warp_latency"] / 4


SIGNS: dict[str, Callable[[Counters], bool]] = {
    "uncoalesced": is_scattered,
    "evicted": is_scattered,
    "bank_conflicts": lambda c: c["bank_conflicts"] > c["shared_wavefronts"] / 4,
    "divergence": lambda c: c["lanes"] < 24,
    "contention": lambda c: is_busiest(c, "atomic_percent"),
    "accesses": lambda c: is_busiest(c, "l1_percent"),
    "traffic": lambda c: is_busiest(c, "dram_percent", "l2_percent"),
    **dict.fromkeys(
        ("instructions", "arithmetic", "division"), lambda c: is_busiest(c, "issue_percent")
    ),
    "small_grid": lambda c: c["waves"] < 0.5,
    "small_blocks": lambda c: is_idle(c) and c["waves"] > 50,
    "low_occupancy": lambda c: c["occupancy_percent"] < 50,
    "waiting": lambda c: is_idle(c) and stalls_on(c, "long_scoreboard"),
    "barriers": lambda c: is_idle(c) and stalls_on(c, "barrier"),
}


def recorded(file: str, cost: Cost, cause: Cause) -> Counters:
    """Of the longest launch of the kernel that holds the cause."""
    kernel = max(cost.kernels, key=lambda each: each.lines.get((cause.file, cause.line), 0))
    name = short_names([kernel.counted.name])[0].partition("<")[0]
    with (HERE / "nsight.csv").open(newline="") as table:
        launches = [
            {metric: float(row[metric] or 0) for metric in METRICS}
            for row in csv.DictReader(table)
            if row["file"] == file and row["kernel"].partition("<")[0].split()[-1] == name
        ]
    return max(launches, key=lambda launch: launch["nanoseconds"])


def microseconds(cost: Cost, kind: str) -> float:
    return cost.microseconds * sum(cause.share for cause in cost.causes if cause.kind == kind)


def main() -> None:
    agreed = halved = both = 0
    with (HERE / "nsight.csv").open(newline="") as table:
        files = {row["file"] for row in csv.DictReader(table)}
    pairs = [(kernel, better) for kernel, better in steps() if kernel.file in files]
    for kernel, better in pairs:
        cost, next_cost = (each.cost for each in counted([kernel, better]))
        cause = cost.causes[0]
        shows = cause.kind in SIGNS and SIGNS[cause.kind](recorded(kernel.file, cost, cause))
        left = microseconds(next_cost, cause.kind) / microseconds(cost, cause.kind)
        agreed, halved, both = agreed + shows, halved + (left < 0.5), both + (shows and left < 0.5)
        said = "shown" if shows else "NOT shown"
        print(f"{kernel.name:36}{cause.kind:16}{said:11}{left:5.0%} left in {better.name}")
    print(
        f"\nOf {len(pairs)}: the counters show {agreed}, the next tier halves {halved}, both {both}"
    )


if __name__ == "__main__":
    main()
