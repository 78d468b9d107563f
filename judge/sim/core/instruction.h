// One decoded PTX instruction.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace sim {

class Warp;
struct Instruction;
struct Location;

// A row holds 32 bits for each lane. A 64-bit register takes two rows. A predicate is a lane mask,
// in the first word of its row. A constant takes three rows: one for its 32-bit value, then two for
// its 64-bit value.
inline constexpr uint32_t kRowBytes = 128;

// All immediate operands share these two entries of a frame's taints.
inline constexpr uint32_t kDefinedSlot = 0, kUndefinedSlot = 1;

enum class Bank : uint8_t { registers, constants };

// Each part of a vector or of a `d|p` pair is one operand. An address is its base register.
struct Operand {
    uint32_t offset = 0;       // In bytes, within its bank.
    uint32_t slot = 0;         // Its index in the frame's taints.
    int32_t displacement = 0;  // Of an address.
    Bank bank = Bank::registers;
    uint8_t bits = 0;      // 1 for a predicate; 0 for a constant or `_`, which fit any width.
    uint8_t position = 0;  // Which comma-separated operand it is part of.
    bool negated : 1 = false;
    bool is_address : 1 = false;
};

// How a taint (a value is undefined, or came from the host) passes from sources to results.
enum class Flow : uint8_t {
    compute,      // Undefined where any source is.
    move,         // The same, and a value from the host keeps that taint.
    select,       // Like the first or second source, as the third chooses.
    conjunction,  // Like compute, except where a defined zero decides the result.
    disjunction,  // Predicates: a defined true decides. Otherwise like pack.
    pack,         // Joins parts of registers: undefined only where all of them are.
    defined,      // Never undefined. For instructions that mix lanes, such as mma.
    manual,       // The handler sets its results' taints.
};

// What the scheduler has to do about an instruction.
enum class Step : uint8_t {
    plain,       // Nothing: the same lanes go on to the next one.
    branch,      // It follows the branch itself.
    collective,  // Wait for the lanes in the member mask, which is the last operand.
    whole_warp,  // Wait for every lane that has not exited.
    control,     // The handler moves the lanes elsewhere, or makes them wait.
    // Two kinds of `control` for which the scheduler has a shortcut:
    barrier,  // A barrier for the whole block, with a constant number and no result.
    ret,
};

// Facts that the front end found; see Trait in ptx/code.py.
enum class Trait : uint8_t {
    library = 1,
    synchronizes = 2,
    may_wait = 4,
    spins = 8,
    result_used = 16,
    invariant = 32,
};

// Runs the instruction for `warp.lanes`, which is never empty.
using Handler = void (*)(Warp& warp, const Instruction& instruction);

struct Instruction {
    Handler run = nullptr;
    // Replaces `run` in a fast run, which checks only bounds and has no observer. It tests the
    // guard itself, and has exactly the effect of `run`. Null unless the step is plain.
    Handler fast = nullptr;
    // A fast run computes the invariant instructions once for each launch and then skips them.
    // This is the first instruction, from this one on, that it does not skip.
    const Instruction* unskipped = nullptr;
    const Operand* operands = nullptr;  // Results, then sources. A guard comes just before them.
    const Instruction* destination = nullptr;  // Of a branch.
    // The guard lets through the lanes in the word at this offset of the frame, after an exclusive
    // or with `guard_flip`. The defaults let all lanes through, because row 0 holds zeros.
    uint32_t guard_offset = 0, guard_flip = UINT32_MAX;
    uint8_t result_count = 0;
    uint8_t operand_count = 0;
    bool guarded = false;
    Step step = Step::plain;
    Flow flow = Flow::compute;
    uint8_t traits = 0;
    uint32_t modifiers = 0;  // Information from the decoder for the handler.
    uint32_t target = 0;     // The index of `destination` in the function's code.
    uint32_t site = 0;       // Its index among the instructions of all loaded programs.
    const Location* location = nullptr;
    std::string_view opcode;  // With all its modifiers.

    const Operand& guard() const { return operands[-1]; }
    const Operand& result(unsigned index = 0) const { return operands[index]; }
    const Operand& source(unsigned index) const { return operands[result_count + index]; }
    unsigned source_count() const { return operand_count - result_count; }
    std::span<const Operand> results() const { return {operands, result_count}; }
    std::span<const Operand> sources() const { return {operands + result_count, source_count()}; }
    bool has(Trait trait) const { return (traits & static_cast<uint8_t>(trait)) != 0; }
};

}  // namespace sim
