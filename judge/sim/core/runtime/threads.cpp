#include "runtime/threads.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "runtime/runtime.h"

namespace sim::runtime {
namespace {

constexpr auto kLookInterval = std::chrono::milliseconds(10);
constexpr int kQuietLooks = 20;

struct Threads {
    std::set<pid_t> own, waiting;
};

Threads& threads() { return immortal<Threads>(); }

std::vector<pid_t> other_threads() {
    std::vector<pid_t> all;
    DIR* folder = opendir("/proc/self/task");
    if (!folder) return all;
    while (const dirent* entry = readdir(folder))
        if (const pid_t id = atoi(entry->d_name); id && id != gettid()) all.push_back(id);
    closedir(folder);
    return all;
}

std::string thread_file(pid_t thread, const char* name) {
    char text[160];
    snprintf(text, sizeof text, "/proc/self/task/%d/%s", thread, name);
    const int file = open(text, O_RDONLY);
    if (file < 0) return "";
    const ssize_t length = read(file, text, sizeof text);
    close(file);
    return {text, size_t(std::max<ssize_t>(length, 0))};
}

// Whether only another thread can wake it: it waits for a lock or a join, with no time limit.
bool is_blocked(pid_t thread) {
    if (threads().own.contains(thread) || threads().waiting.contains(thread)) return true;
    long call;
    unsigned long time_limit;
    const std::string text = thread_file(thread, "syscall");
    if (text.empty()) return is_asleep(thread);
    return sscanf(text.c_str(), "%ld %*s %*s %*s %lx", &call, &time_limit) == 2 &&
           call == SYS_futex && !time_limit;
}

}  // namespace

bool is_asleep(pid_t thread) {
    const std::string text = thread_file(thread, "stat");
    const size_t name_end = text.rfind(')');
    return name_end != text.npos && text.compare(name_end, 3, ") S") == 0;
}

void note_own_threads() {
    // A later call may find threads that the submission started in an earlier one.
    static bool noted = false;
    if (std::exchange(noted, true)) return;
    for (const pid_t id : other_threads()) threads().own.insert(id);
}

void note_own_thread() { threads().own.insert(gettid()); }

bool wait_for_other_threads(const std::function<bool()>& done) {
    state().other_thread_acted.notify_all();
    threads().waiting.insert(gettid());
    uint64_t calls_seen = state().api_calls;
    for (int quiet = 0; quiet < kQuietLooks && !done();) {
        const auto woken = state().other_thread_acted.wait_for(state().lock, kLookInterval);
        const bool acted = std::exchange(calls_seen, state().api_calls) != state().api_calls;
        const bool is_quiet = woken == std::cv_status::timeout && !acted &&
                              std::ranges::all_of(other_threads(), is_blocked);
        quiet = is_quiet ? quiet + 1 : 0;
    }
    threads().waiting.erase(gettid());
    return done();
}

}  // namespace sim::runtime
