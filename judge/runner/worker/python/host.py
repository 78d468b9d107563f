"""What every Python language shares: the part of the call layer, played from inside Python."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

from judge.runner.worker.device import Device
from judge.runner.worker.executor import Message
from judge.runner.worker.python.allowance import Allowance
from judge.runner.worker.python.solution import Script


class Host:
    """One language on one device. It keeps the call layer's tally, and answers as that does."""

    def __init__(self, device: Device, shared: int) -> None:
        self.device = device
        self.allowance = Allowance(shared, device.synchronize)
        self.script = Script(self.allowance)
        self._late_calls = 0
        self.begin(poison=False, pool=False, cap=1 << 62)

    def array(self, address: int, buffer: Message) -> Any:
        """The object that `solve` is given for one of the judge's buffers."""
        raise NotImplementedError

    @contextlib.contextmanager
    def checking(self, request: Message, arrays: dict[str, Any]) -> Iterator[None]:
        """Surrounds a call that is not timed, and so may be watched closely."""
        yield

    def describe(self, error: BaseException) -> Message:
        """An exception that the submission let out: its kind, message, advice and line."""
        return self.script.describe(error)

    def interpreted(self) -> Message | None:
        """An interpreter's report on the call, in the form of the simulator's."""
        return None

    def may_launch(self) -> bool:
        """Work that a thread issues after solve has returned would escape the clock."""
        self._late_calls += self._returned
        return not self._returned

    def begin(self, *, poison: bool, pool: bool, cap: int) -> None:
        self.poison, self.timed, self.cap = poison, pool, cap
        self.launches = self.to_host = self.from_host = 0
        self.library_answer: Message | None = None  # the library call that made the answer
        self.remarks: list[Message] = []  # likely causes, should the answer be wrong
        self._returned = False

    def returned(self) -> None:
        self._returned = True

    def end(self) -> Message:
        late, self._late_calls = self._late_calls, 0
        return {
            "launches": self.launches,
            "most_warps": 0,
            "to_host": self.to_host,
            "from_host": self.from_host,
            "late_calls": late,
            "kept_bytes": 0,
            "failures": [],
            "library_answer": self.library_answer,
            "remarks": self.remarks,
        }

    def name_buffer(self, address: int, size: int, name: str | None) -> None:
        pass

    def watch(self, channel: int, submission: str, last_words: Callable[[], None]) -> None:
        pass
