#include "cost/alignment.h"

#include <bit>
#include <unordered_map>

#include "cost/opcode.h"

namespace sim::cost {
namespace {

constexpr int kEnough = 8;

enum class Rule : uint8_t { unknown, copy, sum, product, product_and_sum, shift, mask };

Rule rule_of(const Instruction& instruction) {
    const Opcode op(instruction.opcode);
    if (instruction.result_count != 1 || op.is_float() || op.has({"hi"})) return Rule::unknown;
    if (op.is({"mov", "cvt", "cvta", "neg"})) return Rule::copy;
    if (op.is({"add", "sub", "or", "xor", "selp", "min", "max"})) return Rule::sum;
    if (op.is({"mul", "mad"})) return op.is({"mul"}) ? Rule::product : Rule::product_and_sum;
    return op.is({"shl"}) ? Rule::shift : op.is({"and"}) ? Rule::mask : Rule::unknown;
}

class Zeros {
  public:
    Zeros(const Program& program, const Function& function) : program_(program) {
        for (const Instruction& instruction : function.code)
            for (const Operand& result : instruction.results()) anywhere_[result.offset] = kEnough;
    }

    int of(const Operand& operand) const {
        if (operand.bank == Bank::constants) return std::countr_zero(program_.value_of(operand));
        for (const auto* known : {&here_, &anywhere_})
            if (const auto found = known->find(operand.offset); found != known->end())
                return found->second;
        return 0;  // Such as a thread's index.
    }

    // Returns whether less is now known about a register than before.
    bool step(const Instruction& instruction, Rule rule) {
        bool changed = false;
        const int zeros = std::min(after(instruction, rule), kEnough);
        for (const Operand& result : instruction.results()) {
            here_[result.offset] = instruction.guarded ? std::min(zeros, of(result)) : zeros;
            int& least = anywhere_[result.offset];
            changed |= zeros < least;
            least = std::min(least, zeros);
        }
        return changed;
    }

    void forget_path() { here_.clear(); }

  private:
    int after(const Instruction& instruction, Rule rule) const {
        const auto source = [&](unsigned index) { return of(instruction.source(index)); };
        switch (rule) {
            case Rule::copy:
                return source(0);
            case Rule::sum:
                return std::min(source(0), source(1));
            case Rule::product:
                return source(0) + source(1);
            case Rule::product_and_sum:
                return std::min(source(0) + source(1), source(2));
            case Rule::mask:
                return std::max(source(0), source(1));
            case Rule::shift: {
                const Operand& by = instruction.source(1);
                return source(0) + (by.bank == Bank::constants ? program_.value_of(by) % 64 : 0);
            }
            default:
                return 0;
        }
    }

    const Program& program_;
    std::unordered_map<uint32_t, int> anywhere_;  // By register, after any of its assignments.
    std::unordered_map<uint32_t, int> here_;      // Since the last branch or label.
};

}  // namespace

std::vector<uint8_t> address_zeros(const Program& program, const Function& function,
                                   const std::vector<bool>& has_other_ways_in) {
    const std::vector<Instruction>& code = function.code;
    std::vector<Rule> rules;
    for (const Instruction& instruction : code) rules.push_back(rule_of(instruction));
    std::vector<uint8_t> all(code.size());
    Zeros zeros(program, function);
    for (bool changed = true; changed;) {
        changed = false;
        zeros.forget_path();
        for (size_t index = 0; index < code.size(); ++index) {
            if (has_other_ways_in[index]) zeros.forget_path();
            if (code[index].source_count()) all[index] = zeros.of(code[index].source(0));
            changed |= zeros.step(code[index], rules[index]);
        }
    }
    return all;
}

}  // namespace sim::cost
