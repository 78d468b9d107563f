import ctypes

# The runtime's numbers for these attributes.
FACTS = {
    "the major capability": 75,
    "the minor capability": 76,
    "the number of multiprocessors": 16,
    "the warp size": 10,
    "the most threads in a block": 1,
    "the shared memory of a block": 8,
}
RESIDENT_THREADS = 39
UNWRITTEN, SPARE = -1, 64


def harness(call, threads):
    if call.simulator:  # so that numbers copied from a report do not pass
        call.simulator.set_card(
            multiprocessors=20 + threads // 8,
            threads_per_multiprocessor=1536 if threads % 96 else 2048,
        )
    truths = {what: call.attribute(number) for what, number in FACTS.items()}
    each = call.attribute(RESIDENT_THREADS) // threads
    truths["the number of resident blocks"] = truths["the number of multiprocessors"] * each

    facts = (ctypes.c_int * (len(truths) + SPARE))(*[UNWRITTEN] * (len(truths) + SPARE))
    call.solve(facts=facts)
    if set(facts[len(truths) :]) != {UNWRITTEN}:
        call.reject("memory_error", f"solve wrote past the {len(truths)} elements of facts.")
    for index, (what, truth) in enumerate(truths.items()):
        if facts[index] != truth:
            got = "was not written" if facts[index] == UNWRITTEN else f"is {facts[index]}"
            advice = "Take every number from the runtime, on every call."
            if index == len(FACTS):
                advice = "How many whole blocks fit in one multiprocessor?"
            call.reject("wrong_answer", f"facts[{index}] {got}, but {what} is {truth}.", advice)
