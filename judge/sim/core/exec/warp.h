// A warp: its registers as a handler sees them, and the paths that its lanes are on.
#pragma once

#include <cstring>
#include <memory>
#include <type_traits>
#include <vector>

#include "checks/happens_before.h"
#include "checks/taint.h"
#include "checks/warp_checks.h"
#include "instruction.h"
#include "lanes.h"

namespace sim {

class Block;
class Grid;
enum class Outcome : uint8_t;
struct AsyncCopies;
struct Finding;
struct Frame;
struct Function;
struct Region;
struct WarpId;

// The word in which a register holds a T. A narrower type is in the low bits of 32.
template <class T>
using WordOf = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;

// Lanes that are at the same instruction of the same frame.
struct Path {
    enum class State : uint8_t { ready, yielded, at_collective, at_barrier };

    LaneMask lanes = 0;
    State state = State::ready;
    Frame* frame = nullptr;
    const Instruction* next = nullptr;  // Or the instruction at which it waits.
};

// The operands with which a warp arrives at a barrier of the block.
struct Arrival {
    uint32_t barrier = 0;
    uint32_t threads = 0;  // 0 means all threads that have not exited.
    LaneMask votes = 0;
};

class Warp {
  public:
    Warp(Block& block, unsigned index);
    ~Warp();

    // Registers, for handlers.

    template <class T>
    WordOf<T>* row(const Operand& operand) const {
        return reinterpret_cast<WordOf<T>*>(
            banks_[sizeof(T) == 8][static_cast<size_t>(operand.bank)] + operand.offset);
    }
    // The same for a result, which is always a register.
    template <class T>
    WordOf<T>* result_row(const Operand& result) const {
        return reinterpret_cast<WordOf<T>*>(registers() + result.offset);
    }
    LaneMask predicate(const Operand& operand) const {
        const uint32_t word = *row<uint32_t>(operand);
        const LaneMask value = operand.bank == Bank::constants ? -LaneMask{word != 0} : word;
        return operand.negated ? ~value : value;
    }
    // These change only `lanes`.
    void write(const Operand& result, const PerLane<uint32_t>& values);
    void write(const Operand& result, const PerLane<uint64_t>& values);
    void write_predicate(const Operand& result, LaneMask value) {
        uint32_t& word = *result_row<uint32_t>(result);
        word = merge(word, value, lanes);
    }
    // A row in which a handler can prepare a result for `write_spare`.
    template <class Word>
    Word* spare() {
        return reinterpret_cast<Word*>(&spare_);
    }
    template <class Word>
    void write_spare(const Operand& result) {
        write(result, reinterpret_cast<const PerLane<Word>&>(spare_));
    }
    Taint& taint(const Operand& operand) const { return taints_[operand.slot]; }

    // Control, for handlers whose Step is `control`. Each moves `lanes` off the current path.

    void call(const Instruction& instruction, const Function& callee);
    void leave_function();
    void exit_lanes();
    void wait_at_barrier(const Instruction& instruction, const Arrival& arrival);

    // Ends the launch with a finding at the instruction's line.
    [[noreturn]] void fail(const Instruction& instruction, Outcome outcome, Finding finding) const;
    // The instruction's line. Inside a library's function, it is the line of the learner's call.
    const Location& location_of(const Instruction& instruction) const;
    Frame& frame() const { return *frame_; }
    Region* local_region(uint32_t window) const;
    WarpId id() const;

    // Scheduling, for the block.

    void start();
    // Runs until every lane has exited, waits at a barrier or has given way to other warps.
    void run();
    // The same for a block whose warps are in step; see converged.h. If all lanes reach a simple
    // barrier, it moves them past it and returns the barrier. `return_to_barrier` undoes that move.
    const Instruction* run_past_barrier();
    void return_to_barrier();
    bool can_run() const { return alive != 0 && !arrived; }
    // Lets the lanes that wait at a barrier continue. Lanes at a bar.red get its result.
    void pass_barrier(uint32_t votes, uint32_t threads);
    std::span<const Path> paths() const { return {paths_, path_count_}; }
    // A hash of every lane's position in the code and of its registers.
    uint64_t fingerprint() const;

    LaneMask lanes = 0;  // The lanes that run the current instruction.
    LaneMask alive = 0;  // The lanes that exist and have not exited.
    // Whether races and undefined values are being looked for. It can turn false at any
    // instruction; see Block::stop_checks.
    bool checked;
    Grid& grid;
    Block& block;
    const unsigned index;  // In its block.
    uint32_t serial = 0;   // Among all the warps of the call.
    bool arrived = false;  // All its lanes wait at a barrier.
    Arrival arrival;
    WarpClock clock;
    WarpChecks checks;
    std::shared_ptr<AsyncCopies> async_copies;

  private:
    std::byte* registers() const { return banks_[0][static_cast<size_t>(Bank::registers)]; }
    bool is_fast() const { return !checked && !observed_; }  // See Instruction::fast.

    // converged.h
    enum class Stop : uint8_t { exited, past_barrier, other };
    void begin_round();
    LaneMask enabled(const Instruction& instruction, LaneMask active) const;
    const Instruction* run_plain(const Instruction* at, const Instruction* end, LaneMask active);
    void count(const Instruction* start, const Instruction* end, LaneMask active);
    bool is_converged() const;
    Stop run_converged();

    // scheduler.cpp
    void finish_run();
    void wake_paths();
    bool pick_path();
    template <bool kInstrumented>
    void run_path();
    void instrument(const Instruction& instruction);
    void follow_branch(const Instruction& branch);
    bool should_yield(const Instruction& back_edge);
    void park(Path path);
    void leave_path(Path::State state, const Instruction* next);

    // collectives.cpp
    void reach_collective(const Instruction& instruction);
    void resolve_collectives();
    void run_collective(const Instruction& instruction);
    void run_scattered(std::span<const Path> parts);
    [[noreturn]] void fail_collective(const Path& waiting);

    // warp.cpp
    Frame& frame_for(const Function& function, unsigned depth);
    void enter_frame(Frame& frame, LaneMask entering);
    void use_frame(Frame& frame);
    void compute_invariants();

    std::byte* banks_[2][2] = {};  // [wide][Bank]
    Taint* taints_ = nullptr;
    Frame* frame_ = nullptr;

    const bool observed_;
    Path current_;
    const Instruction* rejoin_ = nullptr;  // Where the next ready path of this frame waits.
    unsigned path_count_ = 0;
    int patience_ = 0;
    unsigned idle_spins_ = 0;
    uint64_t signals_seen_ = 0, signals_at_start_ = 0;
    Path paths_[kWarpSize];  // All but the current one.
    PerLane<LaneMask> member_masks_;
    PerLane<uint64_t> spare_;
    std::vector<std::unique_ptr<Frame>> frames_;
};

}  // namespace sim
