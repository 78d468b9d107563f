// What a decoder is given and what it gives back.
#pragma once

#include <initializer_list>
#include <string_view>

#include "instruction.h"

namespace sim {

enum class Type : uint8_t {
    none,
    pred,
    b8,
    b16,
    b32,
    b64,
    u8,
    u16,
    u32,
    u64,
    s8,
    s16,
    s32,
    s64,
    f16,
    f16x2,
    bf16,
    bf16x2,
    tf32,
    f32,
    f64,
};

unsigned bits_of(Type type);
inline bool is_integer(Type type) { return type >= Type::b8 && type <= Type::s64; }
inline bool is_signed(Type type) { return type >= Type::s8 && type <= Type::s64; }

// An instruction's modifiers. A decoder takes the modifiers that it implements. If one is left
// over, the decoder's answer is not used. So a modifier is never ignored by accident.
class Opcode {
  public:
    explicit Opcode(const Instruction& instruction);

    std::string_view base() const { return base_; }
    bool take(std::string_view modifier);
    // The index in `choices` of the one taken, or -1.
    int take_one_of(std::initializer_list<std::string_view> choices);
    // Takes all of these, which make no difference here.
    void ignore(std::initializer_list<std::string_view> modifiers);
    // The first type not yet taken, or `none`.
    Type take_type();
    bool all_taken() const { return count_ == 0; }

    // Whether the operands are exactly these, given as widths in bits; 1 is a predicate. Any width
    // up to 32 bits fits any register up to 32 bits. Handlers rely on this check.
    bool has_operands(std::initializer_list<unsigned> results,
                      std::initializer_list<unsigned> sources) const;

    const Instruction& instruction;

  private:
    void remove(unsigned index);

    std::string_view base_;
    std::string_view modifiers_[16];
    unsigned count_ = 0;
};

bool fits(const Operand& operand, unsigned bits);

// An empty binding says that the decoder does not know this form of the instruction.
struct Binding {
    Handler run = nullptr;
    Flow flow = Flow::compute;
    uint32_t modifiers = 0;
    Step step = Step::plain;
    Handler fast = nullptr;  // Null if `run` also serves as Instruction::fast.
};

// Several rows, in any families, may have the same base. The first row that binds is used.
struct Row {
    std::string_view base;
    Binding (*decode)(Opcode& opcode);
};

using Family = std::span<const Row>;

}  // namespace sim
