// The simulated GPUs, as the CUDA runtime in runtime/ sees them. They share one address space.
// Every operation runs to its end before it returns. Only one thread may call at a time, except for
// `engine_seconds` and `progress`.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "findings.h"

namespace sim {

class Observer;
class Operands;
struct Function;
struct Launch;
struct Program;
struct Texture;

inline constexpr int kMostGpus = 16;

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
    int gpu = 0;  // That holds it. Every GPU can reach pinned and managed memory.
};

// An operation's place in stream order. Two operations race if they touch the same bytes, one of
// them writes, and the later one lists the earlier one as concurrent.
struct Ordering {
    uint64_t id = 0;                       // Grows with each operation run. 0: ordered with all.
    std::span<const uint64_t> concurrent;  // Earlier ids NOT ordered before this one, ascending.

    // The host's ids are multiples of this. Those between are for the work that kernels launch.
    static constexpr uint64_t kSpacing = 1 << 24;

    bool is_concurrent_with(uint64_t earlier) const;
};

// What the runtime answers when a kernel calls it. The numbers are those of cudaError_t.
struct DeviceRuntime {
    int (*refusal)(const Launch& child);  // 0 if it may run.
    const char* (*error_name)(int error);
    const char* (*error_string)(int error);
    int (*gpu_count)();
    uint64_t (*most_pending)();  // Launches.
};

// Where and when a kernel launched another. Warps go by their serial numbers.
struct LaunchOrigin {
    uint64_t operation = 0;  // The parent's. 0 if all of its accesses come before the child's.
    uint32_t warp = 0, first_in_block = 0, warps_in_block = 0;
    uint32_t time = 0, last_barrier = 0;
    bool has_acquired = false;  // Then fences may have ordered the accesses of other warps.

    // Whether a child may run before this access of its parent's.
    bool may_overtake(uint32_t by, uint32_t at) const {
        if (by == warp) return at > time;
        return !has_acquired && (by - first_in_block >= warps_in_block || at >= last_barrier);
    }
};

struct Launch {
    const Kernel* kernel = nullptr;
    Dim3 grid, block;  // Already checked against the GPU's limits.
    uint32_t dynamic_shared_bytes = 0;
    std::span<const std::byte> parameters;  // Laid out as `kernel->parameters` says.
    bool cooperative = false;
    Ordering ordering = {};
    uint64_t heap_bytes = 0;  // The limit for malloc in kernels.
    int gpu = 0;
    const DeviceRuntime* runtime = nullptr;
    LaunchOrigin origin = {};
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
    bool is_program =
        false;  // The call is a whole program, so its outputs are what the host reads.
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

// Any thread may use this, even during a launch.
struct Progress {
    std::atomic<const Kernel*> kernel = nullptr;  // Null between launches.
    std::atomic<uint64_t> launches = 0, block = 0, blocks = 0;
    std::atomic<bool> interrupted = false;  // Once set, each launch ends with a finding.
};

class Device {
  public:
    Device();
    ~Device();

    // Loads an image made by judge.sim.ptx.lower and allocates its variables. The program lives as
    // long as the device. Throws std::runtime_error if the image is damaged. Each GPU needs its own
    // copy, which shares the managed variables of the `first`.
    const Program* load(std::span<const std::byte> image, int gpu, const Program* first);
    const Kernel* kernel(const Program* program, std::string_view name) const;        // Or null.
    const Allocation* variable(const Program* program, std::string_view name) const;  // Or null.

    // The opcodes in the program that would end a launch as `unsupported` if a thread reached them.
    std::vector<std::string> unsupported_instructions(const Program* program) const;

    // Returns 0 when memory runs out. Device memory starts as 0xFF bytes that count as unwritten.
    uint64_t allocate(uint64_t size, MemoryKind kind, int gpu);
    // Device memory whose bytes are those at `host`. Unless it is written, it is wiped first.
    uint64_t lend(void* host, uint64_t size, bool is_written, int gpu);
    // Makes the host's own memory reachable from kernels, as pinned memory, until it is released.
    bool pin(void* host, uint64_t size);
    // False, with no finding, unless `address` starts a live allocation.
    bool release(uint64_t address);
    // The allocation, live or recently freed, that `address` lies in or near; or null.
    const Allocation* find(uint64_t address) const;
    // Whether the address is in the range that the host cannot dereference.
    bool is_device_address(uint64_t address) const;
    uint64_t allocated_bytes(int gpu) const;
    // Whether kernels on `gpu` may use the memory of `peer`.
    bool& peer_access(int gpu, int peer);
    // Returns the handle by which kernels on `texture.gpu` know it.
    uint64_t add_texture(const Texture& texture);
    void remove_texture(uint64_t handle);
    void declare(uint64_t address, std::string name, uint32_t element_size, Role role);

    // Either side of a copy may be any allocation or plain host memory. A range that leaves its
    // allocation changes nothing and leaves a finding that names `api`, such as "cudaMemcpy".
    Outcome copy(uint64_t to, uint64_t from, uint64_t size, const Ordering& ordering,
                 std::string_view api);
    Outcome fill(uint64_t to, uint8_t value, uint64_t size, const Ordering& ordering,
                 std::string_view api);
    // A library's work, such as a matrix product. `api` names it in findings.
    Outcome compute(const std::function<void(Operands&)>& work, const Ordering& ordering,
                    std::string_view api);
    // It includes all that the kernel launches.
    Outcome run(const Launch& launch);
    // Runs it for this observer alone, which may end it with a Fault. Only memory shows that it
    // ran.
    void try_out(const Launch& launch, Observer& observer);
    // Runs its first warp instructions for this observer alone, and then undoes them. Returns how
    // many ran.
    uint64_t preview(const Launch& launch, Observer& observer, uint64_t most);
    // From now on a kernel's printf prints nothing, and leaves a finding instead.
    void drop_output();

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
    Progress& progress();

  private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace sim
