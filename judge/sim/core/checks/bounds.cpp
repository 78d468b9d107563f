#include "checks/bounds.h"

#include "checks/describe.h"
#include "exec/grid.h"

namespace sim {
namespace {

constexpr uint64_t kNullPage = 1 << 20;
constexpr uint64_t kHostEnd = uint64_t{1} << 48;
// The host's ordinary memory comes right after pinned or managed memory. So an address counts as an
// overrun only if it is this close to the end.
constexpr uint64_t kNearHostVisible = 512;

const char* overrun_variant(const Region& region, const Access& access, int64_t offset) {
    if (offset < 0) return "negative_index";
    if (static_cast<uint64_t>(offset) < region.size && access.size > access.element_size)
        return "partial_vector";
    if (region.space == Space::shared) return region.name.empty() ? "dynamic_shared" : "shared";
    if (region.space == Space::local) return "local";
    if (region.kind == MemoryKind::variable || region.kind == MemoryKind::constant)
        return "variable";
    return region.role == Role::scratch && region.name.empty() ? "allocation" : "array";
}

// For an address that is near no region.
Finding stray_access(const Access& access, uint64_t address, Fields fields) {
    const char* variant = nullptr;
    if (access.space == Space::shared) {
        variant = "far_shared";
    } else if (access.space == Space::local) {
        variant = "far_local";
    } else if (address < kNullPage) {
        variant = "null_pointer";
    } else if (is_device_only(address) || address >= kHostEnd) {
        variant = "far_global";
    } else {
        return {FindingKind::host_pointer, "in_kernel", fields};
    }
    fields.push_back({"address", address});
    return {FindingKind::out_of_bounds, variant, fields};
}

}  // namespace

const Region* meant_region(Warp& warp, uint64_t address) {
    if (space_of(address) != Space::global) return region_at(warp, address);
    const AddressSpace& memory = warp.grid.machine.memory;
    if (const Region* region = memory.nearest(address)) return region;
    for (const Region* region : memory.host_visible()) {
        if (address - region->address + 16 < region->size + kNearHostVisible) return region;
    }
    return nullptr;
}

Culprit culprit_of(const Warp& warp, const Access& access, unsigned lane) {
    return {warp.serial,         warp.block.clock.now, lane,
            &access.instruction, access.kind,          access.addresses[lane]};
}

void fail_access(Warp& warp, const Access& access, unsigned lane) {
    const uint64_t address = access.addresses[lane];
    const Instruction& instruction = access.instruction;
    Fields fields{{"thread", thread_name(warp, lane)}, {"verb", verb_of(access.kind)}};
    const auto blamed = [&](Finding finding) {
        finding.culprits = {culprit_of(warp, access, lane)};
        return finding;
    };
    const Region* region = meant_region(warp, address);
    if (!region)
        warp.fail(instruction, Outcome::illegal_address,
                  blamed(stray_access(access, address, fields)));

    const auto offset = static_cast<int64_t>(address - region->address);
    Value element = element_name(*region, offset, access.element_size);
    if (region->freed) {
        fields.push_back({"element", element});
        warp.fail(instruction, Outcome::illegal_address,
                  blamed({FindingKind::use_after_free, "in_kernel", fields}));
    }
    if (const int gpu = warp.grid.launch.gpu;
        region->space == Space::global && !warp.grid.machine.memory.is_reachable(*region, gpu)) {
        fields.insert(fields.end(), {{"element", element}, {"gpu", gpu}, {"owner", region->gpu}});
        warp.fail(instruction, Outcome::illegal_address,
                  blamed({FindingKind::wrong_device, "in_kernel", fields}));
    }
    if (static_cast<uint64_t>(offset) < region->size && address % access.size != 0) {
        fields.insert(
            fields.end(),
            {{"size", access.size}, {"offset", offset}, {"region", region_name(*region)}});
        const char* variant = instruction.opcode.starts_with("wmma") ? "wmma" : "access";
        warp.fail(instruction, Outcome::misaligned_address,
                  blamed({FindingKind::misaligned, variant, fields}));
    }
    if (access.size > access.element_size)
        element = phrase("sim_element", "vector", {{"size", access.size}, {"first", element}});
    fields.insert(fields.end(), {{"element", element},
                                 {"extent", extent_of(*region, access.element_size)},
                                 {"name", region->name}});
    warp.fail(
        instruction, Outcome::illegal_address,
        blamed({FindingKind::out_of_bounds, overrun_variant(*region, access, offset), fields}));
}

void fail_constant_write(Warp& warp, const Access& access, const Span& span) {
    warp.fail(access.instruction, Outcome::illegal_address,
              {FindingKind::out_of_bounds,
               "constant_write",
               {{"thread", thread_name(warp, first_lane(span.lanes))},
                {"region", region_name(*span.region)}}});
}

void fail_transfer(Machine& machine, uint64_t address, uint64_t size, bool writing,
                   std::string_view api) {
    Fields fields{{"api", api}, {"verb", verb_of(writing)}, {"size", size}};
    const Region* region = machine.memory.nearest(address);
    if (!region)
        throw Fault{Outcome::illegal_address, {FindingKind::out_of_bounds, "far_transfer", fields}};
    fields.insert(fields.end(), {{"region", region_name(*region)},
                                 {"offset", static_cast<int64_t>(address - region->address)},
                                 {"region_size", region->size}});
    const auto kind = region->freed ? FindingKind::use_after_free : FindingKind::out_of_bounds;
    throw Fault{Outcome::illegal_address, {kind, "transfer", fields}};
}

}  // namespace sim
