// Reporting a bad address. Each `fail` function throws a Fault.
#pragma once

#include <string_view>

#include "findings.h"
#include "memory/access.h"

namespace sim {

struct Machine;

// The region that an address is in or was probably meant for; or null.
const Region* meant_region(Warp& warp, uint64_t address);
Culprit culprit_of(const Warp& warp, const Access& access, unsigned lane);

[[noreturn]] void fail_access(Warp& warp, const Access& access, unsigned lane);
[[noreturn]] void fail_constant_write(Warp& warp, const Access& access, const Span& span);
[[noreturn]] void fail_transfer(Machine& machine, uint64_t address, uint64_t size, bool writing,
                                std::string_view api);

}  // namespace sim
