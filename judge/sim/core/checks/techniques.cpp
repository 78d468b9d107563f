#include "checks/techniques.h"

#include <algorithm>

#include "checks/opcodes.h"
#include "exec/grid.h"
#include "isa/table.h"
#include "program.h"

namespace sim {
namespace {

enum Sign : unsigned {
    kSharedRead = 1,
    kSharedWrite = 2,
    kConstantRead = 4,
    kShuffle = 8,
    kMatrixProduct = 16,
    kAsyncCopy = 32,
    kTextureFetch = 64,
    kChildLaunch = 128,
};

unsigned possible_signs(const Instruction& instruction) {
    if (!is_supported(instruction)) return 0;
    const std::string_view base = base_of(instruction);
    if (base == "shfl" || base == "redux") return kShuffle;
    if (base == "mma" || instruction.opcode.starts_with("wmma.mma")) return kMatrixProduct;
    if (base == "tex") return kTextureFetch;
    if (base == "cp") return mentions(instruction, ".global") ? kAsyncCopy | kSharedWrite : 0;
    unsigned signs = writes_memory(instruction) ? kSharedWrite : 0;
    if (base == "ld" || base == "ldmatrix" || instruction.opcode.starts_with("wmma.load"))
        signs = kSharedRead | kConstantRead;
    if (instruction.has(Trait::result_used)) signs |= kSharedRead;
    if (mentions(instruction, ".shared")) return signs & ~kConstantRead;
    if (mentions(instruction, ".const")) return signs & kConstantRead;
    return stays_in_block(instruction) || mentions(instruction, ".global") ? 0 : signs;
}

// The signs that this run of the instruction shows. For a generic address, the space decides.
unsigned shown_signs(Warp& warp, const Instruction& instruction, unsigned possible) {
    if (possible & (kShuffle | kMatrixProduct | kTextureFetch) || mentions(instruction, ".shared"))
        return possible;
    const Operand& operand = instruction.source(0);
    const uint64_t address =
        warp.row<uint64_t>(operand)[first_lane(warp.lanes)] + operand.displacement;
    if (space_of(address) == Space::shared) return possible & ~kConstantRead;
    const Region* region = warp.grid.global_region(address);
    // The tables of CUDA's maths library have names that are reserved.
    const bool is_learners =
        region && region->kind == MemoryKind::constant && !region->name.starts_with("__");
    return is_learners ? possible & kConstantRead : 0;
}

}  // namespace

void Techniques::watch(Program& program) {
    for (Function& function : program.functions) {
        for (Instruction& instruction : function.code) {
            if (const unsigned signs = possible_signs(instruction))
                watched_.push_back({&instruction, instruction.run, instruction.fast, signs});
        }
    }
}

void Techniques::restart() {
    seen_ = 0;
    for (const Watched& each : watched_) {
        Instruction& instruction = *each.instruction;
        instruction.run = run_watched<&Watched::run>;
        // The fast handler of a guarded instruction tests the guard and then calls `run`.
        if (instruction.fast && !instruction.guarded)
            instruction.fast = run_watched<&Watched::fast>;
    }
}

template <Handler Techniques::Watched::* kOwn>
void Techniques::run_watched(Warp& warp, const Instruction& instruction) {
    Techniques& self = warp.grid.machine.techniques;
    const Watched& watched = *std::ranges::lower_bound(
        self.watched_, instruction.site, {}, [](auto& each) { return each.instruction->site; });
    if (const unsigned fresh = shown_signs(warp, instruction, watched.signs) & ~self.seen_) {
        const unsigned seen = self.seen_ |= fresh;
        // Other host threads may be running these instructions. Either handler is right for them.
        for (const Watched& each : self.watched_) {
            if (each.signs & ~seen) continue;
            std::atomic_ref(each.instruction->run).store(each.run, std::memory_order_relaxed);
            std::atomic_ref(each.instruction->fast).store(each.fast, std::memory_order_relaxed);
        }
    }
    (watched.*kOwn)(warp, instruction);
}

void Techniques::note_child_launch() { seen_ |= kChildLaunch; }

std::vector<std::string_view> Techniques::names() const {
    std::vector<std::string_view> names;
    if (seen_ & kSharedRead && seen_ & kSharedWrite) names.push_back("shared_memory");
    if (seen_ & kConstantRead) names.push_back("constant_memory");
    if (seen_ & kShuffle) names.push_back("shuffles");
    if (seen_ & kMatrixProduct) names.push_back("tensor_cores");
    if (seen_ & kAsyncCopy) names.push_back("async_copy");
    if (seen_ & kTextureFetch) names.push_back("textures");
    if (seen_ & kChildLaunch) names.push_back("device_launches");
    return names;
}

}  // namespace sim
