// A loaded program image: its functions, decoded and ready to run.
#pragma once

#include <string>
#include <vector>

#include "device.h"
#include "instruction.h"
#include "lanes.h"

namespace sim {

struct Machine;

struct SharedVariable {
    std::string name;
    uint32_t size = 0;
    bool dynamic = false;
};

struct UnsetRegister {
    uint32_t row, bits;
};

struct Function {
    std::string name;
    uint32_t rows = 0;
    uint32_t local_bytes = 0;
    uint32_t call_bytes = 0;  // For its own parameters and for the calls that it makes.
    std::vector<Parameter> parameters, returns;
    std::vector<UnsetRegister> unset;  // Registers that may be read before they are written.
    std::vector<Instruction> code;     // Empty for an external function, such as vprintf.
    std::vector<Operand> operands;
    std::vector<const Instruction*> invariants;  // The instructions that a fast run skips.

    // These are set for a kernel, and cover the functions that it calls too.
    std::vector<uint32_t> shared_variables;
    bool communicates = false;  // Whether a thread could wait for another block.
    bool sees_order = false;  // Whether it uses an atomic's result, which shows the threads' order.
};

struct Constant {
    PerLane<uint32_t> narrow;
    PerLane<uint64_t> wide;
};

struct Program {
    std::vector<std::string> opcodes;
    std::vector<Location> locations;
    std::vector<std::pair<std::string, const Allocation*>> variables;  // By mangled name.
    std::vector<SharedVariable> shared_variables;
    std::vector<Function> functions;
    std::vector<Kernel> kernels;
    std::vector<Constant> constants;

    // The low 32 bits of an operand in the bank of constants.
    uint32_t value_of(const Operand& constant) const {
        return constants[constant.offset / sizeof(Constant)].narrow[0];
    }
};

// Reads what ptx/image.py wrote, and allocates the variables. Throws std::runtime_error.
void load_program(Program& program, std::span<const std::byte> image, Machine& machine, int gpu,
                  const Program* first);

}  // namespace sim
