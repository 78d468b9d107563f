"""Ordering a function's basic blocks so that diverged lanes meet again.

The core always runs the lanes that are earliest in the code. They then meet as early as possible,
provided that every loop is contiguous with its header first, and all other branches go forward.
"""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass, field

from judge.sim.ptx.code import Instruction
from judge.sim.ptx.syntax import Label

_DEEPEST_LOOP = 64


@dataclass(eq=False, slots=True)
class Block:
    number: int  # In the order of the text.
    code: list[Instruction] = field(default_factory=list)
    jumps_to: "Block | None" = None
    falls_to: "Block | None" = None

    def successors(self) -> list["Block"]:
        return [block for block in (self.falls_to, self.jumps_to) if block]


def basic_blocks(items: list[Instruction | Label]) -> list[Block]:
    """The reachable blocks, in running order. The items must end with a return."""
    blocks = [Block(0)]
    starts: dict[Label | None, Block] = {}

    def begin(*, falls: bool) -> None:
        blocks.append(Block(len(blocks)))
        blocks[-2].falls_to = blocks[-1] if falls else None

    for item in items:
        if isinstance(item, Label):
            if blocks[-1].code:
                begin(falls=True)
            starts[item] = blocks[-1]
        else:
            blocks[-1].code.append(item)
            if item.label or item.base in ("ret", "exit", "trap"):
                begin(falls=item.guard is not None)
    for block in blocks:
        if block.code and block.code[-1].label:
            block.jumps_to = starts[block.code[-1].label]
    return _order(blocks[0], set(blocks), 0)


def flatten(blocks: list[Block]) -> list[Instruction]:
    """Joins the blocks, adds and drops jumps as their order needs, and numbers the targets."""
    code: list[Instruction] = []
    starts: dict[Block, int] = {}
    jumps: list[tuple[Instruction, Block]] = []
    for block, following in zip(blocks, [*blocks[1:], None], strict=True):
        starts[block] = len(code)
        last = block.code[-1]
        jumps_to, falls_to = block.jumps_to, block.falls_to
        if jumps_to and jumps_to is following:
            if not last.guard:
                code += block.code[:-1]
                continue
            last.guard.negated = not last.guard.negated
            jumps_to, falls_to = falls_to, jumps_to
        code += block.code
        if jumps_to:
            jumps.append((last, jumps_to))
        if falls_to and falls_to is not following:
            code.append(Instruction("bra", [], [], last.place, last.traits))
            jumps.append((code[-1], falls_to))
    for branch, target in jumps:
        branch.target = starts[target]
    return code


def _order(header: Block, members: set[Block], depth: int) -> list[Block]:
    """Orders the members that the header reaches, and keeps each loop together.

    Edges back to the header are ignored.
    """
    edges = {
        block: [each for each in block.successors() if each in members and each is not header]
        for block in members
    }
    components = list(_components(header, edges))
    home = {block: index for index, component in enumerate(components) for block in component}
    waiting = [0] * len(components)
    for block, index in home.items():
        for successor in edges[block]:
            waiting[home[successor]] += home[successor] != index

    ordered: list[Block] = []
    ready = [(header.number, home[header])]
    while ready:
        _, index = heapq.heappop(ready)
        component = components[index]
        if len(component) > 1 and depth < _DEEPEST_LOOP:
            ordered += _order(component[0], set(component), depth + 1)
        else:
            ordered += component
        for successor in (each for block in component for each in edges[block]):
            if (other := home[successor]) != index:
                waiting[other] -= 1
                if not waiting[other]:
                    heapq.heappush(ready, (components[other][0].number, other))
    return ordered


def _components(root: Block, edges: dict[Block, list[Block]]) -> Iterator[list[Block]]:
    """Tarjan's strongly connected components, each starting with the block it was entered by."""
    open_blocks = [root]
    height = {root: 0}  # In open_blocks.
    lowest = {root: 0}
    closed: set[Block] = set()
    trail = [(root, iter(edges[root]))]
    while trail:
        block, successors = trail[-1]
        successor = next(successors, None)
        if successor is None:
            trail.pop()
            if lowest[block] == height[block]:
                component = open_blocks[height[block] :]
                del open_blocks[height[block] :]
                closed.update(component)
                yield component
            else:
                parent = trail[-1][0]
                lowest[parent] = min(lowest[parent], lowest[block])
        elif successor not in height:
            height[successor] = lowest[successor] = len(open_blocks)
            open_blocks.append(successor)
            trail.append((successor, iter(edges[successor])))
        elif successor not in closed:
            lowest[block] = min(lowest[block], height[successor])
