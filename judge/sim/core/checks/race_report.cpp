#include "checks/race_report.h"

#include "checks/bounds.h"
#include "checks/describe.h"
#include "exec/grid.h"
#include "text.h"

namespace sim {
namespace {

Value earlier_thread(const Machine& machine, const Touch& touch) {
    const RaceLog::Entry& launch = machine.races.launch_of(touch.warp);
    const uint64_t warps = (launch.block.volume() + kWarpSize - 1) / kWarpSize;
    const uint32_t number = touch.warp - launch.first_serial;
    return thread_name(launch.grid, launch.block, number / warps,
                       number % warps * kWarpSize + touch.lane());
}

std::string earlier_kernel(const Machine& machine, const Touch& touch) {
    return plain_name(machine.races.launch_of(touch.warp).kernel->name);
}

Fields present_access(Warp& warp, const Access& access, const Span& span, unsigned lane) {
    return {{"thread", thread_name(warp, lane)},
            {"verb", verb_of(access.kind)},
            {"element", element_name(*span.region, span.offsets[lane], access.element_size)},
            {"at", at_line(warp.location_of(access.instruction))}};
}

// Whether the earlier thread has the same index in another block, and the lanes use different
// addresses. If they all use one address, it is probably a flag.
bool repeats_another_block(const Warp& warp, const Span& span, unsigned lane,
                           const Touch& earlier) {
    const uint32_t first = warp.grid.first_serial;
    return earlier.warp >= first && earlier.lane() == lane &&
           (earlier.warp - first) % warp.block.warps.size() == warp.index &&
           any_lane([&](size_t other) { return span.offsets[other] ^ span.offsets[lane]; });
}

bool is_by_parent(const Warp& warp, const Touch& earlier) {
    const uint64_t parent = warp.grid.launch.origin.operation;
    return parent && warp.grid.machine.races.launch_of(earlier.warp).operation == parent;
}

const char* variant_of(const Warp& warp, const Access& access, const Span& span, unsigned lane,
                       const Touch& earlier, FindingKind kind, bool same_line) {
    if (kind == FindingKind::same_value_write)
        return repeats_another_block(warp, span, lane, earlier) ? "blocks" : "flag";
    if (kind == FindingKind::warp_hazard) return "lanes";
    if (is_by_parent(warp, earlier)) return "parent";
    if (earlier.warp < warp.grid.first_serial) return "streams";
    if (!warp.block.has_warp(earlier.warp)) return same_line ? "blocks_at_one_line" : "blocks";
    if (same_line && writes(access.kind) == writes(earlier.kind())) return "threads_at_one_line";
    // The smallest failing input often fits in one block, while a larger one would not. So the
    // advice for global memory must not be to add __syncthreads().
    if (span.region->space == Space::global) return "threads_in_global";
    return earlier.warp == warp.serial ? "lanes_in_shared" : "warps_in_shared";
}

}  // namespace

void report_race(Warp& warp, const Access& access, const Span& span, unsigned lane,
                 const Touch& earlier, FindingKind kind, bool only_by_scope) {
    Machine& machine = warp.grid.machine;
    const Instruction& other = *machine.sites[earlier.site()];
    const Location& here = warp.location_of(access.instruction);
    const bool same_launch = earlier.warp >= warp.grid.first_serial;
    // Hazards inside a library's own kernels, or inside one warp of library code, are not reported.
    if (same_launch && access.instruction.has(Trait::library) && other.has(Trait::library) &&
        (is_warning(kind) || earlier.warp == warp.serial || here.line == 0)) {
        return;
    }
    Fields fields = present_access(warp, access, span, lane);
    fields.insert(fields.end(), {{"other_thread", earlier_thread(machine, earlier)},
                                 {"other_kernel", earlier_kernel(machine, earlier)},
                                 {"other_verb", verb_of(earlier.kind())},
                                 {"other_at", at_line(*other.location)}});
    const char* variant =
        only_by_scope && kind == FindingKind::race
            ? "block_scope"
            : variant_of(warp, access, span, lane, earlier, kind, here == *other.location);
    const char* pair = !same_launch ? "streams" : earlier.warp == warp.serial ? "lanes" : "threads";
    if (is_by_parent(warp, earlier)) pair = "parent";
    machine.findings.add({.kind = kind,
                          .variant = variant,
                          .parameters = {{"accesses", phrase("sim_accesses", pair, fields)}},
                          .where = here,
                          .other = *other.location,
                          .within_warp = earlier.warp == warp.serial,
                          .culprits = {{earlier.warp, earlier.time, earlier.lane(), &other,
                                        earlier.kind(), access.addresses[lane]},
                                       culprit_of(warp, access, lane)}});
}

void report_race(Warp& warp, const Access& access, const Span& span, unsigned lane,
                 const Transfer& earlier) {
    Fields fields = present_access(warp, access, span, lane);
    fields.insert(fields.end(),
                  {{"other_api", earlier.api}, {"other_verb", verb_of(earlier.writes)}});
    warp.grid.machine.findings.add(
        {FindingKind::race,
         "streams",
         {{"accesses", phrase("sim_accesses", "thread_and_copy", fields)}},
         warp.location_of(access.instruction)});
}

void report_race(Machine& machine, const Region& region, const Transfer& transfer,
                 const Touch& earlier, uint64_t offset) {
    const Location& location = *machine.sites[earlier.site()]->location;
    const Fields fields{{"api", transfer.api},
                        {"verb", verb_of(transfer.writes)},
                        {"element", element_name(region, offset, 1 << region.races.cell_bits)},
                        {"other_kernel", earlier_kernel(machine, earlier)},
                        {"other_verb", verb_of(earlier.kind())},
                        {"other_at", at_line(location)}};
    machine.findings.add({FindingKind::race,
                          "streams",
                          {{"accesses", phrase("sim_accesses", "copy_and_kernel", fields)}},
                          location});
}

void report_race(Machine& machine, const Region& region, const Transfer& transfer,
                 const Transfer& earlier) {
    const Fields fields{{"api", transfer.api},
                        {"verb", verb_of(transfer.writes)},
                        {"region", region_name(region)},
                        {"other_api", earlier.api},
                        {"other_verb", verb_of(earlier.writes)}};
    machine.findings.add(
        {FindingKind::race, "streams", {{"accesses", phrase("sim_accesses", "copies", fields)}}});
}

}  // namespace sim
