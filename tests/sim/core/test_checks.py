from pathlib import Path

import numpy as np
import pytest

from tests.sim.harness import In, Out

X = np.arange(1, 257, dtype=np.float32)


@pytest.fixture(scope="module")
def program(build_cuda):
    return build_cuda(Path(__file__).with_name("checks.cu"))


def call(program, name, n=X.size, **options):
    return program.call(name, In(X, "in"), Out(np.float32, X.size, "out"), n, **options)


def errors(run):
    return [finding for finding in run.findings if finding["severity"] == "error"]


def test_bytes_that_the_compiler_added_to_a_load_neither_race_nor_overrun(program):
    assert "used_bytes_mask" in program.ptx
    run = call(program, "widened_load")
    assert errors(run) == []
    np.testing.assert_array_equal(run.outputs[0][:64], 3 * X[:64])


@pytest.mark.parametrize("checks", ["all", "bounds"])
def test_the_other_bytes_of_a_widened_load_are_checked(program, checks):
    (finding,) = call(program, "widened_overrun", checks=checks).findings
    assert finding["message"] == "Thread 64 of block 0 reads in[256], but in has 256 elements."
    assert finding["line"] == program.line_of("// overrun")


@pytest.mark.parametrize(
    ("name", "one", "other"),
    [
        ("byte_of_a_vector", "// wide", "// narrow"),
        ("write_after_many_reads", "// early read", "// late write"),
        ("block_fence", "// publish", "// collect"),
        ("last_thread_reads_total", "// contribute", "// peek"),
        ("racing_index", "// set order", "// use order"),
    ],
)
def test_a_race_is_the_only_finding_and_names_both_lines(program, name, one, other):
    (finding,) = call(program, name).findings
    assert finding["kind"] == "race"
    assert {finding["line"], finding["other_line"]} == {program.line_of(x) for x in (one, other)}


def test_the_holder_of_the_last_ticket_may_read_the_parts_and_reset_the_counter(program):
    run = call(program, "device_fence")
    assert (run.findings, run.outputs[0][0]) == ([], X[:8].sum())


def test_an_unset_variable_is_found_after_the_compiler_folds_it_to_nan(program):
    (finding,) = call(program, "folded_sum").findings
    assert (finding["kind"], finding["line"]) == ("uninitialized", program.line_of("// folded"))
    assert "out[0]" in finding["message"]


ROUTES = {
    "copied": 1024,
    "moved": 1024,
    "staged": 1024,
    "as_argument": 4,
    "managed": 400,
    "scaled": 0,
    "managed_by_device": 0,
}


@pytest.mark.parametrize("route", ROUTES)
def test_a_value_from_the_host_stays_one_until_a_kernel_computes_with_it(program, route):
    run = call(program, "from_host", list(ROUTES).index(route))
    assert run.findings == []
    assert run.report["from_host"] == {"out": ROUTES[route]}


@pytest.mark.parametrize(
    ("kibibytes", "fails", "kinds"),
    [(163, False, []), (164, True, ["unsupported"]), (227, True, ["unsupported"]), (228, True, [])],
)
def test_shared_memory_that_only_hopper_has_is_unsupported(program, kibibytes, fails, kinds):
    run = program.call("opt_in", kibibytes)
    assert (run.returned != 0, run.kinds) == (fails, kinds)
