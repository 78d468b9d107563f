"""What batch grading keeps between runs: the seed, each judged source, and its result.

A result is stored under a digest of everything that could change it. So a second run judges only
what is new, and a file that is judged twice has one result.
"""

import contextlib
import functools
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec

from judge.classroom.assignment import Task
from judge.classroom.marking import job_for, new_seed, rules_of
from judge.classroom.stored_json import read_json, write_json
from judge.errors import UsageError
from judge.files.atomic import unwritable_is_an_error, write_atomically
from judge.files.cache import content_key
from judge.files.locks import LockBusyError, NoLocksError, lock
from judge.jobs.job import Job, inputs_digest
from judge.jobs.results import ResultFolder
from judge.result import Result
from judge.toolchain.source import Source

FORMAT = 1


@dataclass(frozen=True)
class _SeedFile:
    format: int
    seed: Annotated[int, msgspec.Meta(ge=0)]


def config_digest(task: Task, device: str) -> str:
    """A digest of what a task's verdicts depend on. Points and deadlines are not part of it."""
    inputs = inputs_digest(task.problem, timed=bool(task.speed))
    return content_key([inputs, device, task.slug, repr(rules_of(task))])


class ResultStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()
        self.results = ResultFolder(self.folder / "results")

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
        job = self.job(task, key, file)
        for name, text in texts.items():
            write_atomically(job.folder / name, text)
        return job

    def job(self, task: Task, key: str, file: str) -> Job:
        return job_for(task, self.folder / "sources" / key, file, self.seed, key)

    def source(self, job: Job) -> Source:
        return Source.load(job.folder / job.file, within=job.folder)

    def texts(self, job: Job) -> dict[str, str]:
        """By their names in the submission, with the main file first."""
        source = self.source(job)
        names = sorted(source.texts, key=lambda name: name != source.main)
        return {os.path.relpath(source.origins[n], job.folder): source.texts[n] for n in names}

    def result(self, job: Job) -> Result | None:
        return self.results.read(job.key)

    def is_decided(self, job: Job) -> bool:
        """An unsupported file may work on a later run, with another GPU or compiler."""
        result = self.result(job)
        return result is not None and result.verdict.decided
