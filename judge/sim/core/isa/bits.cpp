// Bit fields, funnel shifts and searches for bits.
#include <algorithm>

#include "isa/lanewise.h"
#include "isa/scalar.h"
#include "isa/table.h"
#include "numerics/formats.h"

namespace sim {
namespace {

// A count above 31 either wraps around or stops at 32.
uint32_t limited(bool clamps, uint32_t count) { return clamps ? std::min(count, 32u) : count & 31; }

template <bool kLeft>
uint32_t funnel_shift(Modifiers clamps, uint32_t low, uint32_t high, uint32_t count) {
    count = std::min(count & (-clamps.bits | 31), 32u);
    return (uint64_t{high} << 32 | low) >> (kLeft ? 32 - count : count);
}

uint32_t truth_table(uint32_t a, uint32_t b, uint32_t c, uint32_t table) {
    const auto entry = [&](unsigned index) { return -(table >> index & 1); };
    const auto pair = [&](unsigned index) { return blend(c, entry(index + 1), entry(index)); };
    return blend(a, blend(b, pair(6), pair(4)), blend(b, pair(2), pair(0)));
}

// If a signed field extends above the top of `word`, those bits are copies of the sign.
uint64_t extract_field(Type type, const Sources& in) {
    const unsigned position = std::min<unsigned>(in[1] & 0xFF, 64);
    const unsigned length = std::min<unsigned>(in[2] & 0xFF, 64);
    return length ? extended(extended(in[0], type) >> position, length, is_signed(type)) : 0;
}

uint32_t extract_unsigned(uint32_t word, uint32_t position, uint32_t length) {
    const uint32_t beyond = choose(length & 0xE0, 0, ~0u << (length & 31));
    return choose(position & 0xE0, 0, word >> (position & 31) & ~beyond);
}

uint64_t reverse(Type type, const Sources& in) {
    uint64_t word = __builtin_bswap64(in[0]);
    word = (word & 0x0F0F0F0F0F0F0F0F) << 4 | (word >> 4 & 0x0F0F0F0F0F0F0F0F);
    word = (word & 0x3333333333333333) << 2 | (word >> 2 & 0x3333333333333333);
    word = (word & 0x5555555555555555) << 1 | (word >> 1 & 0x5555555555555555);
    return word >> (64 - bits_of(type));
}

struct Form {
    Type type;
    bool option;  // .shiftamt or .clamp
};

uint64_t find_top_bit(Form form, const Sources& in) {
    const Integer value = extended(in[0], form.type);
    const unsigned width = std::bit_width(static_cast<uint64_t>(value < 0 ? ~value : value));
    if (width == 0) return -1;
    return form.option ? bits_of(form.type) - width : width - 1;
}

uint64_t make_mask(Form form, const Sources& in) {
    return low_bits(limited(form.option, in[1])) << limited(form.option, in[0]);
}

uint64_t extend(Form form, const Sources& in) {
    const unsigned length = limited(form.option, in[1]);
    return length ? extended(in[0], length, is_signed(form.type)) : 0;
}

// The position of the nth set bit, counting up or down from a base.
uint64_t find_nth(Type, const Sources& in) {
    const auto mask = static_cast<uint32_t>(in[0]);
    const int64_t offset = static_cast<int32_t>(in[2]);
    int64_t wanted = offset < 0 ? -offset : offset;
    for (auto bit = static_cast<uint32_t>(in[1]); bit < 32; bit += offset < 0 ? -1 : 1) {
        if ((mask >> bit & 1) && --wanted <= 0) return bit;
        if (offset == 0) break;
    }
    return -1;
}

uint64_t logical_not(Type type, const Sources& in) { return extended(in[0], type) == 0; }

// prmt's named modes: for each, the selectors that the last operand's low two bits stand for.
constexpr uint16_t kSelectors[][4] = {
    {0x3210, 0x4321, 0x5432, 0x6543}, {0x5670, 0x6701, 0x7012, 0x0123},
    {0x0000, 0x1111, 0x2222, 0x3333}, {0x3210, 0x3211, 0x3222, 0x3333},
    {0x0000, 0x1110, 0x2210, 0x3210}, {0x1010, 0x3232, 0x1010, 0x3232}};

uint64_t permute(int mode, const Sources& in) {
    const uint64_t bytes = in[1] << 32 | static_cast<uint32_t>(in[0]);
    uint64_t result = 0;
    for (unsigned index = 0; index < 4; ++index) {
        result |= (bytes >> 8 * (kSelectors[mode][in[2] & 3] >> 4 * index & 7) & 0xFF) << 8 * index;
    }
    return result;
}

Type take_integer(Opcode& op) {
    const Type type = op.take_type();
    return is_integer(type) ? type : Type::none;
}

Binding decode_shf(Opcode& op) {
    const int left = op.take_one_of({"r", "l"}), clamps = op.take_one_of({"wrap", "clamp"});
    if (left < 0 || clamps < 0 || !op.take("b32")) return {};
    return left ? lanewise<funnel_shift<true>>(op, Flow::pack, clamps)
                : lanewise<funnel_shift<false>>(op, Flow::pack, clamps);
}

Binding decode_bfe(Opcode& op) {
    const Type type = take_integer(op);
    const unsigned bits = bits_of(type);
    if (type == Type::u32) return lanewise<extract_unsigned>(op);
    return scalar<extract_field>(bits && op.has_operands({bits}, {bits, 32, 32}), type);
}

Binding decode_bfind(Opcode& op) {
    const Form form{take_integer(op), op.take("shiftamt")};
    const unsigned bits = bits_of(form.type);
    return scalar<find_top_bit>(bits && op.has_operands({32}, {bits}), form);
}

template <auto kFunction>
Binding decode_limited(Opcode& op) {
    const Form form{take_integer(op), op.take_one_of({"wrap", "clamp"}) == 1};
    return scalar<kFunction>(bits_of(form.type) == 32 && op.has_operands({32}, {32, 32}), form);
}

template <auto kFunction>
Binding decode_unary(Opcode& op) {
    const Type type = take_integer(op);
    const unsigned bits = bits_of(type);
    return scalar<kFunction>(bits && op.has_operands({bits}, {bits}), type);
}

bool is_ternary(Opcode& op) { return op.take("b32") && op.has_operands({32}, {32, 32, 32}); }

Binding decode_prmt(Opcode& op) {
    const int mode = op.take_one_of({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"});
    return scalar<permute>(mode >= 0 && is_ternary(op), mode, Flow::pack);
}

constexpr Row kRows[] = {
    {"shf", decode_shf},
    {"lop3",
     [](Opcode& op) { return op.take("b32") ? lanewise<truth_table>(op, Flow::pack) : Binding{}; }},
    {"bfe", decode_bfe},
    {"bfind", decode_bfind},
    {"bmsk", decode_limited<make_mask>},
    {"szext", decode_limited<extend>},
    {"brev", decode_unary<reverse>},
    {"cnot", decode_unary<logical_not>},
    {"fns", [](Opcode& op) { return scalar<find_nth>(is_ternary(op), Type::b32); }},
    {"prmt", decode_prmt},
};

}  // namespace

const Family kBitsFamily = kRows;

}  // namespace sim
