// Events: points in a stream that the host and other streams can wait for.
#pragma once

#include "runtime/capture.h"
#include "runtime/runtime.h"

namespace sim::runtime {

struct Event {
    unsigned flags;
    int gpu;
    OperationId marker = 0;
    std::shared_ptr<double> reached_ms = {};  // Null until it has been recorded.
    CapturePoint captured = {};               // Set if it was last recorded during a capture.

    // Returns the work that records the event again. The caller queues it and sets `marker`.
    Marker rearm() {
        captured = {};
        return {reached_ms = std::make_shared<double>()};
    }
};

using Events = Handles<cudaEvent_t, Event, cudaErrorInvalidResourceHandle>;

inline Events& events() { return immortal<Events>(); }

}  // namespace sim::runtime
