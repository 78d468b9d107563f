from pathlib import Path

import numpy as np
import pytest

from tests.sim.harness import In, Out


@pytest.fixture(scope="module")
def program(build_cuda):
    return build_cuda(Path(__file__).with_name("kernels.cu"))


def floats(digits):
    return np.frombuffer(bytes.fromhex("".join(digits)), np.float32).tolist()


def reversal(blocks, wait):
    values = np.arange(64 * blocks, dtype=np.float32)
    return "reversed", In(values, "in"), Out(np.float32, values.size, "out"), blocks, wait


def test_there_is_no_trace_unless_it_is_asked_for(program):
    program.trace(*reversal(1, 1))
    assert "trace" not in program.call(*reversal(1, 1)).report


def test_each_access_has_its_cells_values_line_and_phase(program):
    _, trace = program.trace(*reversal(2, 1))
    assert trace.complete and not trace.offences
    (launch,) = trace.launches
    assert (launch.kernel, launch.grid, launch.block) == ("reverse", (2, 1, 1), (64, 1, 1))
    assert [place.line for place in launch.barriers["1"]] == [program.line_of("// wait")]
    fill, drain = program.line_of("// fill"), program.line_of("// drain")
    warp = [a for a in trace.accesses if (a.block, a.warp) == (1, 0)]
    assert [
        (
            trace.arrays[a.array].name,
            a.verb,
            a.phase,
            a.place.line,
            a.offsets[1] // 4,
            floats(a.values)[1],
        )
        for a in warp
    ] == [
        ("in", "read", 0, fill, 65, 65),
        ("tile", "write", 0, fill, 1, 65),
        ("tile", "read", 1, drain, 62, 126),
        ("out", "write", 1, drain, 65, 126),
    ]
    assert floats(launch.contents[str(warp[0].array)]) == list(range(128))


@pytest.mark.parametrize(("step", "sectors", "passes"), [(1, 4, 1), (2, 8, 2), (32, 32, 32)])
def test_sectors_and_passes_follow_the_stride(program, step, sectors, passes):
    _, trace = program.trace("strided", In(np.ones(1024, np.float32)), Out(np.float32, 32), step)
    assert [(a.needed, a.ideal) for a in trace.accesses[:2]] == [(sectors, 4), (passes, 1)]


def test_a_race_names_both_accesses_to_one_cell(program):
    run, trace = program.trace(*reversal(1, 0))
    assert run.kinds == ["race"]
    ((read, write),) = (offence.culprits for offence in trace.offences)
    assert (read.verb, read.place.line) == ("read", program.line_of("// drain"))
    assert (write.verb, write.place.line) == ("write", program.line_of("// fill"))
    assert read.offset == write.offset == 4 * write.thread == 4 * (63 - read.thread)
    for culprit in (read, write):
        access = trace.accesses[culprit.access]
        assert (access.warp, access.offsets[culprit.thread % 32]) == (
            culprit.thread // 32,
            read.offset,
        )


@pytest.mark.parametrize("most", [100, 3])
def test_an_overrun_is_marked_even_after_the_trace_has_stopped(program, most):
    _, trace = program.trace("numbered", Out(np.int32, 300, "out"), 10, accesses=most)
    assert (trace.complete, len(trace.accesses)) == (most > 10, min(most, 10))
    ((culprit,),) = (offence.culprits for offence in trace.offences)
    assert (culprit.block, culprit.thread, culprit.offset) == (9, 12, 1200)
    assert (trace.arrays[culprit.array].name, culprit.access) == ("out", 9 if most > 10 else None)


def test_tracing_keeps_the_order_in_which_the_judge_runs_warps(program):
    call = "tickets", Out(np.int32, 64), 1
    plain = program.call(*call).outputs[0].tolist()
    assert plain != sorted(plain)
    assert program.trace(*call)[0].outputs[0].tolist() == plain


def test_launches_and_contents_are_bounded_and_the_call_runs_on(program):
    call = "tickets", Out(np.int32, 64), 5
    run, trace = program.trace(*call, launches=2, content_bytes=300)
    assert sorted(run.outputs[0]) == list(range(64))
    assert not trace.complete
    assert [launch.has_contents for launch in trace.launches] == [True, False]
