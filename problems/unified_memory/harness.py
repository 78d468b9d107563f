import ctypes


def harness(call, output):
    trace = call.solve()
    made = trace.holder(trace.returned)
    advice = "Return the pointer that cudaMallocManaged gave, and let the caller free it."
    if not made:
        call.reject("wrong_answer", "solve did not return the start of a live allocation.", advice)
    call.release(trace, made.handle)
    if made.resource != "managed":
        call.reject("rule_violation", f"solve returned memory from {made.called}.", advice, made)
    if made.bytes < output.bytes:
        message = f"The returned array has {made.bytes} bytes, but needs {output.bytes}."
        call.reject("memory_error", message, "Sizes are in bytes, not elements.", made)
    call.demand_finished(trace)
    ctypes.memmove(output.address, made.handle, output.bytes)
    call.demand_released(trace)
