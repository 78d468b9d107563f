import numpy as np

WIDEN = False


def pattern_few_digits(draw):
    """Each byte has one of four values, so every pass must keep many equal digits in order."""
    return draw.between(draw.low, draw.high) & 0x81818181


def pattern_one_bit(draw):
    return 1 << draw.between(0, 31)


def reference(input):
    return {"output": np.sort(input)}
