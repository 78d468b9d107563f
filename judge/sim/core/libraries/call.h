// The wrapper that each call of a library runs in.
#pragma once

#include "runtime/runtime.h"

namespace sim::libraries {

using namespace runtime;

// The body ends early by throwing a Status. An error of the runtime gives `on_runtime_error`.
template <class Status, class Body>
Status library_call(Status on_runtime_error, Body body) {
    Status status{};
    const cudaError_t error = api([&] {
        try {
            body();
        } catch (Status thrown) {
            status = thrown;
        }
    });
    return error == cudaSuccess ? status : on_runtime_error;
}

// Ends the call with this status. Programs often ignore it, so this also leaves a warning.
// `reason` is a name in the sim_refusal table.
template <class Status>
[[noreturn]] void refuse(Status status, const char* status_name, const char* api,
                         const char* reason, Fields fields = {}) {
    report({FindingKind::failed_call,
            "library",
            {{"api", api},
             {"status", status_name},
             {"reason", phrase("sim_refusal", reason, std::move(fields))}}});
    throw status;
}

}  // namespace sim::libraries
