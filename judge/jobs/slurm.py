"""Judging many jobs as a Slurm array. The results say what is done, and squeue what still runs."""

import argparse
import logging
import math
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from judge.errors import JudgeError, UsageError
from judge.files.atomic import unwritable_is_an_error, write_atomically
from judge.files.cache import content_key
from judge.jobs.job import Job
from judge.jobs.pool import Pool
from judge.jobs.results import ResultFolder
from judge.jobs.shard import Inputs, Shard, current_inputs
from judge.result import Kind, error
from judge.sandbox.paths import PACKAGE

ROUNDS = 3  # how many arrays are submitted before the unfinished jobs are given up
SHARD_JOBS = 25
MOST_SHARDS = 1000  # Slurm's default MaxArraySize is 1001
_SILENT_SECONDS = 300  # how long squeue may keep failing

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class SlurmOptions:
    arguments: Sequence[str] = ()  # passed to sbatch unchanged
    setup: Sequence[str] = ()  # shell lines that run before the judge
    shards: int | None = None


@dataclass(frozen=True)
class Cluster:
    """The nodes must see the judge, the problems, the sources and the results at the same paths."""

    pool: Pool  # what each task of the array runs
    folder: Path  # each array's script, shards and logs go in a new `slurm-*` folder here
    options: SlurmOptions
    allow_unconfined: bool = False

    def __post_init__(self) -> None:
        if missing := [name for name in ("sbatch", "squeue", "scancel") if not shutil.which(name)]:
            raise UsageError(f"--slurm needs {missing[0]}, which is not on the PATH.")
        if self.device == "auto":
            raise UsageError("With --slurm, name the nodes' device: --device cuda or --device sim.")

    @property
    def device(self) -> str:
        return self.pool.device

    def run(
        self,
        jobs: Sequence[Job],
        results: ResultFolder,
        on_result: Callable[[], None] = lambda: None,
    ) -> None:
        """Write a result for each job that has none. An exception here cancels the array."""
        left, inputs = list(jobs), current_inputs(jobs)

        def collect() -> None:
            unfinished = [job for job in left if not results.has(job.key)]
            for _ in range(len(left) - len(unfinished)):
                on_result()
            left[:] = unfinished

        try:
            self._wait(collect)  # an earlier run that was killed may have left its array running
            for _ in range(ROUNDS):
                if not left:
                    return
                logs = self._submit(left, inputs, results)
                self._wait(collect)
        except BaseException:
            _slurm("scancel", *self._selection)
            raise
        if left and len(left) == len(jobs):
            raise JudgeError(f"No Slurm task judged anything. {_last_line(logs)}See {logs}.")
        for job in left:
            log.warning("No Slurm task finished %s", job.folder / job.file)
            cause = error(Kind.JUDGE_ERROR, "slurm_ended", rounds=ROUNDS)
            results.write(job.key, job.judge_error(cause))

    @property
    def _name(self) -> str:
        return f"judge-{content_key([str(self.folder.resolve())])[:12]}"

    @property
    def _selection(self) -> list[str]:
        """Our jobs, on whichever cluster sbatch sends them to."""
        parser = argparse.ArgumentParser(add_help=False)
        parser.add_argument("-M", "--clusters", nargs="?", default=os.getenv("SBATCH_CLUSTERS"))
        clusters = parser.parse_known_args(self.options.arguments)[0].clusters
        elsewhere = [f"--clusters={clusters}"] if clusters else []
        return [f"--name={self._name}", f"--user={os.getuid()}", *elsewhere]

    def _submit(self, jobs: Sequence[Job], inputs: list[Inputs], results: ResultFolder) -> Path:
        """Returns the array's folder. Only its owner can read it, because a shard holds seeds."""
        with unwritable_is_an_error(self.folder):
            stamp = time.strftime("slurm-%Y%m%d-%H%M%S-")
            folder = Path(tempfile.mkdtemp(prefix=stamp, dir=self.folder.absolute()))
        wanted = self.options.shards or math.ceil(len(jobs) / SHARD_JOBS)
        count = min(wanted, len(jobs), MOST_SHARDS)
        ordered = sorted(jobs, key=lambda job: job.problem.slug)
        for index in range(count):
            share = ordered[index * len(jobs) // count : (index + 1) * len(jobs) // count]
            shard = Shard(share, inputs, results, self.pool, self.allow_unconfined)
            shard.write(folder / f"{index}.json")
        write_atomically(folder / "task.sh", self._script(folder))
        run = _slurm(
            "sbatch",
            *self.options.arguments,
            *(f"--job-name={self._name}", f"--array=0-{count - 1}", f"--chdir={folder}"),
            *("--output=%a.log", str(folder / "task.sh")),
        )
        if run.returncode:
            raise UsageError(f"Slurm refused the job: {run.stderr.strip()}")
        log.info("Submitted %d files in %d tasks; the logs are in %s", len(jobs), count, folder)
        return folder

    def _script(self, folder: Path) -> str:
        home = shlex.quote(str(PACKAGE.parent))
        chosen = any(a.startswith(("--gpus", "--gres", "-G")) for a in self.options.arguments)
        asks = [] if chosen or self.device == "sim" else ["#SBATCH --gres=gpu:1"]
        command = (
            f"PYTHONPATH={home}${{PYTHONPATH:+:$PYTHONPATH}} exec {shlex.quote(sys.executable)} "
            f'-P -m judge grade-shard {shlex.quote(str(folder))}/"$SLURM_ARRAY_TASK_ID".json'
        )
        return "\n".join(["#!/bin/bash", *asks, *self.options.setup, command, ""])

    def _wait(self, collect: Callable[[], None]) -> None:
        started = answered = time.monotonic()
        while True:
            run = _slurm("squeue", "--all", "--noheader", "--format=job %i", *self._selection)
            collect()
            now = time.monotonic()
            # With --clusters, squeue may print each cluster's name, even if it has no jobs.
            if run.returncode == 0 and not re.search("^job ", run.stdout, re.M):
                return
            if run.returncode == 0:
                answered = now
            elif answered == started or now - answered > _SILENT_SECONDS:
                raise JudgeError(f"Slurm does not answer: {run.stderr.strip()}")
            # Ask less and less often, because many users share the controller.
            time.sleep(min(20, 0.5 + (now - started) / 20))


def _slurm(*command: str) -> "subprocess.CompletedProcess[str]":
    """A user's own defaults, such as SQUEUE_PARTITION, could hide our jobs."""
    env = {k: v for k, v in os.environ.items() if not k.startswith(("SQUEUE_", "SCANCEL_"))}
    return subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", env=env
    )


def _last_line(logs: Path) -> str:
    """Of the first task's log, as a sentence. It is empty if there is no such line."""
    first = logs / "0.log"
    text = first.read_text(errors="replace").strip() if first.exists() else ""
    return f"The first said: {text.splitlines()[-1]} " if text else ""
