"""Adding to the simulator's counters what only ptxas knows: stack frames, spills and ULDC."""

import re
import threading
from typing import Any

from judge.sim.cost.gpu import CONSTANT_CACHE_BYTES, SECTOR_BYTES
from judge.sim.cost.spills import Code, spill_tallies
from judge.sim.ptx.places import own_places
from judge.toolchain.build import Build
from judge.toolchain.nvcc import Toolkit
from judge.toolchain.sass import disassemble, files_named

_UNIFORM_LOAD = re.compile(r"ULDC.*c\[0x3\]\[UR")  # bank 3 holds the file's own constants


def add_machine_code(
    report: dict[str, Any], build: Build, toolkit: Toolkit, cancel: threading.Event
) -> None:
    """Changes `report`. The build is disassembled only if the answer could matter."""
    ran = [
        (kernel, used)
        for kernel in report["counters"]["kernels"]
        if (used := build.kernels.get(kernel["name"]))
    ]
    for kernel, used in ran:
        kernel["stack_bytes"] = used.stack_bytes
    if not any(used.spill_bytes or _reads_many_constants(kernel) for kernel, used in ran):
        return
    sass = disassemble(build, toolkit, cancel)
    place = own_places(files_named(sass), build.source_root)
    code = {name: [Code(i.text, place(i.positions)) for i in lines] for name, lines in sass.items()}
    functions = [each for name in code if name not in build.kernels for each in code[name]]
    for kernel, used in ran:
        own = [*code.get(kernel["name"], ()), *functions]
        kernel["has_uniform_constants"] = any(_UNIFORM_LOAD.search(each.text) for each in own)
        if used.spill_bytes:
            kernel["tallies"] += spill_tallies(own, used.spill_bytes, kernel["tallies"])


def _reads_many_constants(kernel: dict[str, Any]) -> bool:
    tallies = (each for each in kernel["tallies"] if each["operation"] == "constant")
    return SECTOR_BYTES * sum(each.get("sectors", 0) for each in tallies) > CONSTANT_CACHE_BYTES
