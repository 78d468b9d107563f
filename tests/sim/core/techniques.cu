#include <cuda_pipeline.h>
#include <mma.h>

#include "../cases.cuh"

__constant__ float scale = 2;

enum Way {
    plain,
    shared,
    shared_only_written,
    shared_by_pointer,
    constant,
    shuffles,
    tensor_cores,
    async_copy,
    textures
};

__device__ __noinline__ float read_back(float* place, float value) {
    *static_cast<volatile float*>(place) = value;
    return *static_cast<volatile float*>(place);
}

// The code for every technique is there. Only one block, in the middle of the grid, uses one.
__global__ void use(const float* in, float* out, int way, cudaTextureObject_t texture = 0) {
    using namespace nvcuda::wmma;
    __shared__ volatile float tile[32];
    __shared__ float other_tile[32];
    float value = sinf(in[threadIdx.x] * 1e9f);
    if (blockIdx.x != 77) way = plain;
    if (way == shared || way == shared_only_written) tile[threadIdx.x] = value;
    if (way == shared) value += tile[threadIdx.x];
    value = read_back(way == shared_by_pointer ? &other_tile[threadIdx.x] : &out[global_index()],
                      value);
    if (way == constant) value *= *static_cast<volatile float*>(&scale);
    if (way == shuffles) value = warp_sum(value);
    if (way == tensor_cores) {
        fragment<matrix_a, 16, 16, 16, half, row_major> a;
        fragment<matrix_b, 16, 16, 16, half, row_major> b;
        fragment<accumulator, 16, 16, 16, float> c;
        fill_fragment(a, 1.0f), fill_fragment(b, 1.0f), fill_fragment(c, 0.0f);
        mma_sync(c, a, b, c);
        value = c.x[0];
    }
    if (way == async_copy) {
        __pipeline_memcpy_async(&other_tile[threadIdx.x], &in[threadIdx.x], sizeof(float));
        __pipeline_commit();
        __pipeline_wait_prior(0);
    }
    if (way == textures) value += tex1Dfetch<float>(texture, threadIdx.x);
    out[global_index()] = value;
}
CASE(in_a_kernel) {
    cudaResourceDesc resource{cudaResourceTypeLinear};
    resource.res.linear = {const_cast<float*>(in), cudaCreateChannelDesc<float>(), 128};
    const cudaTextureDesc reading{};
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &reading, nullptr);
    use<<<200, 32>>>(in, out, n, texture);
    cudaDeviceSynchronize();
    cudaDestroyTextureObject(texture);
}

CASE(in_streams) {
    Stream streams[2];
    for (int i = 0; i < n; ++i) use<<<1, 32, 0, streams[i]>>>(in, out + 32 * i, plain);
    use<<<1, 32>>>(in, out + 64, plain);
    cudaDeviceSynchronize();
}
