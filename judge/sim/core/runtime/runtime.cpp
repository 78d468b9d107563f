#include "runtime/runtime.h"

#include <execinfo.h>
#include <unistd.h>

namespace sim::runtime {

CallSite CallSite::here() {
    CallSite site;
    if (state().in_call) backtrace(site.frames.data(), site.frames.size());
    return site;
}

State& state() { return immortal<State>(); }

ThreadState& this_thread() {
    thread_local ThreadState thread;
    return thread;
}

void fail(cudaError_t error) { throw error; }

void report(Finding finding) {
    const CallSite site = CallSite::here();
    const Blame blame(site);
    state().device.findings().add(std::move(finding));
}

void fail(cudaError_t error, Finding finding) {
    report(std::move(finding));
    fail(error);
}

void fail_unsupported(std::string_view feature) {
    fail(cudaErrorNotSupported, {FindingKind::unsupported,
                                 "runtime_feature",
                                 {{"feature", phrase("sim_feature", feature)}}});
}

static cudaError_t run_locked(AfterFault after_fault, void (*body)(void*), void* closure) {
    const std::lock_guard guard(state().lock);
    ++state().api_calls;
    try {
        if (after_fault == AfterFault::fails) {
            require(!this_thread().in_host_function, cudaErrorNotPermitted);
            raise_fault();
        }
        body(closure);
        return cudaSuccess;
    } catch (cudaError_t error) {
        if (error != cudaErrorNotReady) this_thread().last_error = error;
        return error;
    } catch (const std::bad_alloc&) {
        return this_thread().last_error = cudaErrorMemoryAllocation;
    }
}

cudaError_t run_call(AfterFault after_fault, void (*body)(void*), void* closure) {
    const cudaError_t error = run_locked(after_fault, body, closure);
    // The program must not go on, and take the interruption for an error of its own.
    while (state().device.progress().interrupted && !this_thread().in_host_function) pause();
    return error;
}

}  // namespace sim::runtime

using namespace sim::runtime;

cudaError_t cudaPeekAtLastError() { return this_thread().last_error; }

// It clears even a sticky error, which the next call that needs the device then returns again.
cudaError_t cudaGetLastError() { return std::exchange(this_thread().last_error, cudaSuccess); }
