// A graph's structure, and launching it. graph_nodes.cpp makes and changes single nodes.
#include "runtime/graph.h"

#include <algorithm>

#include "runtime/events.h"
#include "runtime/idle_host.h"
#include "runtime/streams.h"

namespace sim::runtime {

cudaGraphNode_t Graph::add(NodeAction action, NodeHandles after) {
    static uintptr_t last_handle = 0x10000;
    for (cudaGraphNode_t earlier : after)
        require(nodes.contains(earlier) && std::ranges::count(after, earlier) == 1);
    const auto handle = reinterpret_cast<cudaGraphNode_t>(last_handle += 16);
    nodes.emplace(handle, Node{std::move(action), std::move(after)});
    return handle;
}

Node& Graph::operator[](cudaGraphNode_t node) {
    require(nodes.contains(node));
    return nodes.at(node);
}

NodeHandles Graph::sorted() const {
    NodeHandles order;
    std::map<cudaGraphNode_t, bool> placed;  // False while its dependencies are being placed.
    const auto place = [&](const auto& self, cudaGraphNode_t node) -> void {
        const auto [entry, is_new] = placed.emplace(node, false);
        if (!is_new) return require(entry->second);
        for (cudaGraphNode_t earlier : nodes.at(node).after) self(self, earlier);
        entry->second = true;
        order.push_back(node);
    };
    for (const auto& [handle, node] : nodes) place(place, handle);
    return order;
}

Graph& graph_holding(cudaGraphNode_t node) {
    for (auto& [handle, graph] : graphs().all())
        if (graph.nodes.contains(node)) return graph;
    fail(cudaErrorInvalidValue);
}

namespace {

OperationIds enqueue(const Graph& graph, OperationId start, Issue issue);

OperationId enqueue(const Node& node, OperationIds after, Issue issue) {
    Scheduler& scheduler = state().scheduler;
    if (auto* work = std::get_if<Work>(&node.action); work && node.enabled) {
        if (std::holds_alternative<HostWork>(*work)) watch_for_idle_host();
        return scheduler.enqueue(*work, after, issue);
    }
    if (auto* record = std::get_if<RecordEvent>(&node.action)) {
        Event& event = events()[record->event];
        return event.marker = scheduler.enqueue(event.rearm(), after, issue);
    }
    if (auto* wait = std::get_if<AwaitEvent>(&node.action))
        after.push_back(events()[wait->event].marker);
    if (auto* child = std::get_if<ChildGraph>(&node.action))
        after = enqueue(*child->graph, scheduler.enqueue(Marker{}, after, issue), issue);
    return scheduler.enqueue(Marker{}, after, issue);
}

// Returns the operations that must finish before the graph has.
OperationIds enqueue(const Graph& graph, OperationId start, Issue issue) {
    OperationIds all = {start};
    std::map<cudaGraphNode_t, OperationId> queued;
    for (cudaGraphNode_t handle : graph.sorted()) {
        const Node& node = graph.nodes.at(handle);
        OperationIds after = {start};
        for (cudaGraphNode_t earlier : node.after) after.push_back(queued[earlier]);
        all.push_back(queued[handle] = enqueue(node, std::move(after), issue));
    }
    return all;
}

// How the API returns a list: its length if there is no array, and otherwise as much as fits.
void list(const NodeHandles& found, cudaGraphNode_t* array, size_t* length) {
    const size_t room = output(length);
    for (size_t i = 0; array && i < room; ++i) array[i] = i < found.size() ? found[i] : nullptr;
    *length = array ? std::min(room, found.size()) : found.size();
}

// Pairs the nodes of two graphs in order of creation, and sees whether their edges then agree.
bool same_topology(const Graph& a, const Graph& b) {
    if (a.nodes.size() != b.nodes.size()) return false;
    std::map<cudaGraphNode_t, cudaGraphNode_t> partner;
    auto other = b.nodes.begin();
    for (const auto& [handle, node] : a.nodes) partner[handle] = other++->first;
    return std::ranges::all_of(a.nodes, [&](const auto& entry) {
        return std::ranges::equal(entry.second.after, b.nodes.at(partner[entry.first]).after, {},
                                  [&](cudaGraphNode_t node) { return partner[node]; });
    });
}

}  // namespace
}  // namespace sim::runtime

using namespace sim::runtime;

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
    return api([&] {
        require(graph && flags == 0);
        *graph = graphs().add({});
    });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    return api([&] { graphs().remove(graph); });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t original) {
    return api([&] {
        Graph copy;
        std::map<cudaGraphNode_t, cudaGraphNode_t> copy_of;
        const auto& nodes = graphs()[original].nodes;
        for (const auto& [handle, node] : nodes) copy_of[handle] = copy.add(node.action, {});
        for (const auto& [handle, node] : nodes)
            for (cudaGraphNode_t earlier : node.after)
                copy[copy_of[handle]].after.push_back(copy_of[earlier]);
        output(clone) = graphs().add(std::move(copy));
    });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t handle, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to,
#if CUDART_VERSION >= 13000
                                     const cudaGraphEdgeData*,
#endif
                                     size_t count) {
    return api([&] {
        Graph& graph = graphs()[handle];
        require(count == 0 || (from && to));
        for (size_t i = 0; i < count; ++i) {
            NodeHandles& after = graph[to[i]].after;
            require(graph.nodes.contains(from[i]) && from[i] != to[i] &&
                    !std::ranges::count(after, from[i]));
            after.push_back(from[i]);
        }
    });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t doomed) {
    return api([&] {
        Graph& graph = graph_holding(doomed);
        graph.nodes.erase(doomed);
        for (auto& [handle, node] : graph.nodes) std::erase(node.after, doomed);
    });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
    return api([&] {
        NodeHandles all;
        for (const auto& [handle, node] : graphs()[graph].nodes) all.push_back(handle);
        list(all, nodes, count);
    });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
    return api([&] {
        NodeHandles roots;
        for (const auto& [handle, node] : graphs()[graph].nodes)
            if (node.after.empty()) roots.push_back(handle);
        list(roots, nodes, count);
    });
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
#if CUDART_VERSION >= 13000
                              cudaGraphEdgeData* edge_data,
#endif
                              size_t* count) {
    return api([&] {
        NodeHandles starts, ends;
        for (const auto& [handle, node] : graphs()[graph].nodes) {
            starts.insert(starts.end(), node.after.begin(), node.after.end());
            ends.resize(starts.size(), handle);
        }
        size_t room = output(count);
#if CUDART_VERSION >= 13000
        if (edge_data) std::fill_n(edge_data, room, cudaGraphEdgeData{});
#endif
        list(starts, from, &room);
        list(ends, to, count);
    });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                 unsigned long long) {
    return api([&] {
        graphs()[graph].sorted();
        output(executable) = executables().add({graphs()[graph]});
    });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long flags) {
    return cudaGraphInstantiate(executable, graph, flags);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
    return api([&] { executables().remove(executable); });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t source,
                                cudaGraphExecUpdateResultInfo* info) {
    return api([&] {
        Graph &graph = executables()[executable].graph, &update = graphs()[source];
        output(info) = {cudaGraphExecUpdateErrorTopologyChanged, nullptr, nullptr};
        require(same_topology(graph, update), cudaErrorGraphExecUpdateFailure);
        Graph updated = graph;
        auto replacement = update.nodes.begin();
        for (auto& [handle, node] : updated.nodes) {
            *info = {cudaGraphExecUpdateErrorNodeTypeChanged, replacement->first, nullptr};
            const NodeAction& action = replacement++->second.action;
            require(type_of(action) == type_of(node.action), cudaErrorGraphExecUpdateFailure);
            node.action = action;
        }
        graph = std::move(updated);
        *info = {cudaGraphExecUpdateSuccess, nullptr, nullptr};
    });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
    return api([&] {
        executables()[executable];
        stream_of(stream);
    });
}

// Launches of one executable graph follow each other, whichever streams they are in.
cudaError_t cudaGraphLaunch(cudaGraphExec_t handle, cudaStream_t in) {
    return api([&] {
        Executable& executable = executables()[handle];
        Stream& stream = stream_of(in);
        stream.captured.forbid();
        const OperationId start = submit(stream, Marker{}, {executable.last_launch});
        state().clock.issue_command();
        const OperationIds nodes = enqueue(executable.graph, start, {stream.gpu, true});
        executable.last_launch = submit(stream, Marker{}, nodes);
    });
}
