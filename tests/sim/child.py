"""The process in which `harness.Program` runs: requests on stdin, replies on stdout."""

import ctypes
import os
import pickle
import sys
import tempfile
from pathlib import Path

from judge.sim.control import Simulator

TO_DEVICE, TO_HOST = 1, 2


class RealGpu:
    """A GPU's runtime behind the simulator's interface. It finds nothing."""

    def __init__(self, runtime):
        self.library = ctypes.CDLL(str(runtime), ctypes.RTLD_GLOBAL)

    def declare(self, *buffer):
        pass

    def begin(self, **options):
        self.library.cudaDeviceSynchronize()

    def end(self):
        self.library.cudaDeviceSynchronize()
        return {"findings": []}


def upload(simulator, role, name, element_size, size, data):
    cuda, pointer, size = simulator.library, ctypes.c_void_p(), ctypes.c_size_t(size)
    assert cuda.cudaMalloc(ctypes.byref(pointer), size) == 0
    if data:
        assert cuda.cudaMemcpy(pointer, data, size, TO_DEVICE) == 0
    if pointer:
        simulator.declare(pointer.value, name, element_size, role)
    return pointer


def download(simulator, pointer, size):
    data = ctypes.create_string_buffer(size)
    assert simulator.library.cudaMemcpy(data, pointer, ctypes.c_size_t(size), TO_HOST) == 0
    return data.raw


def call(simulator, function, arguments, options):
    values = [
        getattr(ctypes, argument[0])(argument[1])
        if len(argument) == 2
        else upload(simulator, *argument)
        for argument in arguments
    ]
    buffers = [(v, a) for v, a in zip(values, arguments, strict=True) if len(a) > 2]
    with tempfile.TemporaryFile() as printed:
        os.dup2(printed.fileno(), 1)
        simulator.begin(**options)
        returned = function(*values)
        report = simulator.end()
        ctypes.CDLL(None).fflush(None)
        printed.seek(0)
        stdout = printed.read().decode(errors="replace")
    contents = [download(simulator, pointer, a[3]) for pointer, a in buffers if a[0] != "in"]
    for pointer, _ in buffers:
        simulator.library.cudaFree(pointer)
    return contents, report, stdout, returned


def serve(library, runtime, image=None):
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    gpu = pickle.load(requests)
    simulator = Simulator(runtime) if image else RealGpu(runtime)
    if image:
        simulator.set_card(**gpu)
        simulator.stage(image)
    program = ctypes.CDLL(str(library))
    while requests.peek(1):
        function, arguments, options = pickle.load(requests)
        pickle.dump(call(simulator, getattr(program, function), arguments, options), replies)
        replies.flush()


if __name__ == "__main__":
    serve(*map(Path, sys.argv[1:]))
