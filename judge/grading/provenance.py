"""Deciding whether an answer was computed on the host.

An answer in device memory is traced: the simulator follows each value, and a GPU counts the
copies. An answer in host memory must come out wrong when the kernels are swallowed.
"""

from collections.abc import Callable

from judge.grading.failure import Failure
from judge.grading.plan import Plan
from judge.problem.case import Case, CaseSpec
from judge.problem.model import Array, Problem, Sizes
from judge.problem.tolerance import compare
from judge.result import Verdict
from judge.runner.runner import Outcome

# Below this, a learner's fixed-size scratch buffer could be mistaken for a copy of the input.
_TELLING_BYTES = 128 << 10
_SUSPICIOUS_BYTES = 16 << 10  # from here up, such a copy has the largest case looked at

Run = Callable[[Case], Outcome]


class Provenance:
    """What one program's cases have shown of where its answers come from."""

    def __init__(self, plan: Plan, run: Run, run_muted: Run) -> None:
        self.copied_answer: Failure | None = None  # judged by a GPU's copies alone
        self._plan, self._run, self._run_muted = plan, run, run_muted
        self._must_mute = bool(_host_outputs(plan.problem))
        self._most_bytes = 0
        self._settled = False

    def before(self, case: Case) -> Failure | None:
        """Mutes one case, ahead of the real call, whose answer could linger in kept memory."""
        if not self._must_mute or not is_telling(case):
            return None
        self._must_mute = False
        return _check_muted(case, self._run_muted(case))

    def instead(self, sizes: Sizes) -> Failure | None:
        """Mutes a case of these sizes, if all that would have told were left out."""
        if not self._must_mute or not self._plan.problem.device_output:
            return None
        case = self._plan.case(CaseSpec.of(sizes, self._plan.problem.patterns[0], self._plan.seed))
        return _check_muted(case, self._run_muted(case))

    def after(self, case: Case, outcome: Outcome) -> Failure | None:
        """For a case that passed. The largest decides, because a fixed number of partial results
        looks large beside a small input.
        """
        if not outcome.simulated:
            if (size := case.problem.bytes(case.sizes)) >= self._most_bytes:
                self._most_bytes, self.copied_answer = size, _check_traffic(case, outcome)
            return None
        if self._settled or not (suspicion := _check_traffic(case, outcome, _SUSPICIOUS_BYTES)):
            return None
        self._settled = True
        largest = self._plan.largest_simulated
        deciding = self._run(largest)
        return suspicion if _read_on(deciding, outcome) else _check_traffic(largest, deciding)


def is_telling(case: Case, least: int = _TELLING_BYTES) -> bool:
    """Whether the case is large enough to show where its answer was computed."""
    return case.problem.device_output and case.problem.bytes(case.sizes) >= least


def _read_on(larger: Outcome, smaller: Outcome) -> bool:
    """Whether the larger case ran out of calls, with the host's reading still on the rise."""
    if not larger.death or larger.death["died"] != "calls":
        return False
    read: int = larger.simulated.get("host_read_bytes", 0)
    return bool(read > smaller.simulated["host_read_bytes"])


def _host_outputs(problem: Problem) -> list[Array]:
    return [array for array in problem.outputs if array.memory != "device"]


def _check_muted(case: Case, outcome: Outcome) -> Failure | None:
    if not outcome.arrays:
        return None
    names = (array.name for array in _host_outputs(case.problem))
    if any(compare(case.expected[name], outcome.arrays[name]).wrong.size for name in names):
        return None
    message = "The answer was computed on the host: it is right even when no kernel runs."
    return Failure.of(Verdict.RULE_VIOLATION, "host_computed", message, "Compute it in a kernel.")


def _check_traffic(case: Case, outcome: Outcome, least: int = _TELLING_BYTES) -> Failure | None:
    """Whether the host read the bulk of the data and supplied the answer.

    Adding up a few partial results on the host is allowed. A GPU's count of copies says less
    than the simulator's trace, so there it takes more to convict.
    """
    problem, sizes = case.problem, case.sizes
    if not is_telling(case, least) or _host_outputs(problem) or not outcome.report:
        return None
    inputs = sum(values.nbytes for values in case.inputs.values())
    outputs = sum(array.count(sizes) * array.item_size for array in problem.outputs)
    if simulated := outcome.simulated:
        read, supplied = simulated["host_read_bytes"], sum(simulated["from_host"].values())
        guilty = 4 * read >= inputs and 2 * supplied >= outputs
    else:
        read, supplied = outcome.report["to_host"], outcome.report["from_host"]
        guilty = read >= inputs and supplied >= outputs
    if not guilty:
        return None
    message = (
        f"The answer was computed on the host: for {case.spec.describe()} it read {read:,} bytes "
        f"from the device, where the inputs hold {inputs:,}, and copied the answer back."
    )
    advice = (
        "Compute it in a kernel. The host may combine a few partial results, such as one a block."
    )
    return Failure.of(Verdict.RULE_VIOLATION, "host_computed", message, advice)
