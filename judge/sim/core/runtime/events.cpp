#include "runtime/events.h"

#include "runtime/streams.h"

using namespace sim::runtime;

namespace {

// The host cannot wait for a point in a graph that is still being built.
Event& event_for_host(cudaEvent_t handle) {
    Event& event = events()[handle];
    event.captured.forbid(cudaErrorCapturedEvent);
    require(!event.captured.capture);
    forbid_in_strict_capture();
    return event;
}

}  // namespace

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
    return api([&] {
        constexpr unsigned known =
            cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess;
        require(event && !(flags & ~known));
        require(!(flags & cudaEventInterprocess) || (flags & cudaEventDisableTiming));
        *event = events().add({flags, current_gpu()});
    });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
    return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    return api([&] { events().remove(event); });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t handle, cudaStream_t in, unsigned flags) {
    return api([&] {
        Event& event = events()[handle];
        Stream& stream = stream_of(in);
        require_stream_of(event.gpu, stream, "event");
        if (!stream.captured.active()) {
            require(flags == cudaEventRecordDefault, cudaErrorIllegalState);
            event.marker = submit(stream, event.rearm());
        } else if (flags == cudaEventRecordExternal) {
            stream.captured.append(RecordEvent{handle});
        } else {
            stream.captured.require_valid();
            event.captured = stream.captured;
        }
    });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

// It waits for the latest record before this call. With none, it waits for nothing.
cudaError_t cudaStreamWaitEvent(cudaStream_t waiting, cudaEvent_t handle, unsigned flags) {
    return api([&] {
        Event& event = events()[handle];
        Stream& stream = stream_of(waiting);
        require(flags <= cudaEventWaitExternal);
        if (event.captured.active()) {
            join_capture(stream, event.captured);
        } else if (!stream.captured.active()) {
            require(!event.captured.capture);
            submit(stream, Marker{}, {event.marker});
        } else if (flags == cudaEventWaitExternal) {
            stream.captured.append(AwaitEvent{handle});
        } else if (event.reached_ms) {
            stream.captured.forbid(cudaErrorStreamCaptureIsolation);
        }
    });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return api([&] {
        state().scheduler.complete({event_for_host(event).marker});
        raise_fault();
    });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
    return api([&] {
        require(state().scheduler.poll({event_for_host(event).marker}), cudaErrorNotReady);
        raise_fault();
    });
}

cudaError_t cudaEventElapsedTime(float* ms, cudaEvent_t first, cudaEvent_t last) {
    return api([&] {
        require(ms != nullptr);
        const Event &start = event_for_host(first), &end = event_for_host(last);
        require(start.reached_ms && end.reached_ms &&
                    !((start.flags | end.flags) & cudaEventDisableTiming),
                cudaErrorInvalidResourceHandle);
        if (start.gpu != end.gpu) {
            const Fields fields{{"first", start.gpu}, {"second", end.gpu}};
            fail(cudaErrorInvalidResourceHandle, {FindingKind::wrong_device, "events", fields});
        }
        // Only the end event can be unfinished. We assume that a start in another stream has been
        // reached.
        require(state().scheduler.poll({end.marker}), cudaErrorNotReady);
        state().scheduler.complete({start.marker});
        *ms = *end.reached_ms - *start.reached_ms;
    });
}
