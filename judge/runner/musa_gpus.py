"""Moore Threads GPUs: those that the simulator can imitate, and finding a real one.

Run as a script, this asks libmusart and prints what it says.
"""

import ctypes
import json
import sys
from dataclasses import dataclass

_ATTRIBUTES = {"shared": 8, "warp": 10, "multiprocessors": 16, "l2": 38, "major": 75, "minor": 76}


@dataclass(frozen=True)
class MusaProfile:
    name: str
    architecture: int  # 22 for mp_22
    warp_size: int  # as the GPU reports it; shuffles act on 32 lanes on all of them
    shared_bytes: int  # for a block
    multiprocessors: int | None = None  # None where no figure is published
    l2_bytes: int | None = None
    peak_bandwidth: float = 0

    @property
    def properties(self) -> dict[str, int | str]:
        """For the simulator to report."""
        stated = {
            "name": self.name,
            "major": self.architecture // 10,
            "minor": self.architecture % 10,
            "warp_size": self.warp_size,
            "shared_per_block": self.shared_bytes,
            "shared_per_block_optin": self.shared_bytes,
            # The simulator sets 1 KiB aside for each block, as NVIDIA's GPUs do.
            "shared_per_multiprocessor": self.shared_bytes + 1024,
            "multiprocessors": self.multiprocessors,
            "l2_bytes": self.l2_bytes,
        }
        return {name: value for name, value in stated.items() if isinstance(value, int | str)}


PROFILES = {
    "s80": MusaProfile("MTT S80", 21, 128, 28 << 10),
    "s4000": MusaProfile("MTT S4000", 22, 128, 72 << 10, 56, 24 << 20, 768e9),
    "s5000": MusaProfile("MTT S5000", 31, 32, 192 << 10, 64, 60 << 20, 1.6e12),
}


def _ask_runtime(library: str) -> list[dict[str, int | str]]:
    runtime = ctypes.CDLL(library)

    def ask(function: str, *arguments: object) -> None:
        if code := getattr(runtime, function)(*arguments):
            sys.exit(f"{function} returned {code}")

    def number(function: str, *arguments: int) -> int:
        answer = ctypes.c_int()
        ask(function, ctypes.byref(answer), *arguments)
        return answer.value

    def describe(device: int) -> dict[str, int | str]:
        # The name comes first in the properties. The rest of their layout varies, so leave room.
        properties = ctypes.create_string_buffer(1 << 16)
        free, total = ctypes.c_size_t(), ctypes.c_size_t()
        ask("musaGetDeviceProperties", properties, device)
        ask("musaSetDevice", device)
        ask("musaMemGetInfo", ctypes.byref(free), ctypes.byref(total))
        facts = {n: number("musaDeviceGetAttribute", at, device) for n, at in _ATTRIBUTES.items()}
        name = properties.value[:256].decode(errors="replace")
        return {**facts, "name": name, "memory": total.value}

    return [describe(device) for device in range(number("musaGetDeviceCount"))]


if __name__ == "__main__":
    print(f"\ngpus: {json.dumps(_ask_runtime(sys.argv[1]))}")
