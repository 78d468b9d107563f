"""Run the probes on this machine's GPU (compute capability 8.0 or later) and store the results.

    python -m tests.sim.differential.record [--into FOLDER] [FAMILY ...]

The driver compiles the same PTX that the simulator interprets.
"""

import argparse
import ctypes
from concurrent.futures import ProcessPoolExecutor
from ctypes import byref, c_size_t, c_uint64, c_void_p
from pathlib import Path

import numpy as np

from . import families, recording
from .probe import SCRATCH_BYTES

BUFFER_BYTES = 256 * SCRATCH_BYTES


class Gpu:
    """The first GPU, through the CUDA driver API, with one module loaded."""

    def __init__(self, ptx):
        self.driver = ctypes.CDLL("libcuda.so.1")
        context, self.module = c_void_p(), c_void_p()
        self.call("cuInit", 0)
        self.call("cuDevicePrimaryCtxRetain", byref(context), 0)
        self.call("cuCtxSetCurrent", context)
        self.call("cuModuleLoadData", byref(self.module), ptx.encode())
        self.buffers = [c_uint64() for _ in range(3)]
        for buffer in self.buffers:
            self.call("cuMemAlloc_v2", byref(buffer), c_size_t(BUFFER_BYTES))

    def call(self, function, *arguments):
        if status := getattr(self.driver, function)(*arguments):
            raise RuntimeError(f"{function} failed with CUDA error {status}")

    def description(self):
        name, version = ctypes.create_string_buffer(256), ctypes.c_int()
        self.call("cuDeviceGetName", name, len(name), 0)
        self.call("cuDriverGetVersion", byref(version))
        major, minor = divmod(version.value, 1000)
        return f"{name.value.decode()}, driver for CUDA {major}.{minor // 10}"

    def run(self, kernel, probe):
        inputs, function = probe.inputs(), c_void_p()
        outputs = np.zeros((len(probe.result_widths), inputs.shape[1]), np.uint64)
        self.call("cuModuleGetFunction", byref(function), self.module, kernel.encode())
        for buffer, array in zip(self.buffers, (inputs, outputs), strict=False):
            self.call(
                "cuMemcpyHtoD_v2", buffer, c_void_p(array.ctypes.data), c_size_t(array.nbytes)
            )
        arguments = (c_void_p * 3)(*map(ctypes.addressof, self.buffers))
        shape = (inputs.shape[1] // probe.block, 1, 1, probe.block, 1, 1)
        self.call("cuLaunchKernel", function, *shape, 0, None, arguments, None)
        host = c_void_p(outputs.ctypes.data)
        self.call("cuMemcpyDtoH_v2", host, self.buffers[1], c_size_t(outputs.nbytes))
        return outputs


def record(family, folder):
    gpu, results = Gpu(families.ptx(family)), {}
    for number, probe in enumerate(families.probes(family)):
        try:
            results[probe] = gpu.run(f"probe{number}", probe)
        except RuntimeError as error:
            raise RuntimeError(f"{family}: {probe.name}: {error}") from error
    recording.save(folder / f"{family}.xz", gpu.description(), results)
    return f"{family}: {len(results)} probes on {gpu.description()}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--into", type=Path, default=recording.FOLDER)
    parser.add_argument("family", nargs="*", default=list(families.FAMILIES))
    options = parser.parse_args()
    if unknown := set(options.family) - set(families.FAMILIES):
        parser.error(f"no such family: {', '.join(sorted(unknown))}")
    # A CUDA context is unusable after a fault, so each family gets a process of its own.
    with ProcessPoolExecutor(max_tasks_per_child=1) as pool:
        jobs = [pool.submit(record, family, options.into) for family in options.family]
    for job in jobs:
        print(job.exception() or job.result())
    return int(any(job.exception() for job in jobs))


if __name__ == "__main__":
    raise SystemExit(main())
