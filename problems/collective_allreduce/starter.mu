#include <musa_runtime.h>
#include <mccl.h>

constexpr int RANKS = 4;

// grad0 is in the memory of GPU 0, grad1 in that of GPU 1, and so on.
extern "C" void solve(float* grad0, float* grad1, float* grad2, float* grad3, int N) {
    float* const gradients[RANKS] = {grad0, grad1, grad2, grad3};
    // Make a communicator and a stream for each rank.
    // Add up the four buffers, so that each of them holds the sum.
    // Wait for the streams, and destroy what you made.
}
