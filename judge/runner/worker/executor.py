"""A device with a submission loaded on it, and one checked call of `solve`."""

import contextlib
import ctypes
import functools
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import convert
from msgspec.structs import asdict, replace

from judge.runner import protocol
from judge.runner.protocol import GUARD_BYTES, POISON, Buffer, CallReport, FailedCall, Fault
from judge.runner.shared_memory import map_pages
from judge.runner.worker.ctype import C_TYPES
from judge.runner.worker.device import Device, RuntimeDevice
from judge.runner.worker.harness.api_trace import ApiTrace
from judge.runner.worker.host_memory import HostMemory, PinnedMemory
from judge.runner.worker.interposer import CallMonitor, Interposer
from judge.runner.worker.pycuda_device import PyCudaDevice
from judge.sim.control import Simulator
from judge.sim.protocol import SimReport

if TYPE_CHECKING:
    from judge.runner.worker.harness.call import Call

_C_LIBRARY = ctypes.CDLL(None)


def open_library(path: str) -> ctypes.CDLL | protocol.MissingSymbol:
    try:
        return ctypes.CDLL(path, os.RTLD_NOW)
    except OSError as error:
        if missing := re.search(r"undefined symbol: ([^\s,]+)", str(error)):
            return protocol.MissingSymbol(missing[1])
        raise


class Executor:
    """`shared` is the address of the memory through which the judge passes arrays."""

    _on_host: Mapping[str, HostMemory] = {}
    _harnessed: "Call | None" = None
    _gpus = 1

    def __init__(self, setup: protocol.Open, shared: int) -> None:
        self.shared, self._gpus = shared, setup.gpus
        for library in setup.preloaded:
            ctypes.CDLL(library)
        self._api_trace = ApiTrace(setup.api_trace) if setup.api_trace else None
        interposer = Interposer(setup.interposer)
        self.simulator = Simulator(Path(setup.runtime)) if setup.driver == "simulator" else None
        if self.simulator:
            self.simulator.set_card(**setup.simulated_gpu, count=setup.gpus)
        runtime = ctypes.CDLL(setup.runtime, ctypes.RTLD_GLOBAL)
        interposer.attach(runtime)
        if self._api_trace:
            self._api_trace.attach(interposer, runtime, setup.prefix)
            self._on_host = {"host": HostMemory(), "pinned": PinnedMemory(runtime, setup.prefix)}
        self.interposer: CallMonitor = interposer
        self.device: Device = (
            PyCudaDevice(runtime)
            if setup.driver == "pycuda"
            else RuntimeDevice(runtime, setup.prefix, setup.gpus)
        )

    @property
    def paused_nanoseconds(self) -> int:
        """Spent so far on work that is not part of solve's time, such as compiling."""
        return 0

    def flush_output(self) -> None:
        _C_LIBRARY.fflush(None)

    def load(self, request: protocol.Load) -> protocol.Done | protocol.MissingSymbol:
        if self.simulator and request.image:
            self.simulator.stage(Path(request.image))
        library = open_library(request.library)
        if isinstance(library, protocol.MissingSymbol):
            return library
        if hasattr(library, "solve"):
            self._solve: Any = library.solve
        else:  # see toolchain/headers/solve.h
            self._solve = ctypes.CFUNCTYPE(None).in_dll(library, "judge_solve")
        self._solve.restype = None
        return protocol.Done()

    def bind(
        self, invocation: protocol.Invocation, addresses: dict[str, int], call: protocol.Call | None
    ) -> Callable[[], object]:
        """`solve` with its arguments already converted. `call` is None for a timed call."""
        arguments = [
            ctypes.c_void_p(addresses[given.name])
            if given.is_array
            else C_TYPES[given.dtype](given.value)
            for given in invocation.arguments
        ]
        return functools.partial(self._solve, *arguments)

    def call(self, request: protocol.Call) -> CallReport:
        """Upload the arrays, run `solve`, and download them in place with their guard zones."""
        invocation = request.invocation
        with contextlib.ExitStack() as stack:
            addresses = {buffer.name: self._place(buffer, stack) for buffer in invocation.buffers}
            if request.harness:
                solve = self._bind_harness(request.harness, invocation, addresses, stack)
            else:
                solve = self.bind(invocation, addresses, request)
            self.device.synchronize()
            # The simulator poisons new memory itself, and knows that nothing has written it.
            self.interposer.begin(poison=not self.simulator, pool=False, cap=invocation.memory_cap)
            if self.simulator:
                if request.most_calls and isinstance(self.interposer, Interposer):
                    self.interposer.allow(request.most_calls)
                self.simulator.begin(**asdict(request.simulate))
            solve()
            self.interposer.returned()
            report = self.finish()
            if report.fault and not self.simulator:
                stack.pop_all()  # the context is lost, and the judge will end this process
                return report
            for buffer in invocation.buffers:
                host, address = self.shared + buffer.offset, addresses[buffer.name]
                memory, guard = self.memory_of(buffer), buffer.guard
                if not self._stays_in_place(buffer):
                    memory.download(host - guard, address - guard, buffer.bytes + 2 * guard)
        return report

    def finish(self) -> CallReport:
        """Wait for the device, and gather what the interposer and the simulator saw."""
        unseen = self.device.take_error()
        fault = self.device.synchronize()
        report = self.interposer.end()
        failures = report.failures or ([FailedCall(unseen)] if unseen and not fault else [])
        handed_over = self._harnessed.handed_over if self._harnessed else 0
        report = replace(
            report,
            kept_bytes=max(0, report.kept_bytes - handed_over),
            failures=[replace(call, error=self.device.explain(call.code)) for call in failures],
            fault=Fault(fault, self.device.explain(fault)) if fault else None,
            simulated=convert(self.simulator.end(), SimReport) if self.simulator else None,
            objection=self._harnessed.objection if self._harnessed else None,
            injected=self._harnessed.injected() if self._harnessed else None,
        )
        self.flush_output()
        return report

    def _bind_harness(
        self,
        harness: protocol.Harness,
        invocation: protocol.Invocation,
        addresses: dict[str, int],
        stack: contextlib.ExitStack,
    ) -> Callable[[], object]:
        # Imported only now, so that an ordinary problem's worker starts without them.
        from judge.runner.worker.harness import call
        from judge.runner.worker.harness.loader import run_harness

        assert self._api_trace is not None
        given = harness.values | {
            b.name: call.Buffer(addresses[b.name], b.bytes, b.dtype, b.memory)
            for b in invocation.buffers
        }
        self._harnessed = call.Call(
            harness, given, self._solve, self.device, self._api_trace, self.simulator
        )
        stack.callback(self._harnessed.close)
        return functools.partial(run_harness, harness.path, harness.text, self._harnessed, given)

    def memory_of(self, buffer: Buffer) -> Device | HostMemory:
        return self._on_host.get(buffer.memory, self.device)

    def _stays_in_place(self, buffer: Buffer) -> bool:
        """The simulator works on the shared memory itself."""
        return bool(self.simulator and buffer.bytes) and self.memory_of(buffer) is self.device

    def _place(self, buffer: Buffer, stack: contextlib.ExitStack) -> int:
        name, size, guard = buffer.name, buffer.bytes, buffer.guard
        memory, host = self.memory_of(buffer), self.shared + buffer.offset
        if self._gpus > 1 and isinstance(self.device, RuntimeDevice):
            self.device.select(buffer.gpu)
        if self.simulator and self._stays_in_place(buffer):
            if buffer.role != "in":
                map_pages(host, size)
            start = self.simulator.lend(host, size, is_written=buffer.starts == "given")
        else:
            start = memory.allocate(size + 2 * guard)
        stack.callback(memory.free, start)
        address = start + guard
        if guard:
            memory.fill(start, GUARD_BYTES[buffer.role], size + 2 * guard)
        if self.simulator and not guard:
            self.simulator.declare(address, name, buffer.item_size, buffer.role)
        if buffer.starts == "given":
            if not self._stays_in_place(buffer):
                memory.upload(address, host, size)
        elif buffer.starts == "zero" or not self.simulator or memory is not self.device:
            memory.fill(address, 0 if buffer.starts == "zero" else POISON, size)
        if memory is self.device:
            self.interposer.name_buffer(address, size, name)
            stack.callback(self.interposer.name_buffer, address, 0, None)
        return address
