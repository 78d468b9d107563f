// Asking for single attributes is faster than filling the whole struct.
#include <musa_runtime.h>

static int ask(musaDeviceAttr attribute) {
    int value = 0;
    musaDeviceGetAttribute(&value, attribute, 0);
    return value;
}

extern "C" void solve(int* facts, int threads) {
    facts[0] = ask(musaDevAttrComputeCapabilityMajor);
    facts[1] = ask(musaDevAttrComputeCapabilityMinor);
    facts[2] = ask(musaDevAttrMultiProcessorCount);
    facts[3] = ask(musaDevAttrWarpSize);
    facts[4] = ask(musaDevAttrMaxThreadsPerBlock);
    facts[5] = ask(musaDevAttrMaxSharedMemoryPerBlock);
    facts[6] = facts[2] * (ask(musaDevAttrMaxThreadsPerMultiProcessor) / threads);
}
