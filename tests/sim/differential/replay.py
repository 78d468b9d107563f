"""Running a family's probes on the simulator, in a process of its own."""

import ctypes
import tempfile
from concurrent.futures import ProcessPoolExecutor
from ctypes import byref, c_size_t, c_void_p
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from judge.sim.control import Simulator
from judge.sim.ptx import lower
from tests.sim.child import TO_DEVICE, TO_HOST
from tests.sim.harness import nvcc, simulator_library

from . import families
from .probe import SCRATCH_BYTES


class Dim3(ctypes.Structure):
    _fields_ = tuple((axis, ctypes.c_uint) for axis in "xyz")


def replay(family):
    """For each level of checks, every probe's results and the errors that were reported."""
    with ProcessPoolExecutor(1, get_context("spawn")) as child:
        return child.submit(_replay, family, simulator_library()).result()


def _replay(family, library):
    simulator = Simulator(library)
    with tempfile.NamedTemporaryFile() as image:
        image.write(lower(families.ptx(family, nvcc()), source_root="/"))
        image.flush()
        simulator.stage(Path(image.name))
    cuda, probes = simulator.library, families.probes(family)

    # Register the kernels as nvcc's host code does. A kernel's name also serves as its handle.
    names = [ctypes.create_string_buffer(b"probe%d" % number) for number in range(len(probes))]
    register = cuda["__cudaRegisterFatBinary"]
    register.restype = c_void_p
    module = c_void_p(register(ctypes.create_string_buffer(64)))
    for name in names:
        cuda["__cudaRegisterFunction"](module, name, name, name, -1, *[None] * 5)
    cuda["__cudaRegisterFatBinaryEnd"](module)
    return {
        checks: [_run(simulator, *pair, checks) for pair in zip(names, probes, strict=True)]
        for checks in ("bounds", "all")
    }


def _run(simulator, kernel, probe, checks):
    cuda, inputs = simulator.library, probe.inputs()
    outputs = np.zeros((len(probe.result_widths), inputs.shape[1]), np.uint64)
    blocks = inputs.shape[1] // probe.block
    buffers = [c_void_p() for _ in range(3)]
    sizes = map(c_size_t, (inputs.nbytes, outputs.nbytes, blocks * SCRATCH_BYTES))
    for buffer, size, array in zip(buffers, sizes, (inputs, outputs, None), strict=True):
        assert cuda.cudaMalloc(byref(buffer), size) == 0
        if array is not None:
            assert cuda.cudaMemcpy(buffer, array.tobytes(), size, TO_DEVICE) == 0

    simulator.begin(checks=checks, budget=10_000_000)
    arguments = (c_void_p * 3)(*map(ctypes.addressof, buffers))
    shape = Dim3(blocks, 1, 1), Dim3(probe.block, 1, 1)
    status = cuda.cudaLaunchKernel(kernel, *shape, arguments, c_size_t(0), None)
    errors = [str(f) for f in simulator.end()["findings"] if f["severity"] == "error"]
    if status:
        errors.append(f"the launch failed with CUDA error {status}")

    host = c_void_p(outputs.ctypes.data)
    assert cuda.cudaMemcpy(host, buffers[1], c_size_t(outputs.nbytes), TO_HOST) == 0
    for buffer in buffers:
        cuda.cudaFree(buffer)
    return outputs, errors
