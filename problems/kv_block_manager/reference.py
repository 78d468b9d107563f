from collections import Counter

import numpy as np

APPEND, FORK, FREE = range(3)


def prepare(rng, N):
    """Mostly appends, among so few sequences that they often share blocks."""
    active = rng.choice(8, rng.integers(2, 9), replace=False)
    own = rng.integers(len(active), size=N)
    other = (own + rng.integers(1, len(active), size=N)) % len(active)
    op = rng.choice([APPEND, FORK, FREE], N, p=[0.8, 0.14, 0.06])
    return {"op": op, "sequence": active[own], "parent": active[other]}


def replay(op, sequence, parent, blocks, block_size, choose):
    """(written, copied, free blocks) for each operation. `choose(t, users)` names a free block."""
    tables, lengths, users = [[] for _ in range(8)], [0] * 8, Counter()
    for t, (kind, own, other) in enumerate(np.c_[op, sequence, parent].tolist()):
        written = copied = -1
        table, full = tables[own], lengths[own] % block_size == 0
        if kind != APPEND:
            tables[own], lengths[own] = (
                (tables[other][:], lengths[other]) if kind == FORK else ([], 0)
            )
            users = users + Counter(tables[own]) - Counter(table)
        elif not full and users[table[-1]] == 1:
            written = table[-1]
        elif len(users) < blocks:
            written = choose(t, users)
            if not full:
                copied = table.pop()
                users[copied] -= 1
            table.append(written)
            users[written] += 1
        lengths[own] += written >= 0
        yield written, copied, blocks - len(users)


def reference(op, sequence, parent, blocks, block_size):
    def lowest(t, users):
        return next(block for block in range(blocks) if block not in users)

    columns = np.array(list(replay(op, sequence, parent, blocks, block_size, lowest))).T
    return dict(zip(("written", "copied", "free_blocks"), columns, strict=True))


def check(op, sequence, parent, blocks, block_size, written, copied, free_blocks):
    refused = []

    def chosen(t, users):
        if written[t] in users or not 0 <= written[t] < blocks:
            refused.append(t)
        return int(written[t])

    for t, truths in enumerate(replay(op, sequence, parent, blocks, block_size, chosen)):
        what = f"Operation {t} ({('append to', 'fork into', 'free')[op[t]]} sequence {sequence[t]})"
        if refused:
            why = "its last block is shared" if truths[1] >= 0 else "it has no block with room"
            return (
                f"{what} needs a free block, because {why}, but written[{t}] is {written[t]}.",
                "A block is free if no sequence holds it. It can be written if only one does.",
            )
        outputs = {"written": written, "copied": copied, "free_blocks": free_blocks}
        for (name, output), truth in zip(outputs.items(), truths, strict=True):
            if output[t] != truth:
                return (
                    f"{what} should give {name}[{t}] = {truth}, not {output[t]}.",
                    "Do you update each block's count of users at every fork, free and copy?",
                )
    return None
