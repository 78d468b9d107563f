import pytest

from judge.report.wording import duration, tier_line
from judge.result import Speed


@pytest.mark.parametrize(
    ("microseconds", "said"),
    [(0.25, "0.25 us"), (999.4, "999 us"), (999.7, "1 ms"), (12_345, "12.3 ms"), (999_700, "1 s")],
)
def test_a_duration_has_three_digits_in_the_unit_that_suits_it(microseconds, said):
    assert duration(microseconds) == said


@pytest.mark.parametrize(
    ("ratio", "said"),
    [(0.9, "Tier: pass. The next, tiled, needs a ratio of 0.75."), (0.5, "Tier: pass.")],
)
def test_the_next_tiers_ratio_is_named_only_if_it_was_missed(ratio, said):
    speed = Speed(ratio, "pass", True, ratio, 1, {"pass": 2, "tiled": 0.75}, {"N": 1}, 1, False)
    assert tier_line(speed) == said
