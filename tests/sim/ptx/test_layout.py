"""Reordering blocks and sharing rows must not change what a thread computes."""

from hypothesis import given, settings
from hypothesis import strategies as st

from judge.sim.ptx.code import NOWHERE, Instruction, Register, in_register
from judge.sim.ptx.layout import basic_blocks, flatten
from judge.sim.ptx.registers import assign_rows, unset_registers
from judge.sim.ptx.syntax import Label

LABELS, REGISTERS, STEPS = 6, 8, 60
register, label = st.integers(0, REGISTERS - 1), st.integers(0, LABELS - 1)
statement = st.tuples(st.just("op"), st.none() | register, register, register) | st.tuples(
    st.just("bra"), st.none() | register, label, st.none()
)
programs = st.lists(st.lists(statement, max_size=5), min_size=LABELS, max_size=LABELS)


def build(program):
    labels = [Label(str(number)) for number in range(LABELS)]
    registers = [Register(32) for _ in range(REGISTERS)]
    items = []
    for start, statements in zip(labels, program, strict=True):
        items.append(start)
        for kind, guard, first, second in statements:
            if kind == "op":
                results, sources = [in_register(registers[first])], [in_register(registers[second])]
                items.append(Instruction(f"op.{len(items)}", results, sources, NOWHERE))
            else:
                items.append(Instruction("bra", [], [], NOWHERE, label=labels[first]))
            items[-1].guard = None if guard is None else in_register(registers[guard])
    return [*items, Instruction("ret", [], [], NOWHERE)]


def trace(code, home_of, target_of, values):
    """What each `op` reads. A register that `values` lacks raises KeyError."""
    seen, at = [], 0
    for _ in range(STEPS * len(code) * 2):
        one, at = code[at], at + 1
        if isinstance(one, Label):
            continue
        if one.opcode == "ret" or len(seen) == STEPS:
            break
        if one.guard and (values[home_of(one.guard.register)] % 3 > 0) == one.guard.negated:
            continue
        if one.opcode == "bra":
            at = target_of(one)
        else:
            seen.append((one.opcode, values[home_of(one.reads()[0])]))
            values[home_of(one.writes()[0])] = 7 * len(seen) + seen[-1][1]
    return seen


@settings(max_examples=500, derandomize=True, database=None, deadline=None)
@given(programs)
def test_any_flow_graph_runs_the_same_after_layout_and_row_assignment(program):
    items = build(program)
    unwritten = {r: 1 for one in items if isinstance(one, Instruction) for r in one.reads()}
    expected = trace(items, lambda each: each, lambda jump: items.index(jump.label), unwritten)

    blocks = basic_blocks(items)
    assign_rows(blocks)
    rows = {each.row: 1 for each in unset_registers(blocks)}
    assert trace(flatten(blocks), lambda each: each.row, lambda jump: jump.target, rows) == expected


def test_a_cold_block_moves_in_front_of_the_join_and_a_loops_exit_behind_the_loop():
    def op(name):
        return Instruction(name, [], [], NOWHERE)

    def jump(to, *, guarded):
        guard = in_register(Register(1)) if guarded else None
        return Instruction("bra", [], [], NOWHERE, guard=guard, label=to)

    loop, join, cold, leave = (Label(name) for name in ("loop", "join", "cold", "leave"))
    items = [
        *(jump(loop, guarded=False), leave, op("after"), op("ret")),
        *(loop, op("head"), jump(cold, guarded=True)),
        *(join, op("join"), jump(leave, guarded=True), op("tail"), jump(loop, guarded=False)),
        *(cold, op("cold"), jump(join, guarded=False), op("ret")),
    ]
    order = [one.opcode for one in flatten(basic_blocks(items)) if one.opcode != "bra"]
    assert order == ["head", "cold", "join", "tail", "after", "ret"]
