// Mistakes with cuBLAS and with kernels that launch kernels.
#include <cublas_v2.h>

#include "cases.cuh"

cublasHandle_t handle;
const float one = 1, zero = 0;
constexpr cublasOperation_t N = CUBLAS_OP_N;

int main(int, char** words) { return cublasCreate_v2(&handle), run_case(words[1]); }

__global__ void passes_shared() {
    __shared__ float staged[2];
    staged[0] = 1;
    float* volatile hidden = staged;
    twice<<<1, 1>>>(hidden);
}
__global__ void launches_too_many(float* values) { twice<<<1, 3>>>(values); }
__global__ void writes_after_launch(float* values) { twice<<<1, 1>>>(values), *values = 3; }
__global__ void fills_then_launches(float* values, bool waits) {
    values[threadIdx.x] = threadIdx.x;
    if (waits) __syncthreads();
    if (threadIdx.x == 0) twice<<<1, blockDim.x>>>(values);
}
__global__ void fills(float* values) { cudaMemsetAsync(values, 0, 4); }
__global__ void counts_down(float* total, int left, bool as_tail) {
    *total += 1;
    if (left > 1) counts_down<<<1, 1, 0, as_tail ? cudaStreamTailLaunch : 0>>>(total, left - 1, as_tail);
}
__global__ void greets() { printf("hello"); }

CASE(beta_zero_reads_no_output) {
    float *a = on(0, {1, 2}), *c;
    cudaMalloc(&c, 4);
    cublasSgemm(handle, N, N, 1, 1, 2, &one, a, 1, a, 2, &zero, c, 1);
    print(c, 1);  // prints 5
}

CASE(beta_one_reads_it) {
    float *a = on(0, {1, 2}), *c;
    cudaMalloc(&c, 4);
    cublasSgemm(handle, N, N, 1, 1, 2, &one, a, 1, a, 2, &one, c, 1);  // <- uninitialized: reads C
}

CASE(leading_dimension) {
    float* a = on(0, {1, 2, 3, 4});
    cublasSgemv(handle, N, 2, 1, &one, a, 1, a, 1, &zero, a, 1);  // <- failed_call: lda is 1
}

CASE(vector_too_short) {
    float *x = on(0, {1, 2, 3}), *y = on(0, {1, 2, 3});
    cublasSaxpy(handle, 3, &one, x, 2, y, 1);  // <- out_of_bounds: room for 3
}

CASE(host_array) {
    cublasSaxpy(handle, 1, &one, &one, 1, on(0, {1}), 1);  // <- host_pointer: x on the GPU
}

CASE(scalar_on_the_device) {
    float* x = on(0, {1});
    cublasSscal(handle, 1, x, on(0, {1}), 1);  // <- host_pointer: takes alpha on the host
}

CASE(handle_of_another_gpu) {
    cublasSscal(handle, 1, &one, on(1, {1}), 1);  // <- wrong_device: a handle of GPU 0
}

CASE(another_stream_races_with_it) {
    float* x = on(0, {1});
    cudaStream_t a, b;
    cudaStreamCreate(&a), cudaStreamCreate(&b), cublasSetStream(handle, a);
    twice<<<1, 1, 0, b>>>(x);
    cublasSscal(handle, 1, &one, x, 1);  // <- race: cublasSscal
}

CASE(child_gets_shared_memory) {
    passes_shared<<<1, 1>>>();  // <- out_of_bounds: a pointer to shared or local memory
}

CASE(child_overruns) {
    launches_too_many<<<1, 1>>>(on(0, {1, 2}));  // <- out_of_bounds: element 2
}

CASE(parent_races_with_child) {
    writes_after_launch<<<1, 1>>>(on(0, {1}));  // <- race: element 0
}

CASE(parent_waits_for_its_block) {
    float* values = on(0, std::vector<float>(64));
    fills_then_launches<<<1, 64>>>(values, true);
    print(values + 63, 1);  // prints 126
}

CASE(parent_does_not_wait) {
    fills_then_launches<<<1, 64>>>(on(0, std::vector<float>(64)), false);  // <- race: parent grid
}

CASE(a_long_loop_of_tail_launches) {
    float* total = on(0, {0});
    counts_down<<<1, 1>>>(total, 5000, true);
    print(total, 1);  // prints 5000
}

CASE(recursion_past_the_limit) {
    counts_down<<<1, 1>>>(on(0, {0}), 5000, false);  // <- failed_call: PendingCountExceeded
}

CASE(fill_from_a_kernel) {
    fills<<<1, 1>>>(on(0, {1}));  // <- unsupported: cudaMemsetAsync
}

CASE(ends_before_its_kernel) {
    greets<<<1, 1>>>(), exit(0);  // <- unawaited: before this printf ran
}
