// Queued work runs when the host waits for it through the API. A host can also wait on a flag that
// a callback sets, or that a kernel writes to mapped memory. So queued work also runs when the
// thread that last queued work is asleep, or has computed for a while with no runtime call.
#pragma once

namespace sim::runtime {

// Starts the watching thread. Needed once the host has some way to see the GPU's progress.
void watch_for_idle_host();
void note_issuing_thread();
// The host waits through the API, so it is not spinning on a flag.
void note_wait();

}  // namespace sim::runtime
