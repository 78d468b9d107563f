"""Trying the MUSA back end on a real SDK and GPU, which the judge's own tests cannot."""

import dataclasses
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from judge.authoring.verify import Check, summary
from judge.errors import JudgeError
from judge.grading.compile.checks import check_build
from judge.grading.request import JudgeRequest, ProblemId, Rules
from judge.grading.session import Session, submit
from judge.problem.catalogue import baseline
from judge.problem.model import Problem
from judge.result import Verdict
from judge.runner.backends.musa import find_musa_backend
from judge.runner.targets import choose_targets
from judge.toolchain.mcc import NO_SDK, compile_musa, find_sdk
from judge.toolchain.source import Source

_VECTOR_ADD = """#include <musa_runtime.h>
__global__ void add(const float* A, const float* B, float* C, int N) {{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    {kernel}
}}
extern "C" void solve(const float* A, const float* B, float* C, int N) {{
    {before}
    add<<<(N + {block} - 1) / {block}, {block}>>>(A, B, C, N);
}}
"""
_SOUND = {"kernel": "if (i < N) C[i] = A[i] + B[i];", "before": "", "block": "256"}
# Each sample tests something that we know of MUSA only from its documents and from logs.
# The fields: its subject, its changes to a right solution, its verdicts, its first finding.
_SAMPLES: tuple[tuple[str, dict[str, str], tuple[Verdict, ...], str], ...] = (
    ("a wrong answer", {"kernel": "if (i < N) C[i] = A[i];"}, (Verdict.WRONG_ANSWER,), ""),
    ("mcc's diagnostics", {"kernel": "C[i] = undeclared;"}, (Verdict.COMPILE_ERROR,), "compiler"),
    ("a missing bounds check", {"kernel": "C[i] = A[i] + B[i];"}, (Verdict.MEMORY_ERROR,), ""),
    ("an oversized block", {"block": "8192"}, (Verdict.RUNTIME_ERROR,), "failed_launch"),
    ("freeing an argument", {"before": "musaFree(C);"}, (Verdict.MEMORY_ERROR,), "bad_free"),
    (
        "a kernel's fault",
        {"before": "C = nullptr;"},
        (Verdict.RUNTIME_ERROR, Verdict.MEMORY_ERROR),
        "device_fault",
    ),
)


def check_compiles(problems: Sequence[Problem], architectures: Sequence[int]) -> Iterator[Check]:
    """Every MUSA starter and baseline must build with mcc. This needs no GPU."""
    if (sdk := find_sdk()) is None:
        raise JudgeError(NO_SDK)
    yield Check("SDK", f"mcc {sdk.version}", True, str(sdk.root))
    for problem in problems:
        for file in (problem.folder / "starter.mu", *_baselines(problem)):
            for architecture in architectures if file.is_file() else ():
                build = compile_musa(Source.load(file), sdk, architecture)
                failure = check_build(build, problem, problem.libraries)
                said = failure.findings[0].message if failure else ""
                yield Check(
                    problem.slug, f"{file.name} builds for mp_{architecture}", not said, said
                )


def check_gpu(problems: Sequence[Problem]) -> Iterator[Check]:
    """Every baseline must be accepted on the GPU, and the usual mistakes caught."""
    backend = find_musa_backend()
    facts = ", ".join(f"{name} {value}" for name, value in backend.profile.properties.items())
    yield Check("card", backend.gpu.name, True, facts)
    yield from check_compiles(problems, [backend.gpu.architecture])
    for problem in problems:
        for file in _baselines(problem):
            result = submit(problem, file, device="musa", seed=0)
            accepted = result.verdict is Verdict.ACCEPTED
            yield Check(problem.slug, f"{file.name} on the GPU", accepted, summary(result))
        if problem.slug == "vector_add":
            yield from _check_samples(problem)


def _baselines(problem: Problem) -> list[Path]:
    is_portable = not (problem.links or problem.architecture)
    return [baseline(problem)] if problem.speed and is_portable else []


def _check_samples(problem: Problem) -> Iterator[Check]:
    """Without the simulator beside the GPU, which would often report the fault first."""
    session = Session(
        choose=lambda *wanted: dataclasses.replace(choose_targets(*wanted), checker=None)
    )
    with session, tempfile.TemporaryDirectory(prefix="judge-musa-") as folder:
        file = Path(folder, "sample.mu")
        for subject, changes, verdicts, kind in _SAMPLES:
            file.write_text(_VECTOR_ADD.format_map(_SOUND | changes), encoding="utf-8")
            request = JudgeRequest(
                ProblemId.of(problem), Source.load(file), 0, "musa", Rules(speed=False)
            )
            result = session.judge(request)
            met = result.verdict in verdicts and kind in ("", result.findings[0].kind)
            yield Check(problem.slug, subject, met, summary(result))
