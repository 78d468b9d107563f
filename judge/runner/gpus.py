"""Finding the NVIDIA GPU. Run as a script, this asks the driver and prints what it says."""

import ctypes
import glob
import json
import os
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

_MULTIPROCESSORS, _MEMORY_CLOCK, _BUS_WIDTH, _L2_BYTES, _MAJOR, _MINOR = 16, 36, 37, 38, 75, 76
_COMPUTE_MODE, _EXCLUSIVE_PROCESS = 20, 3
_NO_DEVICE = 100
_NO_GPU, _MISMATCH, _NO_LIBRARY = 10, 11, 12  # this script's exit statuses
_MISMATCH_CODES = (803, 804)  # the library is not of the kernel module's version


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
    exclusive: bool = False  # whether only one process at a time may use it


class _NoGpuError(Exception):
    pass


def find_gpus() -> tuple[Gpu, ...]:
    """The visible GPUs, in the order of CUDA_VISIBLE_DEVICES.

    Starting the driver is slow and can crash, so a child process does it, once for each boot.
    Raises GpuUnusableError if there is a driver and it fails.
    """
    from judge.errors import GpuUnusableError
    from judge.files.cache import cached, content_key
    from judge.sandbox.process import run_tool

    if not (nodes := _device_nodes()):
        return ()
    facts = ("/proc/sys/kernel/random/boot_id", "/proc/self/cgroup", "/proc/driver/nvidia/version")
    situation = [Path(fact).read_bytes() for fact in facts if os.access(fact, os.R_OK)]
    selection = [
        os.environ.get(f"CUDA_{name}", "-") for name in ("VISIBLE_DEVICES", "DEVICE_ORDER")
    ]

    def fill(draft: Path) -> None:
        run = run_tool([sys.executable, "-I", "-S", __file__], timeout=120)
        # WSL has /dev/dxg for any maker's GPU.
        if run.status == _NO_GPU or (run.status == _NO_LIBRARY and nodes == ["/dev/dxg"]):
            raise _NoGpuError
        if run.status != 0:
            said = (run.output.strip().splitlines() or ["it crashed or did not answer"])[-1]
            fix = (
                "if it was just upgraded, restart" if run.status == _MISMATCH else "try nvidia-smi"
            )
            raise GpuUnusableError(f"NVIDIA's driver does not start ({said}); {fix}.")
        (draft / "gpus.json").write_text(run.output.splitlines()[-1])

    key = content_key([Path(__file__).read_bytes(), *nodes, *situation, *selection])
    try:
        folder = cached("gpus", key, fill)
    except _NoGpuError:
        return ()
    return tuple(Gpu(**gpu) for gpu in json.loads((folder / "gpus.json").read_text()))


def _device_nodes() -> list[str]:
    names = ("nvidia[0-9]*", "nvidiactl", "dxg")
    return sorted(node for name in names for node in glob.glob(f"/dev/{name}"))


def selecting(variable: str, index: int, count: int = 1) -> dict[str, str]:
    """The environment in which only `count` of the visible GPUs are visible, from `index` on."""
    listed, chosen = os.environ.get(variable), range(index, index + count)
    return {variable: ",".join(listed.split(",")[at] if listed else str(at) for at in chosen)}


def _ask_driver() -> list[Gpu]:
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError as error:
        print(error)
        sys.exit(_NO_LIBRARY)

    def ask(function: str, *arguments: object) -> None:
        if code := getattr(driver, function)(*arguments):
            name = ctypes.c_char_p()
            driver.cuGetErrorName(code, ctypes.byref(name))
            print(f"{function} returned {code}, {(name.value or b'an unknown error').decode()}")
            sys.exit(_NO_GPU if code == _NO_DEVICE else _MISMATCH if code in _MISMATCH_CODES else 1)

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
            exclusive=attribute(_COMPUTE_MODE) == _EXCLUSIVE_PROCESS,
        )

    ask("cuInit", 0)
    return [describe(number("cuDeviceGet", index)) for index in range(number("cuDeviceGetCount"))]


if __name__ == "__main__":
    print(json.dumps([asdict(gpu) for gpu in _ask_driver()]))
