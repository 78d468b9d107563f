"""A device with a submission loaded on it, and one checked call of `solve`."""

import contextlib
import ctypes
import functools
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from judge.runner.worker.ctype import C_TYPES
from judge.runner.worker.device import Device, RuntimeDevice
from judge.runner.worker.harness.api_trace import Watch
from judge.runner.worker.host_memory import HostMemory, PinnedMemory
from judge.runner.worker.interposer import CallMonitor, Interposer
from judge.runner.worker.pycuda_device import PyCudaDevice
from judge.sim.control import Simulator

if TYPE_CHECKING:
    from judge.runner.worker.harness.call import Call

Message = dict[str, Any]

POISON = 0xFF
# An input's guards are NaN, so a stray read shows. An output's differ, so a stray copy shows.
GUARD_BYTES = {"in": POISON, "out": 0xA5, "inout": 0xA5}

_C_LIBRARY = ctypes.CDLL(None)


class Executor:
    """`shared` is the address of the memory through which the judge passes arrays."""

    _on_host: Mapping[str, HostMemory] = {}
    _harnessed: "Call | None" = None

    def __init__(self, setup: Message, shared: int) -> None:
        self.shared = shared
        self.watch = Watch(setup["watch"]) if "watch" in setup else None
        interposer = Interposer(setup["layer"])
        self.simulator = Simulator(Path(setup["runtime"])) if setup["kind"] == "sim" else None
        if self.simulator:
            self.simulator.set_card(**setup["card"])
        runtime = ctypes.CDLL(setup["runtime"], ctypes.RTLD_GLOBAL)
        interposer.attach(runtime)
        if self.watch:
            self.watch.attach(interposer, runtime, setup["prefix"])
            self._on_host = {"host": HostMemory(), "pinned": PinnedMemory(runtime, setup["prefix"])}
        self.interposer: CallMonitor = interposer
        self.device: Device = (
            PyCudaDevice(runtime)
            if setup["kind"] == "pycuda"
            else RuntimeDevice(runtime, setup["prefix"])
        )

    @property
    def paused_nanoseconds(self) -> int:
        """Spent so far on what is no part of solve's time, such as compiling."""
        return 0

    def flush_output(self) -> None:
        _C_LIBRARY.fflush(None)

    def load(self, request: Message) -> Message:
        if self.simulator:
            self.simulator.stage(Path(request["image"]))
        try:
            library = ctypes.CDLL(request["library"], os.RTLD_NOW)
        except OSError as error:
            if missing := re.search(r"undefined symbol: ([^\s,]+)", str(error)):
                return {"missing": missing[1]}
            raise
        if hasattr(library, "solve"):
            self.solve: Any = library.solve
        else:  # see toolchain/headers/solve.h
            self.solve = ctypes.CFUNCTYPE(None).in_dll(library, "judge_solve")
        self.solve.restype = None
        return {}

    def bind(self, request: Message, addresses: dict[str, int]) -> Callable[[], object]:
        """`solve` with its arguments converted, so that calling it costs next to nothing."""
        arguments = [
            ctypes.c_void_p(addresses[given["buffer"]])
            if "buffer" in given
            else C_TYPES[given["dtype"]](given["value"])
            for given in request["arguments"]
        ]
        return functools.partial(self.solve, *arguments)

    def call(self, request: Message) -> Message:
        """Upload the arrays, run `solve`, and download them in place with their guard zones."""
        with contextlib.ExitStack() as stack:
            addresses = {
                buffer["name"]: self._place(buffer, stack) for buffer in request["buffers"]
            }
            if "harness" in request:
                solve = self._bind_harness(request, addresses, stack)
            else:
                solve = self.bind(request, addresses)
            self.device.synchronize()
            # The simulator poisons fresh memory itself, and knows that nothing has written it.
            self.interposer.begin(poison=not self.simulator, pool=False, cap=request["memory_cap"])
            if self.simulator:
                simulate = dict(request["simulate"])
                if (calls := simulate.pop("calls")) and isinstance(self.interposer, Interposer):
                    self.interposer.allow(calls)
                self.simulator.begin(**simulate)
            solve()
            self.interposer.returned()
            report = self.finish()
            if report["fault"] and not self.simulator:
                stack.pop_all()  # the context is lost, and this process with it
                return report
            for buffer in request["buffers"]:
                host, address = self.shared + buffer["offset"], addresses[buffer["name"]]
                memory, guard = self._memory(buffer), buffer["guard"]
                memory.download(host - guard, address - guard, buffer["bytes"] + 2 * guard)
        return report

    def finish(self) -> Message:
        """Wait for the device, and gather what the layer and the simulator saw."""
        unseen = self.device.take_error()
        fault = self.device.synchronize()
        report = self.interposer.end()
        if unseen and not fault and not report["failures"]:
            report["failures"].append({"function": "", "code": unseen, "frames": []})
        for failure in report["failures"]:
            failure["error"] = self.device.explain(failure["code"])
        report["fault"] = {"code": fault, "error": self.device.explain(fault)} if fault else None
        report["simulated"] = self.simulator.end() if self.simulator else None
        if call := self._harnessed:
            report["harness"] = {"findings": call.findings, "circumstance": call.circumstance()}
        self.flush_output()
        return report

    def _bind_harness(
        self, request: Message, addresses: dict[str, int], stack: contextlib.ExitStack
    ) -> Callable[[], object]:
        # Imported only now, so that an ordinary problem's worker starts without them.
        from judge.runner.worker.harness.call import Buffer, Call
        from judge.runner.worker.harness.loader import run_harness

        harness = request["harness"]
        given = harness["values"] | {
            b["name"]: Buffer(addresses[b["name"]], b["bytes"], b["dtype"], b["memory"])
            for b in request["buffers"]
        }
        call = self._harnessed = Call(self, harness, given)
        stack.callback(call.close)
        return functools.partial(run_harness, harness["path"], harness["text"], call, given)

    def _memory(self, buffer: Message) -> Device | HostMemory:
        return self._on_host.get(buffer["memory"], self.device)

    def _place(self, buffer: Message, stack: contextlib.ExitStack) -> int:
        name, size, guard = buffer["name"], buffer["bytes"], buffer["guard"]
        memory = self._memory(buffer)
        start = memory.allocate(size + 2 * guard)
        stack.callback(memory.free, start)
        address: int = start + guard
        if guard:
            memory.fill(start, GUARD_BYTES[buffer["role"]], size + 2 * guard)
        if self.simulator and not guard:
            self.simulator.declare(address, name, buffer["item_size"], buffer["role"])
        if buffer["starts"] == "given":
            memory.upload(address, self.shared + buffer["offset"], size)
        elif buffer["starts"] == "zero" or not self.simulator or memory is not self.device:
            memory.fill(address, 0 if buffer["starts"] == "zero" else POISON, size)
        if memory is self.device:
            self.interposer.name_buffer(address, size, name)
            stack.callback(self.interposer.name_buffer, address, 0, None)
        return address
