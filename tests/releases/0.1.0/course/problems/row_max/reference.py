# Name any of the sizes, scalars and inputs as arguments, and return every output. A plain array
# must be matched exactly. Where rounding matters, see judge.problem.tolerance.


def reference(input):
    return {"output": input.max(axis=1)}
