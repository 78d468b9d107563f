// Stream capture: work goes into a graph instead of the queue.
#pragma once

#include "runtime/graph.h"

namespace sim::runtime {

struct Capture;
struct Stream;

// Where a stream or an event stands in a capture, if it is part of one.
struct CapturePoint {
    std::shared_ptr<Capture> capture;
    NodeHandles frontier;

    bool active() const;
    void require_valid() const;
    void append(NodeAction action);
    // If the capture is active, invalidates it and fails.
    void forbid(cudaError_t error = cudaErrorStreamCaptureUnsupported) const;
};

// Makes the stream wait for a captured event. The stream then becomes part of that capture.
void join_capture(Stream& stream, const CapturePoint& event);
void abandon_capture_begun_in(const Stream& stream);
void abandon_captures();

// Each of these fails, and invalidates the captures, if such a call is not allowed now.
void forbid_in_any_capture();
void forbid_in_strict_capture();  // Calls such as cudaMalloc, which a replay would not repeat.
void forbid_legacy_stream_in_capture();

}  // namespace sim::runtime
