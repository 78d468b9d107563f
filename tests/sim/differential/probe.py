"""A probe is a few instructions wrapped in a kernel that runs them on one row a thread."""

import itertools
from dataclasses import dataclass

import numpy as np

from .operands import KINDS, columns

SCRATCH_BYTES = 4096  # for each block, in global and in shared memory
HEADER = ".version 8.0\n.target sm_80\n.address_size 64\n"


@dataclass(frozen=True)
class Bound:
    """How far an approximate result may lie from the GPU's; the three terms add up."""

    ulps: float = 0
    relative: float = 0
    absolute: float = 0


@dataclass(frozen=True)
class Probe:
    """`code` reads %a0, %a1, ... and writes %d0, %d1, ..., whose kinds are listed by name.

    It may also use %thread (its index in the block), %lane, the addresses %global and %shared
    of the block's scratch memory, and the temporaries %p, %q, %h, %x, %y, %z, %u and %v.
    """

    code: str
    results: str
    operands: str
    bound: Bound | None = None
    block: int = 32
    rows: int | None = None
    label: str = ""

    @property
    def name(self):
        return f"{self.label or ' '.join(self.code.split())} ({self.results} from {self.operands})"

    @property
    def result_widths(self):
        return [KINDS[name].width for name in self.results.split()]

    def inputs(self):
        """An array of operands by rows, with every value in 64 bits."""
        return np.array(columns(tuple(self.operands.split()), self.block, self.rows), np.uint64)


def instruction(opcode, result, operands, bound=None):
    """The probe of one instruction with one result."""
    sources = ", ".join(f"%a{index}" for index in range(len(operands.split())))
    return Probe(f"{opcode} %d0, {sources};", result, operands, bound)


def spellings(pattern):
    """Every opcode of a pattern such as `add|sub .rn|.rz .ftz| .f32`; a choice may be empty."""
    choices = (word.split("|") for word in pattern.split())
    return ["".join(parts) for parts in itertools.product(*choices)]


def table(*rows):
    """Probes from rows of pattern, result, operands and maybe a bound.

    `T` stands for the last type in the opcode, and `D` for the one before it.
    """
    for pattern, result, operands, *bound in rows:
        for opcode in spellings(pattern):
            before, last = opcode.split(".")[-2:]
            kinds = (text.replace("T", last).replace("D", before) for text in (result, operands))
            yield instruction(opcode, *kinds, *bound)


def repeat(kind, count):
    return " ".join([kind] * count)


def vector(prefix, count, start=0):
    return "{" + ", ".join(f"%{prefix}{start + index}" for index in range(count)) + "}"


def ptx_module(probes):
    """PTX in which kernel `probeN` runs the Nth probe."""
    return HEADER + "".join(_kernel(f"probe{n}", probe) for n, probe in enumerate(probes))


def _kernel(name, probe):
    rows = probe.inputs().shape[1]
    declarations, loads, stores = [], [], []
    for index, kind in enumerate(probe.operands.split()):
        width, place = KINDS[kind].width, f"[%in+{8 * rows * index}]"
        declarations.append(_declare(f"%a{index}", width))
        if width == 1:
            loads += [f"ld.global.b32 %x, {place};", f"setp.ne.b32 %a{index}, %x, 0;"]
        else:
            loads.append(f"ld.global.b{width} %a{index}, {place};")
    for index, width in enumerate(probe.result_widths):
        place = f"[%out+{8 * rows * index}]"
        declarations.append(_declare(f"%d{index}", width))
        if width == 1:
            stores += [f"selp.b32 %x, 1, 0, %d{index};", f"st.global.b32 {place}, %x;"]
        else:
            stores.append(f"st.global.b{width} {place}, %d{index};")
    lines = [
        f".visible .entry {name}(.param .u64 in, .param .u64 out, .param .u64 scratch)",
        "{",
        ".reg .pred %p, %q;",
        ".reg .b16 %h;",
        ".reg .b32 %thread, %lane, %shared, %x, %y, %z;",
        ".reg .b64 %in, %out, %global, %u, %v;",
        *declarations,
        "ld.param.u64 %in, [in];",
        "ld.param.u64 %out, [out];",
        "mov.u32 %thread, %tid.x;",
        "mov.u32 %y, %ctaid.x;",
        f"mad.lo.u32 %x, %y, {probe.block}, %thread;",
        "mul.wide.u32 %u, %x, 8;",
        "add.u64 %in, %in, %u;",
        "add.u64 %out, %out, %u;",
        *_setting(probe.code),
        *loads,
        *(line.strip() for line in probe.code.splitlines()),
        *stores,
        "ret;",
        "}\n",
    ]
    return "\n".join(lines)


def _declare(register, width):
    return f".reg .pred {register};" if width == 1 else f".reg .b{width} {register};"


def _setting(code):
    if "%lane" in code:
        yield "and.b32 %lane, %thread, 31;"
    if "%shared" in code:
        yield f".shared .align 128 .b8 tile[{SCRATCH_BYTES}];"
        yield "mov.u32 %shared, tile;"
    if "%global" in code:
        yield "ld.param.u64 %global, [scratch];"
        yield f"mul.wide.u32 %u, %y, {SCRATCH_BYTES};"
        yield "add.u64 %global, %global, %u;"
