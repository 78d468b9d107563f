// Making and changing the nodes of a graph.
#include <optional>

#include "runtime/graph.h"
#include "runtime/kernels.h"
#include "runtime/transfers.h"

namespace sim::runtime {

cudaGraphNodeType type_of(const NodeAction& action) {
    if (std::holds_alternative<RecordEvent>(action)) return cudaGraphNodeTypeEventRecord;
    if (std::holds_alternative<AwaitEvent>(action)) return cudaGraphNodeTypeWaitEvent;
    if (std::holds_alternative<ChildGraph>(action)) return cudaGraphNodeTypeGraph;
    const Work& work = std::get<Work>(action);
    if (std::holds_alternative<KernelWork>(work) || std::holds_alternative<LibraryWork>(work))
        return cudaGraphNodeTypeKernel;
    if (std::holds_alternative<CopyWork>(work)) return cudaGraphNodeTypeMemcpy;
    if (std::holds_alternative<FillWork>(work)) return cudaGraphNodeTypeMemset;
    if (std::holds_alternative<HostWork>(work)) return cudaGraphNodeTypeHost;
    if (std::holds_alternative<Marker>(work)) return cudaGraphNodeTypeEmpty;
    return cudaGraphNodeTypeMemFree;
}

namespace {

struct FlatCopy {
    void* to;
    const void* from;
    size_t size;
    cudaMemcpyKind kind;
};

NodeAction action_of(const cudaKernelNodeParams& node) {
    if (node.extra) fail_unsupported("packed_arguments");
    return prepare_launch(node.func, node.gridDim, node.blockDim, node.kernelParams,
                          node.sharedMemBytes);
}

NodeAction action_of(const cudaMemcpy3DParms& copy) {
    return prepare_copy(copy, "a graph's copy node");
}

NodeAction action_of(const FlatCopy& copy) {
    return prepare_copy({address_of(copy.to)}, {address_of(copy.from)}, {copy.size}, copy.kind,
                        "a graph's copy node");
}

NodeAction action_of(const cudaMemsetParams& fill) {
    const unsigned size = fill.elementSize;
    require(size == 1 || size == 2 || size == 4);
    const uint32_t pattern = size == 1   ? uint8_t(fill.value) * 0x01010101u
                             : size == 2 ? uint16_t(fill.value) * 0x00010001u
                                         : fill.value;
    const Extent extent{fill.width * size, fill.height};
    require(!extent.empty());
    return prepare_fill({address_of(fill.dst), fill.pitch}, extent, pattern,
                        "a graph's memset node");
}

NodeAction action_of(const cudaHostNodeParams& host) {
    require(host.fn != nullptr);
    return HostWork{[host](int) { host.fn(host.userData); }, false};
}

NodeAction action_of(cudaGraph_t child) {
    return ChildGraph{std::make_shared<Graph>(graphs()[child])};
}

NodeAction action_of(NodeAction action) { return action; }

template <class Parameters>
cudaError_t add_node(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                     size_t count, const Parameters* parameters) {
    return api([&] {
        require(node && parameters && (after || count == 0));
        *node = graphs()[graph].add(action_of(*parameters), {after, after + count});
    });
}

// Changes the node in `executable` or, if there is none, in the graph that it was added to.
template <class Parameters>
cudaError_t change_node(std::optional<cudaGraphExec_t> executable, cudaGraphNode_t handle,
                        const Parameters* parameters) {
    return api([&] {
        Node& node =
            (executable ? executables()[*executable].graph : graph_holding(handle))[handle];
        NodeAction action = action_of(output(parameters));
        require(type_of(action) == type_of(node.action));
        node.action = std::move(action);
    });
}

}  // namespace
}  // namespace sim::runtime

using namespace sim::runtime;

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, size_t count,
                                   const cudaKernelNodeParams* kernel) {
    return add_node(node, graph, after, count, kernel);
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, size_t count,
                                   const cudaMemcpy3DParms* copy) {
    return add_node(node, graph, after, count, copy);
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph,
                                     const cudaGraphNode_t* after, size_t count, void* to,
                                     const void* from, size_t size, cudaMemcpyKind kind) {
    const FlatCopy copy{to, from, size, kind};
    return add_node(node, graph, after, count, &copy);
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, size_t count,
                                   const cudaMemsetParams* fill) {
    return add_node(node, graph, after, count, fill);
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                 const cudaGraphNode_t* after, size_t count,
                                 const cudaHostNodeParams* host) {
    return add_node(node, graph, after, count, host);
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                       const cudaGraphNode_t* after, size_t count,
                                       cudaGraph_t child) {
    return add_node(node, graph, after, count, &child);
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                  const cudaGraphNode_t* after, size_t count) {
    const NodeAction nothing = Marker{};
    return add_node(node, graph, after, count, &nothing);
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                        const cudaGraphNode_t* after, size_t count,
                                        cudaEvent_t event) {
    const NodeAction record = RecordEvent{event};
    return add_node(node, graph, after, count, &record);
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                      const cudaGraphNode_t* after, size_t count,
                                      cudaEvent_t event) {
    const NodeAction wait = AwaitEvent{event};
    return add_node(node, graph, after, count, &wait);
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams* kernel) {
    return change_node({}, node, kernel);
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const cudaMemcpy3DParms* copy) {
    return change_node({}, node, copy);
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams* fill) {
    return change_node({}, node, fill);
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams* host) {
    return change_node({}, node, host);
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* kernel) {
    return change_node(executable, node, kernel);
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms* copy) {
    return change_node(executable, node, copy);
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t executable, cudaGraphNode_t node,
                                               void* to, const void* from, size_t size,
                                               cudaMemcpyKind kind) {
    const FlatCopy copy{to, from, size, kind};
    return change_node(executable, node, &copy);
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemsetParams* fill) {
    return change_node(executable, node, fill);
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                           const cudaHostNodeParams* host) {
    return change_node(executable, node, host);
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    unsigned enabled) {
    return api([&] { executables()[executable].graph[node].enabled = enabled; });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
    return api([&] { output(type) = type_of(graph_holding(node)[node].action); });
}

// The node still owns the arguments, as in the real runtime.
cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t handle, cudaKernelNodeParams* kernel) {
    return api([&] {
        Node& node = graph_holding(handle)[handle];
        require(type_of(node.action) == cudaGraphNodeTypeKernel);
        KernelWork& work = std::get<KernelWork>(std::get<Work>(node.action));
        const sim::Launch& launch = work.launch;
        node.arguments.clear();
        for (const sim::Parameter& parameter : launch.kernel->parameters)
            node.arguments.push_back(work.parameters.data() + parameter.offset);
        output(kernel) = {const_cast<void*>(work.function),
                          {launch.grid.x, launch.grid.y, launch.grid.z},
                          {launch.block.x, launch.block.y, launch.block.z},
                          launch.dynamic_shared_bytes,
                          node.arguments.data(),
                          nullptr};
    });
}
