"""The baseline, waiting on a GPU with its workload for submissions to be timed against."""

from judge.errors import JudgeError
from judge.grading.background import in_background
from judge.grading.plan import Plan
from judge.grading.timing import Contestant, Workload, timed_sizes
from judge.grading.workshop import Workshop
from judge.problem.catalogue import baseline
from judge.runner.targets import Target
from judge.toolchain.source import Source


class Rival:
    """Many runs may share one: once staged, it is used only by whoever holds the GPU alone."""

    def __init__(self, workshop: Workshop, plan: Plan, target: Target, room: int) -> None:
        assert target.gpu is not None
        self.room, self._workshop, self._slug = room, workshop, plan.problem.slug
        sizes = timed_sizes(plan.problem, target.gpu, room)
        self.workload = in_background(lambda: Workload(plan.reference, sizes, plan.seed))
        self._building = workshop.build(target, Source.load(baseline(plan.problem)))
        self._opening = workshop.runner(target, plan.largest)
        self._staging = workshop.start(lambda: self.workload.result().stage(self._opening.result()))

    def contestant(self) -> Contestant:
        """Raises NoRoomError if the workload did not fit."""
        self._staging.result()
        if not (program := self._building.result()).build.succeeded:
            raise JudgeError(f"The baseline of {self._slug} does not compile.")
        return Contestant(self._opening.result(), program)

    def give_way(self, workshop: Workshop) -> None:
        """Free the GPU's memory, unless this outlasts `workshop` and so may serve others."""
        self._staging.exception()
        if workshop is self._workshop:
            self._opening.result().close()
