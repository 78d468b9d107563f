import numpy as np

from judge.problem.tolerance import rounded

WIDEN = False


def scaled(X, S, tile):
    Y = np.empty_like(X)
    for band, scales in enumerate(S):
        rows = slice(band * tile, (band + 1) * tile)
        np.multiply(X[rows], np.repeat(scales, tile)[: X.shape[1]], out=Y[rows])
    return Y


def reference(X, S, TILE_SIZE):
    return {"Y": rounded(scaled(X, S, TILE_SIZE))}


def mistakes(X, S, N, TILE_SIZE):
    down, across = S.shape
    if N % TILE_SIZE and down > 1:
        wrong = S.reshape(-1)[np.arange(down)[:, None] * (across - 1) + np.arange(across)]
        yield (
            "This is the answer that results if a row of S is taken to have N / TILE_SIZE scales.",
            "Round up. The narrow tile at the right edge has a scale too.",
            {"Y": scaled(X, wrong, TILE_SIZE)},
        )
