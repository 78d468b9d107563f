// Branches, calls, returns and the barriers of a block.
#include "checks/describe.h"
#include "exec/builtins.h"
#include "exec/grid.h"
#include "isa/table.h"
#include "program.h"

namespace sim {
namespace {

void do_nothing(Warp&, const Instruction&) {}

void call(Warp& warp, const Instruction& instruction) {
    const Operand& target = instruction.source(0);
    if (warp.checked && (warp.taint(target).undefined & warp.lanes))
        report_use(warp, instruction, target, Use::address);
    const uint64_t* addresses = warp.row<uint64_t>(target);
    const std::vector<Function>& functions = warp.grid.launch.kernel->program->functions;
    for (LaneMask rest = warp.lanes; rest; rest &= ~warp.lanes) {
        const uint64_t address = addresses[first_lane(rest)];
        warp.lanes = rest & lanes_where([&](size_t lane) { return addresses[lane] == address; });
        const uint64_t number = (address - kCodeBase) / kFunctionSpacing;
        if (number >= functions.size()) {
            warp.fail(instruction, Outcome::illegal_address,
                      {is_device_only(address) || !address ? FindingKind::out_of_bounds
                                                           : FindingKind::host_pointer,
                       "function_pointer",
                       {{"thread", thread_name(warp, first_lane(rest))}}});
        }
        const Function& callee = functions[number];
        callee.code.empty() ? call_builtin(warp, instruction, callee)
                            : warp.call(instruction, callee);
    }
}

void trap(Warp& warp, const Instruction& instruction) {
    warp.fail(instruction, Outcome::trap,
              {FindingKind::trap,
               instruction.has(Trait::library) ? "in_library" : "in_solution",
               {{"thread", thread_name(warp, first_lane(warp.lanes))}}});
}

// bar.sync barrier{, threads}    bar.red result, barrier{, threads}, vote
void barrier(Warp& warp, const Instruction& instruction) {
    const unsigned lane = first_lane(warp.lanes);
    const bool votes = instruction.result_count != 0;
    Arrival arrival{.barrier = warp.row<uint32_t>(instruction.source(0))[lane] % kBarriers};
    if (instruction.source_count() - votes == 2)
        arrival.threads = warp.row<uint32_t>(instruction.source(1))[lane];
    if (votes) arrival.votes = warp.predicate(instruction.sources().back()) & warp.lanes;
    warp.wait_at_barrier(instruction, arrival);
}

Binding decode_barrier(Opcode& op) {
    op.ignore({"cta"});
    const bool aligned = op.take("aligned") || op.base() == "bar";
    const int action = op.take_one_of({"sync", "arrive", "popc", "and", "or"});
    bool suits = op.has_operands({}, {32}) || op.has_operands({}, {32, 32});
    if (action >= static_cast<int>(BarrierForm::Action::count)) {
        const unsigned bits = action == static_cast<int>(BarrierForm::Action::count) ? 32 : 1;
        suits = op.take("red") && bits_of(op.take_type()) == bits &&
                (op.has_operands({bits}, {32, 1}) || op.has_operands({bits}, {32, 32, 1}));
    }
    if (action < 0 || !suits) return {};
    const BarrierForm form{static_cast<BarrierForm::Action>(action), aligned};
    const bool is_simple = form.action == BarrierForm::Action::sync &&
                           op.instruction.source_count() == 1 &&
                           op.instruction.source(0).bank == Bank::constants;
    return {barrier, Flow::manual, std::bit_cast<uint32_t>(form),
            is_simple ? Step::barrier : Step::control};
}

Binding control(Opcode& op, Handler run, Step step = Step::control) {
    op.ignore({"uni"});
    return {run, Flow::manual, 0, step};
}

constexpr Row kRows[] = {
    {"bra", [](Opcode&) { return Binding{do_nothing, Flow::manual, 0, Step::branch}; }},
    {"ret",
     [](Opcode& op) {
         return control(
             op, [](Warp& warp, const Instruction&) { warp.leave_function(); }, Step::ret);
     }},
    {"exit",
     [](Opcode& op) {
         return control(op, [](Warp& warp, const Instruction&) { warp.exit_lanes(); });
     }},
    {"call",
     [](Opcode& op) {
         return op.instruction.source_count() && fits(op.instruction.source(0), 64)
                    ? control(op, call)
                    : Binding{};
     }},
    {"trap", [](Opcode& op) { return control(op, trap); }},
    {"brkpt", [](Opcode& op) { return control(op, trap); }},
    {"bar", decode_barrier},
    {"barrier", decode_barrier},
    {"nanosleep",
     [](Opcode& op) { return op.take("u32") ? Binding{do_nothing, Flow::manual} : Binding{}; }},
};

}  // namespace

const Family kControlFamily = kRows;

}  // namespace sim
