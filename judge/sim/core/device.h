// The simulated GPU, as the CUDA runtime in runtime/ sees it. Every operation runs to its end
// before it returns. Only one thread may call it at a time, except for `engine_seconds`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "findings.h"

namespace sim {

class Observer;
struct Function;
struct Program;

struct Dim3 {
    uint32_t x = 1, y = 1, z = 1;

    uint64_t volume() const { return uint64_t{x} * y * z; }
};

struct Parameter {
    uint32_t offset, size;
};

struct Kernel {
    std::string name;  // Mangled.
    std::vector<Parameter> parameters;
    uint32_t parameter_bytes = 0;
    uint32_t static_shared_bytes = 0;
    uint32_t local_bytes = 0;
    uint32_t registers = 0;    // From ptxas; 0 when unknown.
    uint32_t max_threads = 0;  // From __launch_bounds__; 0 when there is none.
    const Program* program = nullptr;
    const Function* entry = nullptr;
};

// Only pinned and managed memory can be dereferenced by the host.
enum class MemoryKind : uint8_t { device, pinned, managed, variable, constant, heap };
enum class Role : uint8_t { scratch, in, out, inout };

struct Allocation {
    uint64_t address = 0;
    uint64_t size = 0;
    MemoryKind kind = MemoryKind::device;
    bool freed = false;
    std::string name;  // Empty unless it was declared or is a variable.
    uint32_t element_size = 0;
    Role role = Role::scratch;
};

// An operation's place in stream order. Two operations race if they touch the same bytes, one of
// them writes, and the later one lists the earlier one as concurrent.
struct Ordering {
    uint64_t id = 0;                       // Grows with each operation run. 0: ordered with all.
    std::span<const uint64_t> concurrent;  // Earlier ids NOT ordered before this one, ascending.
};

struct Launch {
    const Kernel* kernel = nullptr;
    Dim3 grid, block;  // Already checked against the GPU's limits.
    uint32_t dynamic_shared_bytes = 0;
    std::span<const std::byte> parameters;  // Laid out as `kernel->parameters` says.
    bool cooperative = false;
    Ordering ordering = {};
    uint64_t heap_bytes = 0;  // The limit for malloc in kernels.
};

// How an operation ended. Anything but `ok` has left a finding. Races and uninitialised values
// leave a finding too, but the operation goes on and ends `ok`, as it would on hardware.
enum class Outcome : uint8_t {
    ok,
    illegal_address,
    misaligned_address,
    assertion,
    trap,
    timeout,  // Deadlock, or the budget is spent.
    unsupported,
};

// Bounds, alignment, barriers and masks are always checked. This says which blocks are also checked
// for races and undefined values.
enum class Checks : uint8_t { bounds, all, sampled };

struct CallOptions {
    bool finds_races() const { return checks != Checks::bounds; }

    Checks checks = Checks::all;
    uint64_t budget = UINT64_MAX;  // Warp instructions for the whole call.
    unsigned threads = 1;          // Host threads for the blocks that have only bounds checks.
    Observer* observer = nullptr;  // See observer.h.
    uint64_t seed = 0;             // Chooses the sample of blocks.
    // A launch that would take the call past this many warp instructions runs only its sample.
    std::optional<uint64_t> sample_after;
};

struct CallTotals {
    uint64_t warp_instructions = 0;
    uint64_t thread_instructions = 0;
    uint64_t launches = 0;
    uint64_t host_read_bytes = 0;  // Copied to the host, or stored where the host can read it.
    uint64_t skipped_blocks = 0;
    uint64_t unfinished_block = 0;  // The most work after which a block was dropped as too long.
    bool host_saw_unknown = false;  // See sampling/unknown.h.
};

class Device {
  public:
    Device();
    ~Device();

    // Loads an image made by judge.sim.ptx.lower and allocates its variables. The program lives as
    // long as the device. Throws std::runtime_error if the image is damaged.
    const Program* load(std::span<const std::byte> image);
    const Kernel* kernel(const Program* program, std::string_view name) const;        // Or null.
    const Allocation* variable(const Program* program, std::string_view name) const;  // Or null.

    // The opcodes in the program that would end a launch as `unsupported` if a thread reached them.
    std::vector<std::string> unsupported_instructions(const Program* program) const;

    // Returns 0 when memory runs out. Device memory starts as 0xFF bytes that count as unwritten.
    uint64_t allocate(uint64_t size, MemoryKind kind);
    // Device memory whose bytes are those at `host`. Unless it is written, it is wiped first.
    uint64_t lend(void* host, uint64_t size, bool is_written);
    // Makes the host's own memory reachable from kernels, as pinned memory, until it is released.
    bool pin(void* host, uint64_t size);
    // False, with no finding, unless `address` starts a live allocation.
    bool release(uint64_t address);
    // The allocation, live or recently freed, that `address` lies in or near; or null.
    const Allocation* find(uint64_t address) const;
    // Whether the address is in the range that the host cannot dereference.
    bool is_device_address(uint64_t address) const;
    uint64_t allocated_bytes() const;
    void declare(uint64_t address, std::string name, uint32_t element_size, Role role);

    // Either side of a copy may be any allocation or plain host memory. A range that leaves its
    // allocation changes nothing and leaves a finding that names `api`, such as "cudaMemcpy".
    Outcome copy(uint64_t to, uint64_t from, uint64_t size, const Ordering& ordering,
                 std::string_view api);
    Outcome fill(uint64_t to, uint8_t value, uint64_t size, const Ordering& ordering,
                 std::string_view api);
    Outcome run(const Launch& launch);
    // Runs it for this observer alone, which may end it with a Fault. Only memory shows that it
    // ran.
    void try_out(const Launch& launch, Observer& observer);

    // Clears findings and totals. What memory holds now does not count as computed by the host.
    void begin_call(const CallOptions& options);
    // Looks for uninitialised values in the declared outputs. Until the next call begins, copies
    // are neither checked for races nor counted.
    void end_call();
    Findings& findings();
    const CallTotals& totals() const;
    // The live allocations that `declare` named.
    std::vector<const Allocation*> declared() const;
    // Whether memory that outlives the call depends on skipped blocks.
    bool keeps_unknown() const;
    // How many of its bytes hold a value that came from the host during this call.
    uint64_t bytes_from_host(const Allocation& allocation) const;
    // The ranges [start, end) of its bytes that do not depend on skipped blocks.
    std::vector<std::pair<uint64_t, uint64_t>> known_bytes(const Allocation& allocation) const;
    // The techniques that kernels used during this call; see checks/techniques.h.
    std::vector<std::string_view> techniques() const;
    // Processor time spent in launches so far, one in progress included.
    double engine_seconds() const;

  private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace sim
