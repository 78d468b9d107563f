"""What a problem asks of the build and the device, beyond the usual."""

import dataclasses

from judge.errors import JudgeError, UsageError
from judge.grading.failure import Failure
from judge.problem.model import Problem
from judge.problem.starters import takes_python
from judge.result import Verdict
from judge.runner.targets import Target
from judge.sandbox.policy import Access
from judge.toolchain.linkage import link_cublas, link_device_runtime
from judge.toolchain.source import Source

NEEDS_GPU = "needs_card"  # the kind of a finding


class UnequippedError(JudgeError):
    def __init__(self, kind: str, message: str, advice: str) -> None:
        super().__init__(f"{message} {advice}")
        self.failure = Failure.of(Verdict.UNSUPPORTED, kind, message, advice)


def equip(problem: Problem, target: Target, source: Source) -> tuple[Target, Source]:
    """The two as this problem needs them. Raises UnequippedError if the device will not do."""
    if source.language == "python" and not takes_python(problem):
        raise UsageError(f"{problem.slug} is about host code in C++; submit a .cu or .mu file.")
    if problem.links and target.kind not in ("cuda", "pycuda"):
        message = f"{problem.slug} calls cuBLAS, which cannot run on {target.name}."
        raise UnequippedError(NEEDS_GPU, message, "Judge it on a machine with an NVIDIA GPU.")
    if problem.links:
        linkage = link_cublas(target.toolkit)
        target = dataclasses.replace(target, access=target.access | Access(linkage.paths))
        source = dataclasses.replace(source, linkage=linkage)
    elif problem.dynamic_parallelism and target.gpu:
        source = dataclasses.replace(source, linkage=link_device_runtime())
    return target, source
