#include "runtime/modules.h"

#include <dlfcn.h>

#include <list>

#include "runtime/idle_host.h"

namespace sim::runtime {
namespace {

struct Module {
    const Program* program;
    const void* library_base;
};

struct Registry {
    const Program* staged = nullptr;
    std::list<Module> modules;
    std::map<const void*, HostKernel> kernels;
    std::map<const void*, const Allocation*> variables;
};

Registry& registry() { return immortal<Registry>(); }

const void* library_base_of(const void* address) {
    Dl_info library;
    return dladdr(address, &library) ? library.dli_fbase : nullptr;
}

const Program* program_of(void** handle) { return reinterpret_cast<Module*>(handle)->program; }

const Allocation* find_variable(void** handle, const char* name) {
    return program_of(handle) ? state().device.variable(program_of(handle), name) : nullptr;
}

}  // namespace

void stage(const Program* program) { registry().staged = program; }

const Program* staged() { return registry().staged; }

HostKernel& kernel_of(const void* stub) {
    const auto found = registry().kernels.find(stub);
    require(stub != nullptr, cudaErrorInvalidDeviceFunction);
    require(found != registry().kernels.end(), cudaErrorInvalidResourceHandle);
    if (!found->second.kernel) fail_unsupported("missing_kernel");
    return found->second;
}

const Allocation& variable_of(const void* symbol) {
    const auto found = registry().variables.find(symbol);
    require(found != registry().variables.end() && found->second, cudaErrorInvalidSymbol);
    return *found->second;
}

std::vector<uint64_t> offsets_in_module(std::span<void* const> frames) {
    std::vector<uint64_t> offsets;
    for (const void* frame : frames) {
        const void* base = frame ? library_base_of(frame) : nullptr;
        for (const Module& module : registry().modules) {
            if (!base || module.library_base != base) continue;
            offsets.push_back(address_of(frame) - address_of(base) - 1);  // Inside the call.
            break;
        }
    }
    return offsets;
}

}  // namespace sim::runtime

using namespace sim;
using namespace sim::runtime;

extern "C" {

void** __cudaRegisterFatBinary(void* fat_binary) {
    const Module module{registry().staged, library_base_of(fat_binary)};
    const std::lock_guard guard(state().lock);
    return reinterpret_cast<void**>(&registry().modules.emplace_back(module));
}

void __cudaRegisterFatBinaryEnd(void**) {}

// A program lives as long as the device. A library that replaces it registers itself again.
void __cudaUnregisterFatBinary(void**) {}

char __cudaInitModule(void**) { return 1; }

void __cudaRegisterFunction(void** module, const char* stub, char*, const char* name, int, uint3*,
                            uint3*, dim3*, dim3*, int*) {
    const std::lock_guard guard(state().lock);
    const Program* program = program_of(module);
    registry().kernels[stub] = {program ? state().device.kernel(program, name) : nullptr};
}

void __cudaRegisterVar(void** module, char* symbol, char*, const char* name, int, size_t, int,
                       int) {
    const std::lock_guard guard(state().lock);
    registry().variables[symbol] = find_variable(module, name);
}

// Host code reaches a __managed__ variable through the pointer that is set here.
void __cudaRegisterManagedVar(void** module, void** pointer, char*, const char* name, int, size_t,
                              int, int) {
    const std::lock_guard guard(state().lock);
    if (const Allocation* variable = find_variable(module, name)) {
        *pointer = pointer_to(variable->address);
        registry().variables[*pointer] = variable;
        watch_for_idle_host();
    }
}

}  // extern "C"

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
    return api([&] { output(pointer) = pointer_to(variable_of(symbol).address); });
}

cudaError_t cudaGetSymbolSize(size_t* size, const void* symbol) {
    return api([&] { output(size) = variable_of(symbol).size; });
}
