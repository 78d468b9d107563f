// The submission's host threads, as far as a wait for one of them needs to know.
#pragma once

#include <sys/types.h>

#include <functional>

namespace sim::runtime {

bool is_asleep(pid_t thread);

// These threads are the judge's and not the submission's: all but the caller, or only the caller.
void note_own_threads();
void note_own_thread();

// Lets other threads use the runtime until `done`. False if none of them can go on either.
bool wait_for_other_threads(const std::function<bool()>& done);

}  // namespace sim::runtime
