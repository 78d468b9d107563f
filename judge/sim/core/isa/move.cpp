// Moves, packing and unpacking, and conversions between kinds of address.
#include "isa/lanewise.h"
#include "isa/memory_form.h"
#include "isa/table.h"

namespace sim {
namespace {

template <class T>
T same(T value) {
    return value;
}

template <class Whole, class Part>
Whole pack_two(Part low, Part high) {
    return Whole{low} | Whole{high} << kBitsOf<Part>;
}

template <class Whole, class Part>
Whole pack_four(Part a, Part b, Part c, Part d) {
    return pack_two<Whole>(a, b) | pack_two<Whole>(c, d) << 2 * kBitsOf<Part>;
}

template <class Whole>
void unpack(Warp& warp, const Instruction& instruction) {
    PerLane<Whole> whole;
    std::memcpy(&whole, warp.row<Whole>(instruction.source(0)), sizeof whole);
    for (unsigned index = 0; index < instruction.result_count; ++index) {
        const unsigned shift = index * instruction.modifiers;
        produce(warp, instruction.result(index),
                [&](size_t lane) { return static_cast<uint32_t>(whole[lane] >> shift); });
    }
}

Binding decode_mov(Opcode& op) {
    const Type type = op.take_type();
    const unsigned bits = bits_of(type), results = op.instruction.result_count;
    if (op.has_operands({32, 32}, {bits}) || op.has_operands({32, 32, 32, 32}, {bits})) {
        return for_width(
            type, [&]<class T>(T) { return Binding{unpack<T>, Flow::move, bits / results}; });
    }
    switch (op.instruction.source_count()) {
        case 2:
            if (bits == 16) return lanewise<pack_two<uint16_t, uint8_t>>(op, Flow::pack);
            if (bits == 32) return lanewise<pack_two<uint32_t, uint16_t>>(op, Flow::pack);
            return lanewise<pack_two<uint64_t, uint32_t>>(op, Flow::pack);
        case 4:
            if (bits == 32) return lanewise<pack_four<uint32_t, uint8_t>>(op, Flow::pack);
            return lanewise<pack_four<uint64_t, uint16_t>>(op, Flow::pack);
        default:
            return for_width(type, [&]<class T>(T) { return lanewise<same<T>>(op, Flow::move); });
    }
}

template <uint64_t kBase>
uint64_t to_generic(uint64_t address) {
    return kBase + static_cast<uint32_t>(address);
}

uint64_t from_generic(uint64_t address) { return static_cast<uint32_t>(address); }

// Global, constant and parameter addresses are already generic.
Binding decode_cvta(Opcode& op) {
    const bool narrowing = op.take("to");
    const Space space = take_space(op);
    if (!op.take("u64")) return {};
    if (space != Space::shared && space != Space::local) return lanewise<same<uint64_t>>(op);
    if (narrowing) return lanewise<from_generic>(op);
    return space == Space::shared ? lanewise<to_generic<kSharedBase>>(op)
                                  : lanewise<to_generic<kLocalBase>>(op);
}

bool is_in_space(Modifiers space, uint64_t address) {
    return space_of(address) == static_cast<Space>(space.bits);
}

Binding decode_isspacep(Opcode& op) {
    return lanewise<is_in_space>(op, Flow::compute, static_cast<uint32_t>(take_space(op)));
}

constexpr Row kRows[] = {{"mov", decode_mov}, {"cvta", decode_cvta}, {"isspacep", decode_isspacep}};

}  // namespace

const Family kMoveFamily = kRows;

}  // namespace sim
