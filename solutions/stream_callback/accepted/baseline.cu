// A host function that is queued after a copy runs when that copy is done.
#include <cuda_runtime.h>

__global__ void square(const float* input, float* output, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) output[i] = input[i] * input[i];
}

struct Notice {
    void (*ready)(int);
    int index;
};

static void notify(void* data) {
    const Notice* notice = static_cast<Notice*>(data);
    notice->ready(notice->index);
    delete notice;
}

extern "C" void solve(const float* input, float* scratch, float* output, int N, int chunk,
                      void (*ready)(int), cudaStream_t stream) {
    for (int index = 0, start = 0; start < N; ++index, start += chunk) {
        const int count = min(chunk, N - start);
        square<<<(count + 255) / 256, 256, 0, stream>>>(input + start, scratch + start, count);
        cudaMemcpyAsync(output + start, scratch + start, count * sizeof(float),
                        cudaMemcpyDeviceToHost, stream);
        // On the heap, since solve will have returned by the time that notify runs.
        cudaLaunchHostFunc(stream, notify, new Notice{ready, index});
    }
}
