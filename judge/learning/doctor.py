"""Checks of the tools and devices that the judge needs on this machine."""

import importlib.metadata
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from judge.errors import JudgeError
from judge.files.cache import cache_root, size_in_use, size_limit
from judge.grading.events import OnEvent
from judge.grading.request import JudgeRequest, ProblemId, Rules
from judge.grading.session import Session
from judge.i18n import _, reworded, sentences
from judge.problem.catalogue import baseline, built_in_root
from judge.problem.loading import load_problem
from judge.report.names import device_name
from judge.result import Kind, Verdict
from judge.runner.targets import choose_backend
from judge.sandbox.isolation import describe_isolation, probe_isolation
from judge.toolchain.native import compiler_banner, host_compiler
from judge.toolchain.nvcc import find_toolkit
from judge.toolchain.source import Source
from judge.translation.findings import translated

_WORTH_SAYING = (Kind.GPU_NOT_USED, Kind.CHECKS_SKIPPED)


@dataclass(frozen=True)
class Check:
    subject: str
    present: bool
    required: bool
    detail: str  # what was found, or how to fix it


def check_machine(on_event: OnEvent | None = None) -> list[Check]:
    checks = [
        _check(_("cache"), _cache, required=True),
        _check("g++", lambda: compiler_banner(host_compiler()).partition("\n")[0], required=True),
        _check("nvcc", _nvcc, required=True),
        _check(_("sandbox"), _sandbox),
        _check("NVIDIA GPU", partial(_gpu, "cuda")),
        _check("MUSA GPU", partial(_gpu, "musa")),
        _check("PyCUDA", partial(_extra, "pycuda", "pycuda")),
        _check("Triton", partial(_extra, "triton", "triton", "torch")),
        _check(_("similarity"), partial(_extra, "similarity", "copydetect")),
    ]
    if all(check.present for check in checks if check.required):
        checks.append(_check(_("test kernel"), partial(_judge_a_kernel, on_event), required=True))
    return checks


def _check(subject: str, find: Callable[[], str], *, required: bool = False) -> Check:
    try:
        return Check(subject, True, required, find())
    except JudgeError as error:
        return Check(subject, False, required, reworded(str(error)))


def _cache() -> str:
    try:
        cache_root().mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=cache_root()).close()
    except OSError as error:
        raise JudgeError(
            _(
                "{cache_root}: {strerror}; set JUDGE_CACHE to another folder.",
                cache_root=cache_root(),
                strerror=error.strerror,
            )
        ) from None
    return _(
        "{used:,.0f} of {limit:,.0f} MB in {folder}",
        used=size_in_use() / 1e6,
        limit=size_limit() / 1e6,
        folder=cache_root(),
    )


def _nvcc() -> str:
    toolkit = find_toolkit()
    return _("CUDA {version} at {nvcc}", version=toolkit.version, nvcc=toolkit.nvcc)


def _sandbox() -> str:
    if not (isolation := probe_isolation()).complete:
        raise JudgeError(describe_isolation(isolation))
    return reworded(describe_isolation(isolation))


def _gpu(device: str) -> str:
    backend = choose_backend(device)
    facts = [backend.device.name, *(f"{tool} {v}" for tool, v in backend.versions().items())]
    if backend.gpu and backend.gpu.exclusive:
        facts.append(_("in exclusive-process mode, so it cannot time a solution"))
    return ", ".join(facts)


def _judge_a_kernel(on_event: OnEvent | None) -> str:
    """A right vector_add goes the way of every submission: compiler, sandbox, worker, device."""
    problem = load_problem(built_in_root() / "problems/vector_add")
    rules = Rules(speed=False, full_size=False)
    request = JudgeRequest(ProblemId.of(problem), Source.load(baseline(problem)), 0, rules=rules)
    with Session(reuse=False) as session:
        result = session.judge(request, on_event)
    device = device_name(result.device.name)
    if result.verdict is not Verdict.ACCEPTED:
        said = _(
            "A right vector_add got {verdict} on {device}.", verdict=result.verdict, device=device
        )
        raise JudgeError(sentences(said, translated(result.findings[0]).message))
    notes = (translated(found).message for found in result.findings if found.kind in _WORTH_SAYING)
    return sentences(
        _("vector_add passed {cases} cases on {device}.", cases=result.cases, device=device), *notes
    )


def _extra(extra: str, *packages: str) -> str:
    try:
        return ", ".join(f"{name} {importlib.metadata.version(name)}" for name in packages)
    except importlib.metadata.PackageNotFoundError:
        raise JudgeError(
            _("Not installed; in a checkout, run pip install '.[{extra}]'.", extra=extra)
        ) from None
