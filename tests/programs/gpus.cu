#include <thread>

#include "cases.cuh"

__device__ float own = 5;
__global__ void add_to_own(float more) { own += more; }

int main(int, char** words) { return run_case(words[1]); }

CASE(each_thread_has_a_current_gpu) {
    int count, here, there;
    cudaGetDeviceCount(&count);
    cudaSetDevice(2);
    std::thread([&] { cudaGetDevice(&there); }).join();
    cudaGetDevice(&here);
    printf("%d %d %d", count, here, there);  // prints 3 2 0
}

CASE(each_gpu_has_its_own_variables) {
    for (int gpu = 0; gpu < 2; ++gpu) cudaSetDevice(gpu), add_to_own<<<1, 1>>>(gpu + 1);
    for (int gpu = 0; gpu < 3; ++gpu) {
        float value;
        cudaSetDevice(gpu);
        cudaMemcpyFromSymbol(&value, own, 4);
        printf("%g ", value);  // prints 6 7 5
    }
}

CASE(copies_need_no_peer_access) {
    float *a = on(0, {1, 2}), *b = on(1, {0, 0}), *c = on(2, {0, 0});
    cudaMemcpyPeer(b, 1, a, 0, 8);
    cudaMemcpy(c, b, 8, cudaMemcpyDeviceToDevice);
    print(c, 2);  // prints 1 2
}

CASE(peer_access) {
    float* a = on(0, {1, 2});
    cudaSetDevice(1);
    int can;
    cudaDeviceCanAccessPeer(&can, 1, 0);
    cudaDeviceEnablePeerAccess(0, 0);
    twice<<<1, 2>>>(a);
    cudaDeviceSynchronize();
    printf("%d ", can), print(a, 2);  // prints 1 2 4
}

CASE(an_event_orders_two_gpus) {
    float *b = on(1, {0, 0}), *a = on(0, {1, 2});
    cudaStream_t first, second;
    cudaEvent_t ready;
    cudaStreamCreate(&first), cudaEventCreate(&ready);
    twice<<<1, 2, 0, first>>>(a);
    cudaEventRecord(ready, first);
    cudaSetDevice(1), cudaStreamCreate(&second);
    cudaStreamWaitEvent(second, ready);
    cudaMemcpyPeerAsync(b, 1, a, 0, 8, second);
    cudaStreamSynchronize(second);
    print(b, 2);  // prints 2 4
}

CASE(without_the_event) {
    float *b = on(1, {0, 0}), *a = on(0, {1, 2});
    cudaStream_t first, second;
    cudaStreamCreate(&first);
    twice<<<1, 2, 0, first>>>(a);
    cudaSetDevice(1), cudaStreamCreate(&second);
    cudaMemcpyPeerAsync(b, 1, a, 0, 8, second);  // <- race: cudaMemcpyPeerAsync
    cudaDeviceSynchronize(), cudaSetDevice(0);
}

CASE(a_reset_leaves_the_other_gpus) {
    float* a = on(0, {3});
    on(1, {4});
    cudaDeviceReset();
    print(a, 1);  // prints 3
}

CASE(pointer_of_another_gpu) {
    float* a = on(0, {1, 2});
    cudaSetDevice(1);
    twice<<<1, 2>>>(a);  // <- wrong_device: on GPU 1 reads
}

CASE(peer_access_goes_one_way) {
    float* b = on(1, {1, 2});
    cudaDeviceEnablePeerAccess(0, 0);
    cudaSetDevice(0);
    twice<<<1, 2>>>(b);  // <- wrong_device: which is on GPU 1
}

CASE(stream_of_another_gpu) {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    twice<<<1, 1, 0, stream>>>(on(1, {1}));  // <- wrong_device: a stream of GPU 0
}

CASE(time_between_two_gpus) {
    cudaEvent_t events[2];
    for (int gpu = 0; gpu < 2; ++gpu)
        cudaSetDevice(gpu), cudaEventCreate(events + gpu), cudaEventRecord(events[gpu]);
    float time;
    cudaEventElapsedTime(&time, events[0], events[1]);  // <- wrong_device: one of GPU 1
}

CASE(no_such_gpu) {
    cudaSetDevice(3);  // <- failed_call: There is no GPU 3
}
