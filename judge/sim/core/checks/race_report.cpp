#include "checks/race_report.h"

#include "checks/wording.h"
#include "exec/grid.h"
#include "text.h"

namespace sim {
namespace {

constexpr const char* kStreamAdvice =
    "Work in different streams runs in any order. Put both in one stream, or order them with "
    "cudaEventRecord and cudaStreamWaitEvent.";

std::string earlier_thread(const Machine& machine, const Touch& touch) {
    const RaceLog::Entry& launch = machine.races.launch_of(touch.warp);
    const uint64_t warps = (launch.block.volume() + kWarpSize - 1) / kWarpSize;
    const uint32_t number = touch.warp - launch.first_serial;
    return thread_name(launch.grid, launch.block, number / warps,
                       number % warps * kWarpSize + touch.lane());
}

std::string earlier_kernel(const Machine& machine, const Touch& touch) {
    return "kernel " + plain_name(machine.races.launch_of(touch.warp).kernel->name);
}

std::string present_access(Warp& warp, const Access& access, const Span& span, unsigned lane) {
    return text({capitalized(thread_name(warp, lane)), " ", verb_of(access.kind), " ",
                 element_name(*span.region, span.offsets[lane], access.element_size),
                 at_line(warp.location_of(access.instruction))});
}

const char* verb_of(const Transfer& transfer) { return transfer.writes ? "writes" : "reads"; }

// Whether this thread meets its namesake in another block, in an access that is spread over the
// lanes. A flag that each block raises has only one address.
bool repeats_another_block(const Warp& warp, const Span& span, unsigned lane,
                           const Touch& earlier) {
    const uint32_t first = warp.grid.first_serial;
    return earlier.warp >= first && earlier.lane() == lane &&
           (earlier.warp - first) % warp.block.warps.size() == warp.index &&
           any_lane([&](size_t other) { return span.offsets[other] ^ span.offsets[lane]; });
}

const char* advice_for(const Warp& warp, const Access& access, const Span& span, unsigned lane,
                       const Touch& earlier, FindingKind kind, bool same_line) {
    if (kind == FindingKind::same_value_write) {
        if (repeats_another_block(warp, span, lane, earlier)) {
            return "Different blocks work on the same elements. Should the index include blockIdx? "
                   "If each block meant to add to them, use an atomic.";
        }
        return "For a flag that does no harm, though one writer is clearer. If each thread meant "
               "to add to the value, updates are lost: use an atomic.";
    }
    if (kind == FindingKind::warp_hazard) {
        return "Since Volta the lanes of a warp need not run in step. Put __syncwarp() between the "
               "two accesses, or use a shuffle or an atomic.";
    }
    if (earlier.warp < warp.grid.first_serial) return kStreamAdvice;
    if (warp.block.has_warp(earlier.warp)) {
        if (same_line && writes(access.kind) == writes(earlier.kind())) {
            return "Give each thread its own element, or combine their values with an atomic.";
        }
        // The smallest failing input often fits in one block, where a larger one would not.
        if (span.region->space == Space::global) {
            return "Give each element one owner, or use an atomic where many threads update it. "
                   "__syncthreads() orders only one block, so it helps only if the two threads "
                   "always share one.";
        }
        return "Put __syncthreads() between the two accesses. Where many threads update one "
               "element, use an atomic.";
    }
    if (same_line)
        return "Blocks run in any order. Give each its own elements, or update shared ones with an "
               "atomic.";
    return "Blocks run in any order, and __syncthreads() orders only one block. Give each element "
           "one owner, or do the first step in an earlier kernel or with cudaMemset. A flag "
           "between blocks needs __threadfence() before it is raised.";
}

}  // namespace

void report_race(Warp& warp, const Access& access, const Span& span, unsigned lane,
                 const Touch& earlier, FindingKind kind) {
    Machine& machine = warp.grid.machine;
    const Instruction& other = *machine.sites[earlier.site()];
    const Location& here = warp.location_of(access.instruction);
    const bool same_launch = earlier.warp >= warp.grid.first_serial;
    // What a library does within its own kernels, and within one warp, is its own business.
    if (same_launch && access.instruction.has(Trait::library) && other.has(Trait::library) &&
        (is_warning(kind) || here.line == 0)) {
        return;
    }
    std::string who = earlier_thread(machine, earlier);
    if (!same_launch)
        who += text({" of ", earlier_kernel(machine, earlier), ", in another stream,"});
    if (earlier.warp == warp.serial) who += ", in the same warp,";
    machine.findings.add(
        {kind,
         text({present_access(warp, access, span, lane), ", and ", who, " ",
               verb_of(earlier.kind()), " it", at_line(*other.location),
               ", with nothing to order the two."}),
         advice_for(warp, access, span, lane, earlier, kind, here == *other.location), here,
         *other.location});
}

void report_race(Warp& warp, const Access& access, const Span& span, unsigned lane,
                 const Transfer& earlier) {
    warp.grid.machine.findings.add(
        {FindingKind::race,
         text({present_access(warp, access, span, lane), ", and a ", earlier.api,
               " in another stream ", verb_of(earlier), " it, with nothing to order the two."}),
         kStreamAdvice, warp.location_of(access.instruction)});
}

void report_race(Machine& machine, const Region& region, const Transfer& transfer,
                 const Touch& earlier, uint64_t offset) {
    const Location& location = *machine.sites[earlier.site()]->location;
    machine.findings.add(
        {FindingKind::race,
         text({"A ", transfer.api, " ", verb_of(transfer), " ",
               element_name(region, offset, 1 << region.races.cell_bits), ", and ",
               earlier_kernel(machine, earlier), " in another stream ", verb_of(earlier.kind()),
               " it", at_line(location), ", with nothing to order the two."}),
         kStreamAdvice, location});
}

void report_race(Machine& machine, const Region& region, const Transfer& transfer,
                 const Transfer& earlier) {
    machine.findings.add({FindingKind::race,
                          text({"A ", transfer.api, " ", verb_of(transfer), " ",
                                region_name(region), ", and a ", earlier.api, " in another stream ",
                                verb_of(earlier), " it, with nothing to order the two."}),
                          kStreamAdvice});
}

}  // namespace sim
