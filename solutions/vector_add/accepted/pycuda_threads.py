# A thread for each element. The module is compiled once, when the file is loaded.
import numpy as np
import pycuda.autoprimaryctx  # noqa: F401
from pycuda.compiler import SourceModule

module = SourceModule("""
__global__ void add(const float* A, const float* B, float* C, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) C[i] = A[i] + B[i];
}
""")
add = module.get_function("add").prepare("PPPi")


def solve(A, B, C, N):
    # A prepared call packs its arguments faster. The measured time includes Python's time.
    add.prepared_call(((N + 255) // 256, 1), (256, 1, 1), A.ptr, B.ptr, C.ptr, np.int32(N))
