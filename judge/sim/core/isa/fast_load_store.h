// The fast handlers of ld and st; see Instruction::fast.
#pragma once

#include "isa/memory_form.h"

namespace sim {

// Null if this form of the instruction has no fast handler. `type` is an integer type.
Handler fast_load(const Instruction& instruction, MemoryForm form, Type type);
Handler fast_store(const Instruction& instruction, MemoryForm form, Type type, unsigned elements);

}  // namespace sim
