"""Compiling fewer Triton kernels, and several at once."""

import math
import os
import re
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import triton
from triton.backends.nvidia.compiler import CUDABackend
from triton.runtime.errors import OutOfResources
from triton.runtime.jit import JITFunction

from judge.runner.protocol import COMPILERS

_FOLDER_DESCRIPTOR = 900
_MOST_FOR_A_THREAD = 4096  # elements of one block; a thread has 255 registers


def compile_into(folder: str) -> None:
    """Triton's cache records its own path, so every run must know it by the same name."""
    os.dup2(os.open(folder, os.O_RDONLY), _FOLDER_DESCRIPTOR, inheritable=False)
    os.environ["TRITON_CACHE_DIR"] = f"/proc/self/fd/{_FOLDER_DESCRIPTOR}"


class HugeBlockError(OutOfResources):
    """The autotuner skips a configuration that raises this."""


def refuse_huge_blocks() -> None:
    """The compiler unrolls a thread's share of a block, and would run out of memory in minutes."""
    lower = CUDABackend.make_ttgir

    def checked(module: Any, metadata: Any, options: Any, *rest: Any) -> Any:
        shapes = set(re.findall(r"tensor<((?:\d+x)+)", str(module)))
        largest = max((math.prod(map(int, s.split("x")[:-1])) for s in shapes), default=0)
        if largest > (most := _MOST_FOR_A_THREAD * 32 * options.num_warps):
            raise HugeBlockError(largest, most, "elements in a block")
        return lower(module, metadata, options, *rest)

    CUDABackend.make_ttgir = staticmethod(checked)


def compile_in_background() -> None:
    """From now on, a warm-up in this thread only starts a build."""
    triton.AsyncCompileMode(_Compilers(COMPILERS)).__enter__()


class _Compilers(ThreadPoolExecutor):
    """Much of a build holds the GIL. So a copy of this process makes it, into Triton's cache."""

    def submit(self, build: Callable[..., Any], /, *_: Any, **__: Any) -> Future[Any]:
        return super().submit(_build_in_copy, build)


def _build_in_copy(build: Callable[[], Any]) -> Any:
    if not (child := os.fork()):
        try:
            kernel = build()
            triton.runtime.driver.active.launcher_cls(kernel.src, kernel.metadata)  # may be C
        finally:
            os._exit(0)
    os.waitpid(child, 0)
    return build()


class Variants:
    """Triton builds a kernel again for each set of integer arguments that are multiples of 16.

    That only makes it faster, so most cases can share one build. Arguments that are 1 become
    constants, which can change what the code means, so those still get their own builds.
    """

    def __init__(self) -> None:
        self.shared = False  # whether launches ignore multiples of 16
        self._left_alone: set[object] = set()  # kernels that do not work without the hint
        self._dropped_hint = False
        create = JITFunction.create_binder

        def create_binder(kernel: Any) -> Any:
            *caches, bind = create(kernel)
            return *caches, self._without_hints(kernel, bind)

        JITFunction.create_binder = create_binder

    def run(self, kernel: object, start: Callable[[], Any]) -> Any:
        """An error counts only if the build that Triton would have made gives it too."""
        self._dropped_hint = False
        try:
            return start()
        except Exception:
            if not self._dropped_hint:
                raise
        self._left_alone.add(kernel)
        return start()

    def _without_hints(self, kernel: object, bind: Callable[..., Any]) -> Callable[..., Any]:
        def binder(*arguments: Any, **keywords: Any) -> Any:
            bound, kinds, options = bind(*arguments, **keywords)
            if self.shared and kernel not in self._left_alone:
                for at, kind in enumerate(kinds):
                    if kind[0] in ("i32", "i64", "u32", "u64") and kind[1] == "D":
                        kinds[at], self._dropped_hint = (kind[0], ""), True
            return bound, kinds, options

        return binder
