"""Giving each register its rows in the frame. A row holds 32 bits for each of 32 lanes.

Most of nvcc's registers live within one basic block. Those share rows, which keeps a whole
thread block's registers in the processor's cache.
"""

from judge.sim.ptx.code import Register, Trait
from judge.sim.ptx.layout import Block

# Rows 0 and 1 stand for defined and undefined immediates in the core's definedness checks.
RESERVED_ROWS = 2


def unset_registers(blocks: list[Block]) -> list[Register]:
    """The registers that may be read before they are written."""
    needed, written = zip(*map(_needed_and_written, blocks), strict=True)
    candidates = dict.fromkeys(register for registers in needed for register in registers)
    bit = {register: 1 << index for index, register in enumerate(candidates)}
    at_entry = _live_at_entry(
        blocks,
        [sum(bit[register] for register in registers) for registers in needed],
        [sum(bit.get(register, 0) for register in registers) for registers in written],
    )
    return [register for register in candidates if at_entry & bit[register]]


def assign_rows(blocks: list[Block]) -> int:
    """Returns the number of rows."""
    lasting = _lasting_registers(blocks)
    rows = RESERVED_ROWS
    for register in lasting:
        register.row, rows = rows, rows + _rows_of(register)

    # Lanes can be in different blocks at once, so a row always holds registers of one width.
    pools: dict[int, list[int]] = {}
    for block in blocks:
        last_use = {
            register: instruction
            for instruction in block.code
            for register in (*instruction.reads(), *instruction.writes())
            if register not in lasting
        }
        placed: set[Register] = set()
        for instruction in block.code:
            for register in instruction.writes():
                if register not in lasting and register not in placed:
                    placed.add(register)
                    if pool := pools.get(register.bits):
                        register.row = pool.pop()
                    else:
                        register.row, rows = rows, rows + _rows_of(register)
            for register in dict.fromkeys((*instruction.reads(), *instruction.writes())):
                if last_use.get(register) is instruction:
                    pools.setdefault(register.bits, []).append(register.row)
    return rows


def _lasting_registers(blocks: list[Block]) -> dict[Register, None]:
    """The registers that cannot share their rows with others."""
    lasting = {register: None for block in blocks for register in _needed_and_written(block)[0]}
    homes: dict[Register, Block] = {}
    invariant: set[Register] = set()
    for block in blocks:
        for instruction in block.code:
            # A register never changes its row, so it cannot take a shared row in two blocks.
            for register in instruction.writes():
                if homes.setdefault(register, block) is not block:
                    lasting[register] = None
            # An invariant result is computed only once, and must stay for those who read it later.
            if Trait.INVARIANT in instruction.traits:
                invariant.update(instruction.writes())
            else:
                lasting.update((each, None) for each in instruction.reads() if each in invariant)
    return lasting


def _rows_of(register: Register) -> int:
    return 2 if register.bits in (0, 64) else 1


def _needed_and_written(block: Block) -> tuple[dict[Register, None], set[Register]]:
    """The registers whose earlier values the block may use, and those that it always overwrites."""
    needed: dict[Register, None] = {}
    written: set[Register] = set()
    for instruction in block.code:
        kept = instruction.writes() if instruction.guard else []
        for register in (*instruction.reads(), *kept):
            if register not in written:
                needed[register] = None
        if not instruction.guard:
            written.update(instruction.writes())
    return needed, written


def _live_at_entry(blocks: list[Block], needed: list[int], written: list[int]) -> int:
    live = dict(zip(blocks, needed, strict=True))
    changed = True
    while changed:
        changed = False
        for block, overwritten in zip(reversed(blocks), reversed(written), strict=True):
            before = live[block]
            for successor in block.successors():
                live[block] |= live[successor] & ~overwritten
            changed |= live[block] != before
    return live[blocks[0]]
