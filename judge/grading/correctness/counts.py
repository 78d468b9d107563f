"""A problem's limits on counted quantities. One more call on the simulator decides them."""

import itertools
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from judge.grading.correctness.case_runner import CaseRunner
from judge.grading.correctness.inspection import inspect
from judge.grading.stage import Failure, StageResult, host_place
from judge.problem.case_spec import CaseSpec
from judge.problem.model import Counts, Quantity
from judge.result import Kind, Place, Verdict, error, note
from judge.result.wording import phrase
from judge.sim.cost.counters import Counters, Launches, Tally
from judge.sim.protocol import SimOptions, SimReport
from judge.toolchain.build import Build


@dataclass(frozen=True)
class _Call:
    counters: Counters
    report: SimReport
    build: Build
    gpus: int


def check_counts(counts: Counts, simulator: CaseRunner | None, *, for_credit: bool) -> StageResult:
    """`simulator` is None if it cannot run this file.

    The values never depend on the seed, so neither do the counts. If the run is `for_credit`, a
    count over its limit outranks a wrong answer here, because it earns no partial credit.
    """
    if simulator is None:
        return StageResult(Failure.of(Verdict.UNSUPPORTED, error(Kind.COUNT, "unknown")))
    suite, program, limits = simulator.suite, simulator.program, simulator.budget.limits
    case = suite.case(CaseSpec.of(counts.sizes, suite.problem.long_pattern, 0))
    options = SimOptions("bounds", limits.case, count=True)
    most_calls = limits.most_calls(case.problem, limits.case)
    outcome = simulator.runner.run(program, case, options, most_calls=most_calls)
    inspection, sizes = inspect(case, outcome, program.build, on_gpu=False), dict(counts.sizes)
    if inspection.is_out_of_budget:
        found = error(Kind.COUNT, "too_heavy", sizes=sizes)
        return StageResult(Failure.of(Verdict.UNSUPPORTED, found))
    report, failure = outcome.simulated, inspection.failure
    if failure and not (for_credit and report.counters):
        return StageResult(failure)

    counters = Counters.of({"counters": report.counters})
    call = _Call(counters, report, program.build, case.problem.gpus)
    over, within = [], []
    for quantity, limit in counts.limits.items():
        by_line, name = _COUNTERS[quantity](call), phrase(f"count_name.{quantity}")
        if (count := by_line.total()) <= limit:
            within.append(phrase("count.within", name=name, count=count, limit=limit))
            continue
        ((at, most),) = by_line.most_common(1)
        share = phrase("count.share", count=most) if at.line and most < count else None
        facts = {"sizes": sizes, "name": name, "count": count, "limit": limit, "share": share}
        over.append(error(Kind.COUNT, "over", at, **facts))
    if over:
        return StageResult(Failure.of(Verdict.RULE_VIOLATION, *over))
    if failure:
        return StageResult(failure)
    return StageResult(findings=(note(Kind.COUNT, "kept", sizes=sizes, counts=within),))


def _by_line(kernels: tuple[Launches, ...], count: Callable[[Tally], int]) -> Counter[Place]:
    found: Counter[Place] = Counter()
    for kernel in kernels:
        for tally in kernel.tallies:
            found[Place(tally.file, tally.line)] += count(tally)
    return found


def _conflicts(tally: Tally) -> int:
    is_shared = tally.operation in ("shared_load", "shared_store", "shared_atomic")
    return tally.wavefronts - tally.ideal_wavefronts if is_shared else 0


def _threads(call: _Call) -> Counter[Place]:
    found: Counter[Place] = Counter()
    for kernel in call.counters.kernels:
        found[Place(kernel.file, kernel.line)] += kernel.blocks * kernel.threads
    return found


def _host_waits(call: _Call) -> Counter[Place]:
    found: Counter[Place] = Counter()
    for waits in call.report.host_waits:
        found[host_place(call.build, waits.host_calls)] += waits.count
    return found


def _busiest_gpu_flops(call: _Call) -> Counter[Place]:
    kernels = call.counters.kernels
    by_gpu = (
        _by_line(tuple(k for k in kernels if k.gpu == gpu), lambda tally: tally.flops)
        for gpu in sorted({kernel.gpu for kernel in kernels})
    )
    return max(by_gpu, key=Counter.total, default=Counter())


def _idle_gpus(call: _Call) -> Counter[Place]:
    """Those with no kernel, and the later of each two that never run kernels at the same time.

    The order between host threads changes from run to run, so their launches count as unordered.
    """
    counters = call.counters
    unused = +Counter({Place(): call.gpus - len({kernel.gpu for kernel in counters.kernels})})
    if counters.command_count > len(counters.commands):
        return unused  # the commands that were not kept may overlap
    launches = sorted((c for c in counters.commands if c.kind == "kernel"), key=lambda c: c.id)
    first: dict[int, Launches] = {}  # by GPU, in the order in which they were given work
    for launch in launches:
        first.setdefault(counters.kernels[launch.kernel].gpu, counters.kernels[launch.kernel])
    together = {
        frozenset(counters.kernels[launch.kernel].gpu for launch in (a, b))
        for a, b in itertools.permutations(launches, 2)
        if a.id in b.beside or a.host_thread != b.host_thread
    }
    pairs = itertools.combinations(first, 2)
    waiting = {later for earlier, later in pairs if {earlier, later} not in together}
    return unused + Counter(Place(first[gpu].file, first[gpu].line) for gpu in sorted(waiting))


# Each gives its quantity by the line that is responsible.
_COUNTERS: dict[Quantity, Callable[[_Call], Counter[Place]]] = {
    Quantity.DIVERGENT_BRANCHES: lambda call: _by_line(
        call.counters.kernels, lambda t: t.divergent
    ),
    Quantity.BANK_CONFLICTS: lambda call: _by_line(call.counters.kernels, _conflicts),
    Quantity.THREADS: _threads,
    Quantity.BARRIERS: lambda call: _by_line(call.counters.kernels, lambda t: t.barriers),
    Quantity.HOST_WAITS: _host_waits,
    Quantity.BUSIEST_GPU_FLOPS: _busiest_gpu_flops,
    Quantity.IDLE_GPUS: _idle_gpus,
}
