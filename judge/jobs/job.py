"""One file to judge."""

import dataclasses
import importlib.metadata
import threading
from dataclasses import dataclass
from pathlib import Path

from judge.files.cache import content_key
from judge.files.text import read_text
from judge.grading.request import JudgeRequest, ProblemId, Rules
from judge.grading.revision import code_digest
from judge.grading.session import Session
from judge.jobs.session_process import SessionProcess
from judge.problem.catalogue import baseline
from judge.problem.loading import load_problem
from judge.problem.model import Problem
from judge.result import Device, Finding, Kind, Result, Verdict, error
from judge.toolchain.source import Source

AnySession = Session | SessionProcess


@dataclass(frozen=True, slots=True)
class Job:
    """A JudgeRequest whose source is still on disk, so that a long list needs little memory."""

    key: str  # the name of its result
    problem: ProblemId
    folder: Path  # nothing is included from outside it
    file: str  # relative to `folder`, as are the paths in the result
    seed: int
    rules: Rules

    def request(self, device: str) -> JudgeRequest:
        source = Source.load_inside(self.folder, self.file)
        return JudgeRequest(self.problem, source, self.seed, device, self.rules)

    def judge(
        self,
        session: AnySession,
        device: str,
        gpu: int = 0,
        cancel: threading.Event | None = None,
    ) -> Result:
        return judge_for_points(session, self.request(device), gpu, cancel)

    def judge_error(self, cause: Finding) -> Result:
        nowhere = Device("auto")
        slug, verdict = self.problem.slug, Verdict.JUDGE_ERROR
        return Result(slug, verdict, 0, self.seed, self.file, nowhere, findings=(cause,))


def judge_for_points(
    session: AnySession,
    request: JudgeRequest,
    gpu: int,
    cancel: threading.Event | None,
) -> Result:
    """If the rules ask for the speed and it could not be judged, the result is undecided."""
    result = session.judge(request, cancel=cancel, gpu=gpu)
    lacks_speed = request.rules.speed and result.verdict is Verdict.ACCEPTED and not result.speed
    if lacks_speed and load_problem(request.problem.folder).speed:
        return _undecided_without_speed(result)
    return result


def inputs_digest(problem: Problem, *, timed: bool) -> str:
    """A digest of the code and the files that a verdict depends on, apart from the job itself.

    The compiler is left out: a cluster's nodes may have another one than this machine.
    """
    parts = [code_digest(), problem.digest]
    parts += map(importlib.metadata.version, ("hypothesis", "numpy"))  # they draw the cases
    if timed and problem.speed:
        calibration = problem.folder / "calibration.yaml"
        parts.append(Source.load(baseline(problem)).digest)
        parts.append(read_text(calibration) if calibration.exists() else "")
    return content_key(parts)


def _undecided_without_speed(result: Result) -> Result:
    """Otherwise it would lose its points for speed, although the file may be fast."""
    kind = Kind.SPEED_NOT_JUDGED
    reason = next((finding.phrase for finding in result.findings if finding.kind == kind), None)
    others = (finding for finding in result.findings if finding.kind != kind)
    findings = (error(kind, "earns_points", reason=reason), *others)
    return dataclasses.replace(result, verdict=Verdict.UNSUPPORTED, findings=findings)
