"""After nvcc refuses a source: is it wrong, or does it compile with other options?

C++17 is tried first, because it compiles faster and C++20 refuses some C++17 programs. A source
with an ordinary error costs one more pass of the front end, and nothing else.
"""

import math
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from judge.toolchain.attempt import Attempt, Compilation, Options
from judge.toolchain.nvcc import Toolkit

# Each has instructions that the others lack, and only as sm_90a, sm_100a and so on.
_FAMILIES = (90, 100, 120)
_STATIC_SHARED_BYTES = 48 << 10  # the limit that CUDA documents for every GPU


def target_name(architecture: int) -> str:
    """90a for an H100: only that has wgmma, and the macros that libraries test for it."""
    return f"{architecture}a" if architecture >= _FAMILIES[0] else str(architecture)


def retry(job: Compilation, first: Attempt, toolkit: Toolkit) -> tuple[Attempt, Options | None]:
    """The attempt to report. If that failed, also any options with which the source compiles."""
    made, valid_with = _other_options(job, first, toolkit)
    if made.succeeded and not _is_valid(made):  # the plain architecture gives nvcc's own error
        plain = made.options.architecture.removesuffix("a")
        return job.attempt(replace(made.options, architecture=plain)), None
    return made, valid_with


def _other_options(
    job: Compilation, failed: Attempt, toolkit: Toolkit
) -> tuple[Attempt, Options | None]:
    if failed.over_limit or not failed.errors:
        return failed, None
    newer = [f"{family}a" for family in _FAMILIES if family in toolkit.architectures]
    # An error in the host's pass is the same for every GPU, so one check is enough.
    checked = newer[: 2 if _reached_device_pass(failed) else 1] or [failed.options.architecture]
    permissive = replace(failed.options, standard=20, device_runtime=True, device_only=True)
    checks = _attempts(job, [replace(permissive, architecture=name) for name in checked])
    if stopped := next((check for check in checks if check.over_limit), None):
        return stopped, None
    if lasting := set(failed.errors).intersection(*(check.errors for check in checks)):
        kept = (d for d in failed.diagnostics if d in lasting or d.severity != "error")
        return replace(failed, diagnostics=tuple(kept)), None

    as_cpp20 = job.attempt(replace(failed.options, standard=20))
    if as_cpp20.succeeded or as_cpp20.over_limit:
        return as_cpp20, None
    failed = max(failed, as_cpp20, key=_progress)
    own = failed.options.architecture
    newer = [check.options.architecture for check in checks if check.succeeded][:1] or newer
    others = [replace(failed.options, architecture=a, device_runtime=True) for a in (own, *newer)]
    return failed, next((a.options for a in _attempts(job, others) if _is_valid(a)), None)


def _attempts(job: Compilation, options: Sequence[Options]) -> list[Attempt]:
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return list(pool.map(job.attempt, options))


def _is_valid(attempt: Attempt) -> bool:
    """sm_90a lets a kernel declare more shared memory than CUDA allows. That stays an error."""
    sizes = (kernel.shared_bytes for kernel in attempt.kernels.values())
    return attempt.succeeded and max(sizes, default=0) <= _STATIC_SHARED_BYTES


def _reached_device_pass(attempt: Attempt) -> bool:
    return any(attempt.products.glob("*.cpp1.ii"))


def _progress(failed: Attempt) -> tuple[bool, bool, float]:
    """How far the compiler got before its first error."""
    line = failed.errors[0].line if failed.errors else None
    return bool(failed.errors), _reached_device_pass(failed), line or math.inf
