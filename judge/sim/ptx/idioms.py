"""Recognising the ways in which threads wait for each other and update memory together.

The core uses these traits to let a waiting thread give way. They also tell it that reading a flag,
or the first guess of a compare-and-swap loop, is not a race.
"""

from collections import defaultdict
from collections.abc import Iterable

from judge.sim.ptx.code import Instruction, Register, Trait

_FRESH = {"volatile", "relaxed", "acquire", "mmio", "cv"}
_IDEMPOTENT = {"cas", "min", "max", "or", "and", "exch"}
_Writers = dict[Register, list[Instruction]]


def communicates(instruction: Instruction) -> bool:
    """Whether it reads memory in a way that is meant to see other threads' writes."""
    base = instruction.base
    if base == "ld":
        return not _FRESH.isdisjoint(instruction.opcode.split("."))
    return base == "atom" or (base == "mbarrier" and "_wait" in instruction.opcode)


def reads_from_other_blocks(instruction: Instruction) -> bool:
    return communicates(instruction) and ".shared" not in instruction.opcode


def mark_idioms(code: list[Instruction]) -> None:
    if any(communicates(each) or each.base in ("red", "call") for each in code):
        used = {register for instruction in code for register in instruction.reads()}
        for instruction in code:
            if instruction.base == "atom" and used.intersection(instruction.writes()):
                instruction.traits |= Trait.RESULT_USED
        _mark_waiting_loops(code, used)
        _mark_first_guesses(code)


def _mark_waiting_loops(code: list[Instruction], used: set[Register]) -> None:
    back_edges: dict[int, list[int]] = defaultdict(list)
    for index, instruction in enumerate(code):
        if instruction.base == "bra" and instruction.target <= index:
            back_edges[instruction.target].append(index)

    polls: list[Instruction] = []
    for start, ends in back_edges.items():
        loop = code[start : ends[-1] + 1]
        bases = {instruction.base for instruction in loop}
        if "call" not in bases and not any(
            communicates(each) and used.intersection(each.writes()) for each in loop
        ):
            continue
        exits = [
            each.guard.register
            for each in loop
            if each.base == "bra"
            and each.guard
            and each.guard.register
            and not start < each.target <= ends[-1]
        ]
        deciding = [each for each in _loads_behind(exits, _writers(loop)) if communicates(each)]
        if not any(map(_is_block_barrier, loop)):
            polls += deciding
        spins = deciding and "st" not in bases and not any(map(_is_block_barrier, loop))
        for end in ends:
            code[end].traits |= Trait.MAY_WAIT | Trait.SPINS if spins else Trait.MAY_WAIT

    # The compiler often copies a loop's first test in front of it.
    places = {poll.place for poll in polls}
    for instruction in code:
        if instruction.base == "ld" and instruction.place in places and communicates(instruction):
            instruction.traits |= Trait.SYNCHRONIZES


def _mark_first_guesses(code: list[Instruction]) -> None:
    """`old = *p` before a loop of atomicCAS(p, old, ...), and `if (x > *p) atomicMax(p, x)`."""
    writers = _writers(code)
    unfenced_loads: dict[object, list[Instruction]] = defaultdict(list)
    for instruction in code:
        words = instruction.opcode.split(".")
        if _is_block_barrier(instruction):
            unfenced_loads.clear()
        elif words[0] == "ld" and instruction.sources:
            unfenced_loads[_address(instruction, writers)].append(instruction)
        elif words[0] in ("atom", "red") and instruction.sources and _IDEMPOTENT & set(words):
            guesses = unfenced_loads.pop(_address(instruction, writers), [])
            if "cas" in words:
                expected = [each.register for each in instruction.sources[1:2] if each.register]
                guesses += _loads_behind(expected, writers)
            for guess in guesses:
                guess.traits |= Trait.SYNCHRONIZES


def _is_block_barrier(instruction: Instruction) -> bool:
    return instruction.base in ("bar", "barrier") and ".warp" not in instruction.opcode


def _writers(code: list[Instruction]) -> _Writers:
    writers: _Writers = defaultdict(list)
    for instruction in code:
        for register in instruction.writes():
            writers[register].append(instruction)
    return writers


def _loads_behind(registers: Iterable[Register], writers: _Writers) -> list[Instruction]:
    """The memory reads from which the registers' values are computed."""
    pending = list(registers)
    seen = set(pending)
    loads = []
    while pending:
        for writer in writers.get(pending.pop(), ()):
            if writer.base in ("ld", "atom", "mbarrier"):
                loads.append(writer)
            else:
                pending += (fresh := set(writer.reads()) - seen)
                seen |= fresh
    return loads


def _address(access: Instruction, writers: _Writers) -> object:
    """Equal for two accesses whose addresses are clearly the same."""
    argument = access.sources[0]
    displacement = argument.displacement
    for _ in range(8):
        found = writers.get(argument.register, []) if argument.register else []
        if len(found) != 1 or found[0].base not in ("mov", "cvta") or len(found[0].sources) != 1:
            break
        argument = found[0].sources[0]
        displacement += argument.displacement
    return argument.kind, argument.register, argument.value, displacement
