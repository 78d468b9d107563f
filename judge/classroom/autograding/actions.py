"""Speaking to GitHub Actions, whose log obeys commands wherever they come from."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from judge.classroom.autograding.scorecard import Scorecard, is_undecided, shortened
from judge.files.atomic import unwritable_is_an_error
from judge.report.wording import printable
from judge.result import Finding

_MOST_ANNOTATIONS = 10  # of each level that a step may have
_MESSAGE_CHARACTERS = 4096


def defused(text: str) -> str:
    """Text in which the runner finds no command, in today's form or the old one."""
    return re.sub(r"(?m)^([\s\ufeff]*):(?=:)", r"\1: ", text).replace("##[", "## [")


def annotations(gpu: Scorecard) -> Iterator[str]:
    """Every task's first finding comes before any task's second, as there is room for few."""
    listed: list[tuple[int, str, str]] = []
    for mark in gpu.marks:
        findings = mark.result.findings if mark.result else [Finding("file", "error", mark.note)]
        for rank, finding in enumerate(f for f in findings if f.severity != "note"):
            # An undecided verdict is no fault of the line that it points at.
            level = "warning" if is_undecided(mark) else finding.severity
            listed.append((rank, level, _annotation(level, gpu.heading(mark), finding, mark.file)))
    listed.sort(key=lambda entry: entry[0])
    for wanted in ("error", "warning"):
        yield from [line for _, level, line in listed if level == wanted][:_MOST_ANNOTATIONS]


def add_summary(markdown: str) -> None:
    _append("GITHUB_STEP_SUMMARY", markdown)


def set_outputs(outputs: Mapping[str, str]) -> None:
    """Each value is one line."""
    _append("GITHUB_OUTPUT", "".join(f"{name}={value}\n" for name, value in outputs.items()))


def _annotation(level: str, title: str, finding: Finding, file: str | None) -> str:
    properties = {"title": title, "file": finding.file or file, "line": finding.line}
    listed = ",".join(
        f"{name}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
        if value
    )
    message = "\n".join(filter(None, [finding.message, finding.advice]))
    return f"::{level} {listed}::{_escaped(shortened(message, _MESSAGE_CHARACTERS))}"


def _escaped(text: str) -> str:
    return defused(printable(text)).replace("%", "%25").replace("\n", "%0A")


def _append(variable: str, text: str) -> None:
    if name := os.environ.get(variable):
        with unwritable_is_an_error(Path(name)), open(name, "a", encoding="utf-8") as file:
            file.write(text)
