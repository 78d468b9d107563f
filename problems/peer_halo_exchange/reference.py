import numpy as np

from judge.problem.tolerance import FLOAT32, Approx

TINY = float(np.finfo(np.float32).tiny)


def relaxed(grid, steps):
    for _ in range(steps):
        framed = np.pad(grid, 1)
        grid = (framed[:-2, 1:-1] + framed[2:, 1:-1] + framed[1:-1, :-2] + framed[1:-1, 2:]) / 4
    return grid


def reference(top, bottom, rows, steps):
    """A step rounds each term at most four times, and later steps average that error."""
    grid = np.vstack([top, bottom])
    value = relaxed(grid, steps)
    bound = steps * (5 * FLOAT32 * relaxed(np.abs(grid), steps) + 4 * TINY)
    return {"top": Approx(value[:rows], bound[:rows]), "bottom": Approx(value[rows:], bound[rows:])}


def mistakes(top, bottom, steps):
    yield (
        "This is the answer that results if the two halves never see each other's rows.",
        "Before each step, copy the row next to the border to the other GPU.",
        {"top": relaxed(top, steps), "bottom": relaxed(bottom, steps)},
    )
    if steps % 2:
        earlier = np.vsplit(relaxed(np.vstack([top, bottom]), steps - 1), 2)
        yield (
            "This is the grid as it is one step before the end.",
            "After an odd number of steps, the result is in your second buffers. Copy it back.",
            {"top": earlier[0], "bottom": earlier[1]},
        )
