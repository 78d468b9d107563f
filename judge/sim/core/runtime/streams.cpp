// Streams and host functions.
#include "runtime/streams.h"

#include <algorithm>

#include "runtime/events.h"
#include "runtime/idle_host.h"

namespace sim::runtime {
namespace {

constexpr int kLeastPriority = 0, kGreatestPriority = -5;

struct Streams {
    Handles<cudaStream_t, Stream, cudaErrorInvalidResourceHandle> created;
    uint64_t created_count = 0;
    Stream legacy;
    OperationIds blocking_work;  // Queued in blocking streams since the last legacy work.
};

Streams& streams() { return immortal<Streams>(); }

bool is_blocking(const Stream& stream) { return !(stream.flags & cudaStreamNonBlocking); }

// The legacy stream and the blocking streams wait for each other.
OperationIds earlier_work(const Stream& stream) {
    OperationIds work;
    if (is_legacy(stream)) {
        forbid_legacy_stream_in_capture();
        work = streams().blocking_work;
    } else if (is_blocking(stream)) {
        work.push_back(streams().legacy.last);
    }
    work.push_back(stream.last);
    return work;
}

}  // namespace

Stream& stream_of(cudaStream_t handle) {
    thread_local Stream per_thread;
    if (handle == nullptr || handle == cudaStreamLegacy) return streams().legacy;
    return handle == cudaStreamPerThread ? per_thread : streams().created[handle];
}

bool is_legacy(const Stream& stream) { return &stream == &streams().legacy; }

OperationId submit(Stream& stream, Work work, OperationIds also_after) {
    if (uint64_t* number = stream_number(work)) *number = stream.number;
    if (stream.captured.active()) {
        stream.captured.append(std::move(work));
        return 0;
    }
    if (std::holds_alternative<HostWork>(work)) watch_for_idle_host();
    Scheduler& scheduler = state().scheduler;
    for (OperationId id : earlier_work(stream)) also_after.push_back(id);
    const OperationId previous = stream.last;
    stream.last = scheduler.enqueue(std::move(work), std::move(also_after));
    std::erase_if(streams().blocking_work, [&](OperationId id) {
        return is_legacy(stream) || id == previous || scheduler.is_done(id);
    });
    if (!is_legacy(stream) && is_blocking(stream)) streams().blocking_work.push_back(stream.last);
    note_issuing_thread();
    return stream.last;
}

void synchronize(Stream& stream) {
    stream.captured.forbid();
    state().scheduler.complete(earlier_work(stream));
    raise_fault();
}

void synchronize_device() {
    forbid_in_any_capture();
    state().scheduler.drain();
    raise_fault();
}

void reset_streams() {
    streams().created.all().clear();
    events().all().clear();
}

}  // namespace sim::runtime

using namespace sim::runtime;

cudaError_t cudaDeviceSynchronize() { return api(synchronize_device); }

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
    return api([&] {
        require(stream && flags <= cudaStreamNonBlocking);
        *stream =
            streams().created.add({flags, std::clamp(priority, kGreatestPriority, kLeastPriority),
                                   ++streams().created_count});
    });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
    return cudaStreamCreateWithPriority(stream, flags, kLeastPriority);
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
    return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

// Its queued work still runs.
cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    return api([&] {
        abandon_capture_begun_in(stream_of(stream));
        streams().created.remove(stream);
    });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return api([&] {
        forbid_in_strict_capture();
        synchronize(stream_of(stream));
    });
}

cudaError_t cudaStreamQuery(cudaStream_t handle) {
    return api([&] {
        Stream& stream = stream_of(handle);
        forbid_in_strict_capture();
        stream.captured.forbid();
        require(state().scheduler.poll(earlier_work(stream)), cudaErrorNotReady);
        raise_fault();
    });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
    return api([&] {
        require(function != nullptr);
        submit(stream_of(stream), HostWork{[=](int) { function(data); }, false});
    });
}

cudaError_t cudaStreamAddCallback(cudaStream_t handle, cudaStreamCallback_t callback, void* data,
                                  unsigned flags) {
    return api([&] {
        require(callback && flags == 0);
        Stream& stream = stream_of(handle);
        stream.captured.forbid();
        const auto call = [=](int status) { callback(handle, cudaError_t(status), data); };
        submit(stream, HostWork{call, true});
    });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
    return api([&] {
        if (least) *least = kLeastPriority;
        if (greatest) *greatest = kGreatestPriority;
    });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
    return api([&] { output(priority) = stream_of(stream).priority; });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
    return api([&] { output(flags) = stream_of(stream).flags; });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
    return api([&] {
        const Stream& found = stream_of(stream);
        output(id) = address_of(is_legacy(found) || stream == cudaStreamPerThread
                                    ? static_cast<const void*>(&found)
                                    : stream);
    });
}

extern "C" cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
    return api([&] {
        stream_of(stream);
        output(device) = 0;
    });
}

// A stream's attributes are hints about caching and scheduling, which change no result.
cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID,
                                   const cudaStreamAttrValue* value) {
    return api([&] {
        stream_of(stream);
        require(value != nullptr);
    });
}
