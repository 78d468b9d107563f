from judge.problem.tolerance import all_whole, summed


def reference(A, B, K):
    return {"C": summed(A @ B, abs(A) @ abs(B), K, whole=all_whole(A, B))}
