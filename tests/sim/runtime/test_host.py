import signal
from pathlib import Path

import numpy as np
import pytest

from judge.toolchain.symbols import source_lines
from tests.sim.harness import CrashError, In, Out

SOURCE = Path(__file__).with_name("host.cu")
VALUES = np.arange(7, 307, dtype=np.float32)


@pytest.fixture
def program(build_cuda):
    return build_cuda(SOURCE)


def run_case(program, name, **options):
    output = Out(np.float32, VALUES.size, "out")
    return program.call(name, In(VALUES), output, VALUES.size, **options)


@pytest.mark.parametrize("name", ["download", "managed", "callback"])
@pytest.mark.parametrize("checks", ["all", "bounds"])
def test_the_host_sees_a_result_only_after_waiting_for_it(program, name, checks):
    for _ in range(20):
        assert program.call(name, In(VALUES), 1, checks=checks).returned == VALUES[0]
        assert program.call(name, In(VALUES), 0, checks=checks).returned == -1


@pytest.mark.parametrize(
    ("name", "text"), [("download", "the download"), ("managed", "the launch")]
)
def test_work_that_nothing_waited_for_is_reported_with_its_line(program, name, text):
    frames = program.call(name, In(VALUES), 0).report["unawaited"]
    places = source_lines(program.build.library, frames)
    assert program.line_of(text) in [line for file, line in places if file.endswith("solution.cu")]
    assert "unawaited" not in program.call(name, In(VALUES), 1).report


def test_a_missing_dependency_changes_the_result_when_races_are_not_checked(program):
    assert not run_case(program, "unordered_streams", checks="bounds").outputs[0].any()


def test_a_source_may_change_while_its_stream_is_held_back(program):
    run = run_case(program, "gated_upload")
    assert (run.findings, run.outputs[0][0]) == ([], 5)


@pytest.mark.parametrize(
    ("name", "host_bytes"),
    [
        ("on_the_device", 0),
        ("on_the_host_beside_a_token_kernel", VALUES.nbytes),
        ("on_the_host_and_moved_by_a_kernel", VALUES.nbytes),
        ("on_the_host_in_managed_memory", VALUES.nbytes),
    ],
)
def test_the_report_says_how_much_of_the_output_the_host_made(program, name, host_bytes):
    run = run_case(program, name)
    np.testing.assert_array_equal(run.outputs[0], 2 * VALUES)
    assert run.report["from_host"] == {"out": host_bytes}
    assert run.report["host_read_bytes"] == host_bytes


def test_the_host_cannot_dereference_a_device_pointer(program):
    with pytest.raises(CrashError, match=f"status -{signal.SIGSEGV}"):
        run_case(program, "dereference_on_the_host")


def test_a_fault_does_not_affect_the_next_call(program):
    assert run_case(program, "fault").findings
    run = run_case(program, "on_the_device")
    assert (run.findings, run.report["launches"], run.report["unfinished"]) == ([], 1, 1)


def test_a_cooperative_grid_is_refused_only_if_no_real_gpu_could_hold_it(program):
    too_large = 720
    assert program.call("cooperative_launch", 132).returned == 0
    assert program.call("cooperative_launch", 1000).returned == too_large


def test_the_gpu_reports_what_the_judge_sets(build_cuda):
    gpu = {"name": "another GPU", "multiprocessors": 3, "warp_size": 128}
    run = build_cuda(SOURCE, gpu=gpu).call("describe_card", Out(np.int32, 3), Out(np.uint8, 16))
    assert list(run.outputs[0]) == [3, 8, 128]
    assert run.outputs[1].tobytes().rstrip(b"\0") == b"another GPU"


def test_a_wait_that_another_stream_might_end_is_unsupported_not_a_deadlock(program):
    assert "unsupported" in program.call("wait_for_a_later_kernel", 1).kinds
    assert program.call("wait_for_a_later_kernel", 0).kinds == ["deadlock"]


@pytest.mark.parametrize(("heap_mib", "granted"), [(8, 0), (32, 1)])
def test_malloc_in_a_kernel_keeps_to_the_limit_that_the_host_set(program, heap_mib, granted):
    assert program.call("allocate_16_mib", Out(np.int32, 1), heap_mib).outputs[0] == granted
