// A whole program reckons its deadlines on the modelled clock, but the kernel waits on the real
// one. The build sends these calls here, to be moved from one to the other.
#include <algorithm>
#include <cstdint>
#include <ctime>

#include "cost/host_work.h"

namespace {

constexpr int64_t kBillion = 1'000'000'000;

timespec on_real_clock(timespec deadline) {
    if (!sim::cost::host_work::clock_lag()) return deadline;
    const __int128 moved =
        __int128(deadline.tv_sec) * kBillion + deadline.tv_nsec + sim::cost::host_work::clock_lag();
    const __int128 valid = std::max<__int128>(moved, 0);
    return {time_t(std::min<__int128>(valid / kBillion, INT64_MAX)), long(valid % kBillion)};
}

}  // namespace

// Older libraries lack some of these, and then no program calls them.
#define REAL(result, name, symbol, ...)                                    \
    result real_##name(__VA_ARGS__) __asm__(symbol) __attribute__((weak)); \
    result wrapped_##name(__VA_ARGS__) __asm__("__wrap_" symbol);          \
    result wrapped_##name(__VA_ARGS__)

#define TIMED_WAIT(name, arguments, ...)                         \
    REAL(int, name, #name, __VA_ARGS__, const timespec* until) { \
        const timespec moved = on_real_clock(*until);            \
        return real_##name arguments;                            \
    }

// Behind std::future.
#define FUTEX_WAIT(name, mangled)                                                              \
    REAL(bool, name,                                                                           \
         "_ZNSt28__atomic_futex_unsigned_base" mangled                                         \
         "EPjjbNSt6chrono8durationIlSt5ratioILl1ELl1EEEENS2_IlS3_ILl1ELl1000000000EEEE",       \
         void* self, unsigned* word, unsigned value, bool is_timed, long seconds, long rest) { \
        const timespec moved = on_real_clock({seconds, rest});                                 \
        return real_##name(self, word, value, is_timed, moved.tv_sec, moved.tv_nsec);          \
    }

TIMED_WAIT(pthread_cond_timedwait, (signal, lock, &moved), void* signal, void* lock)
TIMED_WAIT(pthread_cond_clockwait, (signal, lock, clock, &moved), void* signal, void* lock,
           int clock)
TIMED_WAIT(pthread_mutex_timedlock, (lock, &moved), void* lock)
TIMED_WAIT(pthread_mutex_clocklock, (lock, clock, &moved), void* lock, int clock)
TIMED_WAIT(sem_timedwait, (semaphore, &moved), void* semaphore)
FUTEX_WAIT(futex_wait, "19_M_futex_wait_until")
FUTEX_WAIT(steady_futex_wait, "26_M_futex_wait_until_steady")
