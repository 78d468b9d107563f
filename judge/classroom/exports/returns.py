"""Feedback as the zip that Canvas or Moodle takes back in one upload.

Both find the student by the names of their own download. Moodle accepts a new file in the
student's folder. Canvas gives each returned file the name of the file that the student uploaded,
so a source file goes back as source, with the feedback in comments.
"""

import io
import re
import textwrap
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from judge.classroom.exports import pages
from judge.classroom.exports.feedback import Answer, Feedback, Listing
from judge.classroom.intake.submissions import Platform, Submission
from judge.report.terminal import plain_text
from judge.report.wording import printable

_PAGE = "feedback.html"
_WIDTH = 88


def returned_files(submission: Submission, feedback: Feedback) -> dict[str, bytes]:
    """By their names in the zip. Empty if the platform can take nothing back for this work."""
    if submission.platform is Platform.MOODLE and submission.number:
        name = f"{submission.label}_assignsubmission_file/{_PAGE}"
        return {name: _encoded(pages.feedback_page(feedback))}
    if submission.platform is not Platform.CANVAS:
        return {}
    names = submission.download_names
    files = {
        names[listing.name]: _encoded(_annotated(feedback, answer, listing))
        for answer in feedback.answers
        for listing in answer.listings
        if listing.name in names
    }
    zips = [name for name in names.values() if name.lower().endswith(".zip")]
    if zips and not files:
        return {zips[0]: zipped([(_PAGE, _encoded(pages.feedback_page(feedback)))])}
    return files


def zipped(files: Iterable[tuple[str, bytes]]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files:
            entry = zipfile.ZipInfo(_encoded(name).decode())
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def joined(zips: Iterable[Path]) -> bytes:
    """One zip with the files of all. The members of a team have the same files."""

    def files() -> Iterator[tuple[str, bytes]]:
        seen: set[str] = set()
        for path in zips:
            with zipfile.ZipFile(path) as archive:
                new = [name for name in archive.namelist() if name not in seen]
                seen.update(new)
                yield from ((name, archive.read(name)) for name in new)

    return zipped(files())


def _annotated(feedback: Feedback, answer: Answer, listing: Listing) -> str:
    mark = "#" if listing.name.lower().endswith(".py") else "//"
    lines: list[str] = []
    waiting: list[str] = []
    for number, line in enumerate(listing.lines, 1):
        lines.append(line)
        indent = line[: len(line) - len(line.lstrip())]
        for remark in listing.remarks.get(number, ()):
            text = f"{remark.severity} in line {number}: {remark.message}"
            waiting += _comments(f"{indent}{mark} ^^^", textwrap.wrap(text, _WIDTH))
        if not line.endswith("\\"):  # a comment would end a macro of several lines
            lines += waiting
            waiting = []
    summary = _comments(mark, "\n".join(_summary(feedback, answer)).splitlines())
    return "\n".join([*lines, *waiting, "", *summary, ""])


def _summary(feedback: Feedback, answer: Answer) -> Iterator[str]:
    yield f"==== {feedback.title}: feedback for {feedback.reader} ===="
    yield f"{feedback.headline} {feedback.caption}"
    if feedback.note:
        yield f"From your instructor: {feedback.note}"
    for each in feedback.answers:
        yield f"  {each.task.slug}: {each.points}, {each.status.replace('_', ' ')}"
    yield from (f"  {name}: {points}" for name, points in feedback.other_points)
    yield from feedback.sentences
    yield f"\n==== {answer.task.slug} ===="
    for outcome in answer.outcomes:
        status = outcome.status.replace("_", " ")
        yield f"  {outcome.part.title}: {outcome.earned} / {outcome.part.points}, {status}"
    yield from answer.sentences
    if answer.result:
        yield plain_text(answer.result)


def _comments(mark: str, lines: Iterable[str]) -> list[str]:
    """Text stays in its comment, whatever it has at its end or inside it."""
    safe = (printable(line).replace("*/", "* /") for line in lines)
    return [re.sub(r"[\\\s]+$", "", f"{mark} {line}") for line in safe]


def _encoded(text: str) -> bytes:
    return text.encode(errors="backslashreplace")
