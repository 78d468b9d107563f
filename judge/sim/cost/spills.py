"""Registers that ptxas spilled to local memory. The PTX does not show them, but the SASS does.

The simulator counts how many instructions each source line issues. Divided by the line's length in
the SASS, that tells how often each basic block of the SASS runs, and so how often its spills do.
"""

import re
import statistics
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

Place = tuple[str | None, int | None]

# R1 is the stack pointer. An array with a variable index is reached through another register.
_ON_THE_STACK = re.compile(r"(?:@\S+ )?(LDL|STL)(\S*) .*\[R1[\]+]")
_JUMP = re.compile(r"(?:@\S+ )?(?:BRA|BRX|CALL|RET|EXIT)\b")


class Code(NamedTuple):
    text: str  # a SASS instruction, or a label with its colon
    place: Place


def spill_tallies(
    code: Sequence[Code], spill_bytes: int, tallies: Sequence[Mapping[str, Any]]
) -> list[dict[str, Any]]:
    """More tallies for a kernel's report, at the line where it spills the most."""
    slots = {(t["file"], t["line"]): t["slots"] for t in tallies if t["operation"] == "issue"}
    lengths = Counter(each.place for each in code if _is_work(each))
    runs = {place: slots.get(place, 0) / length for place, length in lengths.items()}
    counts: Counter[str] = Counter()
    words: Counter[str] = Counter()
    by_line: Counter[Place] = Counter()
    stored_bytes = 0
    for block in _basic_blocks(code):
        witnesses = [each for each in block if _is_work(each) and each.place[1]] or block
        times = round(statistics.median(runs.get(each.place, 0) for each in witnesses))
        for each in block:
            if access := _ON_THE_STACK.match(each.text):
                size = 4 if ".128" in access[2] else 2 if ".64" in access[2] else 1
                counts[access[1]] += times
                words[access[1]] += times * size
                by_line[each.place] += times * size * bool(each.place[1])
                stored_bytes += 4 * size * (access[1] == "STL")
    # The rest are to the kernel's own arrays, and the simulator has counted those already.
    spilled = min(1, spill_bytes / max(stored_bytes, 1))
    file, line = max(by_line, key=by_line.__getitem__, default=(None, None))
    return [
        {
            "file": file,
            "line": line,
            "operation": operation,
            "count": round(counts[opcode] * spilled),
            **dict.fromkeys(("wavefronts", "ideal_wavefronts"), round(words[opcode] * spilled)),
        }
        for opcode, operation in (("LDL", "spill_load"), ("STL", "spill_store"))
        if counts[opcode] * spilled >= 1
    ]


def _is_work(code: Code) -> bool:
    return not (code.text.endswith(":") or _ON_THE_STACK.match(code.text))


def _basic_blocks(code: Sequence[Code]) -> Iterator[list[Code]]:
    block: list[Code] = []
    for each in code:
        block.append(each)
        if each.text.endswith(":") or _JUMP.match(each.text):
            yield block
            block = []
    if block:
        yield block
