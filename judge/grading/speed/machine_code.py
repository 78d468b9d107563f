"""Adding to the simulator's counters what only ptxas knows: stack frames and spills."""

import threading
from typing import Any

from judge.sim.cost.spills import Code, spill_tallies
from judge.sim.ptx.places import own_places
from judge.toolchain.build import Build
from judge.toolchain.nvcc import Toolkit
from judge.toolchain.sass import disassemble, files_named


def add_machine_code(
    report: dict[str, Any], build: Build, toolkit: Toolkit, cancel: threading.Event
) -> None:
    """Changes `report`. The build is disassembled only if a kernel that ran has spills."""
    ran = [
        (kernel, used)
        for kernel in report["counters"]["kernels"]
        if (used := build.kernels.get(kernel["name"]))
    ]
    for kernel, used in ran:
        kernel["stack_bytes"] = used.stack_bytes
    if not any(used.spill_bytes for _, used in ran):
        return
    sass = disassemble(build, toolkit, cancel)
    place = own_places(files_named(sass), build.source_root)
    code = {name: [Code(i.text, place(i.positions)) for i in lines] for name, lines in sass.items()}
    functions = [each for name in code if name not in build.kernels for each in code[name]]
    for kernel, used in ran:
        if used.spill_bytes:
            own = [*code.get(kernel["name"], ()), *functions]
            kernel["tallies"] += spill_tallies(own, used.spill_bytes, kernel["tallies"])
