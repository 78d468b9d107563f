"""Finding the NVIDIA GPU. Run as a script, this asks the driver and prints what it says."""

import ctypes
import glob
import json
import os
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

_MULTIPROCESSORS, _MEMORY_CLOCK, _BUS_WIDTH, _L2_BYTES, _MAJOR, _MINOR = 16, 36, 37, 38, 75, 76


@dataclass(frozen=True)
class Gpu:
    name: str
    uuid: str
    architecture: int  # 90 for sm_90
    driver: int  # 13000 for CUDA 13.0
    multiprocessors: int
    memory: int
    l2_bytes: int
    peak_bandwidth: float  # bytes a second; 0 if the driver does not say


class _NoGpuError(Exception):
    pass


def find_gpus() -> tuple[Gpu, ...]:
    """The visible GPUs, in the order of CUDA_VISIBLE_DEVICES.

    Starting the driver is slow and can crash, so a child process does it, once for each boot.
    """
    from judge.files.cache import cached, content_key
    from judge.sandbox.process import run_tool

    nodes = sorted(glob.glob("/dev/nvidia[0-9]*") + glob.glob("/dev/dxg"))
    if not nodes and not os.path.exists("/dev/nvidiactl"):
        return ()
    facts = ("/proc/sys/kernel/random/boot_id", "/proc/self/cgroup", "/proc/driver/nvidia/version")
    situation = [Path(fact).read_bytes() for fact in facts if os.access(fact, os.R_OK)]
    selection = [
        os.environ.get(f"CUDA_{name}", "-") for name in ("VISIBLE_DEVICES", "DEVICE_ORDER")
    ]

    def fill(draft: Path) -> None:
        run = run_tool([sys.executable, "-I", "-S", __file__], timeout=120)
        if run.status != 0:
            raise _NoGpuError
        (draft / "gpus.json").write_text(run.output.splitlines()[-1])

    try:
        folder = cached("gpus", content_key([*nodes, *situation, *selection]), fill)
    except _NoGpuError:
        return ()
    return tuple(Gpu(**gpu) for gpu in json.loads((folder / "gpus.json").read_text()))


def selecting(variable: str, index: int) -> dict[str, str]:
    """The environment in which only the GPU at `index`, among the visible ones, is visible."""
    listed = os.environ.get(variable)
    return {variable: listed.split(",")[index] if listed else str(index)}


def _ask_driver() -> list[Gpu]:
    driver = ctypes.CDLL("libcuda.so.1")

    def ask(function: str, *arguments: object) -> None:
        if code := getattr(driver, function)(*arguments):
            sys.exit(f"{function} returned {code}")

    def number(function: str, *arguments: int) -> int:
        answer = ctypes.c_int()
        ask(function, ctypes.byref(answer), *arguments)
        return answer.value

    def describe(device: int) -> Gpu:
        def attribute(which: int) -> int:
            return number("cuDeviceGetAttribute", which, device)

        name, uuid = ctypes.create_string_buffer(256), ctypes.create_string_buffer(16)
        memory = ctypes.c_size_t()
        ask("cuDeviceGetName", name, len(name), device)
        ask("cuDeviceGetUuid_v2", uuid, device)
        ask("cuDeviceTotalMem_v2", ctypes.byref(memory), device)
        return Gpu(
            name=name.value.decode(),
            uuid=uuid.raw.hex(),
            architecture=attribute(_MAJOR) * 10 + attribute(_MINOR),
            driver=number("cuDriverGetVersion"),
            multiprocessors=attribute(_MULTIPROCESSORS),
            memory=memory.value,
            l2_bytes=attribute(_L2_BYTES),
            peak_bandwidth=2e3 * attribute(_MEMORY_CLOCK) * attribute(_BUS_WIDTH) / 8,
        )

    ask("cuInit", 0)
    return [describe(number("cuDeviceGet", index)) for index in range(number("cuDeviceGetCount"))]


if __name__ == "__main__":
    print(json.dumps([asdict(gpu) for gpu in _ask_driver()]))
