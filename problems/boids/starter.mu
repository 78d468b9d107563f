#include <musa_runtime.h>

__global__ void step(const float* agents, float* agents_next, int N) {
    // Find the mean velocity of one agent's neighbours, then steer and move that agent.
}

// The pointers are device pointers.
extern "C" void solve(const float* agents, float* agents_next, int N) {
    // The agents can be updated independently.
}
