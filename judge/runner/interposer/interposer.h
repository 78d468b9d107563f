// The call layer sits between a submission and the runtime: CUDA's, MUSA's or the simulator's.
// Their C APIs differ only in a prefix, which the build supplies as JUDGE_PREFIX.
#pragma once

#include <dlfcn.h>

#include <cstddef>
#include <cstdint>
#include <string>

#define JUDGE_JOIN_(a, b) a##b
#define JUDGE_JOIN(a, b) JUDGE_JOIN_(a, b)
#define JUDGE_QUOTE_(a) #a
#define JUDGE_QUOTE(a) JUDGE_QUOTE_(a)
#define RUNTIME(name) JUDGE_JOIN(JUDGE_PREFIX, name)
#define RUNTIME_NAME(name) JUDGE_QUOTE(RUNTIME(name))
#define EXPORT extern "C" __attribute__((visibility("default")))

namespace interposer {

using Status = int;
using Stream = void*;
constexpr Status kSuccess = 0, kInvalidValue = 1, kNotPermitted = 800, kNotSupported = 801;

// Set once by judge_interposer_attach.
extern void* runtime;

// One of the real runtime's functions. Keep it in a static, so that it is looked up once.
template <class... Arguments>
class Real {
  public:
    explicit Real(const char* name)
        : function_(reinterpret_cast<Status (*)(Arguments...)>(dlsym(runtime, name))) {}
    Status operator()(Arguments... arguments) const {
        return function_ ? function_(arguments...) : kNotSupported;
    }

  private:
    Status (*function_)(Arguments...);
};

// calls.cpp: what happened during one call of solve.
Status note(const char* function, Status status, const std::string& detail = "");

// allocations.cpp
void begin_allocations(bool poison, bool pool, size_t cap);
size_t end_allocations();                           // the bytes that this call allocated and kept
const char* device_memory_at(const void* address);  // its name, or null; safe in a signal handler

// deaths.cpp: the submission's frames on this stack, as a JSON list of offsets in its library.
void write_frames(char* text, size_t room);
[[noreturn]] void end_with_report(const char* how, int number);

}  // namespace interposer
