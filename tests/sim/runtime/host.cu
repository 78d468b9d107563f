// What the host sees of the GPU's work, and when.
#include <vector>

#include "../cases.cuh"

constexpr auto H2D = cudaMemcpyHostToDevice, D2H = cudaMemcpyDeviceToHost;

__global__ void twice(const float* in, float* out, int n) {
    if (global_index() < n) out[global_index()] = 2 * in[global_index()];
}
__global__ void copy(const float* in, float* out, int n) {
    if (global_index() < n) out[global_index()] = in[global_index()];
}
__global__ void token() {}

// Each of these returns the first result as the host saw it, where -1 is stale.
extern "C" int download(const float* in, int wait) {
    Pinned host(1);
    Stream stream, other;
    host[0] = -1;
    cudaMemcpyAsync(host, in, sizeof(float), D2H, stream);  // the download
    cudaStreamSynchronize(wait ? stream : other);
    return host[0];
}

extern "C" int managed(const float* in, int wait) {
    float* shared;
    cudaMallocManaged(&shared, sizeof(float));
    *shared = -1;
    copy<<<1, 1>>>(in, shared, 1);  // the launch
    if (wait) cudaDeviceSynchronize();
    const float seen = *shared;
    cudaFree(shared);
    return seen;
}

extern "C" int callback(const float* in, int wait) {
    Pinned host(2);
    Stream stream, other;
    host[0] = -1;
    cudaMemcpyAsync(host, in, sizeof(float), D2H, stream);
    cudaLaunchHostFunc(
        wait ? stream : other, [](void* data) { ((float*)data)[1] = *(float*)data; }, host);
    cudaDeviceSynchronize();
    return host[1];
}

CASE(unordered_streams) {
    Scratch<float> middle(n, true);
    Stream a(cudaStreamDefault), b(cudaStreamDefault);
    twice<<<blocks_for(n), 128, 0, a>>>(in, middle, n);
    copy<<<blocks_for(n), 128, 0, b>>>(middle, out, n);
}

// The source changes while a host function holds the stream back, which is allowed.
CASE(gated_upload) {
    static volatile bool open;
    Pinned host(1);
    Stream stream;
    open = false, host[0] = -1;
    cudaLaunchHostFunc(
        stream,
        [](void*) {
            while (!open) continue;
        },
        nullptr);
    cudaMemcpyAsync(out, host, sizeof(float), H2D, stream);
    host[0] = 5, open = true;
}

static std::vector<float> doubled_on_the_host(const float* in, int n) {
    std::vector<float> values(n);
    cudaMemcpy(values.data(), in, n * sizeof(float), D2H);
    for (float& value : values) value *= 2;
    return values;
}

CASE(on_the_device) { twice<<<blocks_for(n), 128>>>(in, out, n); }

CASE(on_the_host_beside_a_token_kernel) {
    token<<<1, 1>>>();
    cudaMemcpy(out, doubled_on_the_host(in, n).data(), n * sizeof(float), H2D);
}

CASE(on_the_host_and_moved_by_a_kernel) {
    Scratch<float> staging(n);
    cudaMemcpyAsync(staging, doubled_on_the_host(in, n).data(), n * sizeof(float), H2D);
    copy<<<blocks_for(n), 128>>>(staging, out, n);
}

CASE(on_the_host_in_managed_memory) {
    float* shared;
    cudaMallocManaged(&shared, n * sizeof(float));
    copy<<<blocks_for(n), 128>>>(in, shared, n);
    cudaDeviceSynchronize();
    for (int i = 0; i < n; ++i) shared[i] *= 2;
    copy<<<blocks_for(n), 128>>>(shared, out, n);
    cudaFree(shared);
}

CASE(dereference_on_the_host) { *out = *in; }

CASE(fault) { copy<<<1, 1>>>(nullptr, out, 1); }

__global__ void wait_for(volatile int* flag) {
    while (!*flag) continue;
}
__global__ void raise_flag(int* flag) { atomicExch(flag, 1); }
extern "C" void wait_for_a_later_kernel(int in_another_stream) {
    Scratch<int> flag(1, true);
    Stream first(cudaStreamDefault), second(cudaStreamDefault);
    wait_for<<<1, 1, 0, first>>>(flag);
    raise_flag<<<1, 1, 0, in_another_stream ? second : first>>>(flag);
}

__global__ void try_malloc(int* granted, size_t bytes) {
    void* volatile memory = malloc(bytes);
    *granted = memory != nullptr;
    free(memory);
}
extern "C" void allocate_16_mib(int* granted, int heap_mib) {
    cudaDeviceSetLimit(cudaLimitMallocHeapSize, heap_mib << 20);
    try_malloc<<<1, 1>>>(granted, 16 << 20);
}

extern "C" int cooperative_launch(int blocks) {
    return cudaLaunchCooperativeKernel((void*)token, blocks, 1024, nullptr);
}

extern "C" void describe_card(int* numbers, char* name) {
    cudaDeviceProp card;
    cudaGetDeviceProperties(&card, 0);
    int found[] = {card.multiProcessorCount, card.major, 0};
    cudaDeviceGetAttribute(&found[2], cudaDevAttrWarpSize, 0);
    cudaMemcpy(numbers, found, sizeof found, H2D);
    cudaMemcpy(name, card.name, 16, H2D);
}
