// What the checks have found during one call of the submission.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fields.h"

namespace sim {

enum class FindingKind : uint8_t {
    out_of_bounds,
    misaligned,
    use_after_free,
    host_pointer,
    bad_free,
    uninitialized,
    race,
    warp_hazard,
    same_value_write,
    barrier_divergence,
    bad_mask,
    assertion,
    trap,
    stack_overflow,
    deadlock,
    budget,
    unsupported,
    wrong_device,
    collective,
    failed_call,
    unawaited,
};

std::string_view name_of(FindingKind kind);
bool is_warning(FindingKind kind);

// A line of the learner's source. Line 0 means that it is unknown.
struct Location {
    std::string file;
    uint32_t line = 0;

    bool operator==(const Location&) const = default;
};

struct Instruction;
enum class AccessKind : uint8_t;

// One thread's access that a finding is about. The trace marks it.
struct Culprit {
    uint32_t warp;  // Its serial number within the call.
    uint32_t time;  // On its block's clock.
    unsigned lane;
    const Instruction* instruction;
    AccessKind kind;
    uint64_t address;
};

struct Finding {
    FindingKind kind;
    std::string_view variant;  // With the kind, it selects the template.
    Fields parameters = {};
    Location where = {};
    Location other = {};                  // The second access of a race.
    std::vector<void*> host_frames = {};  // The call stack, if a runtime call caused it.
    bool within_warp = false;             // Both accesses of the race are by lanes of one warp.
    std::vector<Culprit> culprits = {};
    bool is_doubtful = false;  // A warning, although its kind is an error.
};

// Keeps the first finding of each kind at each place, and only a few in all.
class Findings {
  public:
    void add(Finding finding);
    // Ignores the findings that are added from now on.
    void close() { closed_ = true; }
    void restart() {
        kept_.clear();
        closed_ = false;
    }
    const std::vector<Finding>& all() const { return kept_; }

    std::span<void* const> host_frames;  // Given to each finding that is added.

  private:
    std::vector<Finding> kept_;
    bool closed_ = false;
};

}  // namespace sim
