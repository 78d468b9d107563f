import itertools

SHORT = 300  # up to this length, every call fails in turn
LONGEST, FIRST_CALLS = 2**20, 16  # a solution may have a separate path for long inputs


def calls_to_fail(N):
    """The index of the call that fails in each attempt. None means that no call fails."""
    if N <= SHORT:
        return itertools.count()
    return [*range(FIRST_CALLS), None] if N == LONGEST else [None]


def harness(call, N):
    for index in calls_to_fail(N):
        attempt = call.solve_failing(index)
        trace, failed = attempt.trace, attempt.failed
        advice = "Check the status of every call, and return the first one that is an error."
        if failed and "Launch" in failed.name:
            advice = "A launch returns nothing. Call cudaGetLastError() right after it."
        if attempt.ignored:
            message = f"solve went on to {attempt.ignored.called} after {failed.called} failed."
            call.reject("wrong_answer", message, advice, failed)
        if trace.returned != attempt.code:
            cause = f"{failed.called} failed with {attempt.code}" if failed else "nothing failed"
            message = f"solve returned {trace.returned}, though {cause}."
            call.reject("wrong_answer", message, advice, failed)
        call.demand_released(trace)
        if not failed:
            call.demand_finished(trace)
            return
