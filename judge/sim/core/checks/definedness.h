// Following values that nothing wrote, and values from the host, through registers and memory.
//
// Loading, copying and computing with an undefined value is fine. It is reported once it is
// used in an address or is left in an output. For branches, see undefined_branch.h. A value that is
// only partly undefined, such as a struct with its padding, counts as defined.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "checks/taint.h"
#include "findings.h"
#include "memory/access.h"

namespace sim {

struct Machine;

enum class OriginKind : uint8_t { unset_register, unwritten_memory, absent_lane, copy_in_flight };

// Where an undefined value first appeared.
struct Origin {
    OriginKind kind;
    const Location* location;
    const char* variant;  // Of the finding that reports it.
    Fields parameters;
    std::optional<Culprit> read = {};  // Of unwritten memory.
    bool reported = false;
};

// The origins of one call, numbered so that a ByteState can name one.
class Origins {
  public:
    uint32_t find(OriginKind kind, const Location* location) const;  // 0 if there is none.
    uint32_t add(Origin origin);
    Origin& at(uint32_t number);
    bool empty() const { return known_.empty(); }
    void clear() { known_.clear(); }

  private:
    std::vector<Origin> known_;
};

// Sets the taints of the results for `warp.lanes`. Called before the handler runs.
void propagate(Warp& warp, const Instruction& instruction);

// For `size` bytes at `offset` within each lane's part of the span.
Taint read_taint(Warp& warp, const Access& access, const Span& span, uint32_t offset,
                 uint32_t size);
void write_taint(Warp& warp, const Access& access, const Span& span, uint32_t offset, uint32_t size,
                 const Taint& taint);

// The origin of a taint. An unset register gets one at the first instruction that does more than
// move it.
uint32_t named_origin(Warp& warp, const Instruction& instruction, const Taint& taint);
// The origins of a value shuffled from a lane that takes no part, and of one still being copied.
uint32_t absent_lane_origin(Warp& warp, const Instruction& instruction, unsigned lane,
                            unsigned from);
uint32_t copy_in_flight_origin(Warp& warp, const Instruction& instruction);

enum class Use : uint8_t { address, branch };

// Reports an operand that is undefined in some of `warp.lanes`. Returns false, with no report, if
// the use is inside a library's own kernel.
bool report_use(Warp& warp, const Instruction& instruction, const Operand& operand, Use use);
void report_undefined_outputs(Machine& machine);
// For bytes that go to the host. It may never use them, so this is only a warning.
void report_undefined_copy(Machine& machine, const Region& region, uint64_t offset, uint64_t size);

}  // namespace sim
