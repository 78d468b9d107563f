import numpy as np

WIDEN = False
STEPS = 64  # in a weight of 1. With weights up to 100, a float32 holds every path's length exactly.


# These only name the patterns. prepare builds the input.
def pattern_sparse(draw):
    return draw.between(0, 100)


def pattern_chain(draw):
    return draw.between(0, 100)


def prepare(N, rng, pattern):
    def weights(*shape):
        return rng.integers(100 * STEPS, size=shape, endpoint=True) / STEPS

    if pattern == "chain":
        edges, order = np.zeros((N, N), bool), rng.permutation(N)
        edges[order[:-1], order[1:]] = True
    else:
        edges = rng.random((N, N)) < {"sparse": 2 / (N + 2), "negative": 0.2}.get(pattern, 0.5)
    dist = np.where(edges, weights(N, N), np.inf)
    if pattern == "negative":  # the heights cancel along a cycle, so no cycle becomes negative
        heights = weights(N)
        dist += heights[:, None] - heights
    np.fill_diagonal(dist, 0)
    return {"dist": dist}


def reference(dist, N):
    output, through = dist.copy(), np.empty_like(dist)
    for k in range(N):
        np.add(output[:, k, None], output[k], out=through)
        np.minimum(output, through, out=output)
    return {"output": output}


def mistakes(dist, N):
    output = dist.copy()
    for k in range(N):
        np.minimum(output, dist[:, k, None] + dist[k], out=output)
    yield (
        "Only paths of one or two edges were found.",
        "Step k must read the distances that the earlier steps wrote, not the input.",
        {"output": output},
    )
