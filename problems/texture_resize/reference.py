import numpy as np

from judge.problem.tolerance import FLOAT32, Approx

# Along each axis, a weight may be off by one step of 1/256, and by 1/512 from the rounding of its
# coordinate. The products of the two weights are rounded to such steps too.
WEIGHT_ERROR = 2 * (1 / 256 + 1 / 512) + 1 / 256


def centres(before, after, shift=0.5):
    return (np.arange(after) + shift) * before / after - 0.5


def sampled(image, ys, xs):
    for places in (ys, xs):
        places = np.clip(places, 0, len(image) - 1)
        low = places.astype(int)
        high, weight = np.minimum(low + 1, len(image) - 1), (places - low)[:, None]
        image = (image[low] * (1 - weight) + image[high] * weight).T
    return image


def extreme(pick, image, ys, xs):
    """Of the 4 x 4 pixels around each point. Rounding can move a point into the next cell."""
    for places in (ys, xs):
        around = np.floor(places).astype(int) + np.arange(-1, 3)[:, None]
        image = pick(image[np.clip(around, 0, len(image) - 1)], axis=0).T
    return image


def reference(input, in_rows, in_cols, out_rows, out_cols):
    ys, xs = centres(in_rows, out_rows), centres(in_cols, out_cols)
    spread = extreme(np.max, input, ys, xs) - extreme(np.min, input, ys, xs)
    return {"output": Approx(sampled(input, ys, xs), WEIGHT_ERROR * spread, 8 * FLOAT32)}


def mistakes(input, in_rows, in_cols, out_rows, out_cols):
    ys, xs = centres(in_rows, out_rows), centres(in_cols, out_cols)
    yield (
        "This is the answer that results if each point is half an input pixel too far up and left.",
        "The texture unit subtracts 0.5 from each coordinate. Do not subtract it again.",
        {"output": sampled(input, ys - 0.5, xs - 0.5)},
    )
    yield (
        "This is the answer that results if each output pixel is sampled at its corner.",
        "Add 0.5 to the row and the column before you scale them.",
        {"output": sampled(input, centres(in_rows, out_rows, 0), centres(in_cols, out_cols, 0))},
    )
    yield (
        "Each output is the nearest input pixel, with no blending.",
        "Set filterMode to cudaFilterModeLinear.",
        {"output": sampled(input, np.floor(ys + 0.5), np.floor(xs + 0.5))},
    )
