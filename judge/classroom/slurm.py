"""The same jobs as a Slurm array. The ledger says what is done, and squeue what still runs."""

import dataclasses
import json
import math
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import judge
from judge.classroom.assignment import Assignment
from judge.classroom.pool import Pool, require_sandbox, slots, undecided
from judge.classroom.store import Job, ResultStore, config_digest
from judge.errors import JudgeError, UsageError
from judge.files.atomic import unwritable_is_an_error, write_atomically
from judge.files.cache import content_key

FORMAT = 1
ROUNDS = 3  # arrays submitted before unfinished jobs are given up
SHARD_JOBS = 25
MOST_SHARDS = 1000  # Slurm's default MaxArraySize is 1001
_SILENT_SECONDS = 300  # how long squeue may keep failing


@dataclass(frozen=True)
class SlurmOptions:
    arguments: Sequence[str] = ()  # for sbatch, unchanged
    setup: Sequence[str] = ()  # shell lines that run before the judge
    shards: int | None = None


@dataclass(frozen=True)
class Cluster:
    assignment: Assignment
    store: ResultStore
    device: str
    options: SlurmOptions
    jobs_at_once: int | None
    allow_unconfined: bool

    def __post_init__(self) -> None:
        if missing := [name for name in ("sbatch", "squeue", "scancel") if not shutil.which(name)]:
            raise UsageError(f"--slurm needs {missing[0]}, which is not on the PATH.")
        if self.device == "auto":
            raise UsageError("With --slurm, name the nodes' device: --device cuda or --device sim.")

    def run(self, jobs: Sequence[Job], finished: Callable[[], None]) -> None:
        left = list(jobs)

        def collect() -> None:
            unfinished = [job for job in left if not self.store.has(job)]
            for _ in range(len(left) - len(unfinished)):
                finished()
            left[:] = unfinished

        try:
            self._wait(collect)  # for the array of a grader that was killed
            for _ in range(ROUNDS):
                if not left:
                    return
                logs = self._submit(left)
                self._wait(collect)
        except BaseException:
            _slurm("scancel", *self._selection)
            raise
        if left and len(left) == len(jobs):
            raise JudgeError(f"No Slurm task judged anything. {_last_words(logs)}See {logs}.")
        for job in left:
            message = f"Slurm ended its task {ROUNDS} times before this was judged."
            task = self.assignment.task(job.slug)
            self.store.store(job, undecided(task, job, self.store.seed, message))

    @property
    def _name(self) -> str:
        return f"judge-{content_key([str(self.store.folder.resolve())])[:12]}"

    @property
    def _selection(self) -> list[str]:
        return [f"--name={self._name}", f"--user={os.getuid()}"]

    def _submit(self, jobs: Sequence[Job]) -> Path:
        """Returns the folder that holds the array's script and logs."""
        with unwritable_is_an_error(self.store.folder):
            stamp = time.strftime("slurm-%Y%m%d-%H%M%S-")
            folder = Path(tempfile.mkdtemp(prefix=stamp, dir=self.store.folder))
        count = min(
            self.options.shards or math.ceil(len(jobs) / SHARD_JOBS), len(jobs), MOST_SHARDS
        )
        ordered = sorted(jobs, key=lambda job: job.slug)
        for index in range(count):
            share = ordered[index * len(jobs) // count : (index + 1) * len(jobs) // count]
            shard = {
                "format": FORMAT,
                "assignment": str(self.assignment.path.absolute()),
                "device": self.device,
                "jobs_at_once": self.jobs_at_once,
                "allow_unconfined": self.allow_unconfined,
                "jobs": [dataclasses.asdict(job) for job in share],
            }
            write_atomically(folder / f"{index}.json", json.dumps(shard))
        write_atomically(folder / "task.sh", self._script(folder))
        run = _slurm(
            "sbatch",
            *self.options.arguments,
            *(f"--job-name={self._name}", f"--array=0-{count - 1}", f"--chdir={folder}"),
            *("--output=%a.log", str(folder / "task.sh")),
        )
        if run.returncode:
            raise UsageError(f"Slurm refused the job: {run.stderr.strip()}")
        return folder

    def _script(self, folder: Path) -> str:
        home = shlex.quote(str(Path(judge.__file__).parent.parent))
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
            run = _slurm("squeue", "--noheader", "--format=%i", *self._selection)
            collect()
            now = time.monotonic()
            if run.returncode == 0 and not run.stdout.strip():
                return
            if run.returncode == 0:
                answered = now
            elif answered == started or now - answered > _SILENT_SECONDS:
                raise JudgeError(f"Slurm does not answer: {run.stderr.strip()}")
            time.sleep(min(20, 0.5 + (now - started) / 20))  # a shared controller is busy enough


def run_shard(path: Path) -> None:
    """One task of the array. Its file lies in a folder of the ledger."""
    try:
        shard = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise UsageError(f"Cannot read the shard {path}: {error}") from None
    if shard.get("format") != FORMAT:
        raise UsageError(f"{path} comes from another version of the judge.")
    if not shard["allow_unconfined"]:
        require_sandbox()
    assignment, device = Assignment.load(shard["assignment"]), shard["device"]
    store = ResultStore(path.absolute().parent.parent)
    current = {config_digest(task, device) for task in assignment.tasks}
    jobs = [Job(**job) for job in shard["jobs"]]
    if any(job.config_digest not in current for job in jobs):
        raise UsageError("The assignment or the judge has changed since this job was submitted.")
    # Without task affinity, a task sees every core of its node.
    granted = int(os.environ.get("SLURM_CPUS_ON_NODE", 0)) or None
    pool = Pool(
        assignment, store, device, slots(assignment, device, shard["jobs_at_once"] or granted)
    )
    pool.run([job for job in jobs if not store.is_settled(job)])


def _slurm(*command: str) -> "subprocess.CompletedProcess[str]":
    return subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace"
    )


def _last_words(logs: Path) -> str:
    lines = [
        line for log in logs.glob("0.log") for line in log.read_text(errors="replace").split("\n")
    ]
    return "".join([f"The first said: {line} " for line in lines if line.strip()][-1:])
