import numpy as np

from judge.problem.tolerance import rounded

WIDEN = False  # the addition converts to float64 as it goes, which avoids two large copies


def reference(A, B):

    return {"C": rounded(np.add(A, B, dtype=np.float64), roundings=2)}
