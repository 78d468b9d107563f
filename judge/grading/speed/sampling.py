"""Which of the timed calls is reported, and when there have been enough of them."""

import math
from collections.abc import Sequence

# Disturbances only ever add time, so a low quantile is steadier than the median.
QUANTILE = 0.1
LEAST_PAIRS, TIER_PAIRS, USUAL_PAIRS = 3, 16, 96
NEAR = 0.1  # of a threshold
# (the ratio's relative standard error to aim for, seconds to spend at most)
_USUAL, _NEAR_A_THRESHOLD = (0.0025, 1.0), (0.001, 3.0)
_LEAST_SECONDS = 0.25  # in place of USUAL_PAIRS, for slow calls
_TIER_SECONDS = 0.05  # in place of TIER_PAIRS
_SURE = 6  # standard errors


def rank(count: int) -> int:
    """The position, from the quickest, of the call whose time is reported."""
    return int(count * QUANTILE)


def typical(times: Sequence[float]) -> float:
    return sorted(times)[rank(len(times))]


def is_enough(
    own: Sequence[float],
    baseline: Sequence[float],
    thresholds: Sequence[float],
    seconds: float,
    *,
    ranked: bool,
) -> bool:
    """Unless the ratio will be `ranked`, it is enough that its tier is beyond doubt."""
    if len(own) < LEAST_PAIRS or (len(own) < TIER_PAIRS and seconds < _TIER_SECONDS):
        return False
    ratio, error = typical(own) / typical(baseline), math.hypot(_error(own), _error(baseline))
    distance = min((abs(ratio / threshold - 1) for threshold in thresholds), default=math.inf)
    if not ranked and _SURE * error < min(distance - NEAR / 2, NEAR):
        return True
    if len(own) < USUAL_PAIRS and seconds < _LEAST_SECONDS:
        return False
    precision, most_seconds = _NEAR_A_THRESHOLD if distance < NEAR else _USUAL
    return seconds > most_seconds or error < precision


def _error(times: Sequence[float]) -> float:
    """The quantile's relative standard error, from the times two deviations of rank around it."""
    ordered, middle = sorted(times), rank(len(times))
    reach = math.ceil(2 * math.sqrt(len(times) * QUANTILE * (1 - QUANTILE)))
    low, high = max(0, middle - reach), min(len(times) - 1, middle + reach)
    return (ordered[high] - ordered[low]) / ordered[middle] * reach / (high - low) / 2
