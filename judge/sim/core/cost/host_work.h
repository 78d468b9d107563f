// What the host code of `solve` does between its runtime calls. It is counted, never timed.
//
// The submission is compiled so that each basic block of its host code calls into this library, and
// linked so that its sleeps, large memory operations and clock readings do too. The flags are in
// judge/toolchain/linkage.py.
#pragma once

#include <cstdint>
#include <string>

namespace sim::cost::host_work {

void start();
// Ends the count, and returns it for judge/sim/cost/counters.py.
std::string stop();

// While the host could be spinning on a flag that the device will set, how much it does depends on
// real time. That work is kept apart.
void may_be_spinning(bool);
// From now on, the clocks that host code reads advance by this, which starts at 0.
void replace_clocks(int64_t (*nanoseconds)());
// How many nanoseconds those clocks are behind the real ones.
int64_t clock_lag();

}  // namespace sim::cost::host_work
