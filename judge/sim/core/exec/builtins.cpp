#include "exec/builtins.h"

#include <cstdio>

#include "checks/describe.h"
#include "exec/device_runtime.h"
#include "exec/grid.h"
#include "sampling/unknown.h"
#include "text.h"

namespace sim {
namespace {

constexpr size_t kLongestConversion = 4096;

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
        const Warp& warp = invocation_.warp;
        if (warp.grid.machine.drops_output) {
            warp.grid.machine.findings.add(
                {FindingKind::unawaited, "printf", {}, warp.location_of(invocation_.call)});
        } else if (!warp.grid.undo_log) {
            std::fwrite(output.data(), 1, output.size(), stdout);
        }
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

}  // namespace

uint64_t heap_allocate(Grid& grid, uint64_t size) {
    AddressSpace& memory = grid.machine.memory;
    const uint64_t limit = grid.launch.heap_bytes;
    if (size > limit - std::min(limit, memory.heap_bytes())) return 0;
    const Region* region = memory.allocate(size, MemoryKind::heap, grid.launch.gpu);
    return region ? region->address : 0;
}

void heap_free(const Invocation& invocation) {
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

namespace {

struct Builtin {
    std::string_view name;
    void (*run)(const Invocation& invocation);
};

constexpr Builtin kBuiltins[] = {
    {"vprintf", [](const Invocation& invocation) { Printer(invocation).print(); }},
    {"__assertfail", fail_assertion},
    {"malloc",
     [](const Invocation& call) { call.give(heap_allocate(call.warp.grid, call.argument(0))); }},
    {"free", heap_free},
};

}  // namespace

void call_builtin(Warp& warp, const Instruction& call, const Function& callee) {
    warp.grid.require_order();
    if (warp.grid.tracks_unknown) throw Dropped{};  // An argument may be unknown.
    // A preview can undo only stores, so it ends here.
    if (warp.grid.undo_log && callee.name != "vprintf")
        throw Fault{Outcome::timeout, {FindingKind::budget, ""}};
    const auto builtin = std::ranges::find(kBuiltins, callee.name, &Builtin::name);
    for (const unsigned lane : LanesOf{warp.lanes}) {
        if (builtin != std::end(kBuiltins)) {
            builtin->run({warp, call, lane});
        } else if (!call_device_runtime({warp, call, lane}, callee)) {
            std::string name = plain_name(callee.name);
            if (name.starts_with("__cudaCDP2")) name.replace(0, 10, "cuda");
            warp.fail(call, Outcome::unsupported,
                      {FindingKind::unsupported, "device_function", {{"function", name}}});
        }
    }
}

}  // namespace sim
