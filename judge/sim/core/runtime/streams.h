// Streams: which earlier work a new operation must wait for.
#pragma once

#include <memory>

#include "runtime/capture.h"
#include "runtime/runtime.h"

namespace sim::runtime {

struct Stream {
    unsigned flags = cudaStreamDefault;
    int priority = 0;
    uint64_t number = 0;  // Counts the created streams from 1. The default streams have 0.
    int gpu = 0;
    OperationId last = 0;
    CapturePoint captured = {};  // While it is capturing: the nodes that its next one follows.
};

// Resolves the special handles too.
Stream& stream_of(cudaStream_t handle);
Stream& legacy_stream(int gpu);
bool is_legacy(const Stream& stream);
// Fails with a finding unless the stream belongs to `gpu`. `what` is a name in the sim_user table.
void require_stream_of(int gpu, const Stream& stream, const char* what);

// Queues the work behind the stream's earlier work and `also_after`, or adds it to the graph that
// the stream is capturing, in which case it returns 0.
OperationId submit(Stream& stream, Work work, OperationIds also_after = {});
// Queues one operation in all of these streams, which may be of different GPUs.
void submit_jointly(std::span<Stream* const> streams, Work work);

// The host waits. Both fail if a capture forbids that, or if a kernel has faulted.
void synchronize(Stream& stream);
void synchronize_device();

// Destroys every stream and event of the current GPU.
void reset_streams();

}  // namespace sim::runtime
