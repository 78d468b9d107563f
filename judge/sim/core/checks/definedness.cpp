#include "checks/definedness.h"

#include <algorithm>
#include <cstring>

#include "checks/describe.h"
#include "exec/grid.h"

namespace sim {
namespace {

constexpr size_t kMostOrigins = kUnwritten - kFirstOrigin;

// `describe` gives the parameters of the finding. It is called only for a new origin.
template <class Describe>
uint32_t origin_of(Warp& warp, const Instruction& instruction, OriginKind kind, const char* variant,
                   Describe describe) {
    Origins& origins = warp.grid.machine.origins;
    const Location* location = &warp.location_of(instruction);
    const uint32_t known = origins.find(kind, location);
    return known ? known : origins.add({kind, location, variant, describe()});
}

// An unset register gets its origin at the first instruction that does more than move it.
uint32_t named_origin(Warp& warp, const Instruction& instruction, const Taint& taint) {
    if (taint.origin) return taint.origin;
    return origin_of(warp, instruction, OriginKind::unset_register, "variable", [&] {
        return Fields{{"thread", thread_name(warp, first_lane(taint.undefined & warp.lanes))}};
    });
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
    return origin_of(warp, access.instruction, OriginKind::unwritten_memory,
                     unwritten_variant(warp, region), describe);
}

void report(Machine& machine, uint32_t number, const Value& effect, const Location& use) {
    Origin& origin = machine.origins.at(number);
    origin.reported = true;
    FindingKind kind = FindingKind::uninitialized;
    if (origin.kind == OriginKind::absent_lane) kind = FindingKind::bad_mask;
    if (origin.kind == OriginKind::copy_in_flight) kind = FindingKind::race;
    Fields parameters = origin.parameters;
    parameters.push_back({"effect", effect});
    machine.findings.add({kind, origin.variant, parameters, *origin.location,
                          use == *origin.location ? Location{} : use});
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
    for (const Operand& source : instruction.sources()) {
        const Taint& taint = warp.taint(source);
        if (!(taint.undefined & result.undefined)) continue;
        result.origin =
            instruction.flow == Flow::move ? taint.origin : named_origin(warp, instruction, taint);
        return;
    }
}

template <class Word>
bool all_computed(const ByteState* states, const Span& span) {
    Word any = 0;
#pragma GCC unroll 32
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        Word word;
        std::memcpy(&word, states + span.offsets[lane], sizeof word);
        any |= word;
    }
    return any == 0;
}

template <class Word>
void set_states(ByteState* states, const Span& span, LaneMask lanes, ByteState state) {
    for (const unsigned lane : LanesOf{lanes})
        std::memset(states + span.offsets[lane], state, sizeof(Word));
}

}  // namespace

uint32_t Origins::find(OriginKind kind, const Location* location) const {
    for (size_t index = 0; index < known_.size(); ++index) {
        if (known_[index].kind == kind && known_[index].location == location)
            return kFirstOrigin + index;
    }
    return known_.size() == kMostOrigins ? kUnwritten - 1 : 0;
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
    const ByteStates& states = span.region->states;
    if (states.all_are(kComputed)) return {};
    if (states.all_are(kFromHost)) return {.from_host = span.lanes};
    if (const ByteState* each = states.mixed()) {
        if (size == 4 && all_computed<uint32_t>(each + offset, span)) return {};
        if (size == 8 && all_computed<uint64_t>(each + offset, span)) return {};
        if (size == 1 && all_computed<uint8_t>(each + offset, span)) return {};
        if (size == 2 && all_computed<uint16_t>(each + offset, span)) return {};
    }
    Taint taint;
    for (const unsigned lane : LanesOf{span.lanes}) {
        ByteState best = kUnwritten;
        for (uint32_t byte = 0; byte < size; ++byte) {
            best = std::min(best, states.at(span.offsets[lane] + offset + byte));
        }
        if (best == kFromHost) taint.from_host |= kLaneBit[lane];
        if (best < kFirstOrigin) continue;
        if (!taint.undefined) {
            taint.origin =
                best == kUnwritten ? unwritten_origin(warp, access, span, lane, offset) : best;
        }
        taint.undefined |= kLaneBit[lane];
    }
    return taint;
}

void write_taint(Warp& warp, const Access& access, const Span& span, uint32_t offset, uint32_t size,
                 const Taint& taint) {
    const LaneMask undefined = taint.undefined & span.lanes,
                   from_host = taint.from_host & span.lanes;
    if (!undefined && !from_host && span.region->states.all_are(kComputed)) return;
    static constexpr decltype(&set_states<uint8_t>) kBySize[] = {
        set_states<uint8_t>,  set_states<uint16_t>,    set_states<uint32_t>,
        set_states<uint64_t>, set_states<uint64_t[2]>, set_states<uint64_t[4]>};
    const auto set = kBySize[std::countr_zero(size)];
    ByteState* states = span.region->states.expand() + offset;
    set(states, span, span.lanes, kComputed);
    if (from_host) set(states, span, from_host, kFromHost);
    if (undefined) set(states, span, undefined, named_origin(warp, access.instruction, taint));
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
    // CUB, for one, lets the unused lanes of a partial tile compute and branch on garbage.
    const Location& location = warp.location_of(instruction);
    if (instruction.has(Trait::library) && (use == Use::branch || location.line == 0)) return false;
    Machine& machine = warp.grid.machine;
    const uint32_t origin = named_origin(warp, instruction, warp.taint(operand));
    // In a reduction over part of a warp, the lanes whose results nobody wants compare garbage.
    if (use == Use::branch && machine.origins.at(origin).kind == OriginKind::absent_lane)
        return false;
    if (!machine.origins.at(origin).reported) {
        report(machine, origin,
               phrase("sim_effect", use == Use::branch ? "branch" : "address",
                      {{"at", at_line(location)}}),
               location);
    }
    return true;
}

void report_undefined_outputs(Machine& machine) {
    if (machine.origins.empty()) return;
    for (const auto& [address, region] : machine.memory.live()) {
        const ByteState* states = region->states.mixed();
        if (!states || (region->role != Role::out && region->role != Role::inout)) continue;
        for (uint64_t offset = 0; offset < region->size; ++offset) {
            const ByteState state = states[offset];
            if (state < kFirstOrigin || state == kUnwritten || machine.origins.at(state).reported)
                continue;
            report(machine, state,
                   phrase("sim_effect", "output", {{"element", element_name(*region, offset, 1)}}),
                   {});
        }
    }
}

}  // namespace sim
