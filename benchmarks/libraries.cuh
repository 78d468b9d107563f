// Included before every file that libraries.py builds. As in the judge, cudaMalloc is served from a
// pool, so that neither a solution nor a library is timed on its allocations.
#include <cuda_runtime.h>

#include <cstdlib>

namespace pool {

constexpr size_t BYTES = size_t{512} << 20, ALIGNMENT = 256;
static char* start = nullptr;
static size_t used = 0, held = 0;

template <typename T>
static cudaError_t take(T** pointer, size_t bytes) {
    if (!start && cudaMalloc(&start, BYTES) != cudaSuccess) std::abort();
    *pointer = reinterpret_cast<T*>(start + used);
    used += (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (used > BYTES) std::abort();
    ++held;
    return cudaSuccess;
}

static cudaError_t give_back(void* pointer) {
    if (pointer && --held == 0) used = 0;
    return cudaSuccess;
}

// Calls a CUB algorithm twice: to learn how much scratch space it needs, and to run it.
template <typename Algorithm>
static void with_scratch(Algorithm algorithm) {
    void* scratch = nullptr;
    size_t bytes = 0;
    algorithm(scratch, bytes);
    take(&scratch, bytes);
    algorithm(scratch, bytes);
    give_back(scratch);
}

}  // namespace pool

#define cudaMalloc pool::take
#define cudaFree pool::give_back
