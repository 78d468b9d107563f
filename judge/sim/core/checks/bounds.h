// Reporting a bad address. Each of these functions throws a Fault.
#pragma once

#include <string_view>

#include "memory/access.h"

namespace sim {

struct Machine;

[[noreturn]] void fail_access(Warp& warp, const Access& access, unsigned lane);
[[noreturn]] void fail_constant_write(Warp& warp, const Access& access, const Span& span);
[[noreturn]] void fail_transfer(Machine& machine, uint64_t address, uint64_t size, bool writing,
                                std::string_view api);

}  // namespace sim
