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
    &kWarpReduceFamily,
};

// An opcode belongs to a feature if it contains one of the marks, in which ^ stands for its start.
const struct {
    std::string_view name;
    std::initializer_list<std::string_view> marks;
} kFeatures[] = {
    {"textures and surfaces", {"^tex.", "^tld4.", "^txq.", "^suld.", "^sust.", "^sured.", "^suq."}},
    {"stack memory of a size that is known only at run time",
     {"^alloca.", "^stacksave.", "^stackrestore."}},
    {"sparse matrix products", {"^mma.sp"}},
    {"8-bit floating point in hardware", {".e4m3", ".e5m2"}},
    {"thread block clusters", {"cluster", "^mapa.", "^getctarank."}},
    {"instructions of Hopper and later GPUs",
     {"^wgmma.", "^tcgen05.", "^stmatrix.", "^elect.", "^setmaxnreg.", "^griddepcontrol.",
      "^multimem.", "^tensormap.", ".bulk.", ".try_wait.", "_tx."}},
};

std::string feature_of(std::string_view opcode) {
    // The front end marks with `?` an instruction whose operands it cannot express.
    if (opcode.starts_with('?')) opcode.remove_prefix(1);
    if (opcode.starts_with("sreg.")) return text({"the special register %", opcode.substr(5)});
    for (const auto& [name, marks] : kFeatures) {
        for (const std::string_view mark : marks) {
            if (text({"^", opcode, "."}).find(mark) != std::string::npos)
                return text({name, " (", opcode, ")"});
        }
    }
    return text({"the PTX instruction ", opcode});
}

void unsupported(Warp& warp, const Instruction& instruction) {
    warp.fail(instruction, Outcome::unsupported,
              {FindingKind::unsupported,
               text({"The simulator does not support ", feature_of(instruction.opcode), "."}),
               "Run it on a GPU, or do without that feature."});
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
}

bool is_supported(const Instruction& instruction) { return instruction.run != unsupported; }

}  // namespace sim
