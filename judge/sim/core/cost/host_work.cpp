#include "cost/host_work.h"

#include <sys/time.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstring>
#include <ctime>

#include "json.h"

namespace sim::cost::host_work {
namespace {

// More than this is a loop that waits for the clock, and not a program that times itself.
constexpr uint64_t kMostClockReadings = 2000;
// A spin on a flag lasts for milliseconds, so it goes far past these.
constexpr uint64_t kSpinSteps = 100'000, kSpinSleep = 100'000;

struct Work {
    std::atomic<uint64_t> steps, bytes, sleep_nanoseconds, clock_readings;

    void clear() { steps = bytes = sleep_nanoseconds = clock_readings = 0; }
};

Work sure, unsure;
std::atomic<Work*> current;  // Null unless a call is being counted.

inline void count(std::atomic<uint64_t> Work::* what, uint64_t amount) {
    if (Work* work = current.load(std::memory_order_relaxed))
        (work->*what).fetch_add(amount, std::memory_order_relaxed);
}

constexpr int64_t kBillion = 1'000'000'000;
int64_t (*program_time)() = nullptr;
int64_t steady_start, calendar_start;

template <class Clock>
int64_t real() {
    return Clock::now().time_since_epoch().count();
}

}  // namespace

void replace_clocks(int64_t (*nanoseconds)()) {
    steady_start = real<std::chrono::steady_clock>();
    calendar_start = real<std::chrono::system_clock>();
    program_time = nanoseconds;
}

int64_t clock_lag() {
    return program_time ? real<std::chrono::steady_clock>() - steady_start - program_time() : 0;
}

void start() {
    sure.clear();
    unsure.clear();
    current = &sure;
}

void may_be_spinning(bool spinning) {
    if (current) current = spinning ? &unsure : &sure;
}

std::string stop() {
    current = nullptr;
    const bool watches_clock = sure.clock_readings > kMostClockReadings;
    if (watches_clock) sure.clear();
    const bool waits =
        watches_clock || unsure.steps > kSpinSteps || unsure.sleep_nanoseconds > kSpinSleep;
    Members all;
    all.add("steps", sure.steps.load()).add("bytes", sure.bytes.load());
    all.add("sleep_nanoseconds", sure.sleep_nanoseconds.load());
    return all.add("waits", std::string(waits ? "true" : "false")).object();
}

// The memory functions end in a jump to the real one, so a crash there is still the submission's.
extern "C" {

void __sanitizer_cov_trace_pc() { count(&Work::steps, 1); }

void* __wrap_memcpy(void* to, const void* from, size_t size) {
    count(&Work::bytes, size);
    return memcpy(to, from, size);
}

void* __wrap_memmove(void* to, const void* from, size_t size) {
    count(&Work::bytes, size);
    return memmove(to, from, size);
}

void* __wrap_memset(void* to, int value, size_t size) {
    count(&Work::bytes, size);
    return memset(to, value, size);
}

unsigned __wrap_sleep(unsigned seconds) {
    count(&Work::sleep_nanoseconds, seconds * uint64_t{1'000'000'000});
    return sleep(seconds);
}

int __wrap_usleep(useconds_t microseconds) {
    count(&Work::sleep_nanoseconds, microseconds * uint64_t{1000});
    return usleep(microseconds);
}

int __wrap_nanosleep(const timespec* wanted, timespec* left) {
    const timespec asked = wanted ? *wanted : timespec{};
    const int status = nanosleep(wanted, left);
    if (status == 0)
        count(&Work::sleep_nanoseconds, asked.tv_sec * uint64_t{1'000'000'000} + asked.tv_nsec);
    return status;
}

clock_t __wrap_clock() {
    count(&Work::clock_readings, 1);
    if (!program_time) return clock();
    return program_time() / (kBillion / CLOCKS_PER_SEC);
}

int __wrap_clock_gettime(clockid_t which, timespec* time) {
    count(&Work::clock_readings, 1);
    if (!program_time) return clock_gettime(which, time);
    const bool is_calendar = which == CLOCK_REALTIME || which == CLOCK_REALTIME_COARSE;
    const int64_t now = program_time() + (is_calendar ? calendar_start : steady_start);
    *time = {now / kBillion, now % kBillion};
    return 0;
}

int __wrap_gettimeofday(timeval* time, void* zone) {
    count(&Work::clock_readings, 1);
    if (!program_time) return gettimeofday(time, zone);
    const int64_t now = program_time() + calendar_start;
    *time = {now / kBillion, now % kBillion / 1000};
    return 0;
}

// These two stand for std::chrono's steady_clock::now and system_clock::now.
int64_t __wrap__ZNSt6chrono3_V212steady_clock3nowEv() {
    count(&Work::clock_readings, 1);
    return program_time ? program_time() + steady_start : real<std::chrono::steady_clock>();
}

int64_t __wrap__ZNSt6chrono3_V212system_clock3nowEv() {
    count(&Work::clock_readings, 1);
    return program_time ? program_time() + calendar_start : real<std::chrono::system_clock>();
}

}  // extern "C"

}  // namespace sim::cost::host_work
