from judge.problem.tolerance import all_whole, summed

NAMES = ("grad0", "grad1", "grad2", "grad3")


def reference(grad0, grad1, grad2, grad3):
    parts = grad0, grad1, grad2, grad3
    total = summed(sum(parts), sum(map(abs, parts)), len(parts), whole=all_whole(*parts))
    return dict.fromkeys(NAMES, total)


def mistakes(grad0, grad1, grad2, grad3):
    total = grad0 + grad1 + grad2 + grad3
    yield (
        "This is the mean of the four buffers, and not their sum.",
        "Use the operation ncclSum.",
        dict.fromkeys(NAMES, total / 4),
    )
    yield (
        "Only rank 0 has the sum.",
        "ncclReduce gives the result to one rank. ncclAllReduce gives it to all of them.",
        dict(zip(NAMES, (total, grad1, grad2, grad3), strict=True)),
    )
