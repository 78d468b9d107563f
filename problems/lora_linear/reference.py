from judge.problem.tolerance import Approx, all_whole, summed


def reference(x, W, A, B, d_in, rank, lora_scale):
    value = x @ W.T + lora_scale * (x @ A.T) @ B.T
    magnitude = abs(x) @ abs(W).T + lora_scale * (abs(x) @ abs(A).T) @ abs(B).T
    # The scale is a power of two, so whole inputs give terms that are whole multiples of this.
    unit = min(lora_scale, 1)
    in_units = summed(value / unit, magnitude / unit, d_in + rank + 4, whole=all_whole(x, W, A, B))
    return {"output": Approx(value, absolute=in_units.absolute * unit)}


def mistakes(x, W, A, B, lora_scale):
    base, update = x @ W.T, (x @ A.T) @ B.T
    advice = "Multiply only the low-rank product by lora_scale, and only once."
    yield "lora_scale was not applied.", advice, {"output": base + update}
    yield "The whole sum was scaled.", advice, {"output": lora_scale * (base + update)}
    yield (
        "The low-rank product is missing.",
        "Check that x A^T is complete before it is read.",
        {"output": base},
    )
