"""What batch grading keeps between runs: the seed, each judged source, and its result.

A result is filed under a digest of everything that could change it. So a rerun judges only what
is new, and work that is done twice lands in the same file.
"""

import contextlib
import functools
import importlib.metadata
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from judge.classroom.assignment import Task
from judge.classroom.marking import new_seed
from judge.errors import UsageError
from judge.files.atomic import unwritable_is_an_error, write_atomically
from judge.files.cache import content_key
from judge.files.locks import LockBusyError, NoLocksError, locked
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


def config_digest(task: Task, device: str) -> str:
    """A digest of what a task's verdicts rest on. Points and deadlines are no part of it.

    Nor is the compiler: a cluster's nodes may load one that the grading machine has never seen.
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
        """Create the ledger if need be, and keep other graders out of it."""
        with contextlib.ExitStack() as stack:
            with unwritable_is_an_error(self.folder):
                self.folder.parent.mkdir(parents=True, exist_ok=True)
                self.folder.mkdir(mode=0o700, exist_ok=True)
                try:
                    stack.enter_context(locked(self.folder / "lock", wait=False))
                except LockBusyError:
                    raise UsageError(
                        f"Another judge is grading into {self.folder.parent}."
                    ) from None
                except NoLocksError:
                    pass  # some cluster file systems have no locks
            if not (self.folder / "seed.json").exists():
                record = {"format": FORMAT, "seed": new_seed()}
                write_atomically(self.folder / "seed.json", json.dumps(record))
            yield

    @functools.cached_property
    def seed(self) -> int:
        path = self.folder / "seed.json"
        try:
            record = json.loads(read_text(path))
            if record["format"] > FORMAT:
                raise UsageError(f"{path} comes from a newer judge; upgrade this one.")
            if type(seed := record["seed"]) is not int or seed < 0:
                raise ValueError
        except (ValueError, KeyError, TypeError):
            raise UsageError(f"{path} is damaged; delete it to grade all afresh.") from None
        return seed

    def enter(self, task: Task, config: str, source: Source, folder: Path, file: str) -> Job:
        """Keep a copy of the source, so that what is judged is what the key stands for."""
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

    def store(self, job: Job, result: Result) -> None:
        write_atomically(self._result_path(job), result.to_json())

    def has(self, job: Job) -> bool:
        return self._result_path(job).exists()

    def result(self, job: Job) -> Result | None:
        try:
            return Result.from_dict(json.loads(self._result_path(job).read_bytes()))
        except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
            return None

    def is_settled(self, job: Job) -> bool:
        """The judge's own failures may pass, so they are tried again."""
        result = self.result(job)
        return result is not None and result.verdict is not Verdict.JUDGE_ERROR

    def is_decided(self, job: Job) -> bool:
        """What was unsupported may not be on a later run, with another GPU or compiler."""
        result = self.result(job)
        return result is not None and result.verdict.decided

    def forget(self, job: Job) -> None:
        with unwritable_is_an_error(self.folder):
            self._result_path(job).unlink(missing_ok=True)

    def _result_path(self, job: Job) -> Path:
        return self.folder / "results" / f"{job.key}.json"
