"""What PyCUDA and Triton share: doing the interposer's job from inside Python."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

from judge.runner.protocol import Buffer, Call, CallReport
from judge.runner.worker.device import Device
from judge.runner.worker.python.allowance import Allowance
from judge.runner.worker.python.solution import Solution
from judge.sim.protocol import SimFinding, SimReport


class Host:
    """One language on one device. It is the CallMonitor of a Python submission."""

    def __init__(self, device: Device, shared: int) -> None:
        self.device = device
        self.allowance = Allowance(shared, device.synchronize)
        self.solution = Solution(self.allowance)
        self._late_calls = 0
        self.begin(poison=False, pool=False, cap=1 << 62)

    def array(self, address: int, buffer: Buffer) -> Any:
        """The object that `solve` is given for one of the judge's buffers."""
        raise NotImplementedError

    @contextlib.contextmanager
    def checking(self, request: Call, arrays: dict[str, Any]) -> Iterator[None]:
        """Surrounds a call that is not timed, and so may be watched closely."""
        yield

    def describe(self, error: BaseException) -> SimFinding:
        """An exception that the submission let out, as a finding."""
        return self.solution.describe(error)

    def interpreted(self) -> SimReport | None:
        """An interpreter's report on the call, in the form of the simulator's."""
        return None

    def may_launch(self) -> bool:
        """Work that a thread issues after solve has returned would not be timed."""
        self._late_calls += self._returned
        return not self._returned

    def begin(self, *, poison: bool, pool: bool, cap: int) -> None:
        self.poison, self.timed, self.cap = poison, pool, cap
        self.launches = self.to_host = self.from_host = 0
        self.library_answer: SimFinding | None = None  # the library call that made the answer
        self.remarks: list[SimFinding] = []  # likely causes, if the answer is wrong
        self._returned = False

    def stay(self) -> None:
        """Python's own allocators decide the places."""

    def returned(self) -> None:
        self._returned = True

    def end(self) -> CallReport:
        late, self._late_calls = self._late_calls, 0
        return CallReport(
            launches=self.launches, to_host=self.to_host, from_host=self.from_host, late_calls=late
        )

    def name_buffer(self, address: int, size: int, name: str | None) -> None:
        pass

    def report_crashes(
        self, channel: int, submission: str, send_report: Callable[[], None]
    ) -> None:
        pass
