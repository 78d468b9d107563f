// Kernels that launch kernels. Nothing that it prints depends on how a GPU schedules them.
#include <cstdio>

__device__ int results[64];
__device__ int launched;

void show(const char* name, int count) {
    const cudaError_t status = cudaDeviceSynchronize();
    int host[64] = {};
    cudaMemcpyFromSymbol(host, results, sizeof host);
    printf("%s: status %d:", name, status);
    for (int i = 0; i < count; ++i) printf(" %d", host[i]), host[i] = 0;
    printf("\n");
    cudaMemcpyToSymbol(results, host, sizeof host);
}

__global__ void append(int at, int digit) { results[at] = 10 * results[at] + digit; }
__global__ void nothing() {}

struct Wide {
    char tag;
    double scale;
    short offsets[3];
};

__global__ void shapes(char letter, Wide wide, long long big) {
    extern __shared__ int staged[];
    const int thread = threadIdx.x + blockDim.x * threadIdx.y;
    staged[thread] = thread + letter + wide.tag + wide.offsets[2] + int(big >> 40);
    __syncthreads();
    if (thread == 0) results[blockIdx.x + gridDim.x * blockIdx.z] = wide.scale * staged[5];
}
__global__ void passes_arguments() {
    shapes<<<dim3(2, 1, 3), dim3(3, 2), 6 * sizeof(int)>>>('a', {3, 2.5, {1, 2, 7}}, 5LL << 40);
}

__global__ void doubles() { results[threadIdx.x] *= 2; }
__global__ void sees_parent() {
    results[threadIdx.x] = threadIdx.x + 1;
    __syncthreads();
    if (threadIdx.x == 0) doubles<<<1, blockDim.x>>>();
}

__global__ void in_order() {
    for (int digit = 1; digit <= 4; ++digit) append<<<1, 1>>>(blockIdx.x, digit);
}

__global__ void has_child(int at) { append<<<1, 1>>>(at, 1); }
__global__ void waits_for_grandchildren() {
    has_child<<<1, 1>>>(0);
    append<<<1, 1>>>(0, 2);
}

__global__ void with_tail() {
    append<<<1, 1, 0, cudaStreamTailLaunch>>>(0, 7);
    append<<<1, 1, 0, cudaStreamTailLaunch>>>(0, 8);
    has_child<<<1, 1, 0, cudaStreamFireAndForget>>>(0);
    results[1] = 5;
    append<<<1, 1, 0, cudaStreamTailLaunch>>>(1, 6);
}

__global__ void with_streams() {
    cudaStream_t one, other, refused;
    cudaEvent_t event, timed;
    results[1] = cudaStreamCreateWithFlags(&one, cudaStreamNonBlocking);
    results[2] = cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
    results[3] = cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
    append<<<1, 1, 0, one>>>(0, 1);
    append<<<1, 1, 0, one>>>(0, 2);
    results[4] = cudaEventRecord(event, one);
    results[5] = cudaStreamWaitEvent(other, event, 0);
    append<<<1, 1, 0, other>>>(0, 3);
    results[6] = cudaStreamDestroy(one);
    results[7] = cudaStreamDestroy(other);
    results[8] = cudaEventDestroy(event);
    results[9] = cudaStreamCreateWithFlags(&refused, cudaStreamDefault);
    results[10] = cudaEventCreateWithFlags(&timed, cudaEventDefault);
}

__global__ void __launch_bounds__(64) narrow() {}
__global__ void bad_launches(int zero) {
    int* next = results;
    nothing<<<1, 2048>>>();
    *next++ = cudaPeekAtLastError();
    *next++ = cudaGetLastError();
    *next++ = cudaGetLastError();
    nothing<<<zero, 1>>>();
    *next++ = cudaGetLastError();
    nothing<<<1, zero>>>();
    *next++ = cudaGetLastError();
    nothing<<<dim3(1, 70000), 1>>>();
    *next++ = cudaGetLastError();
    nothing<<<1, 1, 100 << 10>>>();
    *next++ = cudaGetLastError();
    narrow<<<1, 128>>>();
    *next++ = cudaGetLastError();
    nothing<<<1, 1>>>();
    *next++ = cudaGetLastError();
}

__global__ void own_errors() {
    if (threadIdx.x == 1) nothing<<<1, 2048>>>();
    __syncthreads();
    results[threadIdx.x] = cudaGetLastError();
}

__global__ void descends(int depth, int last) {
    results[0] = depth;
    if (depth < last) descends<<<1, 1>>>(depth + 1, last);
}

__global__ void tree(int depth) {
    atomicAdd(&results[depth], 1);
    if (depth < 4 && threadIdx.x == 0) tree<<<2, 2>>>(depth + 1);
}

__global__ void copies() {
    results[0] = 11, results[1] = 12;
    results[8] = cudaMemcpyAsync(results + 2, results, 8, cudaMemcpyDeviceToDevice);
    append<<<1, 1>>>(3, 4);
}

__global__ void reads(const int* from) { results[0] = from[1]; }
__global__ void frees(int* memory) { cudaFree(memory); }
__global__ void allocates() {
    int* memory;
    results[1] = cudaMalloc(&memory, 8);
    memory[1] = 42;
    reads<<<1, 1>>>(memory);
    frees<<<1, 1>>>(memory);
}

__global__ void asks() {
    int device = -1, count = -1;
    results[0] = cudaGetDevice(&device), results[1] = device;
    results[2] = cudaGetDeviceCount(&count), results[3] = count;
    results[4] = cudaGetErrorString(cudaErrorInvalidConfiguration)[0];
}

__global__ void counts() { atomicAdd(&launched, 1); }
__global__ void many() {
    counts<<<1, 1>>>();
    if (const int error = cudaGetLastError()) atomicMax(&results[0], error);
}
__global__ void reports() { results[1] = launched, launched = 0; }

int main() {
    passes_arguments<<<1, 1>>>(), show("arguments", 6);
    sees_parent<<<1, 4>>>(), show("the parent's writes", 4);
    in_order<<<3, 1>>>(), show("a block's stream", 3);
    waits_for_grandchildren<<<1, 1>>>(), show("grandchildren", 1);
    has_child<<<1, 1>>>(0), append<<<1, 1>>>(0, 2), show("the host's next launch", 1);
    with_tail<<<1, 1>>>(), show("tail launches", 2);
    with_streams<<<1, 1>>>(), show("streams and events", 11);
    bad_launches<<<1, 1>>>(0), show("refused launches", 9);
    own_errors<<<1, 3>>>(), show("each thread's last error", 3);
    descends<<<1, 1>>>(1, 100), show("depth", 1);
    tree<<<1, 2>>>(0), show("a tree", 5);
    copies<<<1, 1>>>(), show("copies", 10);
    allocates<<<1, 1>>>(), show("the heap", 2);
    asks<<<1, 1>>>(), show("queries", 5);
    many<<<8, 128>>>(), reports<<<1, 1>>>(), show("1,024 launches", 2);
}
