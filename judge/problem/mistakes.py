"""Wrong answers that common mistakes give, for the `mistakes` function of a reference.py."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from judge.problem.patterns import Values

Head = tuple[Values, Values, Values]  # Q, K and V, each a matrix

_TILES = (1, 2, 4, 8, 16, 32, 64, 128)
_REMEDY = "When the maximum rises from old to new, multiply both by exp(old - new)."
_MISSED = {
    (False, True): "the running sum of weighted values is not rescaled, but only the total",
    (True, False): "the running total of the weights is not rescaled, but only the weighted sum",
    (False, False): "neither the running sum of weighted values nor the total is rescaled",
}


def missed_rescaling(
    heads: Sequence[Head], join: Callable[[list[Values]], Values], *, causal: bool = False
) -> Iterator[tuple[str, str, dict[str, Values]]]:
    """For attention that takes the keys a tile at a time. `join` makes `output` of the heads'."""
    for tile in (tile for tile in _TILES if tile < len(heads[0][1])):
        for (sums, total), missed in _MISSED.items():
            output = join([_online(head, tile, sums, total, causal) for head in heads])
            yield f"This is the answer that results if {missed}.", _REMEDY, {"output": output}


def _online(head: Head, tile: int, sums: bool, total: bool, causal: bool) -> Values:
    """`sums` and `total` say which of the two is rescaled, as both should be."""
    Q, K, V = head
    scores = Q @ K.T / np.sqrt(K.shape[1])
    if causal:
        scores[np.triu_indices_from(scores, 1)] = -np.inf
    ends = np.minimum((np.arange(len(K)) // tile + 1) * tile, len(K)) - 1
    right = np.exp(scores - scores.max(axis=1, keepdims=True))
    stale = np.exp(scores - np.maximum.accumulate(scores, axis=1)[:, ends])
    answer: Values = (right if sums else stale) @ V
    answer /= (right if total else stale).sum(axis=1, keepdims=True)
    return answer
