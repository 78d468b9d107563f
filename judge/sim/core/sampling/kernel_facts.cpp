// Each register gets the set of roots from which its value could be computed. An access whose
// address has no root that points into an allocation, or that comes from a pointer in memory,
// could reach any allocation.
#include "sampling/kernel_facts.h"

#include <algorithm>
#include <cstring>

#include "checks/opcodes.h"
#include "exec/device_runtime.h"
#include "memory/address_space.h"
#include "program.h"

namespace sim {
namespace {

constexpr unsigned kMostRoots = 62;
constexpr uint64_t kInBlock = uint64_t{1} << 62;  // Shared memory, local memory or a parameter.
constexpr uint64_t kAnywhere = uint64_t{1} << 63;

bool can_hear_other_blocks(const Instruction& instruction) {
    if (stays_in_block(instruction)) return false;
    if (instruction.has(Trait::result_used) || instruction.has(Trait::synchronizes)) return true;
    const auto marks = {".volatile", ".relaxed", ".acquire", ".mmio", ".cv"};
    return base_of(instruction) == "ld" &&
           std::ranges::any_of(marks, [&](auto mark) { return mentions(instruction, mark); });
}

bool is_fence(const Instruction& instruction) {
    const std::string_view base = base_of(instruction);
    return base == "membar" || base == "fence" || mentions(instruction, ".release") ||
           mentions(instruction, ".acq_rel");
}

}  // namespace

// Follows the roots through one function. Registers that live in one basic block share rows, so
// inside a basic block a write replaces the roots. Between basic blocks, the roots only add up.
class KernelFacts::Tracer {
  public:
    Tracer(KernelFacts& facts, const Program& program, const Function& function)
        : facts_(facts), program_(program), code_(function.code), lasting_(function.rows) {}

    void run() {
        std::vector<bool> starts_block(code_.size() + 1);
        for (size_t index = 0; index < code_.size(); ++index) {
            if (code_[index].step != Step::branch) continue;
            starts_block[index + 1] = starts_block[code_[index].target] = true;
        }
        // One more pass after nothing changes records the accesses.
        for (bool settled = false, recorded = false; !recorded;) {
            const std::vector<Roots> before = lasting_;
            for (size_t index = 0; index < code_.size(); ++index) {
                if (starts_block[index]) end_block();
                if (settled) record_accesses(code_[index]);
                step(code_[index]);
            }
            end_block();
            recorded = std::exchange(settled, lasting_ == before);
        }
    }

  private:
    void end_block() {
        for (const auto& [row, roots] : recent_) lasting_[row] |= roots;
        recent_.clear();
    }

    void step(const Instruction& instruction) {
        for (unsigned index = 0; index < instruction.result_count; ++index) {
            const Operand& result = instruction.result(index);
            const Roots kept = instruction.guarded ? roots_of(result) : 0;
            recent_[result.slot] = result.bits == 1 ? 0 : kept | result_roots(instruction, index);
        }
    }

    Roots result_roots(const Instruction& instruction, unsigned index) {
        const std::string_view base = base_of(instruction);
        if (base == "frame" || (base == "cvta" && stays_in_block(instruction))) return kInBlock;
        // A product is an offset, never a pointer.
        if (base == "mul" || base == "shl") return 0;
        if (base == "mad" && instruction.source_count() == 3)
            return roots_of(instruction.source(2));
        if (instruction.source_count() && instruction.source(0).is_address) {
            if (!mentions(instruction, "64")) return 0;
            const Operand& address = instruction.source(0);
            if (address.bank != Bank::constants || !mentions(instruction, ".param"))
                return kAnywhere;
            return root({true, value_of(address) - kParameterBase + index * sizeof(uint64_t)});
        }
        Roots roots = 0;
        for (const Operand& source : instruction.sources()) roots |= roots_of(source);
        return roots;
    }

    void record_accesses(const Instruction& instruction) {
        if (base_of(instruction) == "cp" && mentions(instruction, ".global") &&
            instruction.source_count() > 1) {
            facts_.read_.insert(roots_of(instruction.source(1)));
        } else if (instruction.source_count() && instruction.source(0).is_address &&
                   !stays_in_block(instruction)) {
            auto& addresses = writes_memory(instruction) ? facts_.written_ : facts_.read_;
            addresses.insert(roots_of(instruction.source(0)));
        }
    }

    Roots roots_of(const Operand& operand) {
        if (operand.bank == Bank::registers) {
            const auto found = recent_.find(operand.slot);
            return found == recent_.end() ? lasting_[operand.slot] : found->second;
        }
        const uint64_t value = value_of(operand);
        for (const auto& [name, variable] : program_.variables) {
            if (value - variable->address <= variable->size)
                return root({false, variable->address});
        }
        return 0;
    }

    uint64_t value_of(const Operand& constant) const {
        return program_.constants[constant.offset / sizeof(Constant)].wide[0];
    }

    Roots root(Root wanted) {
        std::vector<Root>& roots = facts_.roots_;
        const size_t index = std::ranges::find(roots, wanted) - roots.begin();
        if (index == kMostRoots) return kAnywhere;
        if (index == roots.size()) roots.push_back(wanted);
        return Roots{1} << index;
    }

    KernelFacts& facts_;
    const Program& program_;
    const std::vector<Instruction>& code_;
    std::vector<Roots> lasting_;        // By row.
    std::map<uint32_t, Roots> recent_;  // The rows that this basic block has written.
};

KernelFacts::KernelFacts(const Kernel& kernel) {
    const Program& program = *kernel.program;
    const bool calls = std::ranges::any_of(
        kernel.entry->code, [](const Instruction& each) { return base_of(each) == "call"; });
    for (const Function& function : program.functions) {
        const bool is_kernel = std::ranges::count(program.kernels, &function, &Kernel::entry) != 0;
        if (&function != kernel.entry && (is_kernel || !calls)) continue;
        Tracer(*this, program, function).run();
        for (const Instruction& instruction : function.code) {
            hears_other_blocks |= can_hear_other_blocks(instruction);
            has_fences |= is_fence(instruction);
            uses_shared_memory |= mentions(instruction, "shared");
        }
    }
    if (calls && std::ranges::any_of(program.functions, is_device_runtime)) {
        // Nothing is known of the kernels that it may launch.
        written_.insert(kAnywhere);
        hears_other_blocks = true;
    }
}

std::vector<Region*> KernelFacts::writable(const Launch& launch, const AddressSpace& memory) const {
    std::vector<Region*> regions;
    add_regions(regions, written_, true, launch, memory);
    return regions;
}

std::vector<Region*> KernelFacts::reachable(const Launch& launch,
                                            const AddressSpace& memory) const {
    std::vector<Region*> regions = writable(launch, memory);
    add_regions(regions, read_, false, launch, memory);
    return regions;
}

void KernelFacts::add_regions(std::vector<Region*>& regions, const std::set<Roots>& addresses,
                              bool writing, const Launch& launch,
                              const AddressSpace& memory) const {
    bool anywhere = false;
    for (const Roots roots : addresses) {
        bool found = (roots & kInBlock) != 0;
        for (size_t index = 0; index < roots_.size(); ++index) {
            if (!(roots >> index & 1)) continue;
            const auto [is_parameter, value] = roots_[index];
            uint64_t address = is_parameter ? 0 : value;
            if (is_parameter && value < launch.parameters.size() &&
                launch.parameters.size() - value >= sizeof address)
                std::memcpy(&address, launch.parameters.data() + value, sizeof address);
            Region* region = memory.nearest(address);
            if (!region || region->freed) continue;
            regions.push_back(region);
            found = true;
        }
        anywhere |= !found || (roots & kAnywhere) != 0;
    }
    if (!anywhere) return;
    for (const auto& [address, region] : memory.live()) {
        // A write to either of these would be an error of its own.
        const bool read_only = region->role == Role::in || region->kind == MemoryKind::constant;
        if (!writing || !read_only) regions.push_back(region.get());
    }
}

}  // namespace sim
