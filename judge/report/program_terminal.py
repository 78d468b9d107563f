"""A whole program in a terminal: its output as it comes, and afterwards what the judge found."""

import contextlib
import functools
import os
import sys
import time
from collections.abc import Iterator
from typing import TextIO

from rich.text import Text

from judge.grading.events import Event, Step
from judge.i18n import LANGUAGE, _, speaking
from judge.programs.execution import Execution
from judge.programs.process import Streams
from judge.report import program_wording as words
from judge.report import wording
from judge.report.progress import event_words, status_line
from judge.report.terminal import BLANK, Line, distinct, finding_lines, print_lines, table_lines
from judge.report.wording import printable

_QUIET_SECONDS = 1  # after the program's last output, before progress is shown


class ProgramTerminal(contextlib.ExitStack):
    """Progress is shown only on an empty line, and is gone before the program writes again."""

    def __init__(self) -> None:
        super().__init__()
        self._draw = self.enter_context(status_line())
        self._written_at, self._mid_line = 0.0, False
        self._language = LANGUAGE.get()  # events come from any thread
        out, errors = (functools.partial(self._write, s) for s in (sys.stdout, sys.stderr))
        joined = os.path.sameopenfile(sys.stdout.fileno(), sys.stderr.fileno())
        self.streams = Streams(None, out, None if joined else errors)

    def show_event(self, event: Event) -> None:
        is_quiet = time.monotonic() - self._written_at > _QUIET_SECONDS and not self._mid_line
        # Host code may be waiting for the learner to type.
        is_shown = is_quiet and event.step is not Step.RUNNING_HOST
        with speaking(self._language):
            self._draw(event_words(event) if is_shown else "")

    def _write(self, stream: TextIO, data: bytes) -> None:
        self._draw("")
        stream.buffer.write(data)
        stream.buffer.flush()
        if stream.isatty():
            self._written_at, self._mid_line = time.monotonic(), not data.endswith(b"\n")


def show_execution(execution: Execution, stream: TextIO) -> None:
    print_lines(_lines(execution), stream)


def _lines(execution: Execution) -> Iterator[Line]:
    for finding in distinct(execution.findings):
        yield from finding_lines(finding)
    if execution.activities is None:
        return
    yield BLANK
    if not execution.activities:
        yield 2, Text(_(words.NO_WORK))
        return
    yield 2, Text(f"{_(words.TITLE)}:")
    yield from table_lines([*map(_, words.HEADINGS)], words.activity_rows(execution.activities))
    for name, cause in words.main_causes(execution):
        where = wording.place(cause.file, cause.line)
        yield BLANK
        text = f"{where}: {cause.message}" if where else cause.message
        said = _("{share:.0%} of {name}: {text}.", share=cause.share, name=name, text=text)
        yield 2, Text(printable(said))
        yield 2, Text(cause.advice, "dim")
