#include "program.h"

#include <cstring>
#include <map>
#include <stdexcept>

#include "isa/table.h"
#include "machine.h"
#include "text.h"

namespace sim {
namespace {

constexpr uint32_t kMagic = 0x5854504A;  // "JPTX"
constexpr uint32_t kVersion = 1;

enum class ArgumentKind : uint8_t {
    reg,
    immediate,
    variable,
    shared,
    function,
    parameter,
    undefined
};

struct StoredArgument {
    ArgumentKind kind;
    uint8_t bits, position, flags;
    int32_t displacement;
    uint64_t value;
};

struct StoredInstruction {
    uint32_t opcode, location, target;
    uint8_t traits, guards, results, sources;
};

struct StoredPointer {
    Region* holder;
    uint32_t offset;
    StoredArgument to;
};

void require(bool condition) {
    if (!condition) throw std::runtime_error("the program image is damaged or of another version");
}

// An unsupported instruction stays in its place, because it is an error only if a thread gets
// there.
bool is_skipped(const Instruction& instruction) {
    return instruction.has(Trait::invariant) && is_supported(instruction);
}

class Loader {
  public:
    Loader(Program& program, std::span<const std::byte> image, Machine& machine, int gpu,
           const Program* first)
        : program_(program), rest_(image), machine_(machine), gpu_(gpu), first_(first) {}

    void load() {
        require(word() == kMagic && word() == kVersion);
        program_.opcodes.resize(count());
        for (std::string& opcode : program_.opcodes) opcode = string();
        program_.locations.resize(count());
        for (Location& location : program_.locations) location = {string(), word()};
        variables();
        program_.shared_variables.resize(count());
        if (shared_window(program_.shared_variables.size(), false) >= kWindows) {
            throw std::runtime_error(
                "the program has more shared variables than the simulator can place");
        }
        for (SharedVariable& variable : program_.shared_variables) {
            variable.name = plain_name(string());
            variable.size = word();
            shared_alignments_.push_back(word());
            variable.dynamic = word() != 0;
        }
        program_.functions.resize(count());
        for (Function& each : program_.functions) function(each);
        require(rest_.empty());
    }

  private:
    std::span<const std::byte> bytes(size_t size) {
        require(size <= rest_.size());
        const auto taken = rest_.first(size);
        rest_ = rest_.subspan(size);
        return taken;
    }

    template <class T>
    T read() {
        T value;
        std::memcpy(&value, bytes(sizeof value).data(), sizeof value);
        return value;
    }

    uint32_t word() { return read<uint32_t>(); }

    uint32_t count() {
        const uint32_t items = word();
        require(items <= rest_.size());
        return items;
    }

    std::string string() {
        const auto letters = bytes(word());
        return {reinterpret_cast<const char*>(letters.data()), letters.size()};
    }

    template <class T>
    std::vector<T> list() {
        std::vector<T> items(count());
        for (T& item : items) item = read<T>();
        return items;
    }

    void variables() {
        std::vector<StoredPointer> pointers;
        for (uint32_t left = count(); left > 0; --left) {
            const std::string name = string();
            const uint32_t size = word(), constant = word(), managed = word();
            const auto initial = bytes(word());
            require(initial.size() <= size);
            const MemoryKind kind = constant ? MemoryKind::constant : MemoryKind::variable;
            if (managed && first_) {
                program_.variables.push_back(first_->variables[program_.variables.size()]);
                bytes(count() * (sizeof(uint32_t) + sizeof(StoredArgument)));
                continue;
            }
            Region* region =
                machine_.memory.allocate(size, managed ? MemoryKind::managed : kind, gpu_);
            if (!region) throw std::runtime_error("the device variables do not fit in memory");
            region->name = plain_name(name);
            region->states.set_all(kComputed);
            std::memset(region->data, 0, size);
            std::memcpy(region->data, initial.data(), initial.size());
            program_.variables.emplace_back(name, region);
            for (uint32_t more = count(); more > 0; --more) {
                pointers.push_back({region, word(), read<StoredArgument>()});
            }
        }
        for (const StoredPointer& pointer : pointers) {
            const uint64_t address = value_of(pointer.to);
            require(pointer.offset + sizeof address <= pointer.holder->size);
            std::memcpy(pointer.holder->data + pointer.offset, &address, sizeof address);
        }
    }

    void function(Function& function) {
        function.name = string();
        const bool is_kernel = word() != 0;
        function.communicates = word() != 0;
        const uint32_t max_threads = word();
        function.sees_order = word() != 0;
        const uint32_t registers = word();
        function.rows = word();
        function.local_bytes = word();
        function.call_bytes = word();
        function.parameters = list<Parameter>();
        function.returns = list<Parameter>();
        function.unset = list<UnsetRegister>();
        function.shared_variables = list<uint32_t>();
        code(function);
        if (is_kernel && !function.code.empty()) {
            program_.kernels.push_back(kernel(function, max_threads, registers));
        }
    }

    Kernel kernel(const Function& entry, uint32_t max_threads, uint32_t registers) const {
        Kernel kernel{.name = entry.name,
                      .parameters = entry.parameters,
                      .local_bytes = entry.local_bytes,
                      .registers = registers,
                      .max_threads = max_threads,
                      .program = &program_,
                      .entry = &entry};
        for (const Parameter& each : entry.parameters)
            kernel.parameter_bytes = each.offset + each.size;
        for (const uint32_t number : entry.shared_variables) {
            require(number < program_.shared_variables.size());
            if (program_.shared_variables[number].dynamic) continue;
            kernel.static_shared_bytes +=
                -kernel.static_shared_bytes & (shared_alignments_[number] - 1);
            kernel.static_shared_bytes += program_.shared_variables[number].size;
        }
        return kernel;
    }

    void code(Function& function) {
        function.code.resize(count());
        for (Instruction& instruction : function.code) {
            const auto stored = read<StoredInstruction>();
            require(stored.opcode < program_.opcodes.size() &&
                    stored.location < program_.locations.size() &&
                    stored.target < function.code.size() && stored.guards <= 1);
            instruction.result_count = stored.results;
            instruction.operand_count = stored.results + stored.sources;
            instruction.guarded = stored.guards != 0;
            instruction.traits = stored.traits;
            instruction.target = stored.target;
            instruction.location = &program_.locations[stored.location];
            instruction.opcode = program_.opcodes[stored.opcode];
            for (int left = stored.guards + instruction.operand_count; left > 0; --left) {
                function.operands.push_back(operand(read<StoredArgument>(), function));
            }
        }
        const Operand* next = function.operands.data();
        for (Instruction& instruction : function.code) {
            instruction.operands = next + instruction.guarded;
            next = instruction.operands + instruction.operand_count;
            instruction.destination = &function.code[instruction.target];
            if (instruction.guarded) {
                require(instruction.guard().bank == Bank::registers);
                instruction.guard_offset = instruction.guard().offset;
                instruction.guard_flip = instruction.guard().negated ? kAllLanes : 0;
            }
            instruction.site = static_cast<uint32_t>(machine_.sites.size());
            machine_.sites.push_back(&instruction);
            decode(instruction);
            if (is_skipped(instruction)) function.invariants.push_back(&instruction);
        }
        const Instruction* unskipped = nullptr;
        for (auto each = function.code.rbegin(); each != function.code.rend(); ++each) {
            if (!is_skipped(*each)) unskipped = &*each;
            require(unskipped != nullptr);
            each->unskipped = unskipped;
        }
    }

    Operand operand(const StoredArgument& stored, const Function& function) {
        Operand operand{.bits = stored.bits,
                        .position = stored.position,
                        .negated = (stored.flags & 1) != 0,
                        .is_address = (stored.flags & 2) != 0};
        if (stored.kind == ArgumentKind::reg) {
            require(stored.value < function.rows);
            operand.slot = static_cast<uint32_t>(stored.value);
            operand.offset = operand.slot * kRowBytes;
            operand.displacement = stored.displacement;
        } else {
            operand.bank = Bank::constants;
            operand.slot = stored.kind == ArgumentKind::undefined ? kUndefinedSlot : kDefinedSlot;
            operand.offset = constant(value_of(stored)) * sizeof(Constant);
        }
        return operand;
    }

    uint64_t value_of(const StoredArgument& stored) const {
        uint64_t value = stored.value;
        if (stored.kind == ArgumentKind::variable) {
            require(value < program_.variables.size());
            value = program_.variables[value].second->address;
        } else if (stored.kind == ArgumentKind::shared) {
            require(value < program_.shared_variables.size());
            value = window_start(shared_window(value, program_.shared_variables[value].dynamic));
        } else if (stored.kind == ArgumentKind::function) {
            value = kCodeBase + value * kFunctionSpacing;
        } else if (stored.kind == ArgumentKind::parameter) {
            value += kParameterBase;
        }
        return value + stored.displacement;
    }

    uint32_t constant(uint64_t value) {
        const auto [entry, is_new] = constants_.try_emplace(value, constants_.size());
        if (is_new) {
            Constant& rows = program_.constants.emplace_back();
            rows.narrow.fill(static_cast<uint32_t>(value));
            rows.wide.fill(value);
        }
        return entry->second;
    }

    Program& program_;
    std::span<const std::byte> rest_;
    Machine& machine_;
    const int gpu_;
    const Program* const first_;
    std::map<uint64_t, uint32_t> constants_;
    std::vector<uint32_t> shared_alignments_;
};

}  // namespace

void load_program(Program& program, std::span<const std::byte> image, Machine& machine, int gpu,
                  const Program* first) {
    Loader(program, image, machine, gpu, first).load();
}

}  // namespace sim
