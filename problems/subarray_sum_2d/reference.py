import numpy as np

WIDEN = False


def pattern_uniform(draw):
    """Drawn as bytes, which is quicker for the largest cases."""
    return draw.rng.integers(draw.low, draw.high, draw.count, dtype=np.uint8, endpoint=True)


def reference(input, S_ROW, E_ROW, S_COL, E_COL):
    return {"output": input[S_ROW : E_ROW + 1, S_COL : E_COL + 1].sum(dtype=np.int64)}


def mistakes(input, M, S_ROW, E_ROW, S_COL, E_COL):
    rows, cols = E_ROW - S_ROW + 1, E_COL - S_COL + 1
    if rows > 1:
        yield (
            "This is the sum of consecutive elements, from the rectangle's first corner on.",
            "The rows of the rectangle are M elements apart, whatever its own width is.",
            {"output": input.reshape(-1)[S_ROW * M + S_COL :][: rows * cols].sum()},
        )
    if rows > 1 and cols > 1:
        yield (
            "This is the sum without the rectangle's last row and last column.",
            "Row E_ROW and column E_COL belong to the rectangle.",
            {"output": input[S_ROW:E_ROW, S_COL:E_COL].sum()},
        )
