"""Turning a compiler's output into messages at the learner's file and line."""

import os
import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from judge.result import wording

_SEVERITY = r"(?:(?:fatal|catastrophic) )?([Ee]rror|[Ww]arning)"
_FRONT_END = re.compile(rf"(.+?)\((\d+)\): {_SEVERITY}(?: #[\w-]+)?: (.*)")
_GCC_OR_CLANG = re.compile(rf"(.+?):(\d+):(?:\d+:)? {_SEVERITY}: (.*)")
_PTXAS = re.compile(r"(?:ptxas|nvlink) (?:.*, line \d+; )?(error|fatal|warning) *: (.*)")
_UNPLACED = re.compile(
    r"(?:.*: )?[Ee]rror: (.*)|.*: ((?:undefined reference|multiple definition) [^;]*)"
)
_SUMMARY = re.compile(r"^(?:merge_elf failed|ld returned \d+ exit status)$")
_AT_END = re.compile(r"At end of source: error: (.*)")
_REACHED_FROM = re.compile(r"at line (\d+) of (.+?)\s*$")
_INCLUDED_FROM = re.compile(r"(?:In file included)? +from (.+?):(\d+)[,:]")
# A message about a line of the source, which may quote it. Fatal errors are about the compiler.
_ABOUT_THE_SOURCE = re.compile(
    r" |.+?(?:\(\d+\)|:\d+(?::\d+)?): (?:[Ee]rror|[Ww]arning|note|remark)"
)


@dataclass(frozen=True)
class Diagnostic:
    severity: str  # error or warning
    message: str
    file: str | None = None  # a staged name
    line: int | None = None

    @classmethod
    def own(cls, name: str, file: str | None = None, **parameters: Any) -> "Diagnostic":
        """An error that the judge reports in place of a compiler, from `[toolchain]`'s phrases."""
        return cls("error", wording.word(f"toolchain.{name}", parameters)[0], file)


def tool_messages(output: str) -> str:
    """The lines in which the tools speak of themselves, and so cannot be the learner's words."""
    return "\n".join(line for line in output.splitlines() if not _ABOUT_THE_SOURCE.match(line))


def parse_diagnostics(output: str, own_files: Collection[str]) -> list[Diagnostic]:
    """Errors anywhere, and warnings in `own_files`, each once.

    An error inside a library's header is placed at the line of `own_files` that led to it.
    """
    lines = output.splitlines()
    found: list[Diagnostic] = []
    for index, text in enumerate(lines):
        if placed := _FRONT_END.match(text) or _GCC_OR_CLANG.match(text):
            file, severity = os.path.normpath(placed[1]), placed[3].lower()
            message = " ".join([placed[4], *_argument_types(lines[index + 1 : index + 3])])
            if file in own_files:
                found.append(Diagnostic(severity, message, file, int(placed[2])))
            elif severity == "error":
                message = f"{message} (in {os.path.basename(file)})"
                found.append(Diagnostic(severity, message, *_origin(lines, index, own_files)))
        elif assembler := _PTXAS.match(text):
            if assembler[1] != "warning" and "aborted due to errors" not in text:
                found.append(Diagnostic("error", assembler[2]))
        elif ended := _AT_END.match(text):
            found.append(Diagnostic("error", f"{ended[1]} at the end of the file"))
        elif not text.startswith(" ") and (unplaced := _UNPLACED.match(text)):
            found.append(Diagnostic("error", unplaced[1] or unplaced[2]))
    causes = [each for each in found if not _SUMMARY.search(each.message)]
    has_cause = any(each.severity == "error" for each in causes)
    return list(dict.fromkeys(causes if has_cause else found))


def _argument_types(following: list[str]) -> list[str]:
    return [f"({line.strip()})" for line in following if "argument types are:" in line]


def _origin(lines: list[str], index: int, own: Collection[str]) -> tuple[str | None, int | None]:
    for text in lines[index + 1 :]:
        if text and not text.startswith(" "):
            break
        if (step := _REACHED_FROM.search(text)) and os.path.normpath(step[2]) in own:
            return os.path.normpath(step[2]), int(step[1])
    for text in reversed(lines[:index]):
        if not (step := _INCLUDED_FROM.match(text)):
            break
        if os.path.normpath(step[1]) in own:
            return os.path.normpath(step[1]), int(step[2])
    return None, None
