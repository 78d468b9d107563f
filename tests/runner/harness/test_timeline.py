import ctypes

import pytest

from judge.runner.worker.harness.timeline import DEFAULT, Timeline
from judge.runner.worker.harness.trace import Step, Trace

A, B, FREE, EVENT = 16, 32, 48, 64


@pytest.fixture
def timeline():
    made = Timeline()
    for stream in (A, B, FREE):
        made.create(stream, non_blocking=stream == FREE)
    return made


@pytest.mark.parametrize(
    ("streams", "ordered"),
    [
        ((A, A), True),
        ((A, B), False),
        ((A, DEFAULT), True),
        ((DEFAULT, A), True),
        ((A, DEFAULT, B), True),
        ((FREE, DEFAULT), False),
        ((DEFAULT, FREE), False),
    ],
)
def test_the_default_stream_orders_only_the_blocking_ones(timeline, streams, ordered):
    (first, _), *_, (_, ahead) = (timeline.submit(stream) for stream in streams)
    assert bool(ahead & first) == ordered


def test_a_wait_refers_to_the_latest_record_before_it(timeline):
    before, _ = timeline.submit(A)
    timeline.await_event(FREE, EVENT)
    record, _ = timeline.record(EVENT, A)
    timeline.submit(A)
    timeline.await_event(B, EVENT)
    timeline.record(EVENT, A)
    assert (timeline.ahead_in(FREE), timeline.ahead_in(B)) == (0, before | record)


def test_what_the_host_waited_for_precedes_all_later_work(timeline):
    (a, _), (b, _) = timeline.submit(A), timeline.submit(B)
    timeline.finish_stream(A)
    assert (timeline.is_finished(a), timeline.is_finished(b)) == (True, False)
    assert timeline.ahead_in(FREE) == a


def test_a_reused_handle_is_a_new_stream_whose_old_work_still_counts(timeline):
    old, _ = timeline.submit(A)
    timeline.create(A, non_blocking=True)
    assert (timeline.ahead_in(A), timeline.ahead_in(DEFAULT)) == (0, old)


@pytest.mark.parametrize(("stream", "waits"), [(FREE, True), (FREE, False), (DEFAULT, True)])
def test_a_timing_says_what_lies_between_its_events(timeline, stream, waits):
    trace, stop, read = Trace(timeline, lambda _: "device"), EVENT + 1, ctypes.c_float(1.5)
    calls = [("EventRecord", EVENT, stream), ("LaunchKernel", *[0] * 7, FREE)]
    calls += [("EventRecord", stop, stream), *[("EventSynchronize", stop)] * waits]
    for name, *words in [*calls, ("EventElapsedTime", ctypes.addressof(read), EVENT, stop)]:
        trace.add(Step(name, name, []), words)
    (timing,), (kernel,) = trace.timings, trace.work
    assert (timing.milliseconds, timing.awaited) == (1.5, waits)
    assert kernel.follows(timing.start) == timing.end.follows(kernel) == (stream == FREE)
