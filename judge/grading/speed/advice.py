"""Which causes of the modelled time to name. Advice must not contradict the problem's statement."""

from judge.problem.model import Problem
from judge.sim.cost import Cause, Cost

# Where the statement fixes the copies and launches, or the input is too small to fill a GPU.
_NOT_THE_LEARNERS_CHOICE = {
    *("fill", "on_device", "with_host", "launches", "small_grid"),
    *("pinned", "managed", "pinned_allocation", "managed_allocation"),
}
_ASKED_FOR = {"with_host", "launches", "small_grid"}  # by a timed lesson in chunked copies


def causes_to_name(problem: Problem, cost: Cost) -> tuple[Cause, ...]:
    if problem.speed is None:
        return tuple(cause for cause in cost.causes if cause.kind not in _NOT_THE_LEARNERS_CHOICE)
    if all(array.memory == "device" for array in problem.arrays):
        return cost.causes
    kept = (cause for cause in cost.causes if cause.kind not in _ASKED_FOR)
    return tuple(sorted((*cost.chunking, *kept), key=lambda cause: -cause.share))
