"""The layers' bounds admit float32 done in its least accurate sound way, and refuse real bugs."""

import numpy as np
import pytest

from judge.problem import layers
from judge.problem.tolerance import Approx, compare

EPS = np.float32(1e-5)


def passes(expected, got):
    bound = np.broadcast_to(expected.absolute, expected.value.shape)
    flat = Approx(expected.value.reshape(-1), bound.reshape(-1))
    return compare(flat, got.astype(np.float32).reshape(-1)).wrong.size == 0


def draw(low, high, *shape, seed=0):
    return np.random.default_rng(seed).uniform(low, high, shape).astype(np.float32)


def wide(*arrays):
    return [array.astype(np.float64) for array in arrays]


def one_pass_norm(x, axis, divisor):
    def running_sum(terms):
        return np.cumsum(terms, axis, dtype=np.float32).take([-1], axis)

    mean = running_sum(x) / x.shape[axis]
    variance = (running_sum(x * x) / x.shape[axis] - mean * mean) * x.shape[axis] / divisor
    return (x - mean) / np.sqrt(variance + EPS)


@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.parametrize("length", [1, 2, 3, 33, 4096])
def test_a_one_pass_variance_passes_and_an_unbiased_one_does_not(axis, length):
    x = np.moveaxis(draw(1, 3, 200, length), 1, axis)
    scale, shift = draw(0.1, 10, x.shape[1]), draw(-2, 2, x.shape[1], seed=1)
    expected = layers.normalized(*wide(x), axis, *wide(scale, shift), float(EPS))
    assert passes(expected, one_pass_norm(x, axis, length) * scale + shift)
    if 1 < length < 100:
        assert not passes(expected, one_pass_norm(x, axis, length - 1) * scale + shift)


@pytest.mark.parametrize("whole", [False, True])
def test_the_transform_gives_what_the_direct_sum_gives(monkeypatch, whole):
    image, kernel = wide(draw(-4095, 4095, 128, 141), draw(-2, 2, 4, 7))
    if whole:
        image, kernel = np.rint(image), np.rint(kernel)
    direct = layers.correlated(image, kernel)
    assert direct.value[5, 9] == pytest.approx((image[5:9, 9:16] * kernel).sum())
    monkeypatch.setattr(layers, "_DIRECT_PRODUCTS", 0)
    transformed = layers.correlated(image, kernel)
    np.testing.assert_allclose(transformed.value, direct.value, rtol=0, atol=0 if whole else 1e-8)
    assert not passes(transformed, direct.value + 1)


def online_attention(Q, K, V, causal=False, window=None, sinks=0, slope=0.0):
    top = np.full((len(Q), 1), np.finfo(np.float32).min)
    total, sums = np.zeros_like(top), np.zeros_like(Q)
    for j, (key, value) in enumerate(zip(K, V, strict=True)):
        score = np.cumsum(Q * key, axis=1)[:, -1:] / np.float32(np.sqrt(len(key)))
        distance = np.arange(len(Q), dtype=np.float32)[:, None] - j
        score += np.float32(slope) * distance
        if causal:
            score[:j] = -np.inf
        if window is not None:
            score[(distance < -window) | ((distance > window) & (j >= sinks))] = -np.inf
        old, top = top, np.maximum(top, score)
        total = total * np.exp(old - top) + np.exp(score - top)
        sums = sums * np.exp(old - top) + np.exp(score - top) * value
    return sums / total


@pytest.mark.parametrize("causal", [False, True])
@pytest.mark.parametrize(("low", "high"), [(-2, 2), (-10, 10), (6, 10)])
@pytest.mark.parametrize(("tokens", "d"), [(600, 3), (40, 128)])
def test_an_online_softmax_passes_and_the_other_mask_does_not(causal, low, high, tokens, d):
    Q, K, V = draw(low, high, 3, tokens, d)
    expected = layers.attended(*wide(Q, K, V), causal=causal)
    assert passes(expected, online_attention(Q, K, V, causal))
    assert not passes(expected, online_attention(Q, K, V, not causal))


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ({"window": 5}, {"window": 6}),
        ({"window": 0}, {"window": 1}),
        ({"window": 70, "causal": True}, {"window": 70}),
        ({"window": 9, "causal": True, "sinks": 3}, {"window": 9, "causal": True, "sinks": 2}),
        ({"slope": -0.9}, {"slope": 0.9}),
        ({"slope": 0.01}, {"slope": 0.0}),
    ],
)
def test_a_window_sinks_and_a_slope_are_told_from_their_neighbours(right, wrong):
    Q, K, V = draw(-2, 2, 3, 700, 4)
    expected = layers.attended(*wide(Q, K, V), **right)
    assert passes(expected, online_attention(Q, K, V, **right))
    assert not passes(expected, online_attention(Q, K, V, **wrong))


def test_a_block_passes_with_running_sums_and_not_with_half_weights():
    def running_product(rows, matrix):
        return np.cumsum(rows[:, :, None] * matrix, axis=1, dtype=np.float32)[:, -1]

    def mlp(x, up, down, product):
        return product(np.tanh(product(x, up)), down)

    x, up, down = draw(-1, 1, 4, 256), draw(-0.1, 0.1, 256, 2048), draw(-0.05, 0.05, 2048, 256)
    expected = layers.residual_sum([*wide(x), mlp(*wide(x, up, down), np.matmul)], 256 + 2048)
    assert passes(expected, x + mlp(x, up, down, running_product))
    assert not passes(expected, x + mlp(x, up, down.astype(np.float16), np.matmul))
