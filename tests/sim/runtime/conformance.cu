// Prints what the CUDA runtime answers to good and bad calls. Each function runs in a process of
// its own, and nothing that it prints depends on the model of the GPU.
#include <cassert>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#define SHOW(call) show(#call, (call))
#define LAUNCH(...) ((__VA_ARGS__), show(#__VA_ARGS__, cudaGetLastError()))
#define GROUP extern "C" void

static void show(const char* text, cudaError_t error) {
    printf("%s -> %s\n", text, cudaGetErrorName(error));
}
static void show(const char* text, long long value) { printf("%s -> %lld\n", text, value); }

__device__ int counter = 7;
__constant__ int table[4];
__managed__ int shared_with_host = 3;

__global__ void nothing() {}
__global__ void store(int* to, int value) { *to = value; }
__global__ void add(int* to, int value) { *to += value; }
__global__ void bump_variables() { shared_with_host += counter++ + table[3]; }
__global__ void __launch_bounds__(128) bounded() {}
__global__ void with_static_shared(int* to) {
    __shared__ volatile int words[1024];
    words[threadIdx.x] = 1;
    if (to) *to = words[threadIdx.x];
}
__global__ void asserts(int value) { assert(value); }
__global__ void traps() { __trap(); }

constexpr auto H2H = cudaMemcpyHostToHost, H2D = cudaMemcpyHostToDevice;
constexpr auto D2H = cudaMemcpyDeviceToHost, D2D = cudaMemcpyDeviceToDevice;

struct Memory {
    int *device, *other, *pinned, *managed, *host = (int*)calloc(4096, 1);

    Memory() {
        cudaMalloc(&device, 1024), cudaMemset(device, 0, 1024);
        cudaMalloc(&other, 1024), cudaMemset(other, 0, 1024);
        cudaMallocHost(&pinned, 1024), cudaMemset(pinned, 0, 1024);
        cudaMallocManaged(&managed, 1024), cudaMemset(managed, 0, 1024);
        cudaDeviceSynchronize();
    }
};

static int read(const int* device) {
    int value = -1;
    cudaMemcpy(&value, device, sizeof value, D2H);
    return value;
}

static cudaStream_t new_stream(unsigned flags = cudaStreamDefault) {
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, flags);
    return stream;
}

static cudaEvent_t new_event(unsigned flags = cudaEventDefault) {
    cudaEvent_t event;
    cudaEventCreateWithFlags(&event, flags);
    return event;
}

GROUP launches() {
    LAUNCH(nothing<<<1, 1024>>>());
    LAUNCH(nothing<<<0, 32>>>());
    LAUNCH(nothing<<<1, 0>>>());
    LAUNCH(nothing<<<1, 1025>>>());
    LAUNCH(nothing<<<1, dim3(33, 32)>>>());
    LAUNCH(nothing<<<1, dim3(1, 1, 64)>>>());
    LAUNCH(nothing<<<1, dim3(1, 1, 65)>>>());
    LAUNCH(nothing<<<dim3(1, 65535), 1>>>());
    LAUNCH(nothing<<<dim3(1, 65536), 1>>>());
    LAUNCH(nothing<<<dim3(1, 1, 65536), 1>>>());
    LAUNCH(nothing<<<0x80000000u, 1>>>());
    LAUNCH(nothing<<<1, 1, 49152>>>());
    LAUNCH(nothing<<<1, 1, 49153>>>());
    LAUNCH(nothing<<<1, 1, 1 << 20>>>());
    LAUNCH(bounded<<<1, 128>>>());
    LAUNCH(bounded<<<1, 129>>>());
    LAUNCH(with_static_shared<<<1, 1, 45056>>>(nullptr));
    LAUNCH(with_static_shared<<<1, 1, 45057>>>(nullptr));
    SHOW(cudaLaunchKernel((void*)nothing, 1, 2048, nullptr, 0, 0));
    SHOW(cudaLaunchKernel((void*)nothing, 0, 1, nullptr, 0, 0));
    SHOW(cudaLaunchKernel((void*)nullptr, 1, 1, nullptr, 0, 0));
    SHOW(cudaLaunchKernel((void*)read, 1, 1, nullptr, 0, 0));
    SHOW(cudaLaunchCooperativeKernel((void*)nothing, 2, 32, nullptr, 0, 0));
    SHOW(cudaLaunchCooperativeKernel((void*)nothing, 1 << 20, 32, nullptr, 0, 0));
    SHOW(cudaLaunchCooperativeKernel((void*)nothing, 1, 2048, nullptr, 0, 0));
    cudaLaunchConfig_t config = {1, 2048};
    SHOW(cudaLaunchKernelEx(&config, nothing));
    config.blockDim = 32;
    SHOW(cudaLaunchKernelEx(&config, nothing));
    SHOW(cudaDeviceSynchronize());
}

GROUP kernel_attributes() {
    constexpr auto dynamic = cudaFuncAttributeMaxDynamicSharedMemorySize;
    cudaFuncAttributes attributes;
    int blocks = -1;
    SHOW(cudaFuncGetAttributes(&attributes, with_static_shared));
    SHOW(attributes.sharedSizeBytes);
    SHOW(attributes.maxDynamicSharedSizeBytes);
    SHOW(attributes.maxThreadsPerBlock);
    SHOW(attributes.preferredShmemCarveout);
    SHOW(cudaFuncGetAttributes(&attributes, bounded));
    SHOW(attributes.maxThreadsPerBlock);
    for (int threads : {1, 32, 96, 256, 1000, 1025, 0}) {
        SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, nothing, threads, 0));
        SHOW(blocks);
    }
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, nothing, 32, 60000));
    SHOW(blocks);
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, bounded, 256, 0));
    SHOW(blocks);
    SHOW(cudaFuncSetAttribute(nothing, dynamic, 1 << 20));
    SHOW(cudaFuncSetAttribute(nothing, dynamic, 65536));
    cudaGetLastError();
    LAUNCH(nothing<<<1, 1, 65536>>>());
    LAUNCH(nothing<<<1, 1, 65537>>>());
    SHOW(cudaFuncSetAttribute(nothing, dynamic, 1024));
    LAUNCH(nothing<<<1, 1, 2048>>>());
    SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttributePreferredSharedMemoryCarveout, 101));
    SHOW(cudaFuncSetCacheConfig(nothing, cudaFuncCachePreferL1));
}

GROUP last_error() {
    nothing<<<0, 1>>>();
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaPeekAtLastError() != cudaSuccess);
    nothing<<<1, 1>>>();
    SHOW(cudaPeekAtLastError() != cudaSuccess);
    SHOW(cudaSetDevice(99));
    SHOW(cudaGetLastError());
    SHOW(cudaGetLastError());
    printf("%s\n", cudaGetErrorString(cudaErrorIllegalAddress));
    printf("%s\n", cudaGetErrorName(cudaError_t(12345)));
}

GROUP device_queries() {
    cudaDeviceProp card;
    int value, least, greatest;
    size_t limit;
    SHOW(cudaGetDeviceProperties(&card, 99));
    SHOW(cudaGetDeviceProperties(nullptr, 0));
    SHOW(cudaGetDeviceProperties(&card, 0));
    SHOW(card.warpSize), SHOW(card.maxThreadsPerBlock), SHOW(card.sharedMemPerBlock);
    SHOW(card.maxThreadsDim[2]), SHOW(card.maxGridSize[0]), SHOW(card.maxGridSize[1]);
    SHOW(card.totalConstMem), SHOW(card.regsPerBlock), SHOW(card.maxThreadsPerMultiProcessor);
    SHOW(card.maxBlocksPerMultiProcessor), SHOW(card.cooperativeLaunch), SHOW(card.memPitch);
    SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 99));
    SHOW(cudaDeviceGetAttribute(&value, cudaDeviceAttr(9999), 0));
    SHOW(cudaDeviceGetAttribute(nullptr, cudaDevAttrWarpSize, 0));
    SHOW(cudaGetDeviceCount(nullptr));
    SHOW(cudaSetDevice(-1));
    SHOW(cudaDeviceGetStreamPriorityRange(&least, &greatest)), SHOW(least), SHOW(greatest);
    SHOW(cudaDeviceGetLimit(&limit, cudaLimitStackSize)), SHOW(limit);
    SHOW(cudaDeviceGetLimit(&limit, cudaLimitMallocHeapSize)), SHOW(limit);
    SHOW(cudaDeviceGetLimit(&limit, cudaLimit(99)));
    SHOW(cudaDeviceCanAccessPeer(&value, 0, 0)), SHOW(value);
    SHOW(cudaDeviceEnablePeerAccess(0, 0));
    SHOW(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
}

GROUP allocation() {
    Memory m;
    void* p = &m;
    size_t pitch;
    SHOW(cudaMalloc(&p, 0)), SHOW(p == nullptr);
    SHOW(cudaMalloc(nullptr, 4));
    p = &m;
    SHOW(cudaMalloc(&p, size_t{1} << 50)), SHOW(p == nullptr);
    SHOW(cudaMalloc(&p, size_t(-4)));
    SHOW(cudaMalloc(&p, 1)), SHOW(uintptr_t(p) % 256);
    SHOW(cudaFree(p)), SHOW(cudaFree(p));
    SHOW(cudaMallocManaged(&p, 0));
    SHOW(cudaMallocManaged(&p, 4, 0));
    SHOW(cudaMallocHost(&p, 0));
    SHOW(cudaHostAlloc(&p, 4, 0x100));
    SHOW(cudaMallocPitch(&p, &pitch, 513, 2)), SHOW(pitch);
    SHOW(cudaFree(nullptr)), SHOW(cudaFreeHost(nullptr));
    SHOW(cudaFree(m.host)), SHOW(cudaFree(m.device + 1)), SHOW(cudaFree(m.pinned));
    SHOW(cudaFreeHost(m.host)), SHOW(cudaFreeHost(m.device)), SHOW(cudaFreeHost(m.managed));
    SHOW(cudaMallocAsync(&p, 64, 0)), SHOW(cudaFree(p));
    SHOW(cudaMallocAsync(&p, 0, 0)), SHOW(p == nullptr);
    SHOW(cudaFreeAsync(nullptr, 0)), SHOW(cudaFreeAsync(m.other, 0)),
        SHOW(cudaFreeAsync(m.host, 0));
    SHOW(cudaDeviceSynchronize());
}

GROUP host_memory() {
    Memory m;
    void* p;
    unsigned flags;
    cudaPointerAttributes a;
    for (int* pointer : {m.host, m.pinned + 1, m.managed + 1, m.device + 1, (int*)nullptr}) {
        SHOW(cudaPointerGetAttributes(&a, pointer)), SHOW(int(a.type)), SHOW(a.device);
        SHOW(a.devicePointer == pointer), SHOW(a.hostPointer == pointer);
    }
    SHOW(cudaHostGetDevicePointer(&p, m.host, 0));
    SHOW(cudaHostGetDevicePointer(&p, m.pinned, 0)), SHOW(p == m.pinned);
    SHOW(cudaHostGetFlags(&flags, m.pinned)), SHOW(flags);
    SHOW(cudaHostUnregister(m.host)), SHOW(cudaHostUnregister(m.pinned));
    SHOW(cudaHostRegister(m.host, 0, 0)), SHOW(cudaHostRegister(m.pinned, 1024, 0));
    SHOW(cudaHostRegister(m.host, 4096, 0)), SHOW(cudaHostRegister(m.host + 1, 4, 0));
    SHOW(cudaPointerGetAttributes(&a, m.host)), SHOW(int(a.type));
    SHOW(cudaHostGetDevicePointer(&p, m.host, 0));
    store<<<1, 1>>>((int*)p, 5);
    SHOW(cudaDeviceSynchronize()), SHOW(m.host[0]);
    SHOW(cudaFreeHost(m.host)), SHOW(cudaHostUnregister(m.host));
}

GROUP copy_directions() {
    Memory m;
    const char* names[] = {"host", "pinned", "managed", "device"};
    int* targets[] = {m.host + 8, m.pinned + 8, m.managed + 8, m.other};
    int* sources[] = {m.host, m.pinned, m.managed, m.device};
    for (int to = 0; to < 4; ++to)
        for (int from = 0; from < 4; ++from) {
            printf("%s to %s, by kind:", names[from], names[to]);
            for (auto kind : {H2H, H2D, D2H, D2D, cudaMemcpyDefault})
                printf(" %d", cudaMemcpy(targets[to], sources[from], 4, kind));
            printf("\n");
        }
}

GROUP copies() {
    Memory m;
    SHOW(cudaMemcpy(m.device, m.host, 1024, H2D));
    SHOW(cudaMemcpy(m.device, m.host, 1025, H2D));
    SHOW(cudaMemcpy(m.host, m.device + 1, 1024, D2H));
    SHOW(cudaMemcpy(m.device, m.host, 4, cudaMemcpyKind(9)));
    SHOW(cudaMemcpy(nullptr, nullptr, 0, H2D));
    SHOW(cudaMemcpy(nullptr, m.host, 4, H2D));
    SHOW(cudaMemcpy(m.device, nullptr, 4, H2D));
    SHOW(cudaMemcpy(nullptr, m.device, 4, D2H));
    SHOW(cudaMemcpy2D(m.device, 8, m.host, 16, 16, 2, H2D));
    SHOW(cudaMemcpy2D(m.device, 512, m.host, 16, 16, 3, H2D));
    for (int i = 0; i < 8; ++i) m.host[i] = i;
    SHOW(cudaMemcpy2D(m.device, 512, m.host, 16, 16, 2, H2D)), SHOW(read(m.device + 129));
    SHOW(cudaMemset(m.device, 0x101, 1024)), SHOW(read(m.device));
    SHOW(cudaMemset(m.device, 0, 1025));
    SHOW(cudaMemset(m.host, 0, 4)), SHOW(cudaMemset(nullptr, 0, 4)),
        SHOW(cudaMemset(nullptr, 0, 0));
    SHOW(cudaMemset2D(m.device, 4, 0, 8, 2));
    SHOW(cudaMemset2D(m.device, 512, 2, 1, 2)), SHOW(read(m.device + 128));
    SHOW(cudaMemcpyPeer(m.device, 0, m.other, 99, 4));
    // A pageable source is read, and a pageable target written, before the call returns.
    cudaStream_t stream = new_stream();
    m.host[0] = 11;
    SHOW(cudaMemcpyAsync(m.device, m.host, 4, H2D, stream));
    m.host[0] = 12;
    SHOW(cudaMemcpyAsync(m.host + 1, m.device, 4, D2H, stream)), SHOW(m.host[1]);
    SHOW(cudaFree(m.other)), SHOW(cudaMemset(m.other, 0, 4));
}

GROUP symbols() {
    int values[5] = {1, 2, 3, 4, 5}, value, *address;
    size_t size;
    SHOW(cudaMemcpyFromSymbol(&value, counter, 4)), SHOW(value);
    SHOW(cudaMemcpyToSymbol(table, values, 16));
    SHOW(cudaMemcpyToSymbol(table, values, 20));
    SHOW(cudaMemcpyToSymbol(table, values + 4, 4, 12));
    SHOW(cudaMemcpyToSymbol(table, values, 4, 16));
    SHOW(cudaMemcpyToSymbol(table, values, 4, 0, D2H));
    SHOW(cudaMemcpyToSymbol(value, values, 4));
    SHOW(cudaMemcpyToSymbol("table", values, 4));
    SHOW(cudaMemcpyFromSymbol(values, table, 4, 0, H2D));
    SHOW(cudaMemcpy(&counter, values, 4, H2D));
    SHOW(cudaGetSymbolSize(&size, table)), SHOW(size);
    SHOW(cudaGetSymbolAddress((void**)&address, value));
    SHOW(cudaGetSymbolAddress((void**)&address, counter));
    shared_with_host += 100;
    bump_variables<<<1, 1>>>();
    SHOW(cudaDeviceSynchronize()), SHOW(read(address)), SHOW(shared_with_host);
}

GROUP streams_and_events() {
    cudaStream_t stream;
    cudaEvent_t event, start = new_event(), stop = new_event();
    cudaEvent_t untimed = new_event(cudaEventDisableTiming);
    float ms;
    int priority;
    SHOW(cudaStreamCreateWithFlags(&stream, 8));
    SHOW(cudaStreamCreateWithPriority(&stream, 0, -100));
    SHOW(cudaStreamGetPriority(stream, &priority)), SHOW(priority);
    SHOW(cudaStreamQuery(stream)), SHOW(cudaStreamDestroy(0));
    SHOW(cudaEventCreateWithFlags(&event, 0x100));
    SHOW(cudaEventCreateWithFlags(&event, cudaEventInterprocess));
    SHOW(cudaEventQuery(start)), SHOW(cudaEventSynchronize(start));
    SHOW(cudaStreamWaitEvent(stream, start));
    SHOW(cudaEventElapsedTime(&ms, start, stop));
    SHOW(cudaEventRecord(nullptr)), SHOW(cudaEventDestroy(nullptr));
    SHOW(cudaStreamWaitEvent(stream, nullptr));
    cudaEventRecord(start, stream), nothing<<<1, 1, 0, stream>>>();
    cudaEventRecord(stop, stream), cudaEventRecord(untimed, stream);
    SHOW(cudaStreamSynchronize(stream));
    SHOW(cudaEventElapsedTime(&ms, start, stop)), SHOW(ms > 0);
    SHOW(cudaEventElapsedTime(&ms, start, untimed));
    SHOW(cudaEventElapsedTime(nullptr, start, stop));
    SHOW(cudaStreamAddCallback(stream, [](cudaStream_t, cudaError_t, void*) {}, nullptr, 1));
    SHOW(cudaLaunchHostFunc(stream, nullptr, nullptr));
    SHOW(cudaStreamSynchronize(cudaStreamPerThread)), SHOW(cudaStreamDestroy(stream));
}

// A host function holds one stream back, and the queries show who waits for whom.
GROUP ordering() {
    static volatile bool open;
    cudaStream_t held = new_stream(), blocking = new_stream();
    cudaStream_t free = new_stream(cudaStreamNonBlocking);
    cudaEvent_t start = new_event(), behind = new_event();
    float ms;
    nothing<<<1, 1>>>(), cudaEventRecord(start), cudaDeviceSynchronize();
    cudaLaunchHostFunc(
        held, [](void*) { for (long i = 0; i < 3'000'000'000 && !open; ++i); }, nullptr);
    SHOW(cudaStreamQuery(0)), SHOW(cudaPeekAtLastError());
    nothing<<<1, 1, 0, blocking>>>();
    SHOW(cudaStreamSynchronize(blocking));
    cudaEventRecord(behind, 0);
    nothing<<<1, 1, 0, free>>>();
    SHOW(cudaStreamSynchronize(free));
    SHOW(cudaEventElapsedTime(&ms, start, behind)), SHOW(cudaPeekAtLastError());
    nothing<<<1, 1, 0, blocking>>>();
    cudaEventRecord(start, blocking);
    SHOW(cudaEventQuery(start));
    open = true;
    SHOW(cudaDeviceSynchronize()), SHOW(cudaEventQuery(behind));
}

GROUP calls_from_a_host_function() {
    static cudaError_t results[2];
    const auto call = [](void*) {
        void* memory;
        results[0] = cudaMalloc(&memory, 4);
        results[1] = cudaStreamQuery(0);
    };
    cudaLaunchHostFunc(new_stream(), call, nullptr);
    SHOW(cudaDeviceSynchronize()), SHOW(results[0]), SHOW(results[1]);
}

template <class Action>
static void in_capture(const char* text, Action action, unsigned flags = cudaStreamDefault) {
    cudaStream_t s = new_stream(flags);
    cudaStreamCaptureStatus status;
    cudaGraph_t graph;
    cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
    nothing<<<1, 1, 0, s>>>();
    cudaGetLastError();
    show(text, action(s));
    cudaStreamIsCapturing(s, &status);
    printf("  status %d, end %s\n", status, cudaGetErrorName(cudaStreamEndCapture(s, &graph)));
}
#define CAPTURE(flags, ...) \
    in_capture(#__VA_ARGS__, [&](cudaStream_t s) { return __VA_ARGS__; }, flags)

GROUP capture() {
    Memory m;
    void* p;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStream_t other = new_stream();
    cudaEvent_t event = new_event(), outside = new_event();
    cudaEventRecord(outside, other);
    cudaGraphCreate(&graph, 0), cudaGraphInstantiate(&executable, graph, 0);
    SHOW(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));
    SHOW(cudaStreamEndCapture(other, &graph));
    CAPTURE(0, cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal));
    CAPTURE(0, cudaStreamSynchronize(s));
    CAPTURE(0, cudaStreamQuery(s));
    CAPTURE(0, cudaStreamSynchronize(other));
    CAPTURE(0, cudaEventSynchronize(outside));
    CAPTURE(0, cudaDeviceSynchronize());
    CAPTURE(0, cudaMalloc(&p, 4));
    CAPTURE(0, cudaMallocHost(&p, 4));
    CAPTURE(0, cudaMemcpy(m.device, m.host, 4, H2D));
    CAPTURE(1, cudaMemcpy(m.device, m.host, 4, H2D));
    CAPTURE(0, cudaMemset(m.device, 0, 4));
    CAPTURE(1, cudaMemset(m.device, 0, 4));
    CAPTURE(0, cudaMemcpyAsync(m.device, m.host, 4, H2D, s));
    CAPTURE(0, cudaMemcpyAsync(m.host, m.device, 4, D2H, s));
    CAPTURE(0, nothing<<<1, 1>>>(), cudaGetLastError());
    CAPTURE(1, nothing<<<1, 1>>>(), cudaGetLastError());
    CAPTURE(0, nothing<<<1, 1, 0, other>>>(), cudaGetLastError());
    CAPTURE(0, nothing<<<0, 1, 0, s>>>(), cudaGetLastError());
    CAPTURE(0, cudaStreamQuery(s), nothing<<<1, 1, 0, s>>>(), cudaGetLastError());
    CAPTURE(0, cudaStreamWaitEvent(s, outside));
    CAPTURE(0, cudaEventRecord(event, s), cudaEventSynchronize(event));
    SHOW(cudaEventSynchronize(event)), SHOW(cudaStreamWaitEvent(other, event));
    CAPTURE(0, cudaEventRecord(event, s), cudaStreamWaitEvent(new_stream(), event));
    CAPTURE(0, cudaEventRecord(event, s), cudaStreamWaitEvent(other, event),
            nothing<<<1, 1, 0, other>>>(), cudaGetLastError());
    CAPTURE(0, cudaStreamAddCallback(s, [](cudaStream_t, cudaError_t, void*) {}, nullptr, 0));
    CAPTURE(0, cudaMallocAsync(&p, 4, s), cudaFreeAsync(p, s));
    CAPTURE(0, cudaGraphLaunch(executable, s));
    CAPTURE(0, cudaFree(m.other));
}

GROUP graphs() {
    Memory m;
    cudaStream_t s = new_stream();
    cudaGraph_t graph, longer;
    cudaGraphExec_t executable;
    cudaGraphExecUpdateResultInfo info;
    cudaGraphNode_t nodes[4];
    cudaGraphNodeType type;
    size_t count = 4;
    cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
    cudaMemcpyAsync(m.device, m.pinned, 4, H2D, s);
    add<<<1, 1, 0, s>>>(m.device, 5);
    cudaMemcpyAsync(m.pinned, m.device, 4, D2H, s);
    SHOW(cudaStreamEndCapture(s, &graph)), SHOW(read(m.device));
    SHOW(cudaGraphGetNodes(graph, nodes, &count)), SHOW(count), SHOW(nodes[3] == nullptr);
    SHOW(cudaGraphNodeGetType(nodes[1], &type)), SHOW(int(type));
    SHOW(cudaGraphInstantiate(&executable, graph, 0));
    cudaGraphLaunch(executable, s), cudaGraphLaunch(executable, new_stream(cudaStreamNonBlocking));
    SHOW(cudaDeviceSynchronize()), SHOW(m.pinned[0]);

    cudaKernelNodeParams kernel;
    SHOW(cudaGraphKernelNodeGetParams(nodes[0], &kernel));
    SHOW(cudaGraphKernelNodeGetParams(nodes[1], &kernel)), SHOW(*(int*)kernel.kernelParams[1]);
    int amount = 100;
    void* arguments[] = {&m.device, &amount};
    kernel.kernelParams = arguments;
    SHOW(cudaGraphExecKernelNodeSetParams(executable, nodes[1], &kernel));
    cudaGraphLaunch(executable, 0), cudaDeviceSynchronize(), SHOW(m.pinned[0]);
    SHOW(cudaGraphExecUpdate(executable, graph, &info));
    cudaGraphLaunch(executable, 0), cudaDeviceSynchronize(), SHOW(m.pinned[0]);
    SHOW(cudaGraphClone(&longer, graph));
    SHOW(cudaGraphAddEmptyNode(&nodes[3], longer, nodes, 1));
    SHOW(cudaGraphAddKernelNode(&nodes[3], longer, nullptr, 0, &kernel));
    SHOW(cudaGraphExecUpdate(executable, longer, &info)), SHOW(int(info.result));
    kernel.blockDim = 2048;
    SHOW(cudaGraphAddKernelNode(&nodes[3], longer, nullptr, 0, &kernel));
    SHOW(cudaGraphDestroy(graph));
    SHOW(cudaGraphLaunch(executable, s)), SHOW(cudaGraphExecDestroy(executable));
    SHOW(cudaStreamSynchronize(s)), SHOW(m.pinned[0]);
    SHOW(cudaGraphLaunch(nullptr, s)), SHOW(cudaGraphInstantiate(&executable, nullptr, 0));

    cudaMemsetParams fill = {m.other, 0, 0x01020304, 4, 2, 1};
    cudaGraphCreate(&graph, 0);
    SHOW(cudaGraphAddMemsetNode(&nodes[0], graph, nullptr, 0, &fill));
    cudaGraphInstantiate(&executable, graph, 0), cudaGraphLaunch(executable, 0);
    SHOW(read(m.other + 1)), SHOW(read(m.other + 2));
}

GROUP sticky_fault() {
    Memory m;
    cudaStream_t stream = new_stream();
    cudaEvent_t event = new_event();
    cudaDeviceProp card;
    void* p;
    int value;
    store<<<1, 1>>>(nullptr, 1);
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaPeekAtLastError()), SHOW(cudaGetLastError()), SHOW(cudaGetLastError());
    SHOW(cudaPeekAtLastError());
    LAUNCH(nothing<<<1, 1>>>());
    SHOW(cudaMalloc(&p, 4)), SHOW(cudaMemcpy(m.host, m.device, 4, D2H)), SHOW(cudaFree(m.device));
    SHOW(cudaFreeHost(m.pinned)), SHOW(cudaFree(nullptr));
    SHOW(cudaStreamQuery(stream)), SHOW(cudaStreamDestroy(stream)), SHOW(cudaStreamCreate(&stream));
    SHOW(cudaEventRecord(event)), SHOW(cudaEventDestroy(event));
    SHOW(cudaGetDevice(&value)), SHOW(cudaGetDeviceCount(&value)), SHOW(cudaSetDevice(0));
    SHOW(cudaGetDeviceProperties(&card, 0));
    SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 0));
}

GROUP misaligned_fault() {
    Memory m;
    store<<<1, 1>>>((int*)((char*)m.device + 1), 1);
    SHOW(cudaMemcpy(m.host, m.device, 4, D2H));
}

GROUP host_pointer_in_a_kernel() {
    store<<<1, 1>>>((int*)0x1000, 1);
    SHOW(cudaStreamSynchronize(0));
}

GROUP failed_assertion() {
    asserts<<<1, 1>>>(0);
    SHOW(cudaDeviceSynchronize());
}

GROUP trap() {
    traps<<<1, 1>>>();
    SHOW(cudaDeviceSynchronize());
}

GROUP reset() {
    Memory m;
    SHOW(cudaDeviceReset()), SHOW(cudaFree(m.device));
    SHOW(cudaMalloc(&m.device, 4));
    store<<<1, 1>>>(m.device, 9);
    SHOW(read(m.device));
}
