import ctypes


def harness(call, output, N, chunk):
    chunks = range(-(-N // chunk))
    notices = []

    def contents(k):
        return ctypes.string_at(output.address + 4 * k * chunk, 4 * min(chunk, N - k * chunk))

    def ready(k):
        notices.append((k, contents(k) if k in chunks else None))

    stream = call.stream()
    call.hold(stream)
    scratch = call.allocate(output.bytes)
    trace = call.solve(scratch=scratch, ready=call.callback(ready, "int32"), stream=stream)
    call.demand_queued(trace, stream)
    call.demand_released(trace)
    call.wait(stream)

    queued = next(iter(trace.of_kind("callback")), None)
    dangling = "Does the host function's data point to a variable that changes or ends too early?"
    for k, _ in notices:
        if k not in chunks:
            message = f"ready({k}) was called, but the chunks are 0 to {chunks[-1]}."
            call.reject("wrong_answer", message, dangling, queued)
    for k in chunks:
        if (times := sum(k == called for called, _ in notices)) != 1:
            advice = dangling if times else "Queue a host function for every chunk, even the last."
            call.reject("wrong_answer", f"ready({k}) was called {times} times.", advice, queued)
    for k, seen in notices:
        if seen != contents(k):
            message = f"ready({k}) was called before chunk {k} had reached output."
            advice = "Call it from a host function, queued after the copy in the same stream."
            call.reject("race", message, advice, queued)
