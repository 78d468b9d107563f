"""Following .loc directives back to the learner's own lines."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import PurePath

from judge.sim.ptx.code import NOWHERE, Place
from judge.sim.ptx.syntax import Loc, Position


def learner_files(files: Mapping[int, str], source_root: str) -> dict[int, str]:
    """The files under `source_root`, by number, with paths relative to it."""
    roots = (os.path.abspath(source_root), os.path.realpath(source_root))
    found = {}
    for number, name in files.items():
        path = PurePath(os.path.normpath(os.path.join(roots[0], name)))
        if root := next((root for root in roots if path.is_relative_to(root)), None):
            found[number] = str(path.relative_to(root))
    return found


def own_places(
    paths: Iterable[str], source_root: str
) -> Callable[[Sequence[tuple[str, int]]], tuple[str | None, int | None]]:
    """Finds the learner's innermost line in a chain of inlined calls that names these paths."""
    numbered = dict(enumerate(paths))
    files = {numbered[n]: staged for n, staged in learner_files(numbered, source_root).items()}
    return lambda chain: next(((files[f], n) for f, n in chain if f in files), (None, None))


class Cursor:
    """The innermost line of the learner's code at the current position in one function."""

    def __init__(self, files: Mapping[int, str]) -> None:
        self.place = NOWHERE
        self.in_library = False
        self._files = files
        self._callers: dict[Position, Place] = {}
        self._is_learners: bool | None = None

    def move(self, loc: Loc) -> None:
        self.in_library = bool(self._files) and loc.position[0] not in self._files
        if self._is_learners is None:
            self._is_learners = not self.in_library
        place = self._own(loc.position)
        if not place and loc.inlined_at:
            place = self._own(loc.inlined_at) or self._callers.get(loc.inlined_at)
        # Line 0 marks code that the compiler merged or moved; the last line is the best guess.
        if place or not self._is_learners:
            self._callers[loc.position] = self.place = place or NOWHERE

    def _own(self, position: Position) -> Place | None:
        file, line, _ = position
        return (self._files[file], line) if line and file in self._files else None
