#include "runtime/modules.h"

#include <dlfcn.h>

#include <list>

#include "runtime/idle_host.h"

namespace sim::runtime {
namespace {

using Programs = std::vector<const Program*>;  // By GPU.

struct Module {
    Programs programs;
    const void* library_base;
};

struct Registry {
    Programs staged;
    std::list<Module> modules;
    std::map<const void*, std::vector<const Kernel*>> kernels;        // By stub, and then by GPU.
    std::map<const void*, std::vector<const Allocation*>> variables;  // Likewise.
    std::map<const Kernel*, HostKernel> attributes;
};

Registry& registry() { return immortal<Registry>(); }

const void* library_base_of(const void* address) {
    Dl_info library;
    return dladdr(address, &library) ? library.dli_fbase : nullptr;
}

// Empty if the module has nothing of that name.
template <class T>
std::vector<const T*> on_each_gpu(void** module, const char* name,
                                  const T* (Device::*find)(const Program*, std::string_view)
                                      const) {
    std::vector<const T*> all;
    for (const Program* program : reinterpret_cast<Module*>(module)->programs)
        if (const T* found = (state().device.*find)(program, name)) all.push_back(found);
    return all;
}

}  // namespace

void stage(std::span<const std::byte> image) {
    Programs programs;
    for (int gpu = 0; gpu < state().gpu.count; ++gpu)
        programs.push_back(state().device.load(image, gpu, gpu ? programs[0] : nullptr));
    registry().staged = programs;
}

const Program* staged() { return registry().staged.empty() ? nullptr : registry().staged[0]; }

HostKernel& kernel_of(const void* stub) {
    const auto found = registry().kernels.find(stub);
    require(stub != nullptr, cudaErrorInvalidDeviceFunction);
    require(found != registry().kernels.end(), cudaErrorInvalidResourceHandle);
    if (found->second.empty()) fail_unsupported("missing_kernel");
    return host_kernel_of(*found->second[current_gpu()]);
}

HostKernel& host_kernel_of(const Kernel& kernel) {
    return registry().attributes.try_emplace(&kernel, &kernel).first->second;
}

const Allocation& variable_of(const void* symbol) {
    const auto found = registry().variables.find(symbol);
    require(found != registry().variables.end() && !found->second.empty(), cudaErrorInvalidSymbol);
    return *found->second[current_gpu()];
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
    registry().kernels[stub] = on_each_gpu(module, name, &Device::kernel);
}

void __cudaRegisterVar(void** module, char* symbol, char*, const char* name, int, size_t, int,
                       int) {
    const std::lock_guard guard(state().lock);
    registry().variables[symbol] = on_each_gpu(module, name, &Device::variable);
}

// Host code reaches a __managed__ variable through the pointer that is set here.
void __cudaRegisterManagedVar(void** module, void** pointer, char*, const char* name, int, size_t,
                              int, int) {
    const std::lock_guard guard(state().lock);
    if (const auto copies = on_each_gpu(module, name, &Device::variable); !copies.empty()) {
        *pointer = pointer_to(copies[0]->address);
        registry().variables[*pointer] = copies;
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
