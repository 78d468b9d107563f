"""A learner's attempts, in SQLite. A database error is reported, but never stops the judging."""

import contextlib
import itertools
import json
import sqlite3
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec

from judge.errors import JudgeError, UsageError
from judge.files.atomic import write_atomically
from judge.i18n import _
from judge.result import Counterexample, Result, Verdict
from judge.toolchain.source import Source

SCHEMA = 1
SOURCE_FORMAT = 1  # a stored source is the JSON of a `Source`
_TABLES = (
    """CREATE TABLE attempts (
        id INTEGER PRIMARY KEY, problem TEXT NOT NULL, time TEXT NOT NULL, command TEXT NOT NULL,
        verdict TEXT NOT NULL, tier TEXT, ratio REAL, device TEXT NOT NULL, result TEXT NOT NULL
    )""",
    "CREATE INDEX attempts_by_problem ON attempts (problem, id)",
    "CREATE TABLE hints (problem TEXT PRIMARY KEY, shown INTEGER NOT NULL)",
)
_RETRIED_FAILURES = 5


@dataclass(frozen=True)
class Attempt:
    id: int
    problem: str
    time: str  # ISO 8601, in UTC
    command: str  # submit or test
    verdict: str
    tier: str | None
    ratio: float | None
    device: str
    modelled: bool  # whether the ratio comes from the cost model, and not from timing

    @property
    def solves(self) -> bool:
        """A problem counts as solved only when `judge submit` has accepted it."""
        return self.verdict == Verdict.ACCEPTED and self.command == "submit"


class _NewerSchemaError(sqlite3.Error):
    pass


class History:
    """If the database cannot be used, `warn` is called once, and the history appears empty."""

    def __init__(self, folder: Path, warn: Callable[[str], None]) -> None:
        self.path = folder / "history.sqlite3"
        self._warn, self._warned = warn, False

    def record(self, result: Result, command: str, source: Source | None = None) -> int | None:
        """Returns the attempt's number, or None if it could not be stored."""
        speed, now = result.speed, datetime.now(UTC).isoformat(timespec="seconds")
        row = (result.problem, now, command, result.verdict.value)
        rest = (speed and speed.tier, speed and speed.ratio, result.device.name, result.to_json())
        number = self._write(
            "INSERT INTO attempts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", *row, *rest
        )
        if number and source:
            try:
                write_atomically(
                    self._source_file(result), msgspec.json.encode(source, enc_hook=str)
                )
            except JudgeError as error:
                self._warn_once(error)
        return number

    def result(self, number: int) -> Result | None:
        """None if there is no such attempt, or its record is damaged."""
        for (text,) in self._read("SELECT result FROM attempts WHERE id = ?", number):
            with contextlib.suppress(ValueError, KeyError, TypeError, UsageError):
                return Result.from_dict(json.loads(text))
        return None

    def source(self, result: Result) -> Source | None:
        """The files that were judged. Release 0.1.0 did not keep them."""
        try:
            stored = self._source_file(result).read_bytes()
            return msgspec.json.decode(stored, type=Source, dec_hook=lambda kind, text: kind(text))
        except (OSError, msgspec.DecodeError):
            return None

    def _source_file(self, result: Result) -> Path:
        return self.path.with_name("sources") / f"{result.source_hash}.v{SOURCE_FORMAT}.json"

    def attempts(self, problem: str | None = None) -> list[Attempt]:
        """Oldest first."""
        columns = "id, problem, time, command, verdict, tier, ratio, device"
        modelled = "CASE WHEN json_valid(result) THEN json_extract(result, '$.speed.modelled') END"
        query = f"SELECT {columns}, {modelled} FROM attempts WHERE ? IN (problem, '') ORDER BY id"
        rows = self._read(query, problem or "")
        return [replace(Attempt(*row), modelled=bool(row[-1])) for row in rows]  # SQL has no bool

    def failures(self, problem: str) -> Iterator[tuple[int, Result]]:
        """The attempts that hold a failing case, with their numbers, newest first."""
        query = "SELECT id FROM attempts WHERE problem = ? AND verdict != 'accepted' ORDER BY -id"
        for (number,) in self._read(query, problem):
            if (result := self.result(number)) and result.counterexample:
                yield number, result

    def failing_cases(self, problem: str, digest: str) -> list[Counterexample]:
        """The most recent failing cases that come from this version of the problem."""
        found: list[Counterexample] = []
        for _number, result in itertools.islice(self.failures(problem), _RETRIED_FAILURES):
            if result.counterexample and result.problem_hash == digest:
                found.append(result.counterexample)
        return found

    def next_hint(self, problem: str) -> int:
        """Count one more hint as shown, and return how many have been shown."""
        self._write(
            "INSERT INTO hints VALUES (?, 1) ON CONFLICT (problem) DO UPDATE SET shown = shown + 1",
            problem,
        )
        return self.hints_shown(problem) or 1

    def hints_shown(self, problem: str) -> int:
        rows = self._read("SELECT shown FROM hints WHERE problem = ?", problem)
        return int(rows[0][0]) if rows else 0

    def _read(self, query: str, *values: object) -> list[Any]:
        try:
            if not self.path.exists():
                return []
            with self._connection("ro") as store:
                return store.execute(query, values).fetchall() if _version(store) else []
        except (sqlite3.Error, OSError) as error:
            self._warn_once(error)
            return []

    def _write(self, statement: str, *values: object) -> int | None:
        """Returns the id of the row that it inserted."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self._connection("rwc") as store:
                store.execute("BEGIN IMMEDIATE")
                if not _version(store):
                    for table in _TABLES:
                        store.execute(table)
                    store.execute(f"PRAGMA user_version = {SCHEMA}")
                row = store.execute(statement, values).lastrowid
                store.execute("COMMIT")
                return row
        except (sqlite3.Error, OSError) as error:
            self._warn_once(error)
            return None

    def _connection(self, mode: str) -> contextlib.closing[sqlite3.Connection]:
        address = f"{self.path.absolute().as_uri()}?mode={mode}"
        connection = sqlite3.connect(address, timeout=5, isolation_level=None, uri=True)
        return contextlib.closing(connection)

    def _warn_once(self, error: Exception) -> None:
        if not self._warned:
            self._warned = True
            self._warn(
                _(
                    "The history in {path} cannot be used ({error}); it was not changed.",
                    path=self.path,
                    error=error,
                )
            )


def _version(store: sqlite3.Connection) -> int:
    version: int = store.execute("PRAGMA user_version").fetchone()[0]
    if version > SCHEMA:
        raise _NewerSchemaError("a newer version of judge wrote it")
    return version
