"""Every block runs, and a sample of them is checked for races and unwritten values."""

from pathlib import Path

import numpy as np
import pytest

from tests.sim.harness import In, Out

X = np.random.default_rng(3).random(1 << 19, np.float32)


@pytest.fixture(scope="module")
def program(build_cuda):
    return build_cuda(Path(__file__).with_name("checked.cu"))


def call(program, name, **options):
    options = {"checks": "sampled", "threads": 2, **options}
    return program.call(name, In(X, "in"), Out(np.float32, X.size, "out"), X.size, **options)


@pytest.mark.parametrize(
    ("name", "kind", "variant"),
    [
        ("race_on_the_second_lap", "race", "warps_in_shared"),
        ("race_in_a_small_grid", "race", "warps_in_shared"),
        ("race_between_the_last_two_blocks", "race", "blocks"),
        ("race_between_kernels_in_two_streams", "race", "streams"),
        ("race_between_a_copy_and_a_kernel", "race", "streams"),
        ("unwritten_value_in_the_output", "uninitialized", "shared"),
    ],
)
def test_the_sample_shows_what_the_bounds_checks_miss(program, name, kind, variant):
    first, *_ = call(program, name).findings
    assert (first["kind"], first["variant"]) == (kind, variant)
    assert call(program, name, checks="bounds").findings == []


def test_a_race_on_the_second_lap_names_both_lines(program):
    first, *_ = call(program, "race_on_the_second_lap").findings
    lines = {program.line_of("// fill tile"), program.line_of("// read tile")}
    assert {first["line"], first["other_line"]} == lines


def test_blocks_outside_the_sample_get_the_bounds_checks(program):
    assert call(program, "overrun_outside_the_sample").kinds == ["out_of_bounds"]


def test_the_advice_for_a_fixed_scratch_array_names_its_size(program):
    (finding,) = call(program, "fixed_scratch").findings
    assert "partial_sums has a fixed size" in finding["advice"]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("right_laps", X.reshape(-1, 128)[:, ::-1].ravel()),
        ("right_after_overwriting_garbage", X),
        ("right_through_a_chain_of_blocks", np.full(500, X[0])),
        ("right_with_data_from_unchecked_blocks", X),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_unchecked_blocks_do_causes_no_finding(program, name, expected, seed):
    run = call(program, name, seed=seed)
    assert (run.findings, run.report["skipped_blocks"], run.report["known"]) == ([], 0, None)
    np.testing.assert_array_equal(run.outputs[0][: expected.size], expected)


def test_each_block_runs_exactly_once(program):
    sampled, plain = (
        call(program, "right_with_data_from_unchecked_blocks", checks=checks).report
        for checks in ("sampled", "bounds")
    )
    assert sampled["warp_instructions"] == plain["warp_instructions"]
