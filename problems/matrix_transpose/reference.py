WIDEN = False  # nothing is computed, so there is no rounding


def reference(input):
    return {"output": input.T}
