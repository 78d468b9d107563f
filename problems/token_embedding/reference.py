import numpy as np

from judge.problem.layers import normalized
from judge.problem.tolerance import Approx

WIDEN = False  # only the rows that are looked up need to be widened


def pattern_shifted(draw):
    return draw.between(1, 3)


def pattern_flat(draw):
    return draw.between(5, 10)


def prepare(token_embeddings, position_embeddings, pattern):
    """Make each row constant, so that a one-pass variance is only rounding error."""
    if pattern != "flat":
        return {}
    tables = {"token_embeddings": token_embeddings, "position_embeddings": position_embeddings}
    return {name: np.broadcast_to(table[:, :1], table.shape) for name, table in tables.items()}


def reference(token_ids, position_ids, token_embeddings, position_embeddings, gamma, beta, eps):
    sums = token_embeddings[token_ids].astype(np.float64)
    sums += position_embeddings[position_ids]
    rows = normalized(sums.reshape(token_ids.size, -1), 1, gamma, beta, eps)
    return {"output": Approx(rows.value.reshape(-1), absolute=rows.absolute.reshape(-1))}


def mistakes(token_ids, token_embeddings, position_embeddings, gamma, beta, T, P, eps):
    in_order = np.arange(T) % P
    yield (
        "This is the answer that results if token t takes row t of position_embeddings.",
        "Look the row up: it is position_ids[t].",
        reference(token_ids, in_order, token_embeddings, position_embeddings, gamma, beta, eps),
    )
