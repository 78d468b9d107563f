"""Output for GitHub Actions. Its runner obeys commands in the log, even in a student's text."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from judge.classroom.autograding.scorecard import Scorecard, is_undecided, shortened
from judge.files.atomic import unwritable_is_an_error
from judge.report.wording import printable
from judge.result import Severity

_MOST_ANNOTATIONS = 10  # GitHub's limit for each level in one step
_MESSAGE_CHARACTERS = 4096


def without_commands(text: str) -> str:
    """Break up both forms of a workflow command: `::name` and the older `##[name]`."""
    return re.sub(r"(?m)^([\s\ufeff]*):(?=:)", r"\1: ", text).replace("##[", "## [")


def annotations(scorecard: Scorecard) -> Iterator[str]:
    """GitHub shows only a few, so the first finding of every task comes before any second one."""
    listed: list[tuple[int, str, str]] = []
    for mark in scorecard.marks:
        title = scorecard.heading(mark)
        if mark.result is None:
            line = _annotation(Severity.ERROR, title, mark.note, mark.file)
            listed.append((0, Severity.ERROR, line))
            continue
        shown = (f for f in mark.result.findings if f.severity != Severity.NOTE)
        for rank, finding in enumerate(shown):
            # If the judge could not decide, the student's line may be right.
            level = Severity.WARNING if is_undecided(mark) else finding.severity
            message = "\n".join(filter(None, [finding.message, finding.advice]))
            file = finding.file or mark.file
            listed.append((rank, level, _annotation(level, title, message, file, finding.line)))
    listed.sort(key=lambda entry: entry[0])
    for wanted in (Severity.ERROR, Severity.WARNING):
        yield from [line for _, level, line in listed if level == wanted][:_MOST_ANNOTATIONS]


def add_summary(markdown: str) -> None:
    _append("GITHUB_STEP_SUMMARY", markdown)


def set_outputs(outputs: Mapping[str, str]) -> None:
    """Each value must be one line."""
    _append("GITHUB_OUTPUT", "".join(f"{name}={value}\n" for name, value in outputs.items()))


def _annotation(
    level: str, title: str, message: str, file: str | None, line: int | None = None
) -> str:
    properties = {"title": title, "file": file, "line": line}
    listed = ",".join(
        f"{name}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
        if value
    )
    return f"::{level} {listed}::{_escaped(shortened(message, _MESSAGE_CHARACTERS))}"


def _escaped(text: str) -> str:
    return without_commands(printable(text)).replace("%", "%25").replace("\n", "%0A")


def _append(variable: str, text: str) -> None:
    if name := os.environ.get(variable):
        with unwritable_is_an_error(Path(name)), open(name, "a", encoding="utf-8") as file:
            file.write(text)
