"""The messages between the judge and the process that runs a program, one on each line."""

import json

import msgspec
from msgspec import Struct

from judge.runner.protocol import CallReport, Died, MissingSymbol, Open, Trouble
from judge.sim.protocol import SimOptions


class _Message(Struct, frozen=True, tag=True):
    pass


class Start(_Message, frozen=True):
    opening: Open
    library: str
    image: str
    arguments: list[str]  # the program's name first
    simulate: SimOptions
    issue_nanoseconds: float | None  # for each command; None if nothing is modelled


class Ends(_Message, frozen=True):
    """The answer to `Ran`."""

    nanoseconds: list[float]


class Stop(_Message, frozen=True):
    """Send the report of what has run so far."""


class Ran(_Message, frozen=True):
    """The program waits to hear when these operations would have ended."""

    operations: str  # JSON, from sim/core/runtime/clock.cpp


class Progress(_Message, frozen=True):
    kernel: str  # mangled; empty in host code
    launches: int
    block: int
    blocks: int


Order = Start | Ends | Stop
News = Ran | Progress | CallReport | Died | MissingSymbol | Trouble


def decode_order(line: bytes) -> Order:
    order: Order = msgspec.convert(json.loads(line), Order)
    return order


def decode_news(line: bytes | bytearray) -> News:
    """Raises ValueError or RecursionError if the line is none."""
    news: News = msgspec.convert(json.loads(line), News)
    return news
