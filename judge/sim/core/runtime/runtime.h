// The state that all of the CUDA runtime's calls share, and the wrapper that each call runs in.
#pragma once

#include <cuda_runtime_api.h>

#include <condition_variable>
#include <cstring>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "device.h"
#include "runtime/clock.h"
#include "runtime/gpu.h"
#include "runtime/scheduler.h"

namespace sim::cost {
class Counters;
}
namespace sim::trace {
class Recorder;
}

namespace sim::runtime {

struct State {
    RuntimeLock lock;
    std::condition_variable_any other_thread_acted;
    Device device;
    Gpu gpu;
    Scheduler scheduler;
    ModelledClock clock;
    cudaError_t fault = cudaSuccess;  // Sticky: once a kernel has faulted, most calls return it.
    bool in_call = false;             // Between the judge's begin and end.
    bool is_program = false;          // The call is a whole program, with its own main.
    bool rehearsing = false;  // Work is counted but not done, so buffers may be too small for it.
    uint64_t api_calls = 0;
    std::set<uint64_t> streams_used;  // The created streams whose work ran during this call.
    bool ran_collective = false;      // Whether NCCL's ranks met in an operation during this call.
    // If the call is counted: how often the host waited for unfinished work, by its call stack.
    std::map<decltype(CallSite::frames), uint64_t> host_waits;
    std::shared_ptr<cost::Counters> counters;   // Of the latest call, if it was counted.
    std::shared_ptr<trace::Recorder> recorder;  // Of the latest call, if it was traced.
    std::optional<CallSite> unawaited;          // See Scheduler::note_unawaited.
};

struct ThreadState {
    cudaError_t last_error = cudaSuccess;
    bool in_host_function = false;
    int gpu = 0;
};

State& state();
ThreadState& this_thread();

// Ends the current API call with this error.
[[noreturn]] void fail(cudaError_t error);
// Leaves a finding at the caller's line.
void report(Finding finding);
// Does both.
[[noreturn]] void fail(cudaError_t error, Finding finding);
// `feature` is a name in the sim_feature table of the wording.
[[noreturn]] void fail_unsupported(std::string_view feature);

inline void require(bool condition, cudaError_t error = cudaErrorInvalidValue) {
    if (!condition) fail(error);
}

inline int current_gpu() { return this_thread().gpu; }

inline void require_device(int ordinal) {
    require(ordinal >= 0 && ordinal < state().gpu.count, cudaErrorInvalidDevice);
}

inline void raise_fault() { require(state().fault == cudaSuccess, state().fault); }

// Where a call stores its result.
template <class T>
T& output(T* pointer) {
    require(pointer != nullptr);
    // The C library touches it first. A crash there is blamed on the caller, but a crash in this
    // library would look like a bug of the simulator.
    static auto* volatile const copy = &std::memcpy;
    char first;
    copy(&first, pointer, 1);
    if constexpr (!std::is_const_v<T>) copy(pointer, &first, 1);
    return *pointer;
}

inline uint64_t address_of(const void* pointer) { return reinterpret_cast<uint64_t>(pointer); }
inline void* pointer_to(uint64_t address) { return reinterpret_cast<void*>(address); }

// Findings that are added while this exists belong to a line of host code.
class Blame {
  public:
    explicit Blame(const CallSite& site) { state().device.findings().host_frames = site.frames; }
    explicit Blame(CallSite&&) = delete;
    ~Blame() { state().device.findings().host_frames = {}; }
};

enum class AfterFault { fails, works };

cudaError_t run_call(AfterFault after_fault, void (*body)(void*), void* closure);

// Runs an API call's body under the lock. If it fails, the error becomes the thread's last error.
template <class Body>
cudaError_t api(Body body, AfterFault after_fault = AfterFault::fails) {
    return run_call(after_fault, [](void* closure) { (*static_cast<Body*>(closure))(); }, &body);
}

// Objects behind opaque handles. A handle is never reused, so a stale one is always noticed.
template <class Handle, class Object, cudaError_t kIfStale>
class Handles {
  public:
    Handle add(Object object) {
        const auto handle = reinterpret_cast<Handle>(next_ += 16);
        live_.emplace(handle, std::move(object));
        return handle;
    }
    Object& operator[](Handle handle) {
        const auto found = live_.find(handle);
        require(found != live_.end(), kIfStale);
        return found->second;
    }
    void remove(Handle handle) { require(live_.erase(handle), kIfStale); }
    std::map<Handle, Object>& all() { return live_; }

  private:
    std::map<Handle, Object> live_;
    uintptr_t next_ = 0x10000;
};

// State that outlives `exit`, since the destructors of a submission's globals make API calls.
template <class T>
T& immortal() {
    static T& object = *new T;
    return object;
}

}  // namespace sim::runtime
