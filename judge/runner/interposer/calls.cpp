// Counts launches and copies, and keeps the errors that a submission may have ignored.
#include <algorithm>
#include <atomic>
#include <mutex>

#include "interposer.h"

namespace interposer {

void* runtime = nullptr;

namespace {

constexpr int kMostFailures = 8;
constexpr int kHostToDevice = 1, kDeviceToHost = 2, kInferred = 4;
constexpr Status kNotReady = 600;

struct Dim3 {
    unsigned x, y, z;
};

// The leading fields of cudaLaunchConfig_t.
struct LaunchConfig {
    Dim3 grid, block;
    size_t shared;
};

std::atomic<uint64_t> launches, widest, to_host, from_host, late_calls, calls, most_calls;
std::atomic<bool> returned;
std::mutex failures_lock;
std::string failures;
int failure_count;

std::string list(Dim3 d) {
    return "[" + std::to_string(d.x) + "," + std::to_string(d.y) + "," + std::to_string(d.z) + "]";
}

bool admit_work() {
    // Work that a host thread issues after solve has returned would escape the clock.
    if (returned) {
        ++late_calls;
        return false;
    }
    // An error would not stop a host loop that issues too much work, so the process ends.
    if (const uint64_t made = calls++; made && made == most_calls) end_with_report("calls", made);
    return true;
}

template <class Forward>
Status launch(Dim3 grid, Dim3 block, size_t shared, Forward forward) {
    if (!admit_work()) return kNotPermitted;
    const Status status = forward();
    if (status == kSuccess) {
        const uint64_t warps = (block.x * block.y * block.z + 31) / 32;
        widest = std::max<uint64_t>(widest, warps * grid.x * grid.y * grid.z);
        ++launches;
        return status;
    }
    return note("launch", status,
                ",\"grid\":" + list(grid) + ",\"block\":" + list(block) +
                    ",\"shared\":" + std::to_string(shared));
}

template <class Forward>
Status copy(const char* name, void* to, const void* from, size_t bytes, int kind, Forward forward) {
    if (!admit_work()) return kNotPermitted;
    if (kind == kInferred) {
        const bool from_device = device_memory_at(from), to_device = device_memory_at(to);
        if (from_device != to_device) kind = from_device ? kDeviceToHost : kHostToDevice;
    }
    if (kind == kDeviceToHost) to_host += bytes;
    if (kind == kHostToDevice) from_host += bytes;
    return note(name, forward());
}

}  // namespace

Status note(const char* function, Status status, const std::string& detail) {
    if (status == kSuccess || status == kNotReady) return status;
    std::lock_guard guard(failures_lock);
    if (failure_count++ < kMostFailures) {
        char frames[512];
        write_frames(frames, sizeof frames);
        failures += std::string(failures.empty() ? "" : ",") + "{\"function\":\"" + function +
                    "\",\"code\":" + std::to_string(status) + ",\"frames\":" + frames + detail +
                    "}";
    }
    return status;
}

EXPORT void judge_interposer_begin(int poison, int pool, size_t cap) {
    launches = widest = to_host = from_host = calls = most_calls = 0;
    {
        std::lock_guard guard(failures_lock);
        failures.clear();
        failure_count = 0;
    }
    begin_allocations(poison, pool, cap);
    returned = false;
}

EXPORT void judge_interposer_allow(uint64_t most) { most_calls = most; }

EXPORT void judge_interposer_returned() { returned = true; }

EXPORT const char* judge_interposer_end() {
    static std::string report;
    const size_t kept = end_allocations();
    std::lock_guard guard(failures_lock);
    report = "{\"launches\":" + std::to_string(launches) +
             ",\"most_warps\":" + std::to_string(widest) +
             ",\"to_host\":" + std::to_string(to_host) +
             ",\"from_host\":" + std::to_string(from_host) + ",\"calls\":" + std::to_string(calls) +
             ",\"late_calls\":" + std::to_string(late_calls.exchange(0)) +
             ",\"kept_bytes\":" + std::to_string(kept) + ",\"failures\":[" + failures + "]}";
    return report.c_str();
}

using RealLaunch = Real<const void*, Dim3, Dim3, void**, size_t, Stream>;

// What <<<...>>> calls since CUDA 13.
EXPORT Status __cudaLaunchKernel(const void* kernel, Dim3 grid, Dim3 block, void** arguments,
                                 size_t shared, Stream stream) {
    static const RealLaunch real("__cudaLaunchKernel");
    return launch(grid, block, shared,
                  [&] { return real(kernel, grid, block, arguments, shared, stream); });
}

EXPORT Status RUNTIME(LaunchKernel)(const void* kernel, Dim3 grid, Dim3 block, void** arguments,
                                    size_t shared, Stream stream) {
    static const RealLaunch real(RUNTIME_NAME(LaunchKernel));
    return launch(grid, block, shared,
                  [&] { return real(kernel, grid, block, arguments, shared, stream); });
}

EXPORT Status RUNTIME(LaunchCooperativeKernel)(const void* kernel, Dim3 grid, Dim3 block,
                                               void** arguments, size_t shared, Stream stream) {
    static const RealLaunch real(RUNTIME_NAME(LaunchCooperativeKernel));
    return launch(grid, block, shared,
                  [&] { return real(kernel, grid, block, arguments, shared, stream); });
}

EXPORT Status RUNTIME(LaunchKernelExC)(const LaunchConfig* config, const void* kernel,
                                       void** arguments) {
    static const Real<const LaunchConfig*, const void*, void**> real(RUNTIME_NAME(LaunchKernelExC));
    const LaunchConfig shape = config ? *config : LaunchConfig{};
    return launch(shape.grid, shape.block, shape.shared,
                  [&] { return real(config, kernel, arguments); });
}

EXPORT Status RUNTIME(GraphLaunch)(void* graph, Stream stream) {
    static const Real<void*, Stream> real(RUNTIME_NAME(GraphLaunch));
    if (!admit_work()) return kNotPermitted;
    ++launches;
    return note(RUNTIME_NAME(GraphLaunch), real(graph, stream));
}

EXPORT Status RUNTIME(Memcpy)(void* to, const void* from, size_t bytes, int kind) {
    static const Real<void*, const void*, size_t, int> real(RUNTIME_NAME(Memcpy));
    return copy(RUNTIME_NAME(Memcpy), to, from, bytes, kind,
                [&] { return real(to, from, bytes, kind); });
}

EXPORT Status RUNTIME(MemcpyAsync)(void* to, const void* from, size_t bytes, int kind,
                                   Stream stream) {
    static const Real<void*, const void*, size_t, int, Stream> real(RUNTIME_NAME(MemcpyAsync));
    return copy(RUNTIME_NAME(MemcpyAsync), to, from, bytes, kind,
                [&] { return real(to, from, bytes, kind, stream); });
}

EXPORT Status RUNTIME(Memcpy2D)(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                                size_t width, size_t height, int kind) {
    static const Real<void*, size_t, const void*, size_t, size_t, size_t, int> real(
        RUNTIME_NAME(Memcpy2D));
    return copy(RUNTIME_NAME(Memcpy2D), to, from, width * height, kind,
                [&] { return real(to, to_pitch, from, from_pitch, width, height, kind); });
}

EXPORT Status RUNTIME(Memcpy2DAsync)(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                                     size_t width, size_t height, int kind, Stream stream) {
    static const Real<void*, size_t, const void*, size_t, size_t, size_t, int, Stream> real(
        RUNTIME_NAME(Memcpy2DAsync));
    return copy(RUNTIME_NAME(Memcpy2DAsync), to, from, width * height, kind,
                [&] { return real(to, to_pitch, from, from_pitch, width, height, kind, stream); });
}

EXPORT Status RUNTIME(Memset)(void* to, int value, size_t bytes) {
    static const Real<void*, int, size_t> real(RUNTIME_NAME(Memset));
    if (!admit_work()) return kNotPermitted;
    return note(RUNTIME_NAME(Memset), real(to, value, bytes));
}

EXPORT Status RUNTIME(MemsetAsync)(void* to, int value, size_t bytes, Stream stream) {
    static const Real<void*, int, size_t, Stream> real(RUNTIME_NAME(MemsetAsync));
    if (!admit_work()) return kNotPermitted;
    return note(RUNTIME_NAME(MemsetAsync), real(to, value, bytes, stream));
}

}  // namespace interposer
