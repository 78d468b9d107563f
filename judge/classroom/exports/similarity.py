"""Which answers resemble each other or a model answer. It changes no grade.

copydetect reduces code to fingerprints that survive renaming, comments and layout.
"""

import heapq
import importlib.util
import io
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from judge.classroom.assignment import Task
from judge.files.suffixes import LANGUAGES
from judge.problem.catalogue import solutions_folder
from judge.problem.solution_files import starters
from judge.toolchain.source import Source

ABSENT = "No similarity report was made: run pip install '.[similarity]' in the judge's checkout."
RUN = 25  # characters of normalised code that two files must share for a match to count
LEAST_SHARE = 0.6
LEAST_PRINTS = 150  # code that adds less than this to the starter has too few ways to differ
MOST_MATCHES = 40  # of each kind, for one problem
_LONGEST = 1 << 16  # characters of a submission that are compared

Prints = NDArray[np.int64]
_NONE: Prints = np.empty(0, np.int64)


@dataclass(frozen=True, order=True)
class Match:
    share: float  # of the shorter one's fingerprints that the other has too
    shared: int
    student: str
    other: str  # a student, or a model answer's file
    model: bool


@dataclass(frozen=True)
class Resemblance:
    slug: str
    matches: Sequence[Match]  # the closest first
    count: int  # how many there were before the list was cut
    too_short: int  # answers that were not compared

    def among(self, students: Collection[str]) -> "Resemblance":
        """Only the listed matches that involve one of these students."""
        matches = [m for m in self.matches if m.student in students or m.other in students]
        return Resemblance(self.slug, matches, len(matches), 0)


def is_available() -> bool:
    return importlib.util.find_spec("copydetect") is not None


def compare(task: Task, answers: Iterable[tuple[str, Source]]) -> Resemblance:
    """`answers` pairs each student's id with their code."""
    given = np.concatenate([_NONE, *(_prints(Source.load(s)) for s in starters(task.problem))])

    def own_prints(source: Source) -> Prints:
        return np.setdiff1d(_prints(source), given)

    every = {student: own_prints(source) for student, source in answers}
    students = {name: prints for name, prints in every.items() if prints.size >= LEAST_PRINTS}
    models = {
        f"{path.parent.name}/{path.name}": prints
        for path in _model_answers(task)
        if (prints := own_prints(Source.load(path))).size >= LEAST_PRINTS
    }
    index = _Index(students)
    count = 0

    def closest(matches: Iterable[Match]) -> list[Match]:
        def counted() -> Iterator[Match]:
            nonlocal count
            for match in matches:
                count += 1
                yield match

        return heapq.nlargest(MOST_MATCHES, counted())

    pairs = closest(
        Match(share, shared, student, other, model=False)
        for position, (student, prints) in enumerate(students.items())
        for other, share, shared in index.resembling(prints, start=position + 1)
    )
    copies = closest(
        Match(share, shared, student, name, model=True)
        for name, prints in models.items()
        for student, share, shared in index.resembling(prints)
    )
    matches = sorted([*pairs, *copies], reverse=True)
    return Resemblance(task.slug, matches, count, len(every) - len(students))


class _Index:
    """Who has each fingerprint. The time of a search depends only on the number of matches."""

    def __init__(self, students: dict[str, Prints]) -> None:
        self._names = list(students)
        self._sizes = np.array([prints.size for prints in students.values()], np.int64)
        prints = np.concatenate([_NONE, *students.values()])
        order = np.argsort(prints)
        self._prints = prints[order]
        self._holders = np.repeat(np.arange(len(students), dtype=np.int32), self._sizes)[order]

    def resembling(self, prints: Prints, start: int = 0) -> Iterator[tuple[str, float, int]]:
        ends = (np.searchsorted(self._prints, prints, side) for side in ("left", "right"))
        hits = np.concatenate([self._holders[low:high] for low, high in zip(*ends, strict=True)])
        shared = np.bincount(hits, minlength=len(self._names))
        shares = shared / np.minimum(self._sizes, prints.size)
        for at in start + np.flatnonzero(shares[start:] >= LEAST_SHARE):
            yield self._names[at], float(shares[at]), int(shared[at])


def _model_answers(task: Task) -> list[Path]:
    found = (solutions_folder(task.problem) / "accepted").glob("*")
    return sorted(path for path in found if path.suffix in LANGUAGES)


def _prints(source: Source) -> Prints:
    from copydetect import CodeFingerprint

    text = io.StringIO("\n".join(source.texts.values())[:_LONGEST])
    lexer = "python" if source.language == "python" else "cuda"
    # A window of 1 keeps every fingerprint. Any other picks by hashes that differ between runs.
    code = CodeFingerprint("", RUN, 1, language=lexer, fp=text)
    return np.array(sorted(code.hashes), np.int64)
