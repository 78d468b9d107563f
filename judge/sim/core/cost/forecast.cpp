#include "cost/forecast.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "cost/alignment.h"
#include "cost/opcode.h"

namespace sim::cost {
namespace {

bool is_division(const Opcode& op) { return op.is({"div", "rem"}) && !op.is_float(); }

unsigned slots_of(const Opcode& op) {
    if (const unsigned volume = op.matrix_volume()) return std::max(1u, volume / 512);
    // These fold into the operands of other instructions.
    if (op.is({"mov", "cvta"}) || (op.is({"ld"}) && op.has({"param"}))) return 0;
    if (op.is({"cvt"}) && !op.is_float()) return 0;
    if (op.is({"mul"}) && op.has({"wide"})) return 0;
    if (is_division(op)) return op.has({"u64", "s64"}) ? 60 : 18;
    if (op.has({"approx", "full"})) return 3;
    if (op.is({"div", "rcp", "sqrt"})) return op.has({"f64"}) ? 24 : 9;
    return op.has({"f64"}) ? 2 : 1;
}

unsigned lane_flops_of(const Opcode& op) {
    if (const unsigned volume = op.matrix_volume()) return 2 * volume / kWarpSize;
    if (!op.is_float()) return 0;
    const unsigned each = op.is({"fma", "mad"}) ? 2 : op.is({"add", "sub", "mul", "div"});
    return op.has({"f16x2", "bf16x2"}) ? 2 * each : each;
}

// A stretch of code with one way in, within which ptxas orders instructions as it likes.
class Stretch {
  public:
    // Returns whether the longest chain of dependent instructions grew.
    bool append(const Instruction& instruction, uint32_t index, bool is_free, bool is_load) {
        unsigned depth = 0, loads = 0;
        for (const Operand& source : instruction.sources()) {
            depth = std::max(depth, value_of(source).depth);
            loads = std::max(loads, value_of(source).loads);
        }
        depth += !is_free;
        for (const Operand& result : instruction.results())
            values_[{result.bank, result.offset}] = {depth, index + 1, loads + is_load};
        const bool grew = depth > deepest_;
        deepest_ = std::max(deepest_, depth);
        return grew;
    }

    // Call this before `append`. Of the loads that need as many others first, only one counts.
    bool follows_load(const Instruction& load) {
        const unsigned before = value_of(load.source(0)).loads;
        return std::exchange(most_loads_, std::max(most_loads_, before)) < before;
    }

    // No load that may read what a store wrote is moved above it.
    void note_store() { most_loads_ = 0; }

    // The first load from the same 2^bits bytes as this one, which may be this one.
    uint32_t first_load(const Operand& address, int bits, uint32_t index) {
        const Quad quad{address.bank, address.offset, value_of(address).writer,
                        address.displacement >> bits};
        return loads_.try_emplace(quad, index).first->second;
    }

    void forget_loads() { loads_.clear(); }

  private:
    struct Value {
        unsigned depth = 0;
        uint32_t writer = 0;
        unsigned loads = 0;  // The longest chain of loads that it comes from.
    };
    using Quad = std::tuple<Bank, uint32_t, uint32_t, int32_t>;

    Value value_of(const Operand& operand) { return values_[{operand.bank, operand.offset}]; }

    std::map<std::pair<Bank, uint32_t>, Value> values_;
    std::map<Quad, uint32_t> loads_;
    unsigned deepest_ = 0, most_loads_ = 0;
};

// ptxas unrolls a short loop with no branch or barrier in it again, if nvcc has unrolled it by four
// and its counter takes steps of a constant size.
bool is_unrolled_again(const Program& program, std::span<const Instruction> body) {
    constexpr size_t kLongest = 40;
    if (body.size() > kLongest) return false;
    std::set<uint32_t> counters;  // By register.
    unsigned loads = 0;
    bool is_counted = false;
    for (const Instruction& each : body) {
        if (each.step != Step::plain) return false;
        const Opcode op(each.opcode);
        loads += op.is({"ld"});
        if (op.is({"add"}) && !op.is_float() && each.source(1).bank == Bank::constants) {
            if (program.value_of(each.source(1)) % 4 == 0) counters.insert(each.result().offset);
        } else if (op.is({"setp"})) {
            is_counted = counters.contains(each.source(0).offset);
        }
    }
    return is_counted && loads >= 4;
}

bool loads_in_batches(std::span<const Instruction> body) {
    const auto is_load = [](const Instruction& each) {
        const Opcode op(each.opcode);
        return op.is({"ld"}) && op.has({"global"});
    };
    const auto is_plain = [](const Instruction& each) { return each.step == Step::plain; };
    return std::ranges::all_of(body, is_plain) &&
           std::ranges::count_if(body, is_load) >= kUnrolling;
}

}  // namespace

std::vector<Forecast> forecast(const Program& program, const Function& function) {
    const std::vector<Instruction>& code = function.code;
    std::vector<bool> starts_stretch(code.size() + 1);
    for (size_t index = 0; index < code.size(); ++index)
        if (code[index].step == Step::branch)
            starts_stretch[index + 1] = starts_stretch[code[index].target] = true;

    const std::vector<uint8_t> zeros = address_zeros(program, function, starts_stretch);
    std::vector<Forecast> all(code.size());
    Stretch stretch;
    for (uint32_t index = 0; index < code.size(); ++index) {
        const Instruction& instruction = code[index];
        const Opcode op(instruction.opcode);
        if (starts_stretch[index]) stretch = {};
        Forecast& one = all[index];
        one.slots = slots_of(op);
        one.lane_flops = lane_flops_of(op);
        one.is_tensor = op.matrix_volume() != 0;
        one.is_division = is_division(op);
        one.is_barrier = op.is({"bar", "barrier"}) && !op.has({"warp"});
        one.is_shuffle = op.is({"shfl"});
        one.is_read_only = op.has({"nc"}) || op.is({"cp"});
        one.is_float = op.is_float();
        one.is_combined = !one.is_float && !op.has({"cas", "exch"});
        // Short forward branches become predicates, so only a loop's end separates loads.
        one.ends_batch =
            one.is_barrier || (instruction.step == Step::branch && instruction.target <= index);

        if (one.ends_batch && !one.is_barrier) {
            const std::span body(&code[instruction.target], index - instruction.target);
            one.is_unrolled = is_unrolled_again(program, body);
            if (loads_in_batches(body)) all[instruction.target].opens_unrolled = instruction.site;
        }

        if (op.is({"ld"}) && op.has({"shared"}) && !op.has({"volatile", "v4"}) &&
            zeros[index] >= 3) {
            const Operand& address = instruction.source(0);
            const uint32_t first =
                stretch.first_load(address, std::min<int>(zeros[index], 4), index);
            if ((one.behind = index - first)) {
                const bool apart = (address.displacement ^ code[first].source(0).displacement) & 8;
                all[first].merged_bytes = std::max<int>(all[first].merged_bytes, apart ? 16 : 8);
            }
        } else if (one.is_barrier || (op.is({"st", "atom", "red"}) && !op.has({"global"}))) {
            stretch.forget_loads();
        }
        const bool is_load = op.is({"ld"}) && op.has({"global", "shared"});
        one.follows_load = is_load && stretch.follows_load(instruction);
        if (op.is({"st"}) && op.has({"shared"})) stretch.note_store();
        one.lengthens = stretch.append(instruction, index, one.slots == 0, is_load);
    }
    return all;
}

}  // namespace sim::cost
