#include "exec/builtins.h"

#include <cstdio>

#include "checks/describe.h"
#include "exec/frame.h"
#include "exec/grid.h"
#include "sampling/unknown.h"
#include "text.h"

namespace sim {
namespace {

constexpr size_t kLongestConversion = 4096;

// One lane's view of a call.
class Invocation {
  public:
    Invocation(Warp& warp, const Instruction& call, unsigned lane)
        : warp(warp), call(call), lane(lane) {}

    template <class T = uint64_t>
    T argument(unsigned index) const {
        return peek<T>(slot(2, index));
    }

    template <class T>
    void give(T value) const {
        const uint64_t address = slot(1, 0);
        if (std::byte* bytes = bytes_at(address, sizeof value)) {
            std::memcpy(bytes, &value, sizeof value);
            Region& area = warp.frame().call_area;
            area.states.set(bytes - area.data, sizeof value, kComputed);
        }
    }

    // Gives zero for a bad address. So a wrong format prints nonsense, but does not stop the
    // kernel.
    template <class T>
    T peek(uint64_t address) const {
        T value{};
        if (const std::byte* bytes = bytes_at(address, sizeof value))
            std::memcpy(&value, bytes, sizeof value);
        return value;
    }

    std::string string_at(uint64_t address) const {
        std::string letters;
        while (const char letter = peek<char>(address++)) letters += letter;
        return letters;
    }

    Warp& warp;
    const Instruction& call;
    const unsigned lane;

  private:
    uint64_t slot(unsigned position, unsigned index) const {
        for (const Operand& operand : call.sources()) {
            if (operand.position == position && index-- == 0)
                return warp.frame().call_area.address + *warp.row<uint32_t>(operand);
        }
        return 0;
    }

    std::byte* bytes_at(uint64_t address, size_t size) const {
        const Region* region = region_at(warp, address);
        if (!region || region->size < size || address - region->address > region->size - size)
            return nullptr;
        return region->data + lane * region->lane_stride + (address - region->address);
    }
};

// Formats printf's values. nvcc puts them in one buffer, each aligned to its size.
class Printer {
  public:
    explicit Printer(const Invocation& invocation)
        : invocation_(invocation), next_(invocation.argument(1)) {}

    void print() {
        const std::string format = invocation_.string_at(invocation_.argument(0));
        std::string output;
        for (size_t at = 0; at < format.size();) {
            const size_t end =
                format[at] == '%' ? format.find_first_not_of("-+ #0123456789.*hlzjt", at + 1) : at;
            output += end == at || end == std::string::npos
                          ? format.substr(at, 1)
                          : convert(format.substr(at, end - at), format[end]);
            at = (end == std::string::npos ? at : end) + 1;
        }
        std::fwrite(output.data(), 1, output.size(), stdout);
        invocation_.give(taken_);
    }

  private:
    template <class T>
    T take() {
        next_ += -next_ % sizeof(T) + sizeof(T);
        ++taken_;
        return invocation_.peek<T>(next_ - sizeof(T));
    }

    std::string convert(const std::string& prefix, char conversion) {
        std::string flags;
        bool wide = false;
        for (const char letter : prefix) {
            const bool widens = std::string_view("lzjt").find(letter) != std::string_view::npos;
            wide |= widens;
            if (!widens) flags += letter == '*' ? text({take<int32_t>()}) : std::string(1, letter);
        }
        const auto is_one_of = [&](std::string_view letters) {
            return letters.find(conversion) != letters.npos;
        };
        const auto formatted = [&](const char* length, auto value) {
            char buffer[kLongestConversion] = "";
            std::snprintf(buffer, sizeof buffer, (flags + length + conversion).c_str(), value);
            return std::string(buffer);
        };
        if (is_one_of("diouxX") && wide) return formatted("ll", take<long long>());
        if (is_one_of("diouxXc")) return formatted("", take<int32_t>());
        if (is_one_of("eEfFgGaA")) return formatted("", take<double>());
        if (conversion == 'p') return formatted("", take<void*>());
        if (conversion == 's')
            return formatted("", invocation_.string_at(take<uint64_t>()).c_str());
        return conversion == '%' ? "%" : prefix + conversion;
    }

    const Invocation& invocation_;
    uint64_t next_;
    int32_t taken_ = 0;
};

void fail_assertion(const Invocation& invocation) {
    invocation.warp.fail(invocation.call, Outcome::assertion,
                         {FindingKind::assertion,
                          "in_kernel",
                          {{"condition", invocation.string_at(invocation.argument(0))},
                           {"thread", thread_name(invocation.warp, invocation.lane)}}});
}

void allocate(const Invocation& invocation) {
    AddressSpace& memory = invocation.warp.grid.machine.memory;
    const uint64_t size = invocation.argument(0);
    const uint64_t limit = invocation.warp.grid.launch.heap_bytes;
    const Region* region = size <= limit - std::min(limit, memory.heap_bytes())
                               ? memory.allocate(size, MemoryKind::heap)
                               : nullptr;
    invocation.give(region ? region->address : uint64_t{0});
}

void release(const Invocation& invocation) {
    Grid& grid = invocation.warp.grid;
    const uint64_t address = invocation.argument(0);
    if (!address) return;
    const Region* region = grid.machine.memory.nearest(address);
    if (region && region->kind == MemoryKind::heap && grid.release(address)) return;
    invocation.warp.fail(invocation.call, Outcome::illegal_address,
                         {FindingKind::bad_free,
                          region && region->freed ? "twice_in_kernel" : "not_from_kernel",
                          {{"thread", thread_name(invocation.warp, invocation.lane)}}});
}

struct Builtin {
    std::string_view name;
    void (*run)(const Invocation& invocation);
};

constexpr Builtin kBuiltins[] = {
    {"vprintf", [](const Invocation& invocation) { Printer(invocation).print(); }},
    {"__assertfail", fail_assertion},
    {"malloc", allocate},
    {"free", release},
};

}  // namespace

void call_builtin(Warp& warp, const Instruction& call, const Function& callee) {
    warp.grid.require_order();
    if (warp.grid.tracks_unknown) throw Dropped{};  // An argument may be unknown.
    for (const Builtin& builtin : kBuiltins) {
        if (builtin.name != callee.name) continue;
        for (const unsigned lane : LanesOf{warp.lanes}) builtin.run({warp, call, lane});
        return;
    }
    const bool is_runtime = callee.name.starts_with("cuda") || callee.name.starts_with("__cuda");
    warp.fail(call, Outcome::unsupported,
              {FindingKind::unsupported,
               is_runtime ? "dynamic_parallelism" : "device_function",
               {{"function", plain_name(callee.name)}}});
}

}  // namespace sim
