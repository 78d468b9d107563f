"""What a page is told about a task that has no report."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Running:
    words: str
    share: float | None = None  # that is done
    pause: float = 0  # seconds that the page should wait before it asks again


@dataclass(frozen=True)
class Failed:
    error: str


@dataclass(frozen=True)
class Cancelled:
    pass
