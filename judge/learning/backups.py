"""Code that the editor replaced, kept as plain files so that no edit is lost."""

import hashlib
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from judge.files.atomic import write_atomically
from judge.files.text import read_text
from judge.i18n import N_
from judge.learning.editing import LANGUAGE_NAMES, plain_text
from judge.learning.workspace import SUFFIXES

REASONS = {
    "conflict": N_("The other side of a conflict"),
    "disk": N_("Before a change on disk"),
    "reset": N_("Before a reset to the starter"),
    "restore": N_("Before restoring an earlier version"),
}
_TIME = "%Y%m%dT%H%M%S%fZ"
_NAME = re.compile(
    rf"(\d{{8}}T\d{{12}}Z)-({'|'.join(REASONS)})-({'|'.join(LANGUAGE_NAMES)})-[0-9a-f]{{16}}\.\w+"
)


@dataclass(frozen=True)
class Backup:
    path: Path
    time: str  # ISO 8601, in UTC
    reason: str
    language: str

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def text(self) -> str:
        return read_text(self.path)


class Backups:
    def __init__(self, state: Path) -> None:
        self._folder = state / "backups"

    def keep(self, slug: str, language: str, text: str, reason: str) -> None:
        """A text that is already kept is not kept again."""
        text = plain_text(text)
        ending = f"{language}-{hashlib.sha256(text.encode()).hexdigest()[:16]}{SUFFIXES[language]}"
        if not any((self._folder / slug).glob(f"*-{ending}")):
            name = f"{datetime.now(UTC).strftime(_TIME)}-{reason}-{ending}"
            write_atomically(self._folder / slug / name, text)

    def of(self, slug: str) -> list[Backup]:
        """Oldest first."""
        named = ((path, _NAME.fullmatch(path.name)) for path in (self._folder / slug).glob("*"))
        return [
            Backup(path, _iso(name[1]), name[2], name[3]) for path, name in sorted(named) if name
        ]


def _iso(stamp: str) -> str:
    return datetime.strptime(stamp, _TIME).replace(tzinfo=UTC).isoformat()
