// Which techniques a call really used.
//
// Until a technique has been seen, each instruction that could show it gets a handler that watches
// for it. Then the instructions get their own handlers back, so the watching costs almost nothing.
#pragma once

#include <atomic>
#include <string_view>
#include <vector>

#include "instruction.h"

namespace sim {

struct Program;

class Techniques {
  public:
    void watch(Program& program);
    // Forgets what was seen.
    void restart();
    // A kernel that another kernel launched is about to run.
    void note_child_launch();
    std::vector<std::string_view> names() const;

  private:
    struct Watched {
        Instruction* instruction;
        Handler run, fast;  // Its own handlers.
        unsigned signs;     // Those that it could show.
    };

    template <Handler Watched::* kOwn>
    static void run_watched(Warp& warp, const Instruction& instruction);

    std::vector<Watched> watched_;  // In the order of their sites.
    std::atomic<unsigned> seen_ = 0;
};

}  // namespace sim
