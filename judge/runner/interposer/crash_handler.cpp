// Tells the judge how and where a submission ended the process.
#include <execinfo.h>
#include <link.h>
#include <signal.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "interposer.h"

namespace interposer {
namespace {

constexpr int kMostFrames = 48;
constexpr int kFaultingFrame = 2;  // below the handler and the kernel's return trampoline

int channel = -1;
pid_t worker;
std::string submission;
void (*send_report)();
void* fault;

bool lies_in(void* code, const char* library, Dl_info& found) {
    return dladdr(code, &found) && found.dli_fname && !strcmp(found.dli_fname, library);
}

void announce(const char* how, int number, void* address, bool in_runtime) {
    char frames[512], line[1024];
    write_frames(frames, sizeof frames);
    const char* buffer = address ? device_memory_at(address) : nullptr;
    const int length = snprintf(line, sizeof line,
                                "{\"type\":\"Died\",\"how\":\"%s\",\"number\":%d,\"on_device\":%s,"
                                "\"buffer\":\"%s\",\"in_runtime\":%s,\"frames\":%s}\n",
                                how, number, buffer ? "true" : "false", buffer ? buffer : "",
                                in_runtime ? "true" : "false", frames);
    if (write(channel, line, length) != length) _exit(1);
}

void on_signal(int number, siginfo_t* info, void*) {
    if (getpid() != worker) _exit(1);
    void* stack[kFaultingFrame + 1];
    link_map* library = nullptr;
    Dl_info found;
    if (backtrace(stack, kFaultingFrame + 1) > kFaultingFrame) fault = stack[kFaultingFrame];
    const bool in_runtime =
        !dlinfo(runtime, RTLD_DI_LINKMAP, &library) && lies_in(fault, library->l_name, found);
    announce("signal", number, number == SIGABRT ? nullptr : info->si_addr, in_runtime);
    if (number == SIGABRT) send_report();
    _exit(1);
}

void on_exit_call(int status, void*) {
    if (getpid() != worker) _exit(status);
    end_with_report("exit", status);
}

}  // namespace

void end_with_report(const char* how, int number) {
    fflush(nullptr);
    announce(how, number, nullptr, false);
    send_report();
    _exit(1);
}

void write_frames(char* text, size_t room) {
    void* stack[kMostFrames];
    const int depth = backtrace(stack, kMostFrames);
    size_t used = snprintf(text, room, "[");
    for (int i = 0; i < depth && used + 24 < room; ++i) {
        Dl_info found;
        if (!lies_in(stack[i], submission.c_str(), found)) continue;
        const size_t offset = static_cast<char*>(stack[i]) - static_cast<char*>(found.dli_fbase);
        // Every entry but a fault's is a return address, which lies just past its call.
        const size_t inside = stack[i] == fault ? offset : offset - 1;
        used += snprintf(text + used, room - used, "%s%zu", used > 1 ? "," : "", inside);
    }
    snprintf(text + used, room - used, "]");
}

EXPORT void judge_interposer_frames(char* text, size_t room) { write_frames(text, room); }

EXPORT void judge_interposer_attach(void* handle) { runtime = handle; }

// A submission that meets a kernel's fault often exits or aborts. `report` then sends the
// findings, which say more than the exit does.
EXPORT void judge_interposer_report_crashes(int socket, const char* library, void (*report)()) {
    channel = socket, worker = getpid(), submission = library, send_report = report;
    setvbuf(stdout, nullptr, _IOLBF, 0);
    void* warm[1];
    backtrace(warm, 1);  // its first use allocates

    static char spare_stack[1 << 20];
    stack_t stack{spare_stack, 0, sizeof spare_stack};
    sigaltstack(&stack, nullptr);
    struct sigaction action{};
    action.sa_sigaction = on_signal;
    for (int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT}) {
        action.sa_flags = SA_SIGINFO | SA_RESETHAND | (number == SIGABRT ? 0 : SA_ONSTACK);
        sigaction(number, &action, nullptr);
    }
    on_exit(on_exit_call, nullptr);
}

}  // namespace interposer
