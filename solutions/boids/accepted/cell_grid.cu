// Each cell of a grid gets a linked list of its agents. An agent then tests only those in the nine
// cells around it, so its work depends on how crowded they are, and not on N.
#include <cuda_runtime.h>

constexpr int BLOCK = 128;
constexpr float RADIUS = 5.0f, STEERING = 0.05f;
constexpr float CELL = 8.0f;  // at least the radius; dividing by a power of two is exact
constexpr int SIDE = 256;     // cells; positions reach 1000, so the outer cells are always empty

__device__ int cell_of(float4 agent) {
    int column = int(floorf(agent.x / CELL)) + SIDE / 2;
    int row = int(floorf(agent.y / CELL)) + SIDE / 2;
    return row * SIDE + column;
}

// An agent puts itself at the head of its cell's list, and points at the one that was there.
__global__ void build_lists(const float4* agents, int* head, int* next, int N) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < N) next[i] = atomicExch(&head[cell_of(agents[i])], i);
}

// An agent's z and w are its velocity.
__global__ void step(const float4* __restrict__ agents, const int* __restrict__ head,
                     const int* __restrict__ next, float4* __restrict__ agents_next, int N) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i >= N) return;
    float4 me = agents[i];
    float sum_x = 0.0f, sum_y = 0.0f;
    int count = 0, home = cell_of(me);
    for (int row = -1; row <= 1; ++row) {
        for (int column = -1; column <= 1; ++column) {
            for (int j = head[home + row * SIDE + column]; j >= 0; j = next[j]) {
                float4 other = agents[j];
                float dx = other.x - me.x, dy = other.y - me.y;
                if (j != i && dx * dx + dy * dy < RADIUS * RADIUS) {
                    sum_x += other.z;
                    sum_y += other.w;
                    ++count;
                }
            }
        }
    }
    if (count > 0) {
        me.z += STEERING * (sum_x / count - me.z);
        me.w += STEERING * (sum_y / count - me.w);
    }
    agents_next[i] = make_float4(me.x + me.z, me.y + me.w, me.z, me.w);
}

extern "C" void solve(const float* agents, float* agents_next, int N) {
    int *head, *next, blocks = (N + BLOCK - 1) / BLOCK;
    cudaMalloc(&head, SIDE * SIDE * sizeof(int));
    cudaMalloc(&next, N * sizeof(int));
    cudaMemset(head, 0xff, SIDE * SIDE * sizeof(int));  // -1 ends a list
    auto packed = reinterpret_cast<const float4*>(agents);
    build_lists<<<blocks, BLOCK>>>(packed, head, next, N);
    step<<<blocks, BLOCK>>>(packed, head, next, reinterpret_cast<float4*>(agents_next), N);
    cudaFree(head);
    cudaFree(next);
}
