import itertools

LONGEST_FAILED = 300  # longer inputs take the same paths


def harness(call, N):
    for index in itertools.count() if N <= LONGEST_FAILED else [None]:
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
