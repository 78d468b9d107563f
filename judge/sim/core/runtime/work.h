// What a stream or a graph node can be asked to do, already validated.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <thread>
#include <variant>
#include <vector>

#include "device.h"

namespace sim::runtime {

// The innermost return addresses of an API call, from which its source line can be found.
struct CallSite {
    std::array<void*, 20> frames = {};

    static CallSite here();
};

// Operations are numbered from 1 in the order of issue. 0 stands for one that ran long ago.
using OperationId = uint64_t;
using OperationIds = std::vector<OperationId>;

// How an operation came to be queued.
struct Issue {
    int gpu;
    bool in_graph = false;
    // The scheduler sets these two.
    double nanoseconds = 0;  // On the modelled clock.
    std::thread::id host_thread = {};
};

// Bytes in a row, rows in a slice, and slices.
struct Extent {
    uint64_t width, height = 1, depth = 1;

    bool empty() const { return !width || !height || !depth; }
    uint64_t bytes() const { return width * height * depth; }
};

struct Region {
    uint64_t address, pitch = 0, slice_pitch = 0;

    uint64_t row(uint64_t y, uint64_t z) const { return address + y * pitch + z * slice_pitch; }
    uint64_t span(Extent extent) const {
        return row(extent.height - 1, extent.depth - 1) + extent.width - address;
    }
};

// Only orders other work. An event's marker also notes when it was reached.
struct Marker {
    std::shared_ptr<double> reached_ms;
};

struct KernelWork {
    const void* function;  // The host's stub.
    Launch launch;         // Its parameters and ordering are filled in when it runs.
    std::vector<std::byte> parameters;
    std::optional<CallSite> site = {};  // Only if it is given memory that the host can read.
    uint64_t stream = 0;
};

struct CopyWork {
    Region to, from;
    Extent extent;
    const char* api;
    CallSite site;
    std::shared_ptr<std::byte[]> staging;    // Owns `from`, if the source was read at the call.
    std::optional<size_t> source_hash = {};  // Of a pinned source at the call, until it is checked.
    uint64_t stream = 0;

    size_t hash_source() const;
};

struct FillWork {
    Region to;
    Extent extent;
    uint32_t pattern;  // Repeats every four bytes of a row.
    const char* api;
    CallSite site;
    uint64_t stream = 0;
};

// What a library such as cuBLAS or NCCL does on the GPU.
struct LibraryWork {
    // For the modelled clock.
    struct Demand {
        const char* unit;  // What limits it: memory, float, double, tf32, half or link.
        uint64_t bytes, flops = 0;
    };

    std::function<void(Operands&)> compute;
    Demand demand;
    const char* api;
    CallSite site;
    uint64_t stream = 0;
};

struct HostWork {
    std::function<void(int status)> function;
    bool runs_after_fault;
};

struct ReleaseWork {
    uint64_t address;
};

// Memory that a graph both allocates and frees. Every replay reuses it until the graph is gone.
struct GraphMemory {
    std::shared_ptr<void> owner;
};

using Work = std::variant<Marker, KernelWork, CopyWork, FillWork, LibraryWork, HostWork,
                          ReleaseWork, GraphMemory>;

// The Stream::number of the stream that work for the GPU was given to. Null for other work.
inline uint64_t* stream_number(Work& work) {
    if (auto* kernel = std::get_if<KernelWork>(&work)) return &kernel->stream;
    if (auto* copy = std::get_if<CopyWork>(&work)) return &copy->stream;
    if (auto* library = std::get_if<LibraryWork>(&work)) return &library->stream;
    auto* fill = std::get_if<FillWork>(&work);
    return fill ? &fill->stream : nullptr;
}

}  // namespace sim::runtime
