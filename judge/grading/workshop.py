"""The threads, builds and workers of one run, all ended together however the run ends."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, Any, Self, TypeVar

from judge.runner.targets import Program, Target
from judge.runner.watching import with_watch
from judge.runner.worker.executor import Message
from judge.toolchain.source import Source

if TYPE_CHECKING:
    from judge.runner.runner import Runner

Progress = Callable[[str], None]
_Value = TypeVar("_Value")


class _Cancel(threading.Event):
    """Set by this run, or by the caller's event, which this run must leave alone."""

    def __init__(self, outer: threading.Event | None) -> None:
        super().__init__()
        self._outer = outer

    def is_set(self) -> bool:
        return super().is_set() or (self._outer is not None and self._outer.is_set())


class Workshop:
    def __init__(
        self,
        progress: Progress | None = None,
        cancel: threading.Event | None = None,
        lasting: "Workshop | None" = None,
        *,
        watched: bool = False,
    ) -> None:
        """`watched` is for a problem whose runtime calls the judge follows."""
        self._watched = watched
        self.progress: Progress = progress or (lambda _: None)
        self._cancel = _Cancel(cancel)
        self._threads = ThreadPoolExecutor(32)
        self._runners: list[Runner] = []
        self._setups: dict[tuple[type, str], Future[Message]] = {}
        self._lock = threading.RLock()
        self._lasting = lasting
        self._made: dict[object, Any] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cancel.set()
        try:
            self._threads.shutdown(cancel_futures=True)
        finally:
            with ThreadPoolExecutor(8) as closing:  # a GPU's context is slow to tear down
                list(closing.map(lambda runner: runner.close(), self._runners))

    @property
    def lasting(self) -> "Workshop":
        """Where to put what later runs could use too."""
        return self._lasting or self

    def once(self, key: object, make: Callable[[], _Value]) -> _Value:
        with self._lock:
            if key not in self._made:
                self._made[key] = make()
            made: _Value = self._made[key]
        return made

    @property
    def cancel(self) -> threading.Event:
        """Set once the run has ended."""
        return self._cancel

    def start(self, job: Callable[[], _Value]) -> Future[_Value]:
        return self._threads.submit(job)

    def build(self, target: Target, source: Source) -> Future[Program]:
        return self.start(lambda: target.build(source, self._cancel))

    def runner(
        self, target: Target, largest: int, launcher: Sequence[str] = ()
    ) -> "Future[Runner]":
        """A runner whose worker has already opened its device."""
        from judge.runner.runner import Runner  # it needs NumPy, which a build need not wait for

        def building(done: int, total: int) -> None:
            self.progress(f"Building the simulator, once for this machine ({done}/{total})")

        key = type(target), target.kind
        with self._lock:
            if key not in self._setups:
                self._setups[key] = self.start(lambda: target.setup(self._cancel, building))

        def open_device() -> Runner:
            setup = self._setups[key].result()
            if self._watched:
                setup = with_watch(setup, self._cancel)
            runner = Runner(target, setup, largest, self._cancel, launcher)
            self._runners.append(runner)
            runner.start()
            return runner

        return self.start(open_device)
