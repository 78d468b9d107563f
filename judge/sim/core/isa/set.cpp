// The less frequent comparisons: set, setp on pairs of halves or with .ftz, slct and testp.
#include "isa/comparison.h"
#include "isa/float_form.h"
#include "isa/scalar.h"
#include "isa/table.h"

namespace sim {
namespace {

struct Test {
    Type to, from;
    uint8_t relations;
    Combine combine : 2;
    bool flushes : 1;
};

double number(uint64_t bits, Type type, bool flushes) {
    const Format format = format_of(type);
    if (flushes) bits = format.flush(bits);
    if (format == kHalf) return Half::to_float(bits);
    return format == kSingle ? as_float(bits) : widen(bits, format);
}

bool holds(Test test, uint64_t a, uint64_t b) {
    if (is_integer(test.from))
        return test.relations & relation_of(extended(a, test.from), extended(b, test.from));
    return test.relations &
           relation_of(number(a, test.from, test.flushes), number(b, test.from, test.flushes));
}

// For pairs, the second result compares the upper halves. Otherwise it is the opposite of the
// first.
Results compare(Test test, const Sources& in) {
    const bool packed = is_packed(test.from), plain = holds(test, in[0], in[1]);
    const bool other = packed ? holds(test, in[0] >> 16, in[1] >> 16) : !plain;
    const bool first = combined(plain, test.combine, in[2] != 0);
    const bool second = combined(other, test.combine, in[2] != 0);
    if (test.to == Type::pred) return {first, second};
    const uint64_t yes = is_float(test.to) ? format_of(test.to).one() : packed ? 0xFFFF : -1;
    return (first ? yes : 0) | (packed && second ? yes << 16 : 0);
}

Binding decode_set(Opcode& op) {
    const Test test{op.base() == "setp" ? Type::pred : op.take_type(), op.take_type(),
                    take_relations(op), take_combine(op), op.take("ftz")};
    const unsigned to = bits_of(test.to), from = bits_of(test.from);
    const auto has_results = [&](std::initializer_list<unsigned> results) {
        return test.combine == Combine::none ? op.has_operands(results, {from, from})
                                             : op.has_operands(results, {from, from, 1});
    };
    const bool suits = has_results({to}) || (to == 1 && has_results({1, 1}));
    return scalar<compare>(suits && test.relations && from >= 16, test);
}

uint64_t select_by_sign(Test test, const Sources& in) {
    return holds(test, in[2], 0) ? in[0] : in[1];
}

// The source that is not chosen may be undefined, which Flow::pack allows.
Binding decode_slct(Opcode& op) {
    const Test test{op.take_type(), op.take_type(), kEqual | kGreater, {}, op.take("ftz")};
    const unsigned bits = bits_of(test.to);
    return scalar<select_by_sign>(
        bits_of(test.from) == 32 && op.has_operands({bits}, {bits, bits, 32}), test, Flow::pack);
}

enum class Property : uint8_t { finite, infinite, number, not_a_number, normal, subnormal };

struct Classification {
    Property property;
    Type type;
};

// PTX counts zero as normal.
uint64_t classify(Classification test, const Sources& in) {
    const Format format = format_of(test.type);
    const uint64_t size = in[0] & (format.sign() - 1);
    const bool finite = size < format.infinity(), subnormal = size && size < format.least_normal();
    const bool outcomes[] = {finite,
                             size == format.infinity(),
                             size <= format.infinity(),
                             size > format.infinity(),
                             finite && !subnormal,
                             subnormal};
    return outcomes[static_cast<size_t>(test.property)];
}

Binding decode_testp(Opcode& op) {
    const int property =
        op.take_one_of({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
    const Type type = op.take_type();
    return scalar<classify>(
        property >= 0 && is_float(type) && op.has_operands({1}, {bits_of(type)}),
        Classification{static_cast<Property>(property), type});
}

constexpr Row kRows[] = {
    {"set", decode_set}, {"setp", decode_set}, {"slct", decode_slct}, {"testp", decode_testp}};

}  // namespace

const Family kSetFamily = kRows;

}  // namespace sim
