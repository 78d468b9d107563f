// Programs for launches that run only a sample of their blocks. They are right unless the name
// says otherwise. Every input value is positive.
#include <cooperative_groups.h>
#include <cuda_fp16.h>

#include "../cases.cuh"

__global__ void twice(const float* in, float* out, int n) {
    if (global_index() < n) out[global_index()] = 2 * in[global_index()];
}
CASE(one_launch) { twice<<<blocks_for(n), 128>>>(in, out, n); }

CASE(through_scratch) {
    Scratch<float> middle(n);
    twice<<<blocks_for(n), 128>>>(in, middle, n);
    twice<<<blocks_for(n, 96), 96>>>(middle, out, n);
}
CASE(in_place) {
    cudaMemcpy(out, in, n * sizeof(float), cudaMemcpyDeviceToDevice);
    twice<<<blocks_for(n), 128>>>(out, out, n);
    twice<<<blocks_for(n, 96), 96>>>(out, out, n);
}
CASE(through_a_copy) {
    Scratch<float> middle(n, true);
    twice<<<blocks_for(n), 128>>>(in, middle, n);
    cudaMemcpy(out, middle, n * sizeof(float), cudaMemcpyDeviceToDevice);
}
CASE(hundreds_of_launches) {
    for (int round = 0; round < 300; ++round) twice<<<blocks_for(n), 128>>>(in, out, n);
}

// Two values share a register, and only one of them may be known.
__global__ void add_halves(const float* middle, float* out, int n) {
    const int i = global_index();
    const __half2 pair = __floats2half2_rn(middle[i], middle[(i + 128) % n]);
    out[i] = __high2float(__hadd2(pair, __lowhigh2highlow(pair)));
}
__global__ void count_in_warp(const float* middle, float* out, int n) {
    const int i = global_index();
    out[i] = __popc(__ballot_sync(kAll, middle[(i + 1) % n] > 0));
}
__global__ void count_in_block(const float* middle, float* out, int n) {
    const int i = global_index();
    out[i] = __syncthreads_count(middle[(i + 1) % n] > 0);
}
__global__ void sum_in_warp(const float* middle, float* out, int n) {
    const int i = global_index();
    out[i] = __shfl_sync(kAll, warp_sum(middle[(i + 1) % n]), 0);
}
template <auto kSecond>
void after_twice(const float* in, float* out, int n) {
    Scratch<float> middle(n, true);
    twice<<<n / 128, 128>>>(in, middle, n);
    kSecond<<<n / 128, 128>>>(middle, out, n);
}
CASE(through_packed_halves) { after_twice<add_halves>(in, out, n); }
CASE(through_a_vote) { after_twice<count_in_warp>(in, out, n); }
CASE(through_a_barrier) { after_twice<count_in_block>(in, out, n); }
CASE(through_shuffles) { after_twice<sum_in_warp>(in, out, n); }

// With the zeros that the skipped blocks leave, these go out of bounds, never end, or trap.
__global__ void gather(const float* middle, float* out, int n) {
    out[global_index()] = middle[int(middle[(global_index() + 128) % n]) - 1];
}
__global__ void count_steps(const float* middle, float* out, int n) {
    float steps = 0;
    for (float x = 0; x < 40; x += middle[(global_index() + 128) % n]) ++steps;
    out[global_index()] = steps;
}
__global__ void insist(const float* middle, float* out, int n) {
    if (middle[(global_index() + 128) % n] == 0) __trap();
    out[global_index()] = 1;
}
CASE(as_an_address) { after_twice<gather>(in, out, n); }
CASE(as_a_loop_step) { after_twice<count_steps>(in, out, n); }
CASE(as_a_condition) { after_twice<insist>(in, out, n); }

__global__ void add_up(const float* in, float* out, int) {
    atomicAdd(&out[threadIdx.x], in[global_index()]);
}
CASE(atomic_sums) {
    cudaMemset(out, 0, n * sizeof(float));
    add_up<<<n / 128, 128>>>(in, out, n);
}

// No block of the sample is likely to write the flag, so only the code shows that one could.
__global__ void twice_with_flag(const float* in, float* out, float* flag) {
    out[global_index()] = 2 * in[global_index()];
    if (global_index() == 128 * 1234) *flag = 1;
}
struct Pointers {
    float *out, *flag;
};
__global__ void twice_by_table(const float* in, const Pointers* table) {
    table->out[global_index()] = 2 * in[global_index()];
    if (global_index() == 128 * 1234) *table->flag = 1;
}
__device__ float flag_variable;
__global__ void twice_with_variable(const float* in, float* out) {
    out[global_index()] = 2 * in[global_index()];
    if (global_index() == 128 * 1234) flag_variable = 1;
}
CASE(rare_write) {
    Scratch<float> flag(1, true);
    twice_with_flag<<<n / 128, 128>>>(in, out, flag);
    twice<<<1, 1>>>(flag, out, 1);
}
CASE(rare_write_through_a_table) {
    Scratch<float> flag(1, true);
    Scratch<Pointers> table(1);
    const Pointers pointers{out, flag};
    cudaMemcpy(table, &pointers, sizeof pointers, cudaMemcpyHostToDevice);
    twice_by_table<<<n / 128, 128>>>(in, table);
    twice<<<1, 1>>>(flag, out, 1);
}
CASE(rare_write_to_a_variable) {
    float* flag;
    cudaGetSymbolAddress(reinterpret_cast<void**>(&flag), flag_variable);
    cudaMemset(flag, 0, sizeof(float));
    twice_with_variable<<<n / 128, 128>>>(in, out);
    twice<<<1, 1>>>(flag, out, 1);
}

// The last block to finish overwrites what the first one wrote.
__device__ unsigned tickets;
__global__ void last_block_ends(const float* in, float* out) {
    out[global_index()] = in[global_index()];
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0 && atomicInc(&tickets, gridDim.x - 1) == gridDim.x - 1) out[0] = -1;
}
CASE(last_ticket) { last_block_ends<<<n / 128, 128>>>(in, out); }

__global__ void reverse_together(const float* in, float* middle, float* out, int n) {
    const int stride = gridDim.x * blockDim.x;
    for (int i = global_index(); i < n; i += stride) middle[i] = in[i];
    cooperative_groups::this_grid().sync();
    for (int i = global_index(); i < n; i += stride) out[i] = middle[n - 1 - i];
}
CASE(grid_sync) {
    Scratch<float> middle(n);
    void* arguments[] = {&in, &middle.data, &out, &n};
    cudaLaunchCooperativeKernel(reinterpret_cast<void*>(reverse_together), 1024, 128, arguments);
}

__global__ void keep_adding(const float* in, float* out, int n) {
    volatile float sum = 0;
    for (int round = 0; round < 200; ++round) {
        for (int i = threadIdx.x; i < n; i += blockDim.x) sum = sum + in[i];
        out[global_index()] = sum;
    }
}
CASE(endless_blocks) { keep_adding<<<8, 32>>>(in, out, n); }

CASE(host_reads_a_result) {
    twice<<<blocks_for(n), 128>>>(in, out, n);
    float value;
    cudaMemcpy(&value, out + 128 * 1234, sizeof value, cudaMemcpyDeviceToHost);
    if (!(value > 0)) twice<<<1, 1>>>(nullptr, out, 1);
}
CASE(host_reads_a_known_result) {
    twice<<<blocks_for(n), 128>>>(in, out, n);
    float value;
    cudaMemcpy(&value, out, sizeof value, cudaMemcpyDeviceToHost);
}

CASE(wrong_in_the_last_block) { twice<<<blocks_for(n + 1), 128>>>(in, out, n + 1); }
