import math


def harness(call, repeats):
    stream = call.stream()
    trace = call.solve(stream=stream)
    for step in trace.of_kind("kernel"):
        if step.stream != stream:
            message = "A kernel does not run in the stream that solve was given."
            advice = "Name the stream in the launch: <<<blocks, threads, 0, stream>>>."
            call.reject("rule_violation", message, advice, step)
    if not trace.timings:
        call.reject("rule_violation", *no_timing(trace))
    # solve may read other times too, such as that of the warm-up.
    faults = [fault(trace, timing, repeats) for timing in trace.timings]
    if all(faults):
        call.reject(*faults[-1])
    call.demand_released(trace)
    call.wait(stream)


def no_timing(trace):
    records = trace.of_kind("record")
    if len(records) < 2:
        message = "solve does not time its launches with two events."
        advice = "A launch only queues the kernel. Record an event before and after the launches."
        return message, advice, next(iter(trace.of_kind("kernel")), None)
    message = "solve records events, but no call of cudaEventElapsedTime succeeded."
    advice = (
        "Wait for the second event with cudaEventSynchronize before you read the time. "
        "Create the events without cudaEventDisableTiming."
    )
    return message, advice, records[-1]


def fault(trace, timing, repeats):
    """The arguments of call.reject, or None if this is the timing that the statement asks for."""
    first, last = trace.steps.index(timing.start), trace.steps.index(timing.end)
    between = trace.steps[first + 1 : last]
    timed = [step for step in between if step.kind == "kernel"]
    if not timing.awaited:
        message = "solve reads the time without waiting for the events."
        advice = "Wait for the second event with cudaEventSynchronize before you read the time."
        return "rule_violation", message, advice, timing.step
    if last < first:
        message = "cudaEventElapsedTime was given the later event first."
        advice = "Its arguments are the result, the earlier event and the later event."
        return "rule_violation", message, advice, timing.step
    if len(timed) != repeats:
        message = f"The number of launches between the events is {len(timed)}, and not {repeats}."
        advice = "Put all the timed launches between one pair of events, and the warm-up before it."
        return "rule_violation", message, advice, timing.end
    if not (warm_ups := [step for step in trace.steps[:first] if step.kind == "kernel"]):
        message = "No warm-up launch comes before the first event."
        advice = "The first launch of a kernel is slower than the others. Launch it once untimed."
        return "rule_violation", message, advice, timing.start
    starts_in_order = timing.start.follows(warm_ups[-1]) and timed[0].follows(timing.start)
    if not (starts_in_order and timing.end.follows(timed[-1])):
        message = "This event is not in order with the kernels, so it does not time them."
        advice = "Record it in the stream of the kernels: cudaEventRecord(event, stream)."
        return "rule_violation", message, advice, timing.end if starts_in_order else timing.start
    for step in between:
        waits = step.blocks and not step.name.endswith("Query")
        if waits or step.kind in ("copy", "fill", "graph", "callback"):
            message = f"solve calls {step.called} between the events, which adds to the time."
            advice = "Put only the launches between the events. Wait after the second record."
            return "rule_violation", message, advice, step
    if not math.isclose(trace.returned, timing.milliseconds / repeats, rel_tol=1e-5):
        message = "solve does not return the time between the events divided by repeats."
        advice = "cudaEventElapsedTime gives milliseconds for all the launches together."
        return "wrong_answer", message, advice, timing.step
    return None
