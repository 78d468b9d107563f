// Comparisons, selection, and logic on predicates.
#include "isa/comparison.h"
#include "isa/lanewise.h"
#include "isa/table.h"
#include "numerics/formats.h"

namespace sim {
namespace {

struct Comparison {
    uint8_t relations;
    Combine combine;
    uint16_t unused = 0;
};

struct HalfValue {
    uint16_t bits;

    operator float() const { return Half::to_float(bits); }
};

template <class T>
void set_predicate(Warp& warp, const Instruction& instruction) {
    const auto [relations, combine, unused] = std::bit_cast<Comparison>(instruction.modifiers);
    const Values<T> a(warp, instruction.source(0)), b(warp, instruction.source(1));
    const LaneMask less = lanes_where([&](size_t lane) { return a[lane] < b[lane]; });
    const LaneMask equal = lanes_where([&](size_t lane) { return a[lane] == b[lane]; });
    LaneMask greater = ~(less | equal);
    if constexpr (!std::is_integral_v<T>)
        greater = lanes_where([&](size_t lane) { return a[lane] > b[lane]; });
    const LaneMask holds = (relations & kLess ? less : 0) | (relations & kEqual ? equal : 0) |
                           (relations & kGreater ? greater : 0) |
                           (relations & kUnordered ? ~(less | equal | greater) : 0);
    const LaneMask third = combine == Combine::none ? 0 : warp.predicate(instruction.source(2));
    warp.write_predicate(instruction.result(), combined(holds, combine, third));
    if (instruction.result_count == 2)
        warp.write_predicate(instruction.result(1), combined(~holds, combine, third));
}

// The usual form, with one result and one comparison. The modifiers are all ones to negate it.
template <class T, uint32_t kRelations>
void compare(Warp& warp, const Instruction& instruction) {
    const Values<T> a(warp, instruction.operands[1]), b(warp, instruction.operands[2]);
    const LaneMask holds = lanes_where([&](size_t lane) {
        if constexpr (kRelations == kLess) return a[lane] < b[lane];
        if constexpr (kRelations == kGreater) return a[lane] > b[lane];
        if constexpr (kRelations == (kLess | kEqual)) return a[lane] <= b[lane];
        if constexpr (kRelations == (kGreater | kEqual)) return a[lane] >= b[lane];
        return a[lane] == b[lane];
    });
    warp.write_predicate(instruction.result(), holds ^ instruction.modifiers);
}

// Empty unless `relations` is one of kChoices, or the opposite of one.
template <class T, uint32_t... kChoices>
Binding bind_compare(uint32_t relations) {
    const uint32_t all = kLess | kEqual | kGreater | (std::is_integral_v<T> ? 0 : kUnordered);
    for (const auto& [choice, run] : {std::pair{kChoices, Handler{compare<T, kChoices>}}...}) {
        if (relations == choice) return {run};
        if (relations == (all ^ choice)) return {run, Flow::compute, kAllLanes};
    }
    return {};
}

Binding bind_usual_form(Type type, uint32_t relations) {
    if (type == Type::f32) {
        return bind_compare<float, kLess, kEqual, kGreater, kLess | kEqual, kGreater | kEqual>(
            relations);
    }
    return for_type<int32_t, uint32_t, int64_t, uint64_t>(
        type, [&]<class T>(T) { return bind_compare<T, kLess, kEqual, kGreater>(relations); });
}

Binding decode_setp(Opcode& op) {
    const uint8_t relations = take_relations(op);
    const Combine combine = take_combine(op);
    const Type type = op.take_type();
    const unsigned bits = bits_of(type);
    const bool suits =
        combine == Combine::none
            ? op.has_operands({1}, {bits, bits}) || op.has_operands({1, 1}, {bits, bits})
            : op.has_operands({1}, {bits, bits, 1}) || op.has_operands({1, 1}, {bits, bits, 1});
    if (!relations || !suits) return {};
    if (op.has_operands({1}, {bits, bits})) {
        if (const Binding binding = bind_usual_form(type, relations); binding.run) return binding;
    }
    const auto modifiers = std::bit_cast<uint32_t>(Comparison{relations, combine});
    if (type == Type::f16) return {set_predicate<HalfValue>, Flow::compute, modifiers};
    return for_type<int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t, float, double>(
        type, [&]<class T>(T) { return Binding{set_predicate<T>, Flow::compute, modifiers}; });
}

template <class T>
T select(T a, T b, bool first) {
    const T chosen = -T{first};
    return (a & chosen) | (b & ~chosen);
}

Binding decode_selp(Opcode& op) {
    return for_width(op.take_type(),
                     [&]<class T>(T) { return lanewise<select<T>>(op, Flow::select); });
}

template <Combine kHow>
void combine_predicates(Warp& warp, const Instruction& instruction) {
    warp.write_predicate(instruction.result(), combined(warp.predicate(instruction.source(0)), kHow,
                                                        warp.predicate(instruction.source(1))));
}

template <Combine kHow, Flow kFlow>
Binding decode_logic(Opcode& op) {
    return op.take("pred") && op.has_operands({1}, {1, 1})
               ? Binding{combine_predicates<kHow>, kFlow}
               : Binding{};
}

template <LaneMask kFlip>
Binding decode_copy(Opcode& op) {
    if (!op.take("pred") || !op.has_operands({1}, {1})) return {};
    return {[](Warp& warp, const Instruction& instruction) {
                warp.write_predicate(instruction.result(),
                                     warp.predicate(instruction.source(0)) ^ kFlip);
            },
            Flow::move};
}

constexpr Row kRows[] = {
    {"setp", decode_setp},
    {"selp", decode_selp},
    {"and", decode_logic<Combine::conjunction, Flow::conjunction>},
    {"or", decode_logic<Combine::disjunction, Flow::disjunction>},
    {"xor", decode_logic<Combine::exclusive, Flow::compute>},
    {"not", decode_copy<kAllLanes>},
    {"mov", decode_copy<0>},
};

}  // namespace

const Family kCompareFamily = kRows;

}  // namespace sim
