#include "runtime/idle_host.h"

#include <pthread.h>
#include <unistd.h>

#include <ctime>

#include "cost/host_work.h"
#include "runtime/runtime.h"
#include "runtime/threads.h"

namespace sim::runtime {
namespace {

constexpr useconds_t kTickMicroseconds = 4000;
// Processor time, so that a busy machine does not hide a missing synchronisation.
constexpr double kPatienceSeconds = 0.05;
// Used if /proc cannot be read.
constexpr int kPatienceTicks = 250;

struct Issuer {
    pid_t id = 0;
    clockid_t clock;
};

Issuer issuer;  // Under the runtime's lock.
bool watching = false;
thread_local bool is_watcher = false;

// Negative once the thread has ended.
double seconds_used(clockid_t clock) {
    timespec time;
    return clock_gettime(clock, &time) == 0 ? time.tv_sec + time.tv_nsec * 1e-9 : -1;
}

void* watch(void*) {
    is_watcher = true;
    uint64_t calls_seen = 0;
    double quiet_since = 0;
    int quiet_ticks = 0;
    for (;; usleep(kTickMicroseconds)) {
        const std::lock_guard guard(state().lock);
        note_own_thread();
        if (!state().scheduler.unfinished()) continue;
        const double now = seconds_used(issuer.clock);
        if (std::exchange(calls_seen, state().api_calls) != state().api_calls) {
            quiet_since = now;
            quiet_ticks = 0;
        } else if (now < 0 || now - quiet_since > kPatienceSeconds ||
                   ++quiet_ticks > kPatienceTicks || is_asleep(issuer.id)) {
            state().scheduler.drain();
        }
    }
}

}  // namespace

void watch_for_idle_host() {
    if (std::exchange(watching, true)) return;
    pthread_t thread;
    if (pthread_create(&thread, nullptr, watch, nullptr) == 0) pthread_detach(thread);
}

void note_issuing_thread() {
    thread_local const Issuer self = [] {
        Issuer thread{gettid(), {}};
        pthread_getcpuclockid(pthread_self(), &thread.clock);
        return thread;
    }();
    issuer = self;
    cost::host_work::may_be_spinning(watching);
}

void note_wait() {
    if (!is_watcher) cost::host_work::may_be_spinning(false);
}

}  // namespace sim::runtime
