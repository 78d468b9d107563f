// Two accesses to the same bytes conflict if one writes, unless one is atomic and the other is
// atomic or volatile. So two volatile accesses do conflict. These count as atomic: a volatile load
// that a loop waits on, a volatile store after a fence, and a load that gives the first guess for
// an atomic. An atomic of block scope, such as atomicAdd_block, is not atomic for other blocks.
#include "checks/races.h"

#include <algorithm>

#include "checks/opcodes.h"
#include "checks/race_report.h"
#include "exec/grid.h"

namespace sim {
namespace {

constexpr size_t kTransfersToRemember = 256;
constexpr size_t kMostPendingReads = 8192;
// Bounds the race records of a call that checks only a sample. A page takes about 1 KiB.
constexpr size_t kMostSampledPages = 1 << 16;

bool is_atomic(AccessKind kind) { return kind >= AccessKind::atomic_read; }
bool is_plain(AccessKind kind) { return kind <= AccessKind::write; }

uint32_t describe(const Access& access, AccessKind kind, bool in_global) {
    const bool block_scoped = in_global && is_atomic(kind) && mentions(access.instruction, ".cta");
    return Touch::describe(access.instruction.site, kind) |
           (block_scoped ? Touch::kBlockScoped : 0);
}

bool conflict(AccessKind a, AccessKind b) {
    const bool excused = !is_plain(a) && !is_plain(b) && (is_atomic(a) || is_atomic(b));
    return (writes(a) || writes(b)) && !excused;
}

uint64_t warps_in(const Launch& launch) {
    const uint64_t blocks = std::min<uint64_t>(launch.grid.volume(), UINT32_MAX);
    return blocks * ((launch.block.volume() + kWarpSize - 1) / kWarpSize);
}

uint64_t report_key(uint32_t site, uint32_t other_site, FindingKind kind, bool within_warp) {
    return uint64_t{site} << 36 | uint64_t{other_site} << 8 | uint64_t{within_warp} << 7 |
           static_cast<uint8_t>(kind);
}

bool may_run_before(const Launch& launch, uint64_t operation, const Touch& touch) {
    if (operation && operation == launch.origin.operation)
        return launch.origin.may_overtake(touch.warp, touch.time);
    return launch.ordering.is_concurrent_with(operation);
}

// Checks and records one span.
template <bool kShared>
class Checker {
  public:
    Checker(Warp& warp, const Access& access, const Span& span, AccessKind kind)
        : warp_(warp),
          access_(access),
          span_(span),
          shadow_(span.region->races),
          kind_(kind),
          horizon_(kShared ? warp.block.clock.last_barrier : warp.grid.earliest_concurrent),
          touch_{warp.serial, warp.block.clock.now, describe(access, kind, !kShared)},
          pages_left_(kShared ? unlimited_ : warp.checks.pages_left) {}

    void run(LaneMask unchanged) {
        const bool after_writes = shadow_.newest_write >= horizon_;
        const bool after_atomics = shadow_.newest_atomic >= horizon_;
        if constexpr (kShared) {
            if (!writes(kind_) && !after_writes && !after_atomics) return postpone();
            enter_pending_reads();
        }
        shadow_.fit(span_.region->size, access_.size);
        const bool after_sharers = shadow_.newest_sharer >= horizon_;
        if (kind_ == AccessKind::write || kind_ == AccessKind::volatile_write) {
            shadow_.newest_write = std::max(shadow_.newest_write, stamp(touch_));
            return each_cell([&](size_t cell, unsigned lane) {
                overwrite(cell, lane, has_lane(unchanged, lane), after_sharers);
            });
        }
        if (after_writes) {
            each_cell([&](size_t cell, unsigned lane) {
                if (const Touch* write = shadow_.writers.find(cell))
                    against(*write, lane, !writes(kind_) && write->silent());
            });
        }
        if (writes(kind_)) shadow_.newest_atomic = std::max(shadow_.newest_atomic, stamp(touch_));
        if (after_atomics || writes(kind_)) {
            const LaneMask harmless = kind_ == AccessKind::atomic_write ? unchanged : 0;
            each_cell([&](size_t cell, unsigned lane) {
                against_sharers(cell, lane, has_lane(harmless, lane));
            });
        }
        share(touch_, span_.lanes, span_.offsets.data(), access_.size);
    }

  private:
    // An access with a stamp below the horizon is ordered before this one. In shared memory the
    // stamp is the time, because only one block uses the region at once. In global memory it is the
    // serial number of the warp.
    static uint32_t stamp(const Touch& touch) { return kShared ? touch.time : touch.warp; }
    bool recent(const Touch& touch) const { return stamp(touch) >= horizon_; }

    template <class Visit>
    void each_cell(LaneMask lanes, const uint32_t* offsets, uint32_t size, Visit visit) {
        const unsigned bits = shadow_.cell_bits;
        for (uint32_t part = 0; part < size >> bits; ++part) {
            for (const unsigned lane : LanesOf{lanes}) visit((offsets[lane] >> bits) + part, lane);
        }
    }

    template <class Visit>
    void each_cell(Visit visit) {
        each_cell(span_.lanes, span_.offsets.data(), access_.size, visit);
    }

    void postpone() {
        std::vector<PendingRead>& pending = shadow_.pending_reads;
        if (!pending.empty() &&
            (!recent(pending.back().touch) || pending.size() == kMostPendingReads))
            enter_pending_reads();
        PendingRead& read = pending.emplace_back();
        read.touch = touch_;
        read.lanes = span_.lanes;
        read.size = access_.size;
        std::memcpy(read.offsets, span_.offsets.data(), sizeof read.offsets);
    }

    // They all come from between the same two barriers.
    void enter_pending_reads() {
        for (const PendingRead& read : shadow_.pending_reads) {
            if (!recent(read.touch)) break;
            shadow_.fit(span_.region->size, read.size);
            share(read.touch, read.lanes, read.offsets, read.size);
        }
        shadow_.pending_reads.clear();
    }

    void share(const Touch touch, LaneMask lanes, const uint32_t* offsets, uint32_t size) {
        shadow_.newest_sharer = std::max(shadow_.newest_sharer, stamp(touch));
        const Block& block = warp_.block;
        each_cell(lanes, offsets, size, [&](size_t cell, unsigned lane) {
            Sharers* sharers = shadow_.sharers.obtain(cell, pages_left_);
            if (!sharers) return;
            auto& [newer, older] = *sharers;
            // Prefer to keep an access from another block, because no barrier can order it.
            if (newer.warp != touch.warp && (kShared || !block.has_warp(newer.warp) ||
                                             !recent(older) || block.has_warp(older.warp))) {
                older = newer;
            }
            newer = {touch.warp, touch.time, touch.detail | lane};
        });
    }

    void overwrite(size_t cell, unsigned lane, bool unchanged, bool after_sharers) {
        Touch unrecorded{};
        Touch* recorded = shadow_.writers.obtain(cell, pages_left_);
        Touch& write = recorded ? *recorded : unrecorded;
        // Storing -1 in unwritten memory counts as a change, although the bytes are the same.
        const bool harmless =
            unchanged && span_.region->states.at(span_.offsets[lane]) != kUnwritten;
        const bool contested = against(write, lane, unchanged);
        if (after_sharers) against_sharers(cell, lane, harmless);
        const bool repeats = recent(write) && !write.silent();
        const uint32_t silent = harmless && !contested && !repeats ? Touch::kSilent : 0;
        write = {touch_.warp, touch_.time, touch_.detail | lane | silent};
    }

    void against_sharers(size_t cell, unsigned lane, bool harmless) {
        Sharers* sharers = shadow_.sharers.find(cell);
        if (!sharers) return;
        auto& [newer, older] = *sharers;
        against(newer, lane, harmless);
        if (!is_atomic(kind_) && recent(older) && older.kind() == AccessKind::atomic_update &&
            drew_ticket(newer, lane))
            older = {};
        against(older, lane, harmless);
    }

    // The thread that gets the last value from an atomic counter comes after all the other updates,
    // so it may reset the counter with a plain store.
    bool drew_ticket(const Touch& touch, unsigned lane) const {
        return warp_.grid.machine.sites[touch.site()]->has(Trait::result_used) &&
               synchronized_with(warp_, lane, touch.warp, touch.lane(), touch.time);
    }

    // Returns whether the two are unordered.
    bool against(const Touch& earlier, unsigned lane, bool harmless) {
        if (!recent(earlier) || (earlier.warp == touch_.warp && earlier.lane() == lane))
            return false;
        return (conflict(kind_, earlier.kind()) || outside_scope(earlier)) &&
               examine(earlier, lane, harmless);
    }

    bool outside_scope(const Touch& earlier) const {
        return !kShared && (touch_.block_scoped() || earlier.block_scoped()) &&
               (writes(kind_) || writes(earlier.kind())) && !warp_.block.has_warp(earlier.warp);
    }

    // Textbooks teach volatile for the lanes of one warp, and it works in practice. Without it, the
    // compiler may keep a value in a register, and real GPUs give wrong answers.
    FindingKind kind_of(const Touch& earlier, bool harmless) const {
        const bool is_textbook =
            earlier.warp == touch_.warp &&
            (mentions(*warp_.grid.machine.sites[earlier.site()], ".volatile") ||
             mentions(access_.instruction, ".volatile"));
        const bool both_write = writes(kind_) && writes(earlier.kind());
        if (harmless && (both_write || !is_textbook)) return FindingKind::same_value_write;
        return is_textbook ? FindingKind::warp_hazard : FindingKind::race;
    }

    [[gnu::noinline]] bool examine(const Touch& earlier, unsigned lane, bool harmless) {
        Grid& grid = warp_.grid;
        RaceLog& log = grid.machine.races;
        const bool same_launch = earlier.warp >= grid.first_serial;
        if (same_launch
                ? synchronized_with(warp_, lane, earlier.warp, earlier.lane(), earlier.time)
                : !may_run_before(grid.launch, log.launch_of(earlier.warp).operation, earlier)) {
            return false;
        }
        if (same_launch && grid.partly_checked && grid.may_pass_on_fences &&
            !warp_.block.has_warp(earlier.warp))
            return false;
        const FindingKind kind = kind_of(earlier, harmless);
        const uint64_t key =
            report_key(touch_.site(), earlier.site(), kind, earlier.warp == touch_.warp);
        if (log.was_reported(key)) return true;
        if (same_launch && released_to(warp_, earlier.warp, earlier.time)) return false;
        log.set_reported(key);
        report_race(warp_, access_, span_, lane, earlier, kind, !conflict(kind_, earlier.kind()));
        return true;
    }

    Warp& warp_;
    const Access& access_;
    const Span& span_;
    RaceShadow& shadow_;
    const AccessKind kind_;
    const uint32_t horizon_;
    const Touch touch_;
    uint64_t unlimited_ = kUnlimited;
    uint64_t& pages_left_;
};

void check_against_transfers(Warp& warp, const Access& access, const Span& span) {
    RaceLog& log = warp.grid.machine.races;
    const uint32_t site = access.instruction.site;
    const uint64_t key = report_key(site, site, FindingKind::race, false);
    for (const Transfer& transfer : span.region->races.transfers) {
        if (!transfer.writes && !writes(access.kind)) continue;
        const uint32_t begin = transfer.begin, end = transfer.end, size = access.size;
        const LaneMask inside =
            span.lanes & lanes_where([&](size_t lane) {
                return (span.offsets[lane] < end) & (span.offsets[lane] + size > begin);
            });
        if (!inside || !warp.grid.launch.ordering.is_concurrent_with(transfer.operation) ||
            log.was_reported(key)) {
            continue;
        }
        log.set_reported(key);
        report_race(warp, access, span, first_lane(inside), transfer);
    }
}

}  // namespace

void RaceShadow::refine(uint64_t region_size, uint32_t access_size) {
    const unsigned bits = std::countr_zero(access_size);
    const uint64_t count = (region_size + access_size - 1) >> bits;
    sharers = sharers.split(count, cell_bits - bits);
    writers = writers.split(count, cell_bits - bits);
    cell_bits = bits;
}

uint32_t RaceLog::add(const Launch& launch) {
    launches_.push_back(
        {next_serial_, launch.ordering.id, launch.kernel, launch.grid, launch.block});
    next_serial_ = std::min<uint64_t>(next_serial_ + warps_in(launch), UINT32_MAX);
    return launches_.back().first_serial;
}

bool RaceLog::has_room_for(const Launch& launch) const {
    return next_serial_ + warps_in(launch) < UINT32_MAX;
}

const RaceLog::Entry& RaceLog::launch_of(uint32_t serial) const {
    return std::ranges::upper_bound(launches_, serial, {}, &Entry::first_serial)[-1];
}

uint32_t RaceLog::earliest_of(std::span<const uint64_t> operations, uint32_t otherwise) const {
    if (operations.empty()) return otherwise;
    for (auto entry = launches_.rbegin();
         entry != launches_.rend() && entry->operation >= operations.front(); ++entry) {
        otherwise = std::min(otherwise, entry->first_serial);
    }
    return otherwise;
}

bool RaceLog::was_reported(uint64_t key) const {
    return std::ranges::binary_search(reported_, key);
}

void RaceLog::set_reported(uint64_t key) {
    reported_.insert(std::ranges::lower_bound(reported_, key), key);
}

void check_races(Warp& warp, const Access& access, const Span& span, LaneMask unchanged) {
    // Whether a write changes a byte is not known if the values are not.
    if (!warp.grid.finds_races || warp.grid.tracks_unknown) return;
    const Region& region = *span.region;
    AccessKind kind = access.kind;
    if (kind == AccessKind::volatile_write && has_fenced(warp)) kind = AccessKind::atomic_write;
    if (region.space == Space::shared)
        return Checker<true>(warp, access, span, kind).run(unchanged);
    if (region.space != Space::global) return;
    if (!warp.grid.launch.ordering.concurrent.empty()) check_against_transfers(warp, access, span);
    // Reads of an input need no record until something writes to it.
    if (region.role == Role::in && !region.races.writers && !writes(kind)) return;
    const uint64_t pages_before = warp.checks.pages_left;
    Checker<false>(warp, access, span, kind).run(unchanged);
    warp.grid.machine.races.pages += pages_before - warp.checks.pages_left;
}

void check_transfer(Machine& machine, Region& region, const Transfer& transfer,
                    const Ordering& ordering) {
    if (!machine.in_call || !machine.options.finds_races() || !ordering.id) return;
    RaceShadow& shadow = region.races;
    for (const Transfer& earlier : shadow.transfers) {
        if ((earlier.writes || transfer.writes) && earlier.begin < transfer.end &&
            transfer.begin < earlier.end && ordering.is_concurrent_with(earlier.operation)) {
            report_race(machine, region, transfer, earlier);
            break;
        }
    }
    if (shadow.transfers.size() == kTransfersToRemember)
        shadow.transfers.erase(shadow.transfers.begin());
    shadow.transfers.push_back(transfer);

    const uint32_t horizon = machine.races.earliest_of(ordering.concurrent, UINT32_MAX);
    if (!shadow.writers || horizon == UINT32_MAX) return;
    for (uint64_t index = transfer.begin >> shadow.cell_bits;
         index << shadow.cell_bits < transfer.end; ++index) {
        const Touch* writer = shadow.writers.find(index);
        const Sharers* found = shadow.sharers.find(index);
        if (!writer && !found) {
            index |= SparseCells<Touch>::kPageCells - 1;
            continue;
        }
        const Sharers sharers = found ? *found : Sharers{};
        for (const Touch& touch : {writer ? *writer : Touch{}, sharers.newer, sharers.older}) {
            if (touch.warp >= horizon && (transfer.writes || writes(touch.kind())) &&
                ordering.is_concurrent_with(machine.races.launch_of(touch.warp).operation)) {
                return report_race(machine, region, transfer, touch, index << shadow.cell_bits);
            }
        }
    }
}

void make_room_for(Machine& machine, const Launch& launch) {
    RaceLog& log = machine.races;
    if (!log.has_room_for(launch) ||
        (machine.options.checks != Checks::all && log.pages > kMostSampledPages))
        forget_accesses(machine);
}

void forget_accesses(Machine& machine) {
    machine.races = {};
    for (const auto& [address, region] : machine.memory.live()) region->races = {};
}

}  // namespace sim
