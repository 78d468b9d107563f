// Less common integer arithmetic: carries, saturation, 24-bit products and dot products.
#include "isa/lanewise.h"
#include "isa/scalar.h"
#include "isa/table.h"

namespace sim {
namespace {

// What is added to the addend.
enum class Term : uint8_t { first, complement, low, high, low24, high24, distance };

struct Sum {
    Term term;
    Type type;
    bool carry_in : 1 = false;
    bool saturates : 1 = false;
    uint8_t sources = 0;  // Not counting the carry.
};

Integer term_of(Sum sum, uint64_t first, uint64_t second) {
    const Integer a = extended(first, sum.type), b = extended(second, sum.type);
    const auto product24 = [&] {
        return extended(first, 24, is_signed(sum.type)) * extended(second, 24, is_signed(sum.type));
    };
    switch (sum.term) {
        case Term::low:
            return first * second;
        case Term::high:
            return static_cast<unsigned __int128>(a) * b >> bits_of(sum.type);
        case Term::low24:
            return product24();
        case Term::high24:
            return product24() >> 16;
        case Term::distance:
            return a < b ? b - a : a - b;
        default:
            return a;
    }
}

// The front end makes the carry flag a last source and a second result; see ptx/implicit.py.
// As in hardware, a subtraction adds the complement, so its flag is set when it does not borrow.
Results add_up(Sum sum, const Sources& in) {
    const bool subtracts = sum.term == Term::complement;
    const uint64_t term = term_of(sum, in[0], in[1]);
    const uint64_t addend = subtracts ? ~in[1] : sum.term == Term::first ? in[1] : in[2];
    const bool carry = sum.carry_in ? in[sum.sources] != 0 : subtracts;
    if (sum.saturates) {
        return clamped(extended(term, sum.type) + extended(addend, sum.type) + carry, sum.type);
    }
    const uint64_t mask = low_bits(bits_of(sum.type));
    const Integer total = Integer{term & mask} + (addend & mask) + carry;
    return Results(total, total > mask);
}

Binding bind_sum(Opcode& op, Term term, uint8_t sources) {
    const Sum sum{term, op.take_type(), op.base().ends_with('c'), op.take("sat"), sources};
    const Instruction& instruction = op.instruction;
    const unsigned results = 1 + op.take("cc");
    if (!is_integer(sum.type) || instruction.result_count != results ||
        instruction.source_count() != sources + unsigned{sum.carry_in}) {
        return {};
    }
    bool suits = true;
    for (unsigned index = 0; index < instruction.operand_count; ++index) {
        const bool is_flag = index < results ? index == 1 : index - results == sources;
        suits &= fits(instruction.operands[index], is_flag ? 1 : bits_of(sum.type));
    }
    return scalar<add_up>(suits, sum);
}

template <Term kTerm, uint8_t kSources>
Binding decode_sum(Opcode& op) {
    return bind_sum(op, kTerm, kSources);
}

template <Term kLow, Term kHigh, uint8_t kSources>
Binding decode_product(Opcode& op) {
    const int half = op.take_one_of({"lo", "hi"});
    return half < 0 ? Binding{} : bind_sum(op, half ? kHigh : kLow, kSources);
}

// The modifier word of a dot product. dp2a.hi skips 16 bits of its second source.
constexpr uint32_t kFirstSigned = 1, kSecondSigned = 2, kUpperBytes = 16;

template <unsigned kBits>
uint32_t part(uint32_t word, unsigned index, uint32_t is_signed) {
    const uint32_t sign = is_signed << (kBits - 1);
    return ((word >> index * kBits & ((1u << kBits) - 1)) ^ sign) - sign;
}

template <unsigned kCount>
uint32_t dot_product(Modifiers form, uint32_t a, uint32_t b, uint32_t sum) {
#pragma GCC unroll 4
    for (unsigned index = 0; index < kCount; ++index) {
        sum += part<32 / kCount>(a, index, form.bits & kFirstSigned) *
               part<8>(b >> (form.bits & kUpperBytes), index, (form.bits & kSecondSigned) >> 1);
    }
    return sum;
}

template <unsigned kCount>
Binding decode_dot(Opcode& op) {
    const int half = kCount == 2 ? op.take_one_of({"lo", "hi"}) : 0;
    const int a = op.take_one_of({"u32", "s32"}), b = op.take_one_of({"u32", "s32"});
    if (half < 0 || b < 0) return {};
    const uint32_t form = a * kFirstSigned | b * kSecondSigned | half * kUpperBytes;
    return lanewise<dot_product<kCount>>(op, Flow::compute, form);
}

constexpr Row kRows[] = {
    {"add", decode_sum<Term::first, 2>},
    {"addc", decode_sum<Term::first, 2>},
    {"sub", decode_sum<Term::complement, 2>},
    {"subc", decode_sum<Term::complement, 2>},
    {"sad", decode_sum<Term::distance, 3>},
    {"mad", decode_product<Term::low, Term::high, 3>},
    {"madc", decode_product<Term::low, Term::high, 3>},
    {"mul24", decode_product<Term::low24, Term::high24, 2>},
    {"mad24", decode_product<Term::low24, Term::high24, 3>},
    {"dp4a", decode_dot<4>},
    {"dp2a", decode_dot<2>},
};

}  // namespace

const Family kExtendedFamily = kRows;

}  // namespace sim
