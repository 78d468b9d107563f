SHORTEST, PIECES = 4096, 4


def harness(call, input, N):
    trace = call.solve()
    call.demand_finished(trace)
    call.demand_released(trace)
    if N < SHORTEST:
        return
    copies = [step for step in trace.work if step.kind == "copy" and step.source != step.to]
    for way, pieces in (
        ("to the device", [copy for copy in copies if copy.to == "device"]),
        ("back", [copy for copy in copies if copy.source == "device"]),
    ):
        advice = f"Split it into {PIECES} or more chunks of about equal size."
        if len(pieces) < PIECES:
            message = f"The data is copied {way} in {len(pieces)} of the {PIECES} pieces needed."
            call.reject("rule_violation", message, advice, pieces[0] if pieces else None)
        for piece in pieces:
            if 2 * piece.bytes > input.bytes:
                call.reject(
                    "rule_violation", f"One copy takes most of the data {way}.", advice, piece
                )
    kernels = [step for step in trace.work if step.kind == "kernel"]
    alone = [kernel for kernel in kernels if not any(map(kernel.overlaps, copies))]
    if 2 * len(alone) > len(kernels):
        message = f"{len(alone)} of the {len(kernels)} launches cannot overlap with any copy."
        call.reject("rule_violation", message, why_no_overlap(trace, kernels), alone[0])


def why_no_overlap(trace, kernels):
    between = trace.steps[trace.steps.index(kernels[0]) : trace.steps.index(kernels[-1])]
    if waits := [step for step in between if step.blocks]:
        return f"{waits[0].called} makes the host wait between chunks. Wait once, at the end."
    if any(step.stream == 0 for step in trace.work):
        return "Work in the default stream waits for the other streams. Name a stream in each call."
    return "Work in one stream runs in order. Give neighbouring chunks different streams."
