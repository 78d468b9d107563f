"""A back end that needs no compiler and no GPU. Its programs are Python objects.

Its workers speak the real protocol, so everything above the connection is the real code.
"""

import shutil
import uuid
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from judge.grading.session import Session
from judge.result import Device
from judge.runner import protocol
from judge.runner.backend import GPU_CHECKS, Capabilities, Check, Engine, Program, Timing
from judge.runner.connection import NoRoomError
from judge.runner.gpus import Gpu
from judge.runner.protocol import GUARD_BYTES, HEADER_BYTES, POISON, CallReport
from judge.runner.targets import Target, Targets
from judge.sim.protocol import SimReport
from judge.toolchain.build import Build
from judge.toolchain.languages import Nvcc
from judge.toolchain.symbols import Symbols
from tests.support import request_for

ROOT = Path(__file__).parents[1]
LIMIT = 2_000_000  # of N, in the copy of vector_add that these tests use
_SIMULATED_CHECKS = (Check.VALUES, Check.BOUNDS, Check.UNINITIALIZED, Check.RACES, Check.BARRIERS)


class Adder:
    """A right vector_add. A test overrides what it wants to go wrong."""

    microseconds = 100.0
    place = 0  # of the timed call

    def solve(self, A, B, C, N):
        C[:] = A + B

    def timed(self, A, B, C, N):
        """Returns a report, or None for an ordinary one."""
        self.solve(A, B, C, N)

    def simulated(self, N):
        return SimReport()


class FakeLanguage:
    name = "cuda"

    def versions(self):
        return {}

    def build(self, source, compiler, linkage, cancel):
        # The library's path carries the name of the program to the worker.
        folder = Path(source.path.stem)
        return Build(source, folder, True, "", (), Symbols(frozenset({"solve"}), frozenset()), {})


@dataclass
class FakeBackend:
    programs: dict
    gpu: Gpu | None = None
    free_bytes: int = 1 << 40
    probe_microseconds: float = 15
    workers: list = field(default_factory=list)

    compiler = Nvcc(80)

    @property
    def device(self):
        return Device("cuda", self.gpu.name) if self.gpu else Device("sim", "the simulator")

    @property
    def capabilities(self):
        if self.gpu:
            return Capabilities(Engine.GPU, GPU_CHECKS, Timing.MEASURED)
        return Capabilities(Engine.SIMULATOR, _SIMULATED_CHECKS, Timing.MODELLED)

    def versions(self):
        return {"fake": "1"}

    def program(self, build):
        return Program(build)

    def connect(self, options, memory):
        self.workers.append(FakeWorker(self, memory))
        return self.workers[-1]


class FakeWorker:
    def __init__(self, backend, memory):
        self.memory, self.free_bytes = memory.bytes, backend.free_bytes
        self.backend, self.program, self.staged, self.closed = backend, None, None, False

    def open(self):
        return self.free_bytes

    def admit(self, file):
        return file.parent.name

    def take_output(self):
        return ""

    def close(self):
        self.closed = True

    kill = close

    def request(self, message, limits):
        assert not self.closed
        message = protocol.decode_request(protocol.encode(message))
        reply = getattr(self, f"_{type(message).__name__.lower()}")(message)
        return protocol.decode_reply(protocol.encode(reply or protocol.Done()))

    def _view(self, offset, size, dtype="uint8"):
        return np.frombuffer(self.memory, "uint8", size, offset).view(dtype)

    def _load(self, message):
        self.program = self.backend.programs.get(message.library, Adder())

    def _call(self, message):
        arrays = []
        for buffer in message.invocation.buffers:
            for start in (buffer.offset - buffer.guard, buffer.offset + buffer.bytes):
                self._view(start, buffer.guard)[:] = GUARD_BYTES[buffer.role]
            if buffer.starts == "poisoned":
                self._view(buffer.offset, buffer.bytes)[:] = POISON
            arrays.append(self._view(buffer.offset, buffer.bytes, buffer.dtype))
        size = message.invocation.arguments[-1].value
        report = self.program.solve(*arrays, size) or CallReport(launches=1)
        return (
            report if self.backend.gpu else replace(report, simulated=self.program.simulated(size))
        )

    def _stage(self, message):
        buffers = message.invocation.buffers
        if 4 * sum(buffer.bytes for buffer in buffers) + (1 << 30) > self.free_bytes:
            raise NoRoomError("no room")
        self.size = message.invocation.arguments[-1].value
        self.staged = {b.name: self._view(b.offset, b.given_bytes, b.dtype).copy() for b in buffers}

    def _time(self, message):
        A, B = (self.staged[name][message.shifts[name] // 4 :][: self.size] for name in "AB")
        self.output = np.full(self.size, np.nan, np.float32)
        self.program.place = message.place
        report = self.program.timed(A, B, self.output, self.size) or CallReport(launches=1)
        return replace(report, nanoseconds=int(self.program.microseconds * 1000))

    def _sample(self, message):
        parts = [self.output.view("uint8")[at : at + message.bytes] for at in message.starts]
        self._view(HEADER_BYTES, len(parts) * message.bytes)[:] = np.concatenate(parts)

    def _probe(self, message):
        return protocol.Probed(int(self.backend.probe_microseconds * 1000))


def fake_gpu(name="Fake GPU", memory=8 << 30, bandwidth=0):
    return Gpu(name, f"fake-{uuid.uuid4().hex}", 80, 13000, 4, memory, 1 << 16, bandwidth)


class FakeMachine:
    """GPUs with a simulator beside them, a small copy of vector_add, and a session."""

    def __init__(self, folder, gpus):
        self.folder, self.programs = folder, {}
        self.gpus = [FakeBackend(self.programs, gpu) for gpu in gpus]
        self.simulator = FakeBackend(self.programs)
        self.problem = Path(shutil.copytree(ROOT / "problems/vector_add", folder / "vector_add"))
        (self.problem / "calibration.yaml").unlink()
        self.edit_problem("25_000_000", f"{LIMIT:_}")
        self.edit_problem(f"timed: {{N: {LIMIT:_}}}", "timed: {N: 131_072}")
        self.edit_problem("2**20", "2**15")
        self.session = Session(choose=self.choose)

    def edit_problem(self, old, new):
        definition = self.problem / "problem.yaml"
        assert old in definition.read_text()
        definition.write_text(definition.read_text().replace(old, new))

    def choose(self, device, language, gpu, musa_card):
        simulator = Target(FakeLanguage(), self.simulator)
        if device == "sim":
            return Targets(simulator, simulator)
        target = Target(FakeLanguage(), self.gpus[gpu])
        return Targets(target, target, simulator)

    def request(self, program, **options):
        name = f"program{len(self.programs)}"
        self.programs[name] = program
        (file := self.folder / f"{name}.cu").write_text(f"// {name}\n")
        return request_for(self.problem, file, **{"device": "cuda", **options})

    def judge(self, program, **options):
        return self.session.judge(self.request(program, **options))

    def close(self):
        self.session.close()
        for backend in self.gpus:
            for lock in Path("/dev/shm").glob(f"*{backend.gpu.uuid}*"):
                lock.unlink()
