import numpy as np

from judge.problem.tolerance import FLOAT32

# Logits this close may swap places in float32: a subtraction and __expf each round near 200.
_TIED = 1024 * FLOAT32
# By Chernoff's bound, one count of a fair sampler is this surprising with a chance below exp(-36).
# Only the counts at the 128 drawn tokens can be the worst, on each of two sides.
_SURPRISE = 36


def pattern_two_leaders(draw):
    """Two tokens hold 3/4 of the probability, in nearly equal parts. One of them is the last."""
    values = draw.between(-0.1, 0.1)
    rest = np.log(draw.count - 2)
    values[[draw.rng.integers(draw.count - 1), -1]] = rest + 0.45, rest + 0.4
    return values


def pattern_long_tail(draw):
    """One token holds about half of the probability."""
    values = draw.between(-0.5, 0.5)
    values[draw.rng.integers(draw.count)] = np.log(draw.count)
    return values


def pattern_small_nucleus(draw):
    return draw.between(-2, 2)


def pattern_whole_vocabulary(draw):
    return draw.between(-4, 4)


def prepare(pattern):
    chosen = {"two_leaders": 0.5, "long_tail": 0.9, "small_nucleus": 0.25, "whole_vocabulary": 1}
    return {"p": [chosen[pattern]]} if pattern in chosen else {}


def _ranked(logits):
    """The tokens from the likeliest on, their logits, and the running sum of probabilities."""
    order = np.argsort(-logits, kind="stable")
    ranked = logits[order].astype(np.float64)
    sums = np.cumsum(np.exp(ranked - ranked[0]))
    return order, ranked, sums / sums[-1]


def reference(logits, p, draws):
    """Evenly spaced draws."""
    order, _, sums = _ranked(logits)
    total = sums[np.searchsorted(sums, p[0])]
    return {"sampled_token": order[np.searchsorted(sums, (np.arange(draws) + 0.5) / draws * total)]}


def _divergence(seen, chance):
    """Kullback-Leibler, between two coins."""
    sides = (seen, chance), (1 - seen, 1 - chance)
    return sum(np.where(a > 0, a * np.log(a / b), 0) for a, b in sides)


def check(logits, p, sampled_token, vocab_size, draws):
    if sampled_token.min() < 0 or sampled_token.max() >= vocab_size:
        return "A sampled token is not between 0 and vocab_size - 1."
    _, ranked, sums = _ranked(logits)
    slack = 2 * vocab_size * FLOAT32 + _TIED  # of a running sum, once divided by the total

    def mass(lowest):
        """The probability of the tokens whose logits are at least `lowest`."""
        return np.append(0, sums)[np.searchsorted(-ranked, -lowest, side="right")]

    # With rounding, the nucleus may end at any token from `early` to `late`.
    early, late = np.searchsorted(sums, [p[0] - slack, p[0] + slack]).clip(max=vocab_size - 1)
    lowest = ranked[late] - _TIED
    drawn = np.sort(logits[sampled_token].astype(np.float64))
    if drawn[0] < lowest:
        return (
            "A sampled token is not in the nucleus.",
            "Take tokens from the likeliest on, and stop as soon as their sum reaches p.",
        )

    # For each logit: the share of draws at or above it, and the least and most that its chance is.
    seen = 1 - np.searchsorted(drawn, ranked) / draws
    certain = mass(ranked[early] + _TIED)
    least = np.minimum(mass(ranked), certain) / mass(lowest) - slack
    most = mass(ranked) / (sums[early] * (1 - _TIED)) + slack
    surprising = draws * _divergence(seen, np.clip(seen, least, most)) > _SURPRISE
    if (surprising & (seen > most)).any():
        return (
            "Over many seeds, the likeliest tokens are drawn far too often.",
            "Draw at random from the whole nucleus, including the token that takes the sum past p.",
        )
    if surprising.any():
        return (
            "Over many seeds, the likeliest tokens are drawn far too seldom.",
            "A token's chance is its probability divided by the total of the nucleus.",
        )
    return None
