"""Which instructions may run once for a launch, and that their results keep their rows."""

import pytest

from judge.sim.ptx.code import Trait
from judge.sim.ptx.invariants import mark_invariants
from judge.sim.ptx.layout import basic_blocks, flatten
from judge.sim.ptx.parser import parse
from judge.sim.ptx.places import Cursor
from judge.sim.ptx.registers import assign_rows, unset_registers
from judge.sim.ptx.translate import Symbols, Translator


def lowered(body):
    module = parse(
        ".version 8.0\n.target sm_80\n.address_size 64\n.entry k(.param .u32 n) {\n"
        f".reg .b32 %r<9>; .reg .pred %p<2>;\n{body}\n}}"
    )
    translator = Translator(module.functions["k"], Symbols({}, {}), Cursor({}))
    blocks = basic_blocks(translator.translate())
    mark_invariants(blocks, unset_registers(blocks), translator.kernel_parameters.size)
    assign_rows(blocks)
    return flatten(blocks)[:-1]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("ld.param.u32 %r0, [n]; mov.u32 %r1, %tid.x; setp.lt.u32 %p0, %r0, %r1;", "yyy"),
        ("mov.u32 %r0, %ctaid.x; add.u32 %r1, %r0, 1;", "nn"),
        ("mov.u32 %r0, %clock;", "n"),
        ("ld.param.u32 %r0, [n+4];", "n"),
        ("mov.u32 %r0, 0; ld.shared.u32 %r1, [%r0];", "yn"),
        ("mov.u32 %r0, 0; mov.u32 %r0, 1; add.u32 %r1, %r0, 1;", "nnn"),
        ("setp.eq.u32 %p0, 0, 1; @%p0 mov.u32 %r0, 1;", "yn"),
        ("setp.eq.u32 %p0, 0, 1; @%p0 bra L; mov.u32 %r0, 1; L: add.u32 %r1, %r0, 1;", "ynnn"),
    ],
)
def test_only_values_that_are_the_same_in_every_block_are_invariant(body, expected):
    assert "".join("ny"[Trait.INVARIANT in each.traits] for each in lowered(body)) == expected


def test_no_other_instruction_overwrites_an_invariant_result_that_is_read():
    first, *others = lowered(
        "mov.u32 %r0, %tid.x; mov.u32 %r1, %ctaid.x; add.u32 %r2, %r0, %r1; add.u32 %r3, %r2, %r1;"
    )
    assert first.writes()[0].row not in {each.writes()[0].row for each in others}
