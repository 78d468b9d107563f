// Garbage that is loaded, or even computed with, and then dropped; and odd but valid addresses.
#include "../cases.cuh"

__global__ void select_away_kernel(const float* in, float* out, int n) {
    __shared__ float tile[128];
    if (global_index() < n) tile[threadIdx.x] = in[global_index()];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 128; ++k) {
        const float value = ((volatile float*)tile)[k];
        sum += blockIdx.x * 128 + k < n ? value : 0;
    }
    if (threadIdx.x == 0) atomicAdd(out, sum);
}
CASE(sum_that_selects_garbage_away) {
    cudaMemset(out, 0, sizeof(float));
    select_away_kernel<<<blocks_for(n), 128>>>(in, out, n);
}

__global__ void scan_garbage_kernel(const float* in, float* out, int n) {
    __shared__ float tile[1024];
    const int t = threadIdx.x;
    if (t < n) tile[t] = in[t];  // The rest is scanned too, but never written out.
    for (int step = 1; step < 1024; step *= 2) {
        __syncthreads();
        const float left = t >= step ? tile[t - step] : 0;
        __syncthreads();
        tile[t] += left;
    }
    if (t < n) out[t] = tile[t];
}
CASE(scan_with_garbage_past_the_end) { scan_garbage_kernel<<<1, 1024>>>(in, out, n); }

struct alignas(16) Padded {
    char sign;
    float size;
    short spare;
};
__global__ void pack_kernel(const float* in, Padded* packed, int n) {
    if (global_index() >= n) return;
    packed[global_index()].sign = in[global_index()] < 0 ? -1 : 1;
    packed[global_index()].size = fabsf(in[global_index()]);
}
__global__ void unpack_kernel(const Padded* packed, float* out, int n) {
    __shared__ Padded tile[128];
    if (global_index() < n) tile[threadIdx.x] = packed[global_index()];
    __syncthreads();
    if (global_index() < n) out[global_index()] = tile[threadIdx.x].sign * tile[threadIdx.x].size;
}
CASE(copy_through_padded_structs) {
    Scratch<Padded> packed(n), moved(n);
    pack_kernel<<<blocks_for(n), 128>>>(in, packed, n);
    cudaMemcpy(moved, packed, n * sizeof(Padded), cudaMemcpyDeviceToDevice);
    unpack_kernel<<<blocks_for(n), 128>>>(moved, out, n);
}

__global__ void vector_tail_kernel(const float4* padded, float* out, int n) {
    const int i = global_index() * 4;
    if (i >= n) return;
    const float4 v = padded[i / 4];
    const float doubled[] = {2 * v.x, 2 * v.y, 2 * v.z, 2 * v.w};
    for (int k = 0; k < 4 && i + k < n; ++k) out[i + k] = doubled[k];
}
CASE(double_with_a_vector_load_of_padding) {
    Scratch<float4> padded((n + 3) / 4);
    cudaMemcpy(padded, in, n * sizeof(float), cudaMemcpyDeviceToDevice);
    vector_tail_kernel<<<blocks_for(n), 128>>>(padded, out, n);
}

struct Fields {
    unsigned low : 8, unused : 16, high : 8;
};
__global__ void set_fields_kernel(const float* in, Fields* fields, int n) {
    if (global_index() < n) fields[global_index()].low = int(in[global_index()]) + 100;
}
__global__ void get_fields_kernel(const Fields* fields, float* out, int n) {
    if (global_index() < n) out[global_index()] = int(fields[global_index()].low) - 100;
}
CASE(copy_through_bit_fields) {
    Scratch<Fields> fields(n);
    set_fields_kernel<<<blocks_for(n), 128>>>(in, fields, n);
    get_fields_kernel<<<blocks_for(n), 128>>>(fields, out, n);
}

__global__ void set_bits_kernel(const float* in, unsigned* words, int n) {
    if (global_index() < n)
        words[global_index()] = (words[global_index()] & ~31u) | int(in[global_index()] + 16);
}
__global__ void get_bits_kernel(const unsigned* words, float* out, int n) {
    if (global_index() < n) out[global_index()] = int(words[global_index()] & 31) - 16;
}
CASE(copy_through_masked_bits_of_garbage) {
    Scratch<unsigned> words(n);
    set_bits_kernel<<<blocks_for(n), 128>>>(in, words, n);
    get_bits_kernel<<<blocks_for(n), 128>>>(words, out, n);
}

__global__ void broadcast_kernel(const float* in, float* out, int n) {
    float scale;  // Only lane 0 sets it.
    if (threadIdx.x % 32 == 0) scale = 2 + 0 * in[0];
    scale = __shfl_sync(kAll, scale, 0);
    if (global_index() < n) out[global_index()] = scale * in[global_index()];
}
CASE(double_with_a_broadcast_from_one_lane) {
    broadcast_kernel<<<blocks_for(n), 128>>>(in, out, n);
}

__global__ void first_seen_kernel(const float* in, float* out, int n) {
    float best;
    bool any = false;
    for (int i = 0; i < n; ++i)
        if (!any || in[i] > best) best = in[i], any = true;
    if (any) *out = best;
}
CASE(max_with_a_guarded_unset_variable) { first_seen_kernel<<<1, 1>>>(in, out, n); }

__global__ void local_stack_kernel(const float* in, float* out, int n) {
    float stack[16];
    int depth = 0;
    for (int i = global_index() * 10; i < min(n, global_index() * 10 + 10); ++i)
        if (in[i] > 0) stack[depth++] = in[i];
    while (depth) atomicAdd(out, stack[--depth] > 0);
}
CASE(positives_with_a_partly_filled_local_array) {
    cudaMemset(out, 0, sizeof(float));
    local_stack_kernel<<<blocks_for(n / 10 + 1), 128>>>(in, out, n);
}

__global__ void one_based_kernel(const float* before_first, float* past_last, int n) {
    const int i = global_index() + 1;
    if (i <= n) past_last[-i] = before_first[i];
}
CASE(reverse_with_pointers_outside_the_arrays) {
    one_based_kernel<<<blocks_for(n), 128>>>(in - 1, out + n, n);
}

__global__ void carved_kernel(const float* in, float* out, int n) {
    extern __shared__ __align__(8) char pool[];
    double* wide = (double*)pool;
    short* index = (short*)(wide + n);
    for (int i = threadIdx.x; i < n; i += blockDim.x) wide[i] = in[i], index[i] = n - 1 - i;
    __syncthreads();
    for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] = wide[index[n - 1 - i]];
}
CASE(copy_through_carved_dynamic_shared_memory) {
    cudaFuncSetAttribute(carved_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, 80000);
    carved_kernel<<<1, dim3(96), 80000>>>(in, out, n);
}

__global__ void flat_rows_kernel(const float* in, float* out, int n) {
    __shared__ float tile[8][16];
    float* flat = &tile[0][0];
    const int t = threadIdx.y * 16 + threadIdx.x, i = blockIdx.x * 128 + t;
    if (i < n) flat[t] = in[i];
    __syncthreads();
    if (i < n) out[i] = tile[threadIdx.y][threadIdx.x];
}
CASE(copy_through_a_flattened_tile) {
    flat_rows_kernel<<<blocks_for(n), dim3(16, 8)>>>(in, out, n);
}

__device__ __noinline__ float halves(const float* data, int count) {
    return count == 1 ? *data
                      : halves(data, count / 2) + halves(data + count / 2, count - count / 2);
}
__global__ void generic_kernel(const float* in, float* out, int n) {
    __shared__ float shared[4];
    float local[4];
    for (int i = 0; i < 4; ++i) shared[i] = in[i], local[i] = in[4 + i];
    *out = halves(shared, 4) + halves(local, 4);
    for (int i = 8; i < n; i += 16) *out += halves(in + i, min(16, n - i));
}
CASE(sum_by_recursion_over_every_address_space) { generic_kernel<<<1, 1>>>(in, out, n); }

__global__ void heap_kernel(const float* in, float* out, int n) {
    __shared__ float* block;
    if (threadIdx.x == 0) block = (float*)malloc(n * sizeof(float));
    __syncthreads();
    for (int i = threadIdx.x; i < n; i += blockDim.x) block[i] = in[i];
    __syncthreads();
    for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] = block[n - 1 - i];
    __syncthreads();
    if (threadIdx.x == 0) free(block);
}
CASE(reverse_through_the_device_heap) { heap_kernel<<<1, 64>>>(in, out, n); }

struct Scaler {
    __device__ virtual float apply(float x) const { return x; }
};
struct Doubler : Scaler {
    __device__ float apply(float x) const override { return 2 * x; }
};
__device__ __noinline__ float through(const Scaler& scaler, float x) { return scaler.apply(x); }
__global__ void virtual_kernel(const float* in, float* out, int n) {
    const int i = global_index();
    if (i < n) out[i] = i % 2 ? through(Doubler(), in[i]) : 2 * through(Scaler(), in[i]);
}
CASE(double_through_virtual_calls) { virtual_kernel<<<blocks_for(n), 128>>>(in, out, n); }

__constant__ float factor[1];
__device__ float running_total;
__global__ void variables_kernel(const float* in, int n) {
    if (global_index() < n) atomicAdd(&running_total, factor[0] * in[global_index()]);
}
CASE(sum_in_device_variables) {
    const float one = 1, zero = 0;
    cudaMemcpyToSymbol(factor, &one, sizeof one);
    cudaMemcpyToSymbol(running_total, &zero, sizeof zero);
    variables_kernel<<<blocks_for(n), 128>>>(in, n);
    cudaMemcpyFromSymbol(out, running_total, sizeof(float), 0, cudaMemcpyDeviceToDevice);
}

// Past the end of the input, threads compare garbage and store by the result. Nothing reads that.
__global__ void clamp_whole_tile(const float* in, float* out, int n) {
    __shared__ volatile float tile[128];
    const int t = threadIdx.x;
    if (global_index() < n) tile[t] = in[global_index()];
    if (tile[t] > 100) tile[t] = 100;
    if (global_index() < n) out[global_index()] = tile[t];
}
CASE(copy_after_a_store_that_garbage_decides) {
    clamp_whole_tile<<<blocks_for(n), 128>>>(in, out, n);
}

__global__ void look_up_whole_tile(const float* in, float* out, int n) {
    __shared__ volatile float tile[128];
    const int t = threadIdx.x;
    if (global_index() < n) tile[t] = in[global_index()];
    float value = tile[t];
    if (value > 100) {
        value = in[0];
    } else if (value < -100) {
        value = in[1] / in[2];
    }
    __syncthreads();
    tile[t] = value;
    if (global_index() < n) out[global_index()] = tile[t];
}
CASE(copy_after_branches_on_garbage) { look_up_whole_tile<<<blocks_for(n), 128>>>(in, out, n); }

__global__ void sum_with_block_scope(const float* in, float* partial, float* out, int n) {
    if (global_index() < n) atomicAdd_block(&partial[blockIdx.x], in[global_index()]);
    __syncthreads();
    if (threadIdx.x == 0) atomicAdd(out, partial[blockIdx.x]);
}
CASE(sum_with_block_scoped_atomics) {
    cudaMemset(out, 0, sizeof(float));
    sum_with_block_scope<<<blocks_for(n), 128>>>(in, Scratch<float>(blocks_for(n), true), out, n);
}
