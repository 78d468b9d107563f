"""The baseline, waiting on a GPU with its workload, for submissions to be timed against."""

from judge.errors import GpuUnusableError, JudgeError
from judge.grading.background import in_background
from judge.grading.correctness.suite import TestSuite
from judge.grading.scope import Scope
from judge.grading.speed.timing import TimedProgram, Workload, timed_sizes
from judge.runner.targets import Target
from judge.toolchain.source import Source


class ExclusiveGpuError(GpuUnusableError):
    def __init__(self, gpu: str) -> None:
        super().__init__(
            f"The {gpu} is in exclusive-process mode, but timing needs two processes; an "
            "administrator can run nvidia-smi -c DEFAULT."
        )


class BaselineRunner:
    """Many runs may share one. Once it is staged, only the holder of the GPU lock uses it."""

    def __init__(self, suite: TestSuite, target: Target, source: Source, room: int) -> None:
        """`room` is the GPU memory that it and one submission may take together."""
        problem, backend = suite.problem, target.backend
        assert backend.gpu is not None
        if backend.gpu.exclusive:
            raise ExclusiveGpuError(backend.gpu.name)
        self._slug, sizes = problem.slug, timed_sizes(problem, backend.gpu, room)
        scope = self._scope = Scope()
        self.workload = in_background(lambda: Workload(suite.reference, sizes, suite.seed))
        self._building = scope.build(target, source)
        self._opening = scope.runner(backend, problem, problem.bytes(sizes))
        self._staging = scope.start(lambda: self.workload.result().stage(self._opening.result()))

    def timed_program(self) -> TimedProgram:
        """Raises NoRoomError if the workload did not fit."""
        self._staging.result()
        if not (program := self._building.result()).build.succeeded:
            raise JudgeError(f"The baseline of {self._slug} does not compile.")
        return TimedProgram(self._opening.result(), program)

    def close(self) -> None:
        self._scope.close()
