#include "checks/bounds.h"

#include "checks/wording.h"
#include "exec/grid.h"
#include "text.h"

namespace sim {
namespace {

constexpr uint64_t kNullPage = 1 << 20;
constexpr uint64_t kHostEnd = uint64_t{1} << 48;
// Past the end of pinned or managed memory lies the host's own, so only a near miss is an overrun.
constexpr uint64_t kNearHostVisible = 512;

constexpr const char* kFreedAdvice =
    "Free a buffer only after the last kernel and copy that use it.";

const Region* meant_region(Warp& warp, uint64_t address) {
    if (space_of(address) != Space::global) return region_at(warp, address);
    const AddressSpace& memory = warp.grid.machine.memory;
    if (const Region* region = memory.nearest(address)) return region;
    for (const Region* region : memory.host_visible()) {
        if (address - region->address + 16 < region->size + kNearHostVisible) return region;
    }
    return nullptr;
}

const char* overrun_advice(const Region& region, const Access& access, int64_t offset) {
    if (offset < 0) return "The index is negative. Check the first threads and any subtraction.";
    if (static_cast<uint64_t>(offset) < region.size && access.size > access.element_size) {
        return "A vector access needs all of its elements in range. Handle the last few one by "
               "one.";
    }
    if (region.space == Space::shared && region.name.empty()) {
        return "Give the size of dynamic shared memory, in bytes, as the launch's third argument.";
    }
    if (region.space == Space::shared)
        return "Check the array's size against the block's, and the index.";
    if (region.space == Space::local) return "Check the index against the size of the local array.";
    if (region.role == Role::scratch && region.name.empty()) {
        return "Check the index, and that the allocation's size is in bytes: n * sizeof(element).";
    }
    return "The grid usually has more threads than there are elements. Guard the access with a "
           "test such as `if (i < n)`, and check how the index is computed.";
}

Finding stray_access(const std::string& who, const Access& access, uint64_t address) {
    if (access.space == Space::shared || access.space == Space::local) {
        return {FindingKind::out_of_bounds,
                text({who, access.space == Space::shared ? " shared" : " local",
                      " memory far outside any array."}),
                "Check the index for overflow, and for an unsigned value that went below zero."};
    }
    if (address < kNullPage) {
        return {FindingKind::out_of_bounds,
                text({who, " through a null pointer (address ", Hex{address}, ")."}),
                "Check that the pointer was allocated, and that the allocation succeeded."};
    }
    if (is_device_only(address) || address >= kHostEnd) {
        return {FindingKind::out_of_bounds,
                text({who, " address ", Hex{address}, ", far outside any buffer."}),
                "Check the index for overflow, and for an unsigned value that went below zero."};
    }
    return {
        FindingKind::host_pointer, text({who, " through a pointer to host memory."}),
        "A kernel cannot reach the host's variables or memory from malloc or new. Allocate with "
        "cudaMalloc and copy with cudaMemcpy, or pass a small value by value."};
}

}  // namespace

void fail_access(Warp& warp, const Access& access, unsigned lane) {
    const uint64_t address = access.addresses[lane];
    const std::string who = text({capitalized(thread_name(warp, lane)), " ", verb_of(access.kind)});
    const Instruction& instruction = access.instruction;
    const Region* region = meant_region(warp, address);
    if (!region)
        warp.fail(instruction, Outcome::illegal_address, stray_access(who, access, address));

    const auto offset = static_cast<int64_t>(address - region->address);
    const std::string element = element_name(*region, offset, access.element_size);
    if (region->freed) {
        warp.fail(instruction, Outcome::illegal_address,
                  {FindingKind::use_after_free, text({who, " ", element, " after it was freed."}),
                   kFreedAdvice});
    }
    const std::string wide =
        access.size > access.element_size ? text({" ", access.size, " bytes at "}) : " ";
    if (static_cast<uint64_t>(offset) < region->size && address % access.size != 0) {
        warp.fail(
            instruction, Outcome::misaligned_address,
            {FindingKind::misaligned,
             text({who, " ", access.size, " bytes at byte ", offset, " of ", region_name(*region),
                   ", an address that is not a multiple of ", access.size, "."}),
             "An access must be aligned to its size: a float4 needs an index that is a multiple of "
             "4. Rows whose length is no such multiple need scalar accesses."});
    }
    warp.fail(instruction, Outcome::illegal_address,
              {FindingKind::out_of_bounds,
               text({who, wide, element, ", but ", extent_of(*region, access.element_size), "."}),
               overrun_advice(*region, access, offset)});
}

void fail_constant_write(Warp& warp, const Access& access, const Span& span) {
    warp.fail(access.instruction, Outcome::illegal_address,
              {FindingKind::out_of_bounds,
               text({capitalized(thread_name(warp, first_lane(span.lanes))), " writes to ",
                     region_name(*span.region), ", which is constant memory."}),
               "Kernels can only read __constant__ variables. Declare it __device__ instead."});
}

void fail_transfer(Machine& machine, uint64_t address, uint64_t size, bool writing,
                   std::string_view api) {
    const std::string what = text({api, writing ? " writes " : " reads ", size, " bytes"});
    const Region* region = machine.memory.nearest(address);
    Finding finding{FindingKind::out_of_bounds, text({what, " at an address outside any buffer."}),
                    "Check the pointer, and that the size is in bytes and fits the allocation."};
    if (region && region->freed) {
        finding = {FindingKind::use_after_free,
                   text({what, " of ", region_name(*region), " after it was freed."}),
                   kFreedAdvice};
    } else if (region) {
        finding.message = text({what, " from byte ", address - region->address, " of ",
                                region_name(*region), ", which has ", region->size, " bytes."});
    }
    throw Fault{Outcome::illegal_address, std::move(finding)};
}

}  // namespace sim
