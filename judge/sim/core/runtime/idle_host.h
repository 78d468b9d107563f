// Queued work runs when the host waits for it through the API. A host can also wait on a flag that
// a callback sets, or that a kernel writes to mapped memory. So the GPU catches up whenever the
// thread that last gave it work is asleep, or has computed for a while without calling it.
#pragma once

namespace sim::runtime {

// Starts the watching thread. Needed once the host has some way to see the GPU's progress.
void watch_for_idle_host();
void note_issuing_thread();

}  // namespace sim::runtime
