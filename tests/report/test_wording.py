import pytest

from judge.report.wording import duration


@pytest.mark.parametrize(
    ("microseconds", "said"),
    [(0.25, "0.25 us"), (999.4, "999 us"), (999.7, "1 ms"), (12_345, "12.3 ms"), (999_700, "1 s")],
)
def test_a_duration_has_three_digits_in_the_unit_that_suits_it(microseconds, said):
    assert duration(microseconds) == said
