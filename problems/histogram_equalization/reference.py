import numpy as np

WIDEN = False


def pattern_dark(draw):
    """Every level occurs, but the higher it is, the more seldom."""
    first, second = draw.rng.integers(256, size=(2, draw.count), dtype=np.uint8)
    return np.minimum(first, second)


def pattern_low_contrast(draw):
    low = draw.rng.integers(1, 200)
    return draw.between(low, low + draw.rng.integers(1, 50))


def pattern_one_bright(draw):
    """If the last pixel is not counted, the image seems to have only one level."""
    values = np.full(draw.count, draw.rng.integers(1, 100))
    values[-1:] += draw.rng.integers(1, 100)
    return values


def level_counts(input):
    parts = np.array_split(input, 1 + input.size // 2**20)  # bincount makes an int64 copy
    return sum(np.bincount(part, minlength=256) for part in parts)


def mapped(input, counts, darkest, rounds=True):
    rest = input.size - darkest
    if rest == 0:
        return input
    table = (255 * np.maximum(np.cumsum(counts) - darkest, 0) + rounds * (rest // 2)) // rest
    return table.astype(np.uint8)[input]


def reference(input):
    counts = level_counts(input)
    return {"output": mapped(input, counts, counts[input.min()])}


def mistakes(input):
    counts = level_counts(input)
    yield (
        "This is the answer that results if rest / 2 is not added.",
        "Add rest / 2 before you divide by rest.",
        {"output": mapped(input, counts, counts[input.min()], rounds=False)},
    )
    yield (
        "This is the answer that results if darkest is the count of level 0.",
        "darkest is the count of the lowest level that occurs in the image.",
        {"output": mapped(input, counts, counts[0])},
    )
