"""Compiling CUDA files with nvcc and calling their functions on the simulator.

    program = build_cuda(Path(__file__).with_name("kernels.cu"))       # or the source as text
    run = program.call("solve", In(x), Out(np.float32, n), n, np.float32(2))
    run.outputs[0], run.findings, run.kinds, run.report, run.stdout, run.returned

A function is `extern "C"` host code. Python ints go as `int`, and NumPy scalars as their own type.
Findings name the main file solution.cu. With `on_gpu` the same calls run on a real GPU.
"""

import pickle
import select
import subprocess
import sys
import tempfile
import threading
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import msgspec
import numpy as np

from judge.result import Place
from judge.runner.targets import choose_targets
from judge.sim.build import core_library
from judge.sim.findings import to_finding
from judge.sim.protocol import SimReport
from judge.sim.trace import Trace, TraceBounds
from judge.toolchain.nvcc import find_toolkit
from judge.toolchain.source import Source
from judge.toolchain.symbols import source_lines

ROOT = Path(__file__).parents[2]


@dataclass
class In:
    values: np.ndarray
    name: str | None = None
    role = "in"


class InOut(In):
    role = "inout"


class Out(In):
    """A buffer that nothing has written yet."""

    role = "out"

    def __init__(self, dtype, shape, name=None):
        super().__init__(np.empty(shape, dtype), name)


@dataclass
class Run:
    outputs: list  # the Out and InOut buffers, in order
    report: dict
    stdout: str
    returned: int

    @property
    def findings(self):
        return self.report["findings"]

    @property
    def kinds(self):
        return [finding["kind"] for finding in self.findings]


class CrashError(Exception):
    """The child process died or hung."""


class Program:
    """A compiled file, loaded in a child process that lives until it crashes or is closed."""

    def __init__(self, source, *, gpu=None, on_gpu=False):
        target = choose_targets("cuda" if on_gpu else "sim").main
        loaded = _load(source)
        program = target.build(loaded, threading.Event())
        assert program.build.succeeded, program.build.diagnostics
        self.toolkit, self.build, self.image = (
            target.backend.compiler.toolkit,
            program.build,
            program.image,
        )
        self.source = loaded.texts[loaded.main]
        self._gpu = gpu or {}
        self._child = None

    @property
    def ptx(self):
        return self.build.ptx

    def line_of(self, text):
        """The number of the only source line that contains `text`."""
        (number,) = (n for n, line in enumerate(self.source.splitlines(), 1) if text in line)
        return number

    def call(self, function, *arguments, timeout=300, **options):
        """Call `function` once. `options` are those of `Simulator.begin`."""
        child = self._child or self._start()
        options = {"checks": "all", "budget": 200_000_000, **options}
        wire = [_encode(argument, index) for index, argument in enumerate(arguments)]
        try:
            pickle.dump((function, wire, options), child.stdin)
            child.stdin.flush()
            if not select.select([child.stdout], [], [], timeout)[0]:
                raise EOFError
            contents, report, stdout, returned = pickle.load(child.stdout)
        except (EOFError, BrokenPipeError):
            self.close()
            raise CrashError(f"{function} ended with status {child.returncode}") from None
        typed = msgspec.convert(report, SimReport)
        for finding, found in zip(report["findings"], typed.findings, strict=True):
            worded = to_finding(found, Place())
            finding.update(message=worded.message, advice=worded.advice)
            self._place_host_call(finding)
        written = [a.values for a in arguments if isinstance(a, In) and a.role != "in"]
        outputs = [
            np.frombuffer(data, like.dtype).reshape(like.shape)
            for data, like in zip(contents, written, strict=True)
        ]
        return Run(outputs, report, stdout, returned)

    def trace(self, *call, budget=2_000_000, **bounds):
        """The run, and its trace. The child process has no msgspec to unpickle the bounds."""
        plain = SimpleNamespace(**msgspec.to_builtins(TraceBounds(**bounds)))
        run = self.call(*call, budget=budget, trace=plain)
        return run, msgspec.convert(run.report["trace"], Trace)

    def close(self):
        if self._child:
            self._child.kill()
            self._child.communicate()
            self._child = None

    def _place_host_call(self, finding):
        for file, line in source_lines(self.build.library, finding.get("host_calls", [])):
            if file.startswith(self.build.source_root) and not finding["line"]:
                finding.update(file=Path(file).name, line=line)

    def _start(self):
        if self.image:
            paths = [self.build.library, simulator_library(), self.image]
        else:
            paths = [self.build.library, self.toolkit.runtime]
        self._child = subprocess.Popen(
            [sys.executable, "-S", "-m", "tests.sim.child", *paths],
            cwd=ROOT,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        pickle.dump(self._gpu, self._child.stdin)
        return self._child


def nvcc():
    return str(find_toolkit().nvcc)


@cache
def simulator_library():
    return core_library(find_toolkit().include)


def _load(source):
    if isinstance(source, Path):
        return Source.load(source)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "solution.cu")
        path.write_text(source)
        return Source.load(path)


def _encode(argument, index):
    if isinstance(argument, In):
        values = argument.values
        data = None if argument.role == "out" else values.tobytes()
        return argument.role, argument.name or f"arg{index}", values.itemsize, values.nbytes, data
    if isinstance(argument, np.generic):
        return np.ctypeslib.as_ctypes_type(argument.dtype).__name__, argument.item()
    return "c_float" if isinstance(argument, float) else "c_int", argument
