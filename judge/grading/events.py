"""What the judge tells its caller while it works. report/progress.py puts it into words."""

import enum
from collections.abc import Callable
from dataclasses import dataclass


class Step(enum.StrEnum):
    BUILDING_SIMULATOR = enum.auto()  # once for each machine
    COMPILING = enum.auto()
    SMALL_CASES = enum.auto()
    LARGE_CASES = enum.auto()  # every small case has passed
    SHRINKING = enum.auto()
    SANITIZING = enum.auto()
    TIMING = enum.auto()
    MODELLING = enum.auto()
    FINDING_CAUSE = enum.auto()  # of a missed pass mark
    COUNTING = enum.auto()  # for a profile
    RUNNING_HOST = enum.auto()  # these two are for a whole program
    RUNNING_KERNEL = enum.auto()


@dataclass(frozen=True)
class Event:
    step: Step
    subject: str = ""  # the file, or a large case's sizes
    done: int = 0  # of the step's parts
    total: int = 0  # 0 if it is not known


OnEvent = Callable[[Event], None]  # it may be called from any thread
