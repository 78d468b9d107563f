// In a rehearsal, the start of a kernel's first block is run with the timed size's arguments. That
// shows a loop which only large inputs enter. The arrays are too small, so most trials soon fault.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "machine.h"
#include "observer.h"

namespace sim::cost {

inline bool closes_loop(const Instruction& instruction) {
    return instruction.step == Step::branch && instruction.destination <= &instruction;
}

class Trial final : public Observer {
  public:
    void begin_block(Block&) override {
        if (blocks_++) stop();
    }
    void issue(WarpId, const Instruction& instruction, LaneMask, LaneMask) override {
        issued.insert(instruction.site);
        if (closes_loop(instruction)) ++laps_[instruction.site];
        if (++instructions_ > kMostInstructions) stop();
    }

    // The site of the busiest loop, if the block ran for long.
    std::optional<uint32_t> long_loop() const {
        if (instructions_ < kLong || laps_.empty()) return {};
        return std::ranges::max_element(laps_, {}, [](auto& loop) { return loop.second; })->first;
    }

    std::set<uint32_t> issued;  // By site.

  private:
    static constexpr uint64_t kLong = 5'000, kMostInstructions = 20'000;

    [[noreturn]] static void stop() { throw Fault{Outcome::timeout, {FindingKind::budget, ""}}; }

    uint64_t blocks_ = 0, instructions_ = 0;
    std::map<uint32_t, uint64_t> laps_;
};

}  // namespace sim::cost
