from pathlib import Path

import numpy as np
import pytest

from tests.sim.harness import In, Out


@pytest.fixture(scope="module")
def program(build_cuda):
    return build_cuda(Path(__file__).with_name("tensor_cores.cu"))


def matrix(rows, columns):
    """Small integers, whose products and sums are exact in every format."""
    return np.random.default_rng(rows + 100 * columns).integers(-4, 5, (rows, columns))


def halves(values):
    return In(values.astype(np.float16))


def brains(values):
    return In((values.astype(np.float32).view(np.uint32) >> 16).astype(np.uint16))


@pytest.mark.parametrize(("name", "encode"), [("f16", halves), ("bf16", brains)])
def test_wmma_multiplies(program, name, encode):
    a, b = matrix(32, 64), matrix(64, 48)
    product = Out(np.float32, (32, 48))
    run = program.call(f"twice_product_{name}", encode(a), encode(b), product, 32, 48, 64)
    assert run.findings == []
    np.testing.assert_array_equal(run.outputs[0], 2 * a @ b)


@pytest.mark.parametrize(("m", "k", "kind"), [(20, 16, "out_of_bounds"), (16, 17, "misaligned")])
def test_a_partial_tile_is_caught_at_the_load(program, m, k, kind):
    operands = halves(matrix(m, k)), halves(matrix(32, 16)), Out(np.float32, (32, 16))
    run = program.call("twice_product_f16", *operands, m, 16, k)
    assert run.kinds == [kind]
    assert run.findings[0]["line"] == program.line_of("// loads a")


def test_wmma_needs_a_whole_warp(program):
    run = program.call("half_a_warp", halves(matrix(16, 16)), Out(np.float32, 256))
    assert run.kinds == ["barrier_divergence"]


def test_an_accumulator_must_be_filled(program):
    run = program.call("unfilled", halves(matrix(16, 16)), Out(np.float32, 256))
    assert run.kinds == ["uninitialized"]


@pytest.mark.parametrize(("kept", "kinds"), [(5, []), (6, ["uninitialized"])])
def test_unwritten_rows_affect_only_their_own_rows_of_the_product(program, kept, kinds):
    a = matrix(16, 16)
    run = program.call("some_rows", halves(a), Out(np.float32, (kept, 16)), 5, kept)
    assert run.kinds == kinds
    if not kinds:
        np.testing.assert_array_equal(run.outputs[0], (a @ a)[:kept])


def test_ldmatrix_feeds_mma(program):
    a, b = matrix(16, 16), matrix(16, 8)
    run = program.call("tile_in_ptx", halves(a), halves(b), Out(np.float32, (16, 8)), 1)
    assert run.findings == []
    np.testing.assert_array_equal(run.outputs[0], a @ b)


def test_ldmatrix_takes_part_in_races(program):
    operands = halves(matrix(16, 16)), halves(matrix(16, 8)), Out(np.float32, (16, 8))
    assert "race" in program.call("tile_in_ptx", *operands, 0).kinds
