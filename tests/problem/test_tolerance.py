"""Every sound float32 method passes every case, and each shortcut fails one."""

import functools

import numpy as np
import pytest

from judge.grading.correctness.suite import TestSuite
from judge.problem.case_spec import CaseSpec
from judge.problem.catalogue import find_problem
from judge.problem.tolerance import Approx, compare, rounded

F32 = np.float32


@functools.cache
def plan(slug):
    return TestSuite(find_problem(slug), 11)


def passes(slug, method, cases=None):
    with np.errstate(all="ignore"):
        return all(
            not compare(*case.expected.values(), F32(method(**case.inputs)).ravel()).wrong.size
            for case in cases or plan(slug).small_cases()
        )


def in_order(values):
    return np.cumsum(values, dtype=F32)[-1]


def softmax(input, total=in_order, exp=np.exp):
    terms = exp(input - input.max())
    return terms / total(terms)


def softmax_by_logarithm(input):
    return np.exp(input - (input.max() + np.log(in_order(np.exp(input - input.max())))))


def tf32(values):
    return (values.view(np.uint32) & 0xFFFFE000).view(F32)


@pytest.mark.parametrize(
    ("slug", "method"),
    [
        ("reduction", lambda input: in_order(input)),
        ("reduction", lambda input: in_order(np.sort(input))),
        ("reduction", lambda input: input.sum()),
        ("softmax", softmax),
        ("softmax", lambda input: softmax(input, exp=lambda x: np.exp2(x * F32(1.442695)))),
        ("softmax", softmax_by_logarithm),
        ("matrix_multiplication", lambda A, B: A @ B),
    ],
)
def test_sound_methods_pass(slug, method):
    assert passes(slug, method)


@pytest.mark.parametrize(
    ("slug", "method"),
    [
        ("vector_add", lambda A, B: A.astype(np.float16) + B.astype(np.float16)),
        ("reduction", lambda input: input.astype(np.float16).sum(dtype=F32)),
        ("softmax", lambda input: np.exp(input) / np.exp(input).sum()),
        ("matrix_multiplication", lambda A, B: tf32(A) @ tf32(B)),
    ],
)
def test_shortcuts_fail(slug, method):
    assert not passes(slug, method)


def tree_scan(factors, offsets):
    """Kogge and Stone's scan of h = factor * h + offset, along each row."""
    factors, offsets = factors.copy(), offsets.copy()
    for level in range((offsets.shape[1] - 1).bit_length()):
        distance = 1 << level
        offsets[:, distance:] += factors[:, distance:] * offsets[:, :-distance]
        factors[:, distance:] *= factors[:, :-distance].copy()
    return offsets


def advantages_by_tree(rewards, values, gamma, lam):
    deltas = rewards - values
    deltas[:, :-1] += F32(gamma) * values[:, 1:]
    return tree_scan(np.full_like(deltas, F32(gamma) * F32(lam)), deltas[:, ::-1])[:, ::-1]


@pytest.mark.parametrize(
    ("slug", "length", "method"),
    [
        ("linear_recurrence", "L", lambda a, x: tree_scan(a, x)),
        ("gae_scan", "S", advantages_by_tree),
    ],
)
def test_a_tree_scan_passes_with_room_to_spare_but_not_from_half_inputs(slug, length, method):
    """One of four million elements is unlucky at every level."""
    case = plan(slug).case(CaseSpec.of({"B": 64, length: 2**16}, "uniform", 1))
    given = {**case.scalars, **case.inputs}
    halves = {name: F32(np.float16(values)) for name, values in given.items()}
    assert compare(*case.expected.values(), method(**given).ravel()).worst < 0.5
    assert compare(*case.expected.values(), method(**halves).ravel()).worst > 1


def test_one_element_lost_from_the_longest_sum_fails():
    case = plan("reduction").case(CaseSpec.of({"N": 2**26}, "integers", 1))
    assert passes("reduction", lambda input: in_order(input), [case])
    assert not passes("reduction", lambda input: input[:-1].sum(), [case])


def test_lower_precision_fails_on_the_timed_matrices_too():
    case = plan("matrix_multiplication").case(
        CaseSpec.of({"M": 8, "N": 2048, "K": 8}, "integers", 1)
    )
    assert not passes("matrix_multiplication", lambda A, B: tf32(A) @ tf32(B), [case])


def test_nan_infinity_underflow_and_exact_values():
    truth = np.array([1, 1, 1e-40, 0, np.inf])
    assert compare(rounded(truth), F32([np.nan, np.inf, 0, -0.0, np.inf])).wrong.tolist() == [0, 1]
    assert compare(Approx(truth), F32([1, 1.0000001, 0, 0, np.inf])).wrong.tolist() == [1, 2]
    big = np.array([2**62, 5])
    assert compare(Approx(big), np.array([2**62 + 1, 5])).wrong.tolist() == [0]
