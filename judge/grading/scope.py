"""The threads, builds and workers of one piece of work. They all end when it ends."""

import contextlib
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from judge.errors import GpuUnusableError, JudgeError
from judge.grading.events import Event, OnEvent, Step
from judge.problem.model import Problem
from judge.runner.backend import Backend, Program, WorkerOptions
from judge.runner.gpu_lock import MachineShare
from judge.runner.targets import Target
from judge.toolchain.linkage import UNLINKED, Linkage
from judge.toolchain.source import Source

if TYPE_CHECKING:
    from judge.runner.runner import Runner

_Value = TypeVar("_Value")


class _Cancel(threading.Event):
    """Also counts as set when the caller's event is. Setting it leaves the caller's alone."""

    def __init__(self, outer: threading.Event | None) -> None:
        super().__init__()
        self._outer = outer

    def is_set(self) -> bool:
        return super().is_set() or (self._outer is not None and self._outer.is_set())


class Scope(contextlib.ExitStack):
    """What is entered on it is left after its threads and workers have ended."""

    def __init__(
        self, on_event: OnEvent | None = None, cancel: threading.Event | None = None
    ) -> None:
        super().__init__()
        self.emit: OnEvent = on_event or (lambda _: None)
        self.cancel: threading.Event = _Cancel(cancel)
        self._threads = ThreadPoolExecutor(32)
        self._runners: list[Runner] = []
        self.machine_share: MachineShare | None = None

    def __exit__(self, *exception: object) -> None:
        self.cancel.set()
        try:
            self._threads.shutdown(cancel_futures=True)
        finally:
            for runner in self._runners:
                runner.abandon()
            super().__exit__(*exception)  # type: ignore[arg-type]

    def share_machine(self) -> None:
        """From now on, a job that needs a quiet machine to time waits for this one."""
        self.machine_share = self.enter_context(contextlib.closing(MachineShare(self.cancel)))

    def start(self, job: Callable[[], _Value]) -> Future[_Value]:
        return self._threads.submit(job)

    def build(self, target: Target, source: Source, linkage: Linkage = UNLINKED) -> Future[Program]:
        return self.start(lambda: target.build(source, self.cancel, linkage))

    def runner(
        self,
        backend: Backend,
        problem: Problem,
        largest: int,
        linkage: Linkage = UNLINKED,
        launcher: Sequence[str] = (),
        *,
        eager: bool = False,
        kernel_folder: Path | None = None,
    ) -> "Future[Runner]":
        """A runner that has opened its device. A case's arrays take up to `largest` bytes.

        If it is `eager`, it gets the memory for that at once.
        """
        # It needs NumPy, and a build must not wait for that import.
        from judge.runner.runner import Runner, shared_bytes_for

        options = WorkerOptions(
            shared_bytes_for(largest),
            self.cancel,
            problem.is_traced,
            launcher,
            linkage.paths,
            lambda done, total: self.emit(Event(Step.BUILDING_SIMULATOR, "", done, total)),
            kernel_folder,
        )
        runner = Runner(backend, options)
        self._runners.append(runner)

        def opened() -> Runner:
            try:
                (runner.start_for_large_cases if eager else runner.start)()
            except JudgeError as error:
                if backend.gpu is None or isinstance(error, GpuUnusableError):
                    raise
                raise GpuUnusableError(str(error)) from None
            return runner

        return self.start(opened)
