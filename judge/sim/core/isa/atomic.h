// Makes atom and red instructions from a function `T change(T old, T operand)`, or from one with
// two operands.
#pragma once

#include "exec/atomic_log.h"
#include "isa/lanewise.h"
#include "isa/memory_form.h"

namespace sim {

// The part that is the same for every operation. `change` gets an AtomicOperands as its context.
struct AtomicOperands {
    const void* rows[2];
};
void run_atomic(Warp& warp, const Instruction& instruction, uint32_t size,
                decltype(Update::change) change, bool overwrites);

void run_fast_atomic(Warp& warp, const Instruction& instruction, uint32_t size, ApplyAtomic apply);

// Takes the space, order and scope. Empty unless the operands are an address and `values` values.
Binding bind_atomic(Opcode& opcode, Handler run, Handler fast, unsigned bits, unsigned values);

template <auto kChange, bool kOverwrites, class T, class... Operands>
Handler atomic_handler(T (*)(T, Operands...)) {
    return [](Warp& warp, const Instruction& instruction) {
        const auto change = [](const void* context, uint64_t old, unsigned lane) -> uint64_t {
            const auto operand = [&](size_t index) {
                return from_word<T>(static_cast<const WordOf<T>*>(
                    static_cast<const AtomicOperands*>(context)->rows[index])[lane]);
            };
            if constexpr (sizeof...(Operands) == 2) {
                return to_word(kChange(from_word<T>(old), operand(0), operand(1)));
            } else {
                return to_word(kChange(from_word<T>(old), operand(0)));
            }
        };
        run_atomic(warp, instruction, sizeof(T), change, kOverwrites);
    };
}

template <auto kChange, class T>
bool apply_atomic(std::byte* data, LaneMask lanes, const uint32_t* offsets, const void* operands,
                  void* old_values) {
    const auto* values = static_cast<const WordOf<T>*>(operands);
    WordOf<T> differences = 0;
    const auto change = [&](unsigned lane) {
        T& value = *reinterpret_cast<T*>(data + offsets[lane]);
        const T old = value, fresh = kChange(old, from_word<T>(values[lane]));
        value = fresh;
        differences |= to_word(old) ^ to_word(fresh);
        return old;
    };
    if (old_values) {
        for (const unsigned lane : LanesOf{lanes})
            static_cast<WordOf<T>*>(old_values)[lane] = to_word(change(lane));
    } else if (lanes == kAllLanes) {
#pragma GCC unroll 4
        for (unsigned lane = 0; lane < kWarpSize; ++lane) change(lane);
    } else {
        for (const unsigned lane : LanesOf{lanes}) change(lane);
    }
    return differences != 0;
}

// Compare-and-swap, which has two operands, has no fast handler.
template <auto kChange, class T, class... Operands>
Handler fast_atomic_handler(T (*)(T, Operands...)) {
    if constexpr (sizeof...(Operands) == 1) {
        return [](Warp& warp, const Instruction& instruction) {
            run_fast_atomic(warp, instruction, sizeof(T), apply_atomic<kChange, T>);
        };
    }
    return nullptr;
}

template <auto kChange, bool kOverwrites, class T, class... Operands>
Binding atomic_of(Opcode& opcode, T (*change)(T, Operands...)) {
    return bind_atomic(opcode, atomic_handler<kChange, kOverwrites>(change),
                       fast_atomic_handler<kChange>(change), kBitsOf<T>, sizeof...(Operands));
}

template <auto kChange, bool kOverwrites = false>
Binding atomic(Opcode& opcode) {
    return atomic_of<kChange, kOverwrites>(opcode, kChange);
}

}  // namespace sim
