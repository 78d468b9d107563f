// Shows a problem's harness each runtime call that a submission makes, and lets it answer in the
// runtime's place. It is loaded in front of the call layer, and only for problems that need it.
#include <dlfcn.h>

#include <cstdint>

#define JUDGE_JOIN_(a, b) a##b
#define JUDGE_JOIN(a, b) JUDGE_JOIN_(a, b)
#define EXPORT extern "C" __attribute__((visibility("default")))

namespace {

// Every watched function takes only pointers and integers, in at most eight machine words (a dim3
// is two), so one prototype forwards them all. Words past a function's last are never used.
using Word = uint64_t;
using Function = int (*)(Word, Word, Word, Word, Word, Word, Word, Word);

constexpr int kForward = -1;

void *interposer, *runtime;
bool listening;  // The hooks are slow, so a timed call skips them.
int (*before)(const char* name, const Word* words);  // a status to return, or kForward
void (*after)(const char* name, const Word* words, int status);

Function behind(void* watcher) {
    Dl_info self;
    dladdr(watcher, &self);
    void* function = dlsym(interposer, self.dli_sname);
    return reinterpret_cast<Function>(function ? function : dlsym(runtime, self.dli_sname));
}

int pass(const char* name, Function next, const Word (&w)[8]) {
    constexpr int kNotSupported = 801;
    if (const int answer = listening ? before(name, w) : kForward; answer != kForward)
        return answer;
    const int status = next ? next(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7]) : kNotSupported;
    if (listening) after(name, w, status);
    return status;
}

}  // namespace

EXPORT void judge_trace_attach(void* interposer_handle, void* runtime_handle,
                               decltype(before) before_hook, decltype(after) after_hook) {
    interposer = interposer_handle, runtime = runtime_handle, before = before_hook,
    after = after_hook;
}

EXPORT void judge_trace_listen(bool on) { listening = on; }

#define WATCH_AS(symbol, name)                                                          \
    EXPORT int symbol(Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h) { \
        static const Function next = behind(reinterpret_cast<void*>(symbol));           \
        return pass(#name, next, {a, b, c, d, e, f, g, h});                             \
    }
#define WATCH(name) WATCH_AS(JUDGE_JOIN(JUDGE_PREFIX, name), name)

// worker/harness/functions.py says what each of these does.
WATCH(Malloc)
WATCH(MallocAsync)
WATCH(MallocPitch)
WATCH(MallocManaged)
WATCH(MallocHost)
WATCH(HostAlloc)
WATCH(HostRegister)
WATCH(StreamCreate)
WATCH(StreamCreateWithFlags)
WATCH(StreamCreateWithPriority)
WATCH(EventCreate)
WATCH(EventCreateWithFlags)
WATCH(GraphInstantiate)
WATCH(GraphInstantiateWithFlags)

WATCH(Free)
WATCH(FreeAsync)
WATCH(FreeHost)
WATCH(HostUnregister)
WATCH(StreamDestroy)
WATCH(EventDestroy)
WATCH(GraphExecDestroy)

WATCH_AS(__cudaLaunchKernel, LaunchKernel)
WATCH(LaunchKernel)
WATCH(LaunchCooperativeKernel)
WATCH(LaunchKernelExC)
WATCH(GraphLaunch)
WATCH(LaunchHostFunc)
WATCH(StreamAddCallback)
WATCH(Memcpy)
WATCH(MemcpyAsync)
WATCH(Memcpy2D)
WATCH(Memcpy2DAsync)
WATCH(MemcpyToSymbol)
WATCH(MemcpyToSymbolAsync)
WATCH(MemcpyFromSymbol)
WATCH(MemcpyFromSymbolAsync)
WATCH(Memset)
WATCH(MemsetAsync)

WATCH(EventRecord)
WATCH(EventRecordWithFlags)
WATCH(EventElapsedTime)
WATCH_AS(JUDGE_JOIN(JUDGE_PREFIX, EventElapsedTime_v2), EventElapsedTime)
WATCH(StreamWaitEvent)
WATCH(DeviceSynchronize)
WATCH(DeviceReset)
WATCH(StreamSynchronize)
WATCH(StreamQuery)
WATCH(EventSynchronize)
WATCH(EventQuery)
WATCH(StreamBeginCapture)
WATCH(StreamEndCapture)

WATCH(GetLastError)
WATCH(PeekAtLastError)
WATCH(DeviceGetAttribute)
WATCH(GetDeviceProperties)
WATCH_AS(JUDGE_JOIN(JUDGE_PREFIX, GetDeviceProperties_v2), GetDeviceProperties)
