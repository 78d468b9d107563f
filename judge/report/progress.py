"""One line on standard error that says what the judge is doing."""

import contextlib
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator

from judge.grading.events import Event, OnEvent, Step

_BUILDING = "Building the simulator, once for this machine"
_WORDS = {
    Step.BUILDING_SIMULATOR: _BUILDING + " ({done}/{total})",
    Step.COMPILING: "Compiling {subject}",
    Step.SMALL_CASES: "Running case {done}",
    Step.LARGE_CASES: "The small cases passed. Running the large ones",
    Step.SHRINKING: "Shrinking the failing case",
    Step.SANITIZING: "Running compute-sanitizer",
    Step.TIMING: "Timing",
    Step.MODELLING: "Modelling the speed",
    Step.FINDING_CAUSE: "Looking for the cause",
    Step.COUNTING: "Counting instructions and memory accesses",
    Step.RUNNING_HOST: "Running host code",
    Step.RUNNING_KERNEL: "Running {subject}: block {done:,} of {total:,}",
}


def event_words(event: Event) -> str:
    words = _WORDS[event.step].format_map(vars(event))
    return (
        f"{words}: {event.subject}" if event.step is Step.LARGE_CASES and event.subject else words
    )


@contextlib.contextmanager
def status_line() -> Iterator[Callable[[str], None]]:
    """A line that is redrawn in place on a terminal, and is not shown anywhere else."""
    live, shown, lock = _is_terminal(), "", threading.Lock()

    def draw(text: str) -> None:
        nonlocal shown
        with lock:
            if live and (text or shown):
                columns = os.get_terminal_size(sys.stderr.fileno()).columns or 80
                text = f"{text}..."[: columns - 1] if text else ""
                sys.stderr.write(f"\r{' ' * len(shown)}\r{text}")
                sys.stderr.flush()
                shown = text

    try:
        yield draw
    finally:
        draw("")
        live = False


@contextlib.contextmanager
def progress_line() -> Iterator[OnEvent]:
    """Shows events on a status line. If stderr is a pipe, only the simulator's build is shown."""
    shown_at, announced = 0.0, _is_terminal()

    def update(event: Event) -> None:
        nonlocal shown_at, announced
        if event.step is not Step.SMALL_CASES or time.monotonic() - shown_at > 0.05:
            draw(event_words(event))
            shown_at = time.monotonic()
        if event.step is Step.BUILDING_SIMULATOR and not announced:
            announced = True
            print(f"{_BUILDING}...", file=sys.stderr, flush=True)

    with status_line() as draw:
        yield update


def _is_terminal() -> bool:
    return sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
