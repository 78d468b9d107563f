#include "isa/table.h"

#include "device.h"
#include "exec/warp.h"
#include "text.h"

namespace sim {
namespace {

constexpr const Family* kFamilies[] = {
    &kMoveFamily,           &kLoadStoreFamily,      &kIntegerFamily,   &kFloatFamily,
    &kCompareFamily,        &kConvertFamily,        &kControlFamily,   &kSpecialRegisterFamily,
    &kShuffleFamily,        &kAtomicFamily,         &kAsyncCopyFamily, &kApproximateFamily,
    &kBitsFamily,           &kExtendedFamily,       &kHalfFamily,      &kHintFamily,
    &kMatrixMultiplyFamily, &kMatrixTransferFamily, &kSetFamily,       &kVideoFamily,
    &kWarpReduceFamily,     &kTextureFamily,
};

// An opcode belongs to a feature if it contains one of the marks, in which ^ stands for its start.
const struct {
    std::string_view name;  // In the sim_feature table of the wording.
    std::initializer_list<std::string_view> marks;
} kFeatures[] = {
    {"texture_kinds", {"^tex.", "^tld4.", "^txq."}},
    {"surfaces", {"^suld.", "^sust.", "^sured.", "^suq."}},
    {"dynamic_stack", {"^alloca.", "^stacksave.", "^stackrestore."}},
    {"sparse_mma", {"^mma.sp"}},
    {"fp8", {".e4m3", ".e5m2"}},
    {"clusters", {"cluster", "^mapa.", "^getctarank."}},
    {"hopper",
     {"^wgmma.", "^tcgen05.", "^stmatrix.", "^elect.", "^setmaxnreg.", "^griddepcontrol.",
      "^multimem.", "^tensormap.", ".bulk.", ".try_wait.", "_tx."}},
};

Finding unsupported_finding(std::string_view opcode) {
    // The front end marks with `?` an instruction whose operands it cannot express.
    if (opcode.starts_with('?')) opcode.remove_prefix(1);
    if (opcode.starts_with("sreg."))
        return {FindingKind::unsupported, "special_register", {{"name", opcode.substr(5)}}};
    for (const auto& [name, marks] : kFeatures) {
        for (const std::string_view mark : marks) {
            if (text({"^", opcode, "."}).find(mark) == std::string::npos) continue;
            return {FindingKind::unsupported,
                    "feature_instruction",
                    {{"feature", phrase("sim_feature", name)}, {"opcode", opcode}}};
        }
    }
    return {FindingKind::unsupported, "instruction", {{"opcode", opcode}}};
}

void unsupported(Warp& warp, const Instruction& instruction) {
    warp.fail(instruction, Outcome::unsupported, unsupported_finding(instruction.opcode));
}

void run_guarded(Warp& warp, const Instruction& instruction) {
    warp.lanes &= warp.predicate(instruction.guard());
    if (warp.lanes) instruction.run(warp, instruction);
}

Binding bind(const Instruction& instruction) {
    const Opcode whole(instruction);
    for (const Family* family : kFamilies) {
        for (const Row& row : *family) {
            if (row.base != whole.base()) continue;
            Opcode opcode = whole;
            const Binding binding = row.decode(opcode);
            if (binding.run && opcode.all_taken()) return binding;
        }
    }
    return {unsupported, Flow::manual};
}

}  // namespace

void decode(Instruction& instruction) {
    const Binding binding = bind(instruction);
    instruction.run = binding.run;
    instruction.flow = binding.flow;
    instruction.modifiers = binding.modifiers;
    instruction.step = binding.step;
    if (binding.step != Step::plain) return;
    instruction.fast = binding.fast ? binding.fast : binding.run;
    if (instruction.guarded) instruction.fast = run_guarded;
}

bool is_supported(const Instruction& instruction) { return instruction.run != unsupported; }

}  // namespace sim
