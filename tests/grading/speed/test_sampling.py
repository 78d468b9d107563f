import numpy as np

from judge.grading.speed.sampling import TIER_PAIRS, USUAL_PAIRS, is_enough, typical


def pairs_taken(noise, threshold, seconds_a_pair=0.002, ranked=True):
    rng = np.random.default_rng(0)
    own, baseline = (list(100 * (1 + noise * rng.standard_normal(2000))) for _ in range(2))
    return next(
        n
        for n in range(1, 2000)
        if is_enough(own[:n], baseline[:n], [threshold], n * seconds_a_pair, ranked=ranked)
    )


def test_noise_and_a_nearby_threshold_each_call_for_more_samples():
    assert pairs_taken(0.001, 2) == USUAL_PAIRS
    assert USUAL_PAIRS < pairs_taken(0.02, 2) < pairs_taken(0.02, 1.05)


def test_without_a_ranking_only_a_doubtful_tier_calls_for_more_samples():
    assert pairs_taken(0.005, 2, ranked=False) == TIER_PAIRS
    assert pairs_taken(0.1, 2, ranked=False) > TIER_PAIRS
    assert pairs_taken(0.02, 1.03, ranked=False) == pairs_taken(0.02, 1.03)


def test_very_slow_calls_are_sampled_three_times():
    assert pairs_taken(0.02, 2, seconds_a_pair=5) == 3


def test_neither_outliers_nor_one_quick_call_move_the_time():
    assert typical([1] + [100] * 60 + [900] * 39) == 100
