"""What batch grading keeps between runs: the seed, each judged source, and its result.

A result is stored under a digest of everything that could change it. So a second run judges only
what is new, and a file that is judged twice has one result.
"""

import contextlib
import functools
import importlib.metadata
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec

from judge.classroom.assignment import Task
from judge.classroom.marking import new_seed
from judge.classroom.stored_json import read_json, write_json
from judge.errors import UsageError
from judge.files.atomic import unwritable_is_an_error, write_atomically
from judge.files.cache import content_key
from judge.files.locks import LockBusyError, NoLocksError, lock
from judge.files.text import read_text
from judge.grading.revision import code_digest
from judge.problem.catalogue import baseline
from judge.result import Result, Verdict
from judge.toolchain.source import Source

FORMAT = 1


@dataclass(frozen=True, slots=True)
class Job:
    key: str
    slug: str
    file: str
    config_digest: str


@dataclass(frozen=True)
class _SeedFile:
    format: int
    seed: Annotated[int, msgspec.Meta(ge=0)]


def config_digest(task: Task, device: str) -> str:
    """A digest of what a task's verdicts depend on. Points and deadlines are not part of it.

    The compiler is not either: a cluster's nodes may have another one than the grading machine.
    """
    parts = [code_digest(), device, task.slug, task.problem.digest, ",".join(task.libraries)]
    parts += map(importlib.metadata.version, ("hypothesis", "numpy"))  # they draw the cases
    if task.groups:  # judging then continues after the first failure
        parts.append("all groups")
    if task.speed:
        calibration = task.problem.folder / "calibration.yaml"
        parts.append(Source.load(baseline(task.problem)).digest)
        parts.append(read_text(calibration) if calibration.exists() else "")
    return content_key(parts)


class ResultStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        """Create the store if it does not exist, and lock it against other runs."""
        with contextlib.ExitStack() as stack:
            with unwritable_is_an_error(self.folder):
                self.folder.parent.mkdir(parents=True, exist_ok=True)
                self.folder.mkdir(mode=0o700, exist_ok=True)
                file = stack.enter_context((self.folder / "lock").open("w"))
            try:
                with contextlib.suppress(NoLocksError):  # as on some clusters
                    lock(file.fileno(), wait=False)
            except LockBusyError:
                raise UsageError(f"Another judge is grading into {self.folder.parent}.") from None
            if not (self.folder / "seed.json").exists():
                write_json(self.folder / "seed.json", _SeedFile(FORMAT, new_seed()))
            yield

    @functools.cached_property
    def seed(self) -> int:
        return read_json(self.folder / "seed.json", _SeedFile, FORMAT, "grade again").seed

    def enter(self, task: Task, config: str, source: Source, folder: Path, file: str) -> Job:
        """Keep a copy of the source, so that later edits cannot change what is judged."""
        texts = {
            os.path.relpath(source.origins[name], folder): text
            for name, text in source.texts.items()
        }
        texts = {name: text for name, text in texts.items() if not name.startswith("../")}
        key = content_key([config, str(self.seed), file, source.digest, *sorted(texts)])
        job = Job(key, task.slug, file, config)
        for name, text in texts.items():
            write_atomically(self.sources(job) / name, text)
        return job

    def sources(self, job: Job) -> Path:
        return self.folder / "sources" / job.key

    def source(self, job: Job) -> Source:
        return Source.load(self.sources(job) / job.file, within=self.sources(job))

    def texts(self, job: Job) -> dict[str, str]:
        """By their names in the submission, with the main file first."""
        source = self.source(job)
        names = sorted(source.texts, key=lambda name: name != source.main)
        return {
            os.path.relpath(source.origins[n], self.sources(job)): source.texts[n] for n in names
        }

    def store(self, job: Job, result: Result) -> None:
        write_atomically(self._result_path(job), result.to_json())

    def has(self, job: Job) -> bool:
        return self._result_path(job).exists()

    def result(self, job: Job) -> Result | None:
        try:
            return Result.from_dict(json.loads(self._result_path(job).read_bytes()))
        except (FileNotFoundError, ValueError, AttributeError):
            return None

    def is_settled(self, job: Job) -> bool:
        """A failure of the judge may be temporary, so such a file is tried again."""
        result = self.result(job)
        return result is not None and result.verdict is not Verdict.JUDGE_ERROR

    def is_decided(self, job: Job) -> bool:
        """An unsupported file may work on a later run, with another GPU or compiler."""
        result = self.result(job)
        return result is not None and result.verdict.decided

    def forget(self, job: Job) -> None:
        with unwritable_is_an_error(self.folder):
            self._result_path(job).unlink(missing_ok=True)

    def _result_path(self, job: Job) -> Path:
        return self.folder / "results" / f"{job.key}.json"
