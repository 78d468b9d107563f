import numpy as np

from judge.problem.tolerance import FLOAT32, Approx

RADIUS, STEERING = 5, 0.05
_PER_UNIT = 8  # positions are multiples of 1/8, so a squared distance near 25 is exact
_STRIP, _AT_ONCE = 16, 128


def _half_side(draw):
    """Of a square in which an agent has about 30 neighbours, if there are many agents."""
    return 2 + 0.4 * draw.count**0.5


def _placed(draw, positions):
    agents = draw.between(-2, 2).reshape(-1, 4)
    agents[:, :2] = positions.reshape(-1, 4)[:, :2]
    return agents


def pattern_flock(draw):
    return _placed(draw, draw.between(-_half_side(draw), _half_side(draw)))


def pattern_whole_positions(draw):
    return _placed(draw, np.rint(draw.between(-_half_side(draw), _half_side(draw))))


def pattern_crowd(draw):
    return _placed(draw, draw.between(0.5, 4.5))


def pattern_corners(draw):
    inward = draw.between(-2, _half_side(draw)).clip(0)
    return _placed(draw, (draw.high - inward) * draw.rng.choice([-1, 1], draw.count))


def pattern_scattered(draw):
    """For timed calls. Every value could be a position, so every window is a valid input."""
    half_side = 2 * _half_side(draw)
    return np.rint(draw.between(-half_side, half_side) * _PER_UNIT) / _PER_UNIT


def prepare(agents, pattern):
    if pattern == "scattered":
        return {}
    agents = agents.reshape(-1, 4).copy()
    agents[:, :2] = np.rint(agents[:, :2] * _PER_UNIT) / _PER_UNIT
    return {"agents": agents}


def _neighbour_sums(agents, values, limit=RADIUS**2):
    """For each agent, the sum of `values` over the others at a squared distance below `limit`."""
    x, y = agents[:, 0].copy(), agents[:, 1].copy()
    by_x = np.argsort(x)
    sorted_x, sums = x[by_x], np.empty(values.shape)
    # Strips along y, cut into pieces. Only the agents in or just around a piece can matter to it.
    strip = max(_AT_ONCE, int(len(x) * _STRIP / (np.ptp(x) + _STRIP)))
    for first in range(0, len(x), strip):
        members = by_x[first : first + strip]
        start, end = np.searchsorted(sorted_x, x[members[[0, -1]]] + [-RADIUS - 1, RADIUS + 1])
        around, members = by_x[start:end], members[np.argsort(y[members])]
        for piece in np.array_split(members, -(-len(members) // _AT_ONCE)):
            near = around[
                (y[around] >= y[piece[0]] - RADIUS) & (y[around] <= y[piece[-1]] + RADIUS)
            ]
            squares = (x[piece, None] - x[near]) ** 2 + (y[piece, None] - y[near]) ** 2
            sums[piece] = ((squares < limit) & (piece[:, None] != near)) @ values[near]
    return sums


def _stepped(agents, sums, counts):
    old = agents[:, 2:]
    new = old + STEERING * (np.where(counts > 0, sums / counts, old) - old)
    return np.hstack([agents[:, :2] + new, new])


def reference(agents, N):
    agents = agents.reshape(N, 4)
    speeds = np.abs(agents[:, 2:])
    totals = _neighbour_sums(agents, np.hstack([agents[:, 2:], speeds, np.ones((N, 1))]))
    sums, magnitudes, counts = np.hsplit(totals, [2, 4])
    # The agent's own speed counts too, because a solution may add up differences from it.
    steering = STEERING * (counts + 8) * (magnitudes / np.maximum(counts, 1) + speeds)
    velocity = steering + 4 * speeds
    position = velocity + 4 * (np.abs(agents[:, :2]) + speeds)
    bound = FLOAT32 * np.hstack([position, velocity])
    return {"agents_next": Approx(_stepped(agents, sums, counts).ravel(), absolute=bound.ravel())}


def mistakes(agents, N):
    agents = agents.reshape(N, 4)
    values = np.hstack([agents[:, 2:], np.ones((N, 1))])
    totals = _neighbour_sums(agents, values)
    yield (
        "This is the answer that results if an agent counts as its own neighbour.",
        "Skip j == i.",
        {"agents_next": _stepped(agents, *np.hsplit(totals + values, [2])).ravel()},
    )
    inclusive = _neighbour_sums(agents, values, RADIUS**2 + 1e-9)
    yield (
        "This is the answer that results if agents exactly 5 apart are neighbours.",
        "The squared distance must be strictly below 25.",
        {"agents_next": _stepped(agents, *np.hsplit(inclusive, [2])).ravel()},
    )
    late = _stepped(agents, *np.hsplit(totals, [2]))
    late[:, :2] = agents[:, :2] + agents[:, 2:]
    yield (
        "This is the answer that results if an agent moves by its old velocity.",
        "Update the velocity first, and add the new one to the position.",
        {"agents_next": late.ravel()},
    )
