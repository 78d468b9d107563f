"""The judge's handle on a worker, and the ways in which a request to it fails."""

from pathlib import Path
from typing import Protocol

from judge.errors import GpuUnusableError, JudgeError
from judge.runner.limits import Limits
from judge.runner.protocol import CallReport, Died, Reply, Request

SETUP_LIMITS = Limits(seconds=300, memory=1 << 40)


class WorkerDiedError(JudgeError):
    """If the submission's code was running, the caller turns this into a verdict."""

    def __init__(self, death: Died, report: CallReport | None = None) -> None:
        super().__init__(f"A worker ended ({death.how}) while the judge was using it.")
        self.death, self.report = death, report


class NoRoomError(GpuUnusableError):
    """The GPU has too little free memory."""


class Connection(Protocol):
    def open(self) -> int:
        """Open the device. Returns its free bytes."""

    def request(self, message: Request, limits: Limits) -> Reply:
        """Raises WorkerDiedError if the worker ends or has to be ended."""

    def admit(self, file: Path) -> str:
        """The path of a copy of `file` that the worker may read."""

    def take_output(self) -> str:
        """The start of what the worker has printed since the last time."""

    def kill(self) -> None:
        """End the worker and remove its files, without waiting for it to free the device."""

    def close(self) -> None: ...
