from judge.problem.tolerance import FLOAT32, Approx


def reference(x, y, alpha):
    product = alpha * x
    return {"y": Approx(product + y, absolute=3 * FLOAT32 * (abs(product) + abs(y)))}
