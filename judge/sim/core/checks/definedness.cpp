#include "checks/definedness.h"

#include <algorithm>
#include <bitset>

#include "checks/bounds.h"
#include "checks/describe.h"
#include "exec/grid.h"
#include "sampling/unknown.h"

namespace sim {
namespace {

constexpr size_t kMostOrigins = kUnknown - kFirstOrigin;

// `describe` gives the parameters of the finding. It is called only for a new origin.
template <class Describe>
uint32_t origin_of(Warp& warp, const Instruction& instruction, OriginKind kind, const char* variant,
                   Describe describe, std::optional<Culprit> read = {}) {
    Origins& origins = warp.grid.machine.origins;
    const Location* location = &warp.location_of(instruction);
    const uint32_t known = origins.find(kind, location);
    return known ? known : origins.add({kind, location, variant, describe(), read});
}

const char* unwritten_variant(const Warp& warp, const Region& region) {
    if (region.space == Space::shared)
        return warp.block.exited_before_barrier ? "shared_after_return" : "shared";
    if (region.space == Space::local) return "local";
    return region.role == Role::out ? "output" : "allocation";
}

uint32_t unwritten_origin(Warp& warp, const Access& access, const Span& span, unsigned lane,
                          uint32_t offset) {
    const Region& region = *span.region;
    const auto describe = [&] {
        const int64_t at = span.offsets[lane] - lane * region.lane_stride + offset;
        return Fields{{"thread", thread_name(warp, lane)},
                      {"verb", verb_of(access.kind)},
                      {"element", element_name(region, at, access.element_size)}};
    };
    Culprit read = culprit_of(warp, access, lane);
    read.address += offset;
    return origin_of(warp, access.instruction, OriginKind::unwritten_memory,
                     unwritten_variant(warp, region), describe, read);
}

void report(Machine& machine, uint32_t number, const Value& effect, const Location& use,
            bool is_doubtful = false) {
    Origin& origin = machine.origins.at(number);
    origin.reported = !is_doubtful;
    FindingKind kind = FindingKind::uninitialized;
    if (origin.kind == OriginKind::absent_lane) kind = FindingKind::bad_mask;
    if (origin.kind == OriginKind::copy_in_flight) kind = FindingKind::race;
    Fields parameters = origin.parameters;
    parameters.push_back({"effect", effect});
    Finding finding{kind, origin.variant, parameters, *origin.location,
                    use == *origin.location ? Location{} : use};
    finding.is_doubtful = is_doubtful;
    if (origin.read) finding.culprits = {*origin.read};
    machine.findings.add(std::move(finding));
}

// The lanes in which the operand is defined and, as a predicate or a number, equals `value`.
LaneMask known_to_be(Warp& warp, const Operand& operand, bool value, unsigned bits) {
    LaneMask nonzero;
    if (bits == 1) {
        nonzero = warp.predicate(operand);
    } else if (bits == 64) {
        const uint64_t* row = warp.row<uint64_t>(operand);
        nonzero = lanes_where([&](size_t lane) { return row[lane] != 0; });
    } else {
        const uint32_t* row = warp.row<uint32_t>(operand);
        nonzero = lanes_where([&](size_t lane) { return row[lane] != 0; });
    }
    return (value ? nonzero : ~nonzero) & ~warp.taint(operand).undefined;
}

// Of the lanes in which some source is undefined, those in which the result is defined anyway.
LaneMask excused(Warp& warp, const Instruction& instruction) {
    const unsigned bits = instruction.result().bits;
    const auto either_is = [&](bool value) {
        return known_to_be(warp, instruction.source(0), value, bits) |
               known_to_be(warp, instruction.source(1), value, bits);
    };
    // These flows would call a result defined although a part of it is unknown.
    const bool is_partial = instruction.flow == Flow::pack || instruction.flow == Flow::defined ||
                            (instruction.flow == Flow::disjunction && bits != 1);
    if (warp.grid.tracks_unknown && is_partial) return 0;
    switch (instruction.flow) {
        case Flow::select: {
            const LaneMask first = warp.predicate(instruction.source(2));
            const auto undefined = [&](unsigned index) {
                return warp.taint(instruction.source(index)).undefined;
            };
            return ~(merge(undefined(1), undefined(0), first) | undefined(2));
        }
        case Flow::conjunction:
            return either_is(false);
        case Flow::disjunction:
            if (bits == 1) return either_is(true);
            [[fallthrough]];
        case Flow::pack: {
            LaneMask some_defined = 0;
            for (const Operand& source : instruction.sources()) {
                if (source.bank == Bank::registers) some_defined |= ~warp.taint(source).undefined;
            }
            return some_defined;
        }
        case Flow::defined:
            return kAllLanes;
        default:
            return 0;
    }
}

[[gnu::noinline]] void trace_undefined(Warp& warp, const Instruction& instruction, Taint& result) {
    result.undefined &= ~excused(warp, instruction);
    if (warp.grid.tracks_unknown) {
        // A vote or a match gives each lane a result that depends on all the lanes.
        if (instruction.step == Step::collective) result.undefined = warp.lanes;
        return;
    }
    for (const Operand& source : instruction.sources()) {
        const Taint& taint = warp.taint(source);
        if (!(taint.undefined & result.undefined)) continue;
        result.origin =
            instruction.flow == Flow::move ? taint.origin : named_origin(warp, instruction, taint);
        return;
    }
}

}  // namespace

uint32_t Origins::find(OriginKind kind, const Location* location) const {
    for (size_t index = 0; index < known_.size(); ++index) {
        if (known_[index].kind == kind && known_[index].location == location)
            return kFirstOrigin + index;
    }
    return known_.size() == kMostOrigins ? kUnknown - 1 : 0;
}

uint32_t Origins::add(Origin origin) {
    known_.push_back(std::move(origin));
    return kFirstOrigin + known_.size() - 1;
}

Origin& Origins::at(uint32_t number) { return known_[number - kFirstOrigin]; }

void propagate(Warp& warp, const Instruction& instruction) {
    if (instruction.flow == Flow::manual || instruction.result_count == 0) return;
    Taint result;
    for (const Operand& source : instruction.sources())
        result.undefined |= warp.taint(source).undefined;
    result.undefined &= warp.lanes;
    if (result.undefined) trace_undefined(warp, instruction, result);
    if (instruction.flow == Flow::move) {
        result.from_host = warp.taint(instruction.source(0)).from_host;
    } else if (instruction.flow == Flow::select) {
        result.from_host = merge(warp.taint(instruction.source(1)).from_host,
                                 warp.taint(instruction.source(0)).from_host,
                                 warp.predicate(instruction.source(2)));
    }
    for (const Operand& each : instruction.results()) warp.taint(each).assign(result, warp.lanes);
}

Taint read_taint(Warp& warp, const Access& access, const Span& span, uint32_t offset,
                 uint32_t size) {
    if (warp.grid.tracks_unknown) return read_unknown(access, span, offset, size);
    const ByteStates& states = span.region->states;
    if (states.all_are(kFromHost)) return {.from_host = span.lanes};
    if (states.all_computed(span.offsets, offset, size)) return {};
    Taint taint;
    for (const unsigned lane : LanesOf{span.lanes}) {
        ByteState best = kUnwritten;
        for (uint32_t byte = 0; byte < size; ++byte) {
            best = std::min(best, states.at(span.offsets[lane] + offset + byte));
        }
        if (best == kFromHost) taint.from_host |= kLaneBit[lane];
        if (best < kFirstOrigin) continue;
        // The pointer was computed in a way that KernelFacts cannot follow.
        if (best == kUnknown) throw Dropped{};
        if (!taint.undefined) {
            taint.origin =
                best == kUnwritten ? unwritten_origin(warp, access, span, lane, offset) : best;
        }
        taint.undefined |= kLaneBit[lane];
    }
    return taint;
}

void write_taint(Warp& warp, const Access& access, const Span& span, uint32_t offset, uint32_t size,
                 const Taint& value) {
    const Grid& grid = warp.grid;
    if (grid.write_log && offset == 0) grid.write_log->add(access, span);
    Taint taint = warp.checks.branches.empty() ? value : with_undefined_branches(warp, value);
    if (grid.writes_unknown && span.region->space == Space::global) taint.undefined = kAllLanes;
    const LaneMask undefined = taint.undefined & span.lanes,
                   from_host = taint.from_host & span.lanes & ~undefined;
    ByteStates& states = span.region->states;
    states.set_lanes(span.offsets, span.lanes & ~undefined & ~from_host, offset, size, kComputed);
    if (from_host) states.set_lanes(span.offsets, from_host, offset, size, kFromHost);
    if (!undefined) return;
    const ByteState state =
        grid.tracks_unknown ? kUnknown : named_origin(warp, access.instruction, taint);
    states.set_lanes(span.offsets, undefined, offset, size, state);
}

uint32_t named_origin(Warp& warp, const Instruction& instruction, const Taint& taint) {
    if (taint.origin) return taint.origin;
    return origin_of(warp, instruction, OriginKind::unset_register, "variable", [&] {
        return Fields{{"thread", thread_name(warp, first_lane(taint.undefined & warp.lanes))}};
    });
}

uint32_t absent_lane_origin(Warp& warp, const Instruction& instruction, unsigned lane,
                            unsigned from) {
    return origin_of(warp, instruction, OriginKind::absent_lane, "absent_lane",
                     [&] { return Fields{{"thread", thread_name(warp, lane)}, {"lane", from}}; });
}

uint32_t copy_in_flight_origin(Warp& warp, const Instruction& instruction) {
    return origin_of(warp, instruction, OriginKind::copy_in_flight, "copy_in_flight",
                     [] { return Fields{}; });
}

bool report_use(Warp& warp, const Instruction& instruction, const Operand& operand, Use use) {
    if (warp.grid.tracks_unknown) throw Dropped{};
    const Location& location = warp.location_of(instruction);
    if (instruction.has(Trait::library) && location.line == 0) return false;
    Machine& machine = warp.grid.machine;
    const uint32_t origin = named_origin(warp, instruction, warp.taint(operand));
    if (!machine.origins.at(origin).reported) {
        report(machine, origin,
               phrase("sim_effect", use == Use::branch ? "branch" : "address",
                      {{"at", at_line(location)}}),
               location);
    }
    return true;
}

void report_undefined_copy(Machine& machine, const Region& region, uint64_t offset, uint64_t size) {
    if (machine.origins.empty()) return;
    std::bitset<kUnknown> seen;
    region.states.each_run(offset, size, [&](size_t, size_t, ByteState state) {
        if (!is_origin(state) || seen[state] || machine.origins.at(state).reported) return;
        seen[state] = true;
        report(machine, state, phrase("sim_effect", "host"), {}, true);
    });
}

void report_undefined_outputs(Machine& machine) {
    if (machine.origins.empty()) return;
    for (const auto& [address, region] : machine.memory.live()) {
        if (region->role != Role::out && region->role != Role::inout) continue;
        region->states.each_run(0, region->size, [&](size_t offset, size_t, ByteState state) {
            if (!is_origin(state) || machine.origins.at(state).reported) return;
            const Value element = element_name(*region, offset, 1);
            report(machine, state, phrase("sim_effect", "output", {{"element", element}}), {});
        });
    }
}

}  // namespace sim
