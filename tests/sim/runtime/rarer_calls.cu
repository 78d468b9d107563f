// Calls that few programs make. Each function returns the thread's last error.
#include "../cases.cuh"

// Appends a decimal digit, so that the result shows the order of the calls.
__global__ void append(int* number, int digit) { *number = *number * 10 + digit; }

static cudaGraphNode_t add_append(cudaGraph_t graph, int* number, int digit) {
    void* arguments[] = {&number, &digit};
    const cudaKernelNodeParams kernel = {(void*)append, 1, 1, 0, arguments};
    cudaGraphNode_t node;
    cudaGraphAddKernelNode(&node, graph, nullptr, 0, &kernel);
    return node;
}

static void add_edge(cudaGraph_t graph, cudaGraphNode_t from, cudaGraphNode_t to) {
#if CUDART_VERSION >= 13000
    cudaGraphAddDependencies(graph, &from, &to, nullptr, 1);
#else
    cudaGraphAddDependencies(graph, &from, &to, 1);
#endif
}

static cudaGraph_t new_graph() {
    cudaGraph_t graph;
    cudaGraphCreate(&graph, 0);
    return graph;
}

static cudaGraphExec_t instantiate(cudaGraph_t graph) {
    cudaGraphExec_t executable = nullptr;
    cudaGraphInstantiate(&executable, graph, 0);
    return executable;
}

extern "C" int edges_against_the_order_of_creation(int* number) {
    const cudaGraph_t outer = new_graph(), inner = new_graph();
    const cudaGraphNode_t last = add_append(outer, number, 4), first = add_append(outer, number, 1);
    const cudaGraphNode_t third = add_append(inner, number, 3);
    add_edge(inner, add_append(inner, number, 2), third);
    cudaGraphNode_t child;
    cudaGraphAddChildGraphNode(&child, outer, &first, 1, inner);
    add_edge(outer, child, last);
    cudaGraphLaunch(instantiate(outer), 0);
    return cudaGetLastError();
}

extern "C" int node_disabled_for_one_launch(int* number) {
    const cudaGraph_t graph = new_graph();
    const cudaGraphNode_t first = add_append(graph, number, 1),
                          second = add_append(graph, number, 2);
    add_edge(graph, first, second);
    const cudaGraphExec_t executable = instantiate(graph);
    for (unsigned enabled : {1, 0, 1}) {
        cudaGraphNodeSetEnabled(executable, first, enabled);
        cudaGraphLaunch(executable, 0);
    }
    return cudaGetLastError();
}

extern "C" int graphs_ordered_by_event_nodes(int* number) {
    const cudaGraph_t producer = new_graph(), consumer = new_graph();
    const cudaGraphNode_t first = add_append(producer, number, 1);
    cudaGraphNode_t record, wait;
    Event between;
    cudaGraphAddEventRecordNode(&record, producer, &first, 1, between);
    cudaGraphAddEventWaitNode(&wait, consumer, nullptr, 0, between);
    add_edge(consumer, wait, add_append(consumer, number, 2));
    cudaGraphLaunch(instantiate(producer), Stream());
    cudaGraphLaunch(instantiate(consumer), Stream());
    return cudaGetLastError();
}

extern "C" int host_node_between_copy_nodes(int* number) {
    static int on_host;
    const cudaGraph_t graph = new_graph();
    const cudaHostNodeParams change = {[](void*) { on_host = on_host * 10 + 2; }, nullptr};
    cudaGraphNode_t down, host, up, first = add_append(graph, number, 1);
    cudaGraphAddMemcpyNode1D(&down, graph, &first, 1, &on_host, number, 4, cudaMemcpyDefault);
    cudaGraphAddHostNode(&host, graph, &down, 1, &change);
    cudaGraphAddMemcpyNode1D(&up, graph, &host, 1, number, &on_host, 4, cudaMemcpyDefault);
    cudaGraphLaunch(instantiate(graph), 0);
    return cudaGetLastError();
}

extern "C" int graph_with_a_cycle(int* number) {
    const cudaGraph_t graph = new_graph();
    const cudaGraphNode_t a = add_append(graph, number, 1), b = add_append(graph, number, 2);
    add_edge(graph, a, b), add_edge(graph, b, a);
    instantiate(graph);
    return cudaGetLastError();
}

extern "C" int memory_from_a_pool(int* number) {
    cudaMemPool_t pool;
    unsigned long long threshold = 12, read_back = 0;
    int* memory;
    cudaDeviceGetDefaultMemPool(&pool, 0);
    cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold);
    cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &read_back);
    cudaMallocFromPoolAsync(&memory, 4, pool, 0);
    cudaMemcpyAsync(memory, &read_back, 4, cudaMemcpyHostToDevice);
    append<<<1, 1>>>(memory, 3);
    cudaMemcpyAsync(number, memory, 4, cudaMemcpyDeviceToDevice);
    cudaFreeAsync(memory, 0);
    return cudaGetLastError();
}

extern "C" int corner_of_a_volume(int* number) {
    int volume[2][3][4];
    for (int i = 0; i < 24; ++i)
        volume[i / 12][i / 4 % 3][i % 4] = 100 * (i / 12) + 10 * (i / 4 % 3) + i % 4;
    cudaMemcpy3DParms copy = {};
    copy.extent = {sizeof volume[0][0], 3, 2};
    copy.srcPtr = {volume, sizeof volume[0][0], 4, 3};
    copy.kind = cudaMemcpyDefault;
    cudaMalloc3D(&copy.dstPtr, copy.extent);
    cudaMemcpy3D(&copy);
    copy.srcPtr = copy.dstPtr, copy.srcPos = {3 * sizeof(int), 2, 1};
    copy.dstPtr = {number, sizeof(int), 1, 1}, copy.extent = {sizeof(int), 1, 1};
    cudaMemcpy3DAsync(&copy);
    cudaFree(copy.srcPtr.ptr);
    return cudaGetLastError();
}

extern "C" int stale_stream(int* number) {
    const cudaStream_t destroyed = Stream();
    append<<<1, 1, 0, destroyed>>>(number, 1);
    return cudaGetLastError();
}
