"""The JSON files that grading keeps between runs. Each has a `format` number."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec

from judge.errors import UsageError
from judge.files.atomic import write_atomically

T = TypeVar("T")


@dataclass(frozen=True)
class _Versioned:
    format: int


def read_json(path: Path, kind: type[T], newest: int, then: str) -> T:
    """`then` tells the user what to do after they have deleted a damaged file."""
    try:
        data = json.loads(path.read_bytes())
        if msgspec.convert(data, _Versioned).format > newest:
            raise UsageError(f"{path} comes from a newer judge; upgrade this one.")
        return msgspec.convert(data, kind)
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {(error.strerror or '').lower()}.") from None
    except (ValueError, msgspec.ValidationError) as error:
        raise UsageError(f"{path} is damaged ({error}); delete it, and {then}.") from None


def write_json(path: Path, value: object) -> None:
    # msgspec's own encoder refuses the names of files that are not valid UTF-8.
    write_atomically(path, json.dumps(msgspec.to_builtins(value), indent=1, allow_nan=False))
