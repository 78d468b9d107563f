from judge.problem.tolerance import rounded


def reference(A, B):
    return {"C": rounded(A + B, 2)}
