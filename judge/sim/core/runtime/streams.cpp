// Streams and host functions.
#include "runtime/streams.h"

#include <algorithm>

#include "runtime/events.h"
#include "runtime/idle_host.h"

namespace sim::runtime {
namespace {

constexpr int kLeastPriority = 0, kGreatestPriority = -5;

std::array<Stream, kMostGpus> one_for_each_gpu() {
    std::array<Stream, kMostGpus> all;
    for (int gpu = 0; gpu < kMostGpus; ++gpu) all[gpu].gpu = gpu;
    return all;
}

struct Streams {
    Handles<cudaStream_t, Stream, cudaErrorInvalidResourceHandle> created;
    uint64_t created_count = 0;
    std::array<Stream, kMostGpus> legacy = one_for_each_gpu();
    // Queued in blocking streams since the last legacy work.
    std::array<OperationIds, kMostGpus> blocking_work;
};

Streams& streams() { return immortal<Streams>(); }

bool is_blocking(const Stream& stream) { return !(stream.flags & cudaStreamNonBlocking); }

// The legacy stream and the blocking streams wait for each other.
OperationIds earlier_work(const Stream& stream) {
    OperationIds work;
    if (is_legacy(stream)) {
        forbid_legacy_stream_in_capture();
        work = streams().blocking_work[stream.gpu];
    } else if (is_blocking(stream)) {
        work.push_back(legacy_stream(stream.gpu).last);
    }
    work.push_back(stream.last);
    return work;
}

}  // namespace

Stream& stream_of(cudaStream_t handle) {
    thread_local std::array<Stream, kMostGpus> per_thread = one_for_each_gpu();
    if (handle == nullptr || handle == cudaStreamLegacy) return legacy_stream(current_gpu());
    return handle == cudaStreamPerThread ? per_thread[current_gpu()] : streams().created[handle];
}

Stream& legacy_stream(int gpu) { return streams().legacy[gpu]; }

bool is_legacy(const Stream& stream) { return &stream == &legacy_stream(stream.gpu); }

void require_stream_of(int gpu, const Stream& stream, const char* what) {
    if (stream.gpu == gpu) return;
    const Fields fields{{"user", phrase("sim_user", what, {{"gpu", gpu}})}, {"owner", stream.gpu}};
    fail(cudaErrorInvalidResourceHandle, {FindingKind::wrong_device, "stream", fields});
}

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
    if (stream_number(work)) state().clock.issue_command();
    stream.last = scheduler.enqueue(std::move(work), std::move(also_after), {stream.gpu});
    OperationIds& blocking_work = streams().blocking_work[stream.gpu];
    std::erase_if(blocking_work, [&](OperationId id) {
        return is_legacy(stream) || id == previous || scheduler.is_done(id);
    });
    if (!is_legacy(stream) && is_blocking(stream)) blocking_work.push_back(stream.last);
    note_issuing_thread();
    return stream.last;
}

void submit_jointly(std::span<Stream* const> streams, Work work) {
    const auto others = streams.subspan(1);
    OperationIds after;
    for (Stream* other : others) std::ranges::copy(earlier_work(*other), std::back_inserter(after));
    const OperationId joint = submit(*streams.front(), std::move(work), std::move(after));
    for (Stream* other : others) submit(*other, Marker{}, {joint});
}

void synchronize(Stream& stream) {
    stream.captured.forbid();
    state().scheduler.complete(earlier_work(stream));
    raise_fault();
}

void synchronize_device() {
    forbid_in_any_capture();
    state().scheduler.drain(current_gpu());
    raise_fault();
}

void reset_streams() {
    const auto is_here = [](const auto& entry) { return entry.second.gpu == current_gpu(); };
    std::erase_if(streams().created.all(), is_here);
    std::erase_if(events().all(), is_here);
}

}  // namespace sim::runtime

using namespace sim::runtime;

cudaError_t cudaDeviceSynchronize() { return api(synchronize_device); }

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
    return api([&] {
        require(stream && flags <= cudaStreamNonBlocking);
        *stream =
            streams().created.add({flags, std::clamp(priority, kGreatestPriority, kLeastPriority),
                                   ++streams().created_count, current_gpu()});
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
    return api([&] { output(device) = stream_of(stream).gpu; });
}

// A stream's attributes are hints about caching and scheduling, which change no result.
cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID,
                                   const cudaStreamAttrValue* value) {
    return api([&] {
        stream_of(stream);
        require(value != nullptr);
    });
}
