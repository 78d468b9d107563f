"""One line on standard error that says what the judge is doing."""

import contextlib
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator

from rich.cells import cell_len, set_cell_size

from judge.grading.events import Event, OnEvent, Step
from judge.i18n import LANGUAGE, N_, _, speaking

_WORDS = {
    Step.BUILDING_SIMULATOR: N_("Building the simulator, once for this machine ({done}/{total})"),
    Step.COMPILING: N_("Compiling {subject}"),
    Step.SMALL_CASES: N_("Running case {done}"),
    Step.LARGE_CASES: N_("The small cases passed. Running the large ones"),
    Step.SHRINKING: N_("Shrinking the failing case"),
    Step.SANITIZING: N_("Running compute-sanitizer"),
    Step.TIMING: N_("Timing"),
    Step.MODELLING: N_("Modelling the speed"),
    Step.FINDING_CAUSE: N_("Looking for the cause"),
    Step.COUNTING: N_("Counting instructions and memory accesses"),
    Step.RUNNING_HOST: N_("Running host code"),
    Step.RUNNING_KERNEL: N_("Running {subject}: block {done:,} of {total:,}"),
}


def event_words(event: Event) -> str:
    words = _(_WORDS[event.step], **vars(event))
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
                text = set_cell_size(f"{text}...", columns - 1).rstrip() if text else ""
                sys.stderr.write(f"\r{' ' * cell_len(shown)}\r{text}")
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
    language, building = LANGUAGE.get(), _("Building the simulator, once for this machine")

    def update(event: Event) -> None:
        nonlocal shown_at, announced
        if event.step is not Step.SMALL_CASES or time.monotonic() - shown_at > 0.05:
            with speaking(language):  # events come from any thread
                draw(event_words(event))
            shown_at = time.monotonic()
        if event.step is Step.BUILDING_SIMULATOR and not announced:
            announced = True
            print(f"{building}...", file=sys.stderr, flush=True)

    with status_line() as draw:
        yield update


def _is_terminal() -> bool:
    return sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
