#include "runtime/capture.h"

#include <algorithm>
#include <set>

#include "runtime/streams.h"

namespace sim::runtime {

struct Capture {
    cudaGraph_t graph;
    const Stream* origin;
    const ThreadState* thread;
    cudaStreamCaptureMode mode;
    bool has_blocking_stream;
    bool spoiled = false, ended = false;
};

namespace {

thread_local cudaStreamCaptureMode thread_mode = cudaStreamCaptureModeGlobal;

std::vector<std::shared_ptr<Capture>>& captures() {
    return immortal<std::vector<std::shared_ptr<Capture>>>();
}

template <class Predicate>
void spoil_where(Predicate concerned, cudaError_t error) {
    bool any = false;
    for (const auto& capture : captures())
        if (concerned(*capture)) any = capture->spoiled = true;
    require(!any, error);
}

void end(Capture& capture) {
    capture.ended = true;
    std::erase_if(captures(), [](const auto& other) { return other->ended; });
}

// Whether every node is an ancestor of the last nodes of the stream that began the capture.
bool is_joined(const Graph& graph, const NodeHandles& frontier) {
    std::set<cudaGraphNode_t> followed(frontier.begin(), frontier.end());
    for (const auto& [handle, node] : graph.nodes)
        followed.insert(node.after.begin(), node.after.end());
    return followed.size() == graph.nodes.size();
}

cudaStreamCaptureStatus status_of(const Stream& stream) {
    if (is_legacy(stream))
        for (const auto& capture : captures())
            require(!capture->has_blocking_stream, cudaErrorStreamCaptureImplicit);
    if (!stream.captured.active()) return cudaStreamCaptureStatusNone;
    return stream.captured.capture->spoiled ? cudaStreamCaptureStatusInvalidated
                                            : cudaStreamCaptureStatusActive;
}

}  // namespace

bool CapturePoint::active() const { return capture && !capture->ended; }

void CapturePoint::require_valid() const {
    require(!capture->spoiled, cudaErrorStreamCaptureInvalidated);
}

void CapturePoint::append(NodeAction action) {
    require_valid();
    frontier = {graphs()[capture->graph].add(std::move(action), frontier)};
}

void CapturePoint::forbid(cudaError_t error) const {
    if (!active()) return;
    capture->spoiled = true;
    fail(error);
}

void join_capture(Stream& stream, const CapturePoint& event) {
    event.require_valid();
    if (is_legacy(stream)) event.forbid(cudaErrorStreamCaptureImplicit);
    CapturePoint& point = stream.captured;
    if (!point.active()) point = {event.capture, {}};
    if (point.capture != event.capture) {
        event.capture->spoiled = true;
        point.forbid(cudaErrorStreamCaptureMerge);
    }
    event.capture->has_blocking_stream |= !(stream.flags & cudaStreamNonBlocking);
    for (cudaGraphNode_t node : event.frontier)
        if (!std::ranges::count(point.frontier, node)) point.frontier.push_back(node);
}

void abandon_capture_begun_in(const Stream& stream) {
    if (stream.captured.active() && stream.captured.capture->origin == &stream)
        end(*stream.captured.capture);
}

void abandon_captures() {
    while (!captures().empty()) end(*captures().back());
}

void forbid_in_any_capture() {
    spoil_where([](const Capture&) { return true; }, cudaErrorStreamCaptureUnsupported);
}

void forbid_in_strict_capture() {
    if (thread_mode == cudaStreamCaptureModeRelaxed) return;
    const auto concerned = [](const Capture& capture) {
        if (capture.thread == &this_thread()) return capture.mode != cudaStreamCaptureModeRelaxed;
        return capture.mode == cudaStreamCaptureModeGlobal && thread_mode == capture.mode;
    };
    spoil_where(concerned, cudaErrorStreamCaptureUnsupported);
}

void forbid_legacy_stream_in_capture() {
    spoil_where([](const Capture& capture) { return capture.has_blocking_stream; },
                cudaErrorStreamCaptureImplicit);
}

}  // namespace sim::runtime

using namespace sim::runtime;

cudaError_t cudaStreamBeginCapture(cudaStream_t handle, cudaStreamCaptureMode mode) {
    return api([&] {
        Stream& stream = stream_of(handle);
        require(!is_legacy(stream), cudaErrorStreamCaptureUnsupported);
        require(!stream.captured.active(), cudaErrorIllegalState);
        const bool blocking = !(stream.flags & cudaStreamNonBlocking);
        captures().push_back(std::make_shared<Capture>(
            Capture{graphs().add({}), &stream, &this_thread(), mode, blocking}));
        stream.captured = {captures().back(), {}};
    });
}

cudaError_t cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t* graph) {
    return api([&] {
        Stream& stream = stream_of(handle);
        if (graph) *graph = nullptr;
        require(stream.captured.active(), cudaErrorIllegalState);
        Capture& capture = *stream.captured.capture;
        if (capture.origin != &stream) stream.captured.forbid(cudaErrorStreamCaptureUnmatched);
        require(capture.thread == &this_thread() || capture.mode == cudaStreamCaptureModeRelaxed,
                cudaErrorStreamCaptureWrongThread);
        end(capture);
        const bool joined = is_joined(graphs()[capture.graph], stream.captured.frontier);
        if (capture.spoiled || !joined) graphs().remove(capture.graph);
        stream.captured.require_valid();
        require(joined, cudaErrorStreamCaptureUnjoined);
        if (graph) *graph = capture.graph;
    });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
    return api([&] { output(status) = status_of(stream_of(stream)); });
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t handle, cudaStreamCaptureStatus* status,
                                     unsigned long long* id, cudaGraph_t* graph,
                                     const cudaGraphNode_t** frontier,
#if CUDART_VERSION >= 13000
                                     const cudaGraphEdgeData** edge_data,
#endif
                                     size_t* frontier_size) {
    return api([&] {
        const Stream& stream = stream_of(handle);
        if ((output(status) = status_of(stream)) != cudaStreamCaptureStatusActive) return;
        if (id) *id = address_of(stream.captured.capture->graph);
        if (graph) *graph = stream.captured.capture->graph;
        if (frontier) *frontier = stream.captured.frontier.data();
        if (frontier_size) *frontier_size = stream.captured.frontier.size();
#if CUDART_VERSION >= 13000
        if (edge_data) fail_unsupported("graph_edge_data");
#endif
    });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
    return api([&] { std::swap(output(mode), thread_mode); });
}
