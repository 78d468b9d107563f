import numpy as np

WIDEN = False


def pattern_uniform(draw):
    """Drawn as bytes, which is quicker for the largest cases."""
    return draw.rng.integers(draw.low, draw.high, draw.count, dtype=np.uint8, endpoint=True)


def reference(input, S_DEP, E_DEP, S_ROW, E_ROW, S_COL, E_COL):
    box = input[S_DEP : E_DEP + 1, S_ROW : E_ROW + 1, S_COL : E_COL + 1]
    return {"output": box.sum(dtype=np.int64)}


def mistakes(input, S_DEP, E_DEP, S_ROW, E_ROW, S_COL, E_COL):
    if smaller := input[S_DEP:E_DEP, S_ROW:E_ROW, S_COL:E_COL].sum():
        yield (
            "This is the sum without the box's last slice, last row and last column.",
            "E_DEP, E_ROW and E_COL belong to the box.",
            {"output": smaller},
        )
