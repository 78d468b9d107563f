// Adds A and B rightly, in the way that `way` names. The test looks for the marked lines.
#include <thread>

enum Way { plain, divergent, conflicts, threads, barriers, waits, one_gpu, in_turns, host_threads };

__global__ void add(const float* A, const float* B, float* C, int N, int way) {  // kernel
    __shared__ volatile float tile[128];
    int t = threadIdx.x, i = blockIdx.x * 64 + t;
    if (way == divergent && t % 2) tile[t] = 0;  // divergent_branches
    if (way == conflicts) tile[2 * t] = 0;       // bank_conflicts
    if (way == barriers) __syncthreads();        // barriers
    if (i < N) C[i] = A[i] + B[i];               // busiest_gpu_flops
}

extern "C" void solve(const float* A, const float* B, float* C, int N, int way) {
    auto launch = [=](int gpu) {
        int split = way == one_gpu ? N : N / 2, first = gpu ? split : 0;
        int count = gpu ? N - split : split;
        int blocks = (count / 64 + (count % 64 != 0)) * (way == threads ? 2 : 1);
        cudaSetDevice(gpu);
        if (count) add<<<blocks, 64>>>(A + first, B + first, C + first, count, way);
    };
    auto launch_and_wait = [=](int gpu) { launch(gpu), cudaDeviceSynchronize(); };
    cudaSetDevice(1);
    if (cudaDeviceEnablePeerAccess(0, 0)) cudaGetLastError();
    if (way == host_threads) {
        std::thread(launch_and_wait, 1).join();
        launch(0);
    } else if (way == in_turns) {
        launch_and_wait(0), launch(1);
    } else {
        launch(0), launch(1);
        if (way == waits) cudaDeviceSynchronize();  // host_waits
    }
}
