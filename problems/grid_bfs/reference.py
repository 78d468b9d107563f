import numpy as np

WIDEN = False
WALLS = 0.27  # enough for detours, and few enough that most free cells are connected
LARGEST_WINDING = 4096  # cells


# These only name the patterns. prepare builds the input.
def pattern_far(draw):
    return draw.between(0, 1)


def pattern_winding(draw):
    return draw.between(0, 1)


def pattern_walled_off(draw):
    return draw.between(0, 1)


def pattern_same_cell(draw):
    return draw.between(0, 1)


def pattern_open(draw):
    return draw.between(0, 1)


def distances(grid, start):
    """The steps from `start` to each cell, or -1."""
    width = grid.shape[1] + 2
    free = np.pad(grid == 0, 1).reshape(-1)
    steps, moves = np.full(free.size, -1), np.array([-width, -1, 1, width])
    frontier, level = np.array([(start[0] + 1) * width + start[1] + 1]), 0
    while frontier.size:
        steps[frontier], free[frontier] = level, False
        near = (frontier[:, None] + moves).reshape(-1)
        frontier, level = np.unique(near[free[near]]), level + 1
    return steps.reshape(-1, width)[1:-1, 1:-1]


def winding(rows, cols):
    """Every other row is a wall, with a gap at its right and its left end in turn."""
    grid = np.zeros((rows, cols), np.int32)
    grid[1::2] = 1
    grid[1::4, -1] = grid[3::4, 0] = 0
    return grid


def prepare(rows, cols, start_row, start_col, end_row, end_col, rng, pattern):
    start, end = (start_row, start_col), (end_row, end_col)
    grid = (rng.random((rows, cols)) < WALLS).astype(np.int32)
    if pattern == "open":
        grid[:], start, end = 0, (rows // 2, cols // 2), (0, cols - 1)
    elif pattern == "same_cell":
        end = start
    elif pattern in ("far", "winding"):
        if pattern == "winding" and grid.size <= LARGEST_WINDING:
            grid = winding(rows, cols) if rng.random() < 0.5 else winding(cols, rows).T
        else:  # a random staircase joins two corners, so the start is not shut in
            down = rng.permutation(rows + cols - 2) < rows - 1
            grid[0, 0] = grid[np.cumsum(down), np.cumsum(~down)] = 0
        # Start at the top right as often as at the top left, and end at the farthest cell.
        grid, start = (grid, (0, 0)) if rng.random() < 0.5 else (grid[:, ::-1], (0, cols - 1))
        end = np.unravel_index(distances(grid, start).argmax(), grid.shape)
        if rng.random() < 0.5:
            start, end = end, start
    elif pattern == "walled_off":
        row, col = np.ogrid[:rows, :cols]
        grid[abs(row - end[0]) + abs(col - end[1]) == 1] = 1
    grid[start] = grid[end] = 0
    names = ("start_row", "start_col", "end_row", "end_col")
    return {"grid": grid, **dict(zip(names, (*start, *end), strict=True))}


def reference(grid, start_row, start_col, end_row, end_col):
    return {"result": distances(grid, (start_row, start_col))[end_row, end_col]}
