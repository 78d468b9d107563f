"""Where the results of jobs go. Each is one file, which is either whole or absent."""

import json
from dataclasses import dataclass
from pathlib import Path

from judge.files.atomic import unwritable_is_an_error, write_atomically
from judge.result import Result, Verdict


@dataclass(frozen=True)
class ResultFolder:
    path: Path

    def write(self, key: str, result: Result) -> None:
        write_atomically(self._file(key), result.to_json())

    def read(self, key: str) -> Result | None:
        """None if there is no result, or a damaged one."""
        try:
            return Result.from_dict(json.loads(self._file(key).read_bytes()))
        except (FileNotFoundError, ValueError, AttributeError):
            return None

    def has(self, key: str) -> bool:
        return self._file(key).exists()

    def needs_judging(self, key: str) -> bool:
        """A failure of the judge may be temporary, so such a job is tried again."""
        result = self.read(key)
        return result is None or result.verdict is Verdict.JUDGE_ERROR

    def delete(self, key: str) -> None:
        with unwritable_is_an_error(self.path):
            self._file(key).unlink(missing_ok=True)

    def _file(self, key: str) -> Path:
        return self.path / f"{key}.json"
