#include "sampling/unknown.h"

#include "checks/opcodes.h"
#include "exec/grid.h"

namespace sim {
namespace {

// Whether the instruction's taints are right if this source is unknown.
bool passes_on(const Instruction& instruction, unsigned source) {
    // The other operands of a warp operation choose lanes.
    if (instruction.step == Step::collective) return source == 0 && instruction.source_count() > 1;
    if (instruction.step != Step::plain) return false;
    return !instruction.source(0).is_address || (source > 0 && writes_memory(instruction));
}

// The host may now compute with values that are wrong, so nothing that follows can be trusted.
void expose_to_host(Machine& machine) {
    machine.totals.host_saw_unknown = true;
    machine.findings.close();
}

}  // namespace

void require_known_operands(Warp& warp, const Instruction& instruction, LaneMask active) {
    if (instruction.guarded && warp.taint(instruction.guard()).undefined & active) throw Dropped{};
    for (unsigned source = 0; source < instruction.source_count(); ++source) {
        if (warp.taint(instruction.source(source)).undefined & warp.lanes &&
            !passes_on(instruction, source))
            throw Dropped{};
    }
}

Taint read_unknown(const Access& access, const Span& span, uint32_t offset, uint32_t size) {
    const ByteStates& states = span.region->states;
    Taint taint;
    if (states.all_are(kUnknown)) {
        taint.undefined = span.lanes;
    } else if (states.may_hold_unknown() && !states.all_computed(span.offsets, offset, size)) {
        for (const unsigned lane : LanesOf{span.lanes}) {
            for (uint32_t byte = 0; byte < size; ++byte) {
                if (states.at(span.offsets[lane] + offset + byte) == kUnknown)
                    taint.undefined |= kLaneBit[lane];
            }
        }
    }
    if (!taint.undefined) return taint;
    // Other loads pack several values into a register, and count it as defined if one of them is.
    const std::string_view base = base_of(access.instruction);
    const bool is_simple = base == "ld" || base == "atom" || base == "red";
    if (!is_simple || access.instruction.opcode.ends_with(".partly")) throw Dropped{};
    return taint;
}

void make_unknown(Machine& machine, Region& region) {
    region.states.set_all(kUnknown);
    machine.sampling.has_skipped = true;
    // The simulator cannot see the host's reads of this memory.
    if (region.host_visible()) expose_to_host(machine);
}

void notice_unknown_copy(Machine& machine, uint64_t to, uint64_t from, uint64_t size) {
    const Region* source = machine.memory.holding(from);
    if (!machine.in_call || is_device_only(to) || !source || !source->states.may_hold_unknown())
        return;
    const uint64_t offset = from - source->address;
    // A copy that leaves its allocation is refused, and is an error whatever the values are.
    if (size <= source->size - offset && source->states.count(offset, size, kUnknown))
        expose_to_host(machine);
}

std::vector<std::pair<uint64_t, uint64_t>> known_ranges(const Region& region) {
    if (!region.states.may_hold_unknown()) return {{0, region.size}};
    std::vector<std::pair<uint64_t, uint64_t>> ranges;
    region.states.each_run(0, region.size, [&](size_t offset, size_t size, ByteState state) {
        if (state == kUnknown) return;
        if (ranges.empty() || ranges.back().second != offset) ranges.emplace_back(offset, offset);
        ranges.back().second += size;
    });
    return ranges;
}

}  // namespace sim
