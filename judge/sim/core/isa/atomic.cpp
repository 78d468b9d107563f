// Atomic operations and fences.
#include "isa/atomic.h"

#include "isa/integer_operations.h"
#include "isa/table.h"
#include "memory/fast_access.h"
#include "numerics/formats.h"

namespace sim {
namespace {

template <class T>
T exchange(T, T value) {
    return value;
}
template <class T>
T compare_and_swap(T old, T expected, T value) {
    return old == expected ? value : old;
}
uint32_t increment(uint32_t old, uint32_t limit) { return old >= limit ? 0 : old + 1; }
uint32_t decrement(uint32_t old, uint32_t limit) {
    return old == 0 || old > limit ? limit : old - 1;
}

// Global memory has its own adder. It flushes subnormal floats to zero, and does not change a
// double NaN. In shared memory an addition is a loop around ordinary arithmetic.
float add_global_float(float old, float value) {
    return canonical(flush(flush(old) + flush(value)));
}
float add_shared_float(float old, float value) { return canonical(old + value); }

double add_shared_double(double old, double value) {
    return std::isnan(old + value) ? first_nan(old, value) : old + value;
}
double add_global_double(double old, double value) {
    return std::isnan(value) ? value : std::isnan(old) ? old : add_shared_double(old, value);
}

uint16_t add_half(uint16_t old, uint16_t value) {
    return Half::from_float(Half::to_float(old) + Half::to_float(value));
}
uint32_t add_halves(uint32_t old, uint32_t value) {
    return add_half(old, value) | uint32_t{add_half(old >> 16, value >> 16)} << 16;
}

template <auto kInGlobal, auto kInShared>
Binding atomic_by_space(Opcode& op) {
    Binding binding = atomic<kInGlobal>(op);
    if (!binding.run) return {};
    binding.run = [](Warp& warp, const Instruction& instruction) {
        Space space = MemoryForm::of(instruction).space;
        if (space == Space::generic)
            space = space_of(warp.row<uint64_t>(instruction.source(0))[first_lane(warp.lanes)]);
        space == Space::shared ? atomic_handler<kInShared, false>(kInShared)(warp, instruction)
                               : atomic_handler<kInGlobal, false>(kInGlobal)(warp, instruction);
    };
    if (binding.fast && std::bit_cast<MemoryForm>(binding.modifiers).space == Space::shared)
        binding.fast = fast_atomic_handler<kInShared>(kInShared);
    return binding;
}

Binding decode_float_add(Opcode& op) {
    if (!op.take("add")) return {};
    if (op.take("f32")) return atomic_by_space<add_global_float, add_shared_float>(op);
    if (op.take("f64")) return atomic_by_space<add_global_double, add_shared_double>(op);
    if (!op.take("noftz")) return {};
    if (op.take("f16")) return atomic<add_half>(op);
    return op.take("f16x2") ? atomic<add_halves>(op) : Binding{};
}

Binding decode_atomic(Opcode& op) {
    const Type type = op.take_type();
    const auto modular = [&](auto bind) {
        return is_integer(type) && bits_of(type) >= 32 ? for_width(type, bind) : Binding{};
    };
    const auto exact = [&](auto bind) {
        return for_type<int32_t, uint32_t, int64_t, uint64_t>(type, bind);
    };
    if (op.take("add")) return modular([&]<class T>(T) { return atomic<add<T>>(op); });
    if (op.take("min")) return exact([&]<class T>(T) { return atomic<minimum<T>>(op); });
    if (op.take("max")) return exact([&]<class T>(T) { return atomic<maximum<T>>(op); });
    if (op.take("and")) return modular([&]<class T>(T) { return atomic<bit_and<T>>(op); });
    if (op.take("or")) return modular([&]<class T>(T) { return atomic<bit_or<T>>(op); });
    if (op.take("xor")) return modular([&]<class T>(T) { return atomic<bit_xor<T>>(op); });
    if (op.take("exch")) return modular([&]<class T>(T) { return atomic<exchange<T>, true>(op); });
    if (op.take("cas")) {
        return for_type<uint16_t, uint32_t, uint64_t>(
            type, [&]<class T>(T) { return atomic<compare_and_swap<T>>(op); });
    }
    if (type != Type::u32) return {};
    return op.take("inc")   ? atomic<increment>(op)
           : op.take("dec") ? atomic<decrement>(op)
                            : Binding{};
}

void run_fence(Warp& warp, const Instruction& instruction) {
    if (warp.checked) fence(warp, static_cast<Scope>(instruction.modifiers));
}

Binding decode_fence(Opcode& op) {
    op.ignore({"sc", "acq_rel", "acquire", "release"});
    return {run_fence, Flow::manual, static_cast<uint32_t>(take_scope(op))};
}

constexpr Row kRows[] = {{"atom", decode_atomic},    {"red", decode_atomic},
                         {"atom", decode_float_add}, {"red", decode_float_add},
                         {"membar", decode_fence},   {"fence", decode_fence}};

}  // namespace

const Family kAtomicFamily = kRows;

Binding bind_atomic(Opcode& opcode, Handler run, Handler fast, unsigned bits, unsigned values) {
    MemoryForm form{.space = take_space(opcode), .kind = AccessKind::atomic_update};
    form.take_order(opcode);
    const Instruction& instruction = opcode.instruction;
    // A cache policy follows the values, and makes no difference here.
    const unsigned policies = opcode.take("L2::cache_hint");
    bool suits = instruction.result_count <= 1 && values + policies <= 2 &&
                 instruction.source_count() == 1 + values + policies &&
                 is_address_in(instruction.source(0), form.space);
    for (const Operand& operand :
         std::span(instruction.operands, instruction.operand_count - policies)) {
        suits &= &operand == &instruction.source(0) || fits(operand, bits);
    }
    if (!suits) return {};
    if (!is_shared_address(instruction, form) && !is_global_address(form)) fast = nullptr;
    return {run, Flow::manual, form.word(), Step::plain, fast};
}

void run_fast_atomic(Warp& warp, const Instruction& instruction, uint32_t size, ApplyAtomic apply) {
    PerLane<uint32_t> offsets;
    const bool shared = MemoryForm::of(instruction).space == Space::shared;
    Region* region = shared
                         ? locate_lanes<uint32_t>(warp, instruction.source(0), true, size, offsets)
                         : locate_lanes<uint64_t>(warp, instruction.source(0), true, size, offsets);
    if (!region) return instruction.run(warp, instruction);

    Grid& grid = warp.grid;
    const Operand& source = instruction.source(1);
    const void* operands =
        size == 8 ? static_cast<void*>(warp.row<uint64_t>(source)) : warp.row<uint32_t>(source);
    const bool result_used = instruction.has(Trait::result_used);
    if (!shared) {
        grid.used_atomics = true;
        if (result_used) grid.require_order();
        if (grid.atomic_log) {
            grid.footprint->add_atomic(*region);
            LoggedAtomic& entry = grid.atomic_log->add(apply, region->data, warp.lanes);
            entry.offsets = offsets;
            size == 8 ? std::memcpy(&entry.operands, operands, 2 * kRowBytes)
                      : std::memcpy(&entry.operands, operands, kRowBytes);
            return;
        }
    }
    const bool changed = apply(region->data, warp.lanes, offsets.data(), operands,
                               result_used ? warp.spare<uint64_t>() : nullptr);
    count_write(warp, *region, AccessKind::atomic_update, std::popcount(warp.lanes) * size,
                changed);
    if (!result_used) return;
    size == 8 ? warp.write_spare<uint64_t>(instruction.result())
              : warp.write_spare<uint32_t>(instruction.result());
}

void run_atomic(Warp& warp, const Instruction& instruction, uint32_t size,
                decltype(Update::change) change, bool overwrites) {
    const MemoryForm form = MemoryForm::of(instruction);
    if (form.releases && warp.checked) fence(warp, form.scope);
    AtomicOperands operands{};
    Update how{change, &operands, warp.taint(instruction.source(1)), overwrites};
    for (unsigned index = 1; index < instruction.source_count(); ++index) {
        const Operand& source = instruction.source(index);
        operands.rows[index - 1] =
            size == 8 ? static_cast<void*>(warp.row<uint64_t>(source)) : warp.row<uint32_t>(source);
        if (index > 1) how.operands = joined(how.operands, warp.taint(source));
    }
    PerLane<uint64_t> old;
    const Taint taint =
        update(warp, Access(warp, instruction, instruction.source(0), form.space, form.kind, size),
               how, old);
    if (instruction.result_count == 0) return;
    if (size == 8) {
        warp.write(instruction.result(), old);
    } else {
        produce(warp, instruction.result(),
                [&](size_t lane) { return static_cast<uint32_t>(old[lane]); });
    }
    warp.taint(instruction.result()).assign(taint, warp.lanes);
}

}  // namespace sim
