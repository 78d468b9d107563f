"""A part of a list of jobs, in a file from which another machine can judge it."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import msgspec

from judge.errors import UsageError
from judge.files.atomic import write_atomically
from judge.jobs.job import Job, inputs_digest
from judge.jobs.pool import Pool, require_sandbox
from judge.jobs.results import ResultFolder
from judge.problem.loading import load_problem

FORMAT = 2


@dataclass(frozen=True)
class Inputs:
    """The state of the judge and of one problem when the jobs were made."""

    problem_folder: Path
    timed: bool
    digest: str

    @classmethod
    def read(cls, problem_folder: Path, timed: bool) -> "Inputs":
        return cls(problem_folder, timed, inputs_digest(load_problem(problem_folder), timed=timed))


def current_inputs(jobs: Iterable[Job]) -> list[Inputs]:
    distinct = dict.fromkeys((job.problem.folder, job.rules.speed) for job in jobs)
    return [Inputs.read(folder, timed) for folder, timed in distinct]


@dataclass(frozen=True)
class Shard:
    jobs: list[Job]
    inputs: list[Inputs]
    results: ResultFolder
    pool: Pool
    allow_unconfined: bool

    def write(self, path: Path) -> None:
        # Python's json can also write a file name that is not valid UTF-8.
        fields = msgspec.to_builtins(self, enc_hook=str)
        write_atomically(path, json.dumps({"format": FORMAT, **fields}))

    @classmethod
    def read(cls, path: Path) -> "Shard":
        try:
            fields = json.loads(path.read_bytes())
            if msgspec.convert(fields, _Header).format != FORMAT:
                raise UsageError(f"{path} comes from another version of the judge.")
            return msgspec.convert(fields, cls, dec_hook=lambda kind, text: kind(text))
        except (OSError, ValueError) as error:
            raise UsageError(f"Cannot read the shard {path}: {error}") from None

    def run(self) -> None:
        """Judge the jobs that have no result yet."""
        if not self.allow_unconfined:
            require_sandbox()
        for stated in self.inputs:
            if Inputs.read(stated.problem_folder, stated.timed) != stated:
                raise UsageError(
                    f"The judge or the problem {stated.problem_folder} has changed since this job "
                    "was submitted. Run the same command again."
                )
        # Without task affinity, a Slurm task sees every core of its node.
        granted = int(os.environ.get("SLURM_CPUS_ON_NODE", 0)) or None
        pool = Pool(self.pool.device, self.pool.jobs_at_once or granted)
        pool.run([job for job in self.jobs if self.results.needs_judging(job.key)], self.results)


@dataclass(frozen=True)
class _Header:
    format: int
