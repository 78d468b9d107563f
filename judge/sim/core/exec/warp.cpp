// A warp's frames: starting, calling and returning.
#include "exec/warp.h"

#include <algorithm>

#include "checks/describe.h"
#include "exec/frame.h"
#include "exec/grid.h"
#include "observer.h"
#include "text.h"

namespace sim {
namespace {

// This is more than a real GPU allows by default: a stack of 1 KiB, and at least 8 bytes a call.
constexpr unsigned kDeepestCall = 1000;

void wipe_lanes(Region& region, LaneMask lanes) {
    if (lanes == kAllLanes) return region.wipe();
    for (const unsigned lane : LanesOf{lanes}) {
        std::memset(region.data + lane * region.lane_stride, kPoison, region.size);
        region.states.set(lane * region.lane_stride, region.size, kUnwritten);
    }
}

// Copies the call's arguments to the callee, or its results back. See Translator._call.
void pass(const Warp& warp, const Instruction& call, Frame& caller, Frame& callee, bool returning) {
    const auto& slots = returning ? callee.function.returns : callee.function.parameters;
    size_t index = 0;
    for (const Operand& operand : call.sources()) {
        if (operand.position != (returning ? 1 : 2) || index == slots.size()) continue;
        const Parameter& slot = slots[index++];
        Region *from = &caller.call_area, *to = &callee.call_area;
        uint32_t from_offset = *warp.row<uint32_t>(operand), to_offset = slot.offset;
        const uint32_t size = std::min<uint32_t>(slot.size, from->size - from_offset);
        if (returning) {
            std::swap(from, to);
            std::swap(from_offset, to_offset);
        }
        for (const unsigned lane : LanesOf{warp.lanes}) {
            const size_t source = lane * from->lane_stride + from_offset,
                         target = lane * to->lane_stride + to_offset;
            std::memcpy(to->data + target, from->data + source, size);
            if (warp.checked) to->states.copy(target, from->states, source, size);
        }
    }
}

uint64_t mix(uint64_t hash, const void* bytes, size_t size) {
    return hash * 0x9E3779B97F4A7C15 +
           std::hash<std::string_view>{}({static_cast<const char*>(bytes), size});
}

}  // namespace

Frame::Frame(const Function& function, unsigned depth, unsigned number)
    : function(function),
      depth(depth),
      rows(new PerLane<uint32_t>[function.rows]()),
      taints(new Taint[function.rows]),
      locals(Space::local, function.local_bytes, kWarpSize),
      call_area(Space::local, function.call_bytes, kWarpSize) {
    taints[kUndefinedSlot].undefined = kAllLanes;
    locals.address = kLocalBase + window_start(2 * number + 1);
    call_area.address = kLocalBase + window_start(2 * number + 2);
}

Warp::Warp(Block& block, unsigned index)
    : checked(block.grid.checked),
      grid(block.grid),
      block(block),
      index(index),
      observed_(grid.observer != nullptr) {
    const Constant* constants = grid.launch.kernel->program->constants.data();
    auto* bytes = reinterpret_cast<std::byte*>(const_cast<Constant*>(constants));
    banks_[0][static_cast<size_t>(Bank::constants)] = bytes;
    banks_[1][static_cast<size_t>(Bank::constants)] = bytes ? bytes + kRowBytes : nullptr;
}

Warp::~Warp() = default;

void Warp::write(const Operand& result, const PerLane<uint32_t>& values) {
    merge(row<uint32_t>(result), values.data(), lanes);
}

void Warp::write(const Operand& result, const PerLane<uint64_t>& values) {
    merge(row<uint64_t>(result), values.data(), lanes);
}

void Warp::start() {
    const uint64_t threads = grid.launch.block.volume() - index * kWarpSize;
    alive = threads >= kWarpSize ? kAllLanes : kLaneBit[threads] - 1;
    serial = block.first_serial + index;
    arrived = false;
    arrival = {};
    if (checked) clock.restart();
    async_copies.reset();
    if (frames_.empty()) {
        use_frame(frame_for(*grid.launch.kernel->entry, 0));
        // A checked run repeats them with the same results, so it can turn fast at any point.
        if (!grid.checked && !observed_) compute_invariants();
    }
    Frame& frame = *frames_.front();
    enter_frame(frame, kAllLanes);
    paths_[0] = {alive, Path::State::ready, &frame, frame.function.code.data()};
    path_count_ = 1;
}

// This object serves as the same warp of many blocks, and the results stay in its registers.
void Warp::compute_invariants() {
    for (const Instruction* instruction : frame_->function.invariants) {
        lanes = kAllLanes;
        instruction->run(*this, *instruction);
    }
}

Frame& Warp::frame_for(const Function& function, unsigned depth) {
    for (const auto& frame : frames_) {
        if (frame->depth == depth && &frame->function == &function) return *frame;
    }
    return *frames_.emplace_back(std::make_unique<Frame>(function, depth, frames_.size()));
}

void Warp::enter_frame(Frame& frame, LaneMask entering) {
    for (const UnsetRegister& unset : frame.function.unset) {
        frame.taints[unset.row].assign({.undefined = kAllLanes}, entering);
        uint32_t* words = frame.rows[unset.row].data();
        if (unset.bits == 1) {
            *words |= entering;
        } else if (unset.bits == 64) {
            auto* wide = reinterpret_cast<uint64_t*>(words);
            all_lanes([&](size_t lane) { wide[lane] |= -uint64_t{has_lane(entering, lane)}; });
        } else {
            all_lanes([&](size_t lane) { words[lane] |= -uint32_t{has_lane(entering, lane)}; });
        }
    }
    if (frame.function.local_bytes) wipe_lanes(frame.locals, entering);
    if (frame.function.call_bytes) wipe_lanes(frame.call_area, entering);
}

void Warp::use_frame(Frame& frame) {
    frame_ = &frame;
    taints_ = frame.taints.get();
    auto* bytes = reinterpret_cast<std::byte*>(frame.rows.get());
    banks_[0][static_cast<size_t>(Bank::registers)] =
        banks_[1][static_cast<size_t>(Bank::registers)] = bytes;
}

void Warp::call(const Instruction& instruction, const Function& callee) {
    if (frame_->depth == kDeepestCall || 2 * frames_.size() + 2 >= kWindows) {
        fail(instruction, Outcome::illegal_address,
             {FindingKind::stack_overflow,
              "recursion",
              {{"thread", thread_name(*this, first_lane(lanes))},
               {"depth", frame_->depth},
               {"function", plain_name(callee.name)}}});
    }
    Frame& frame = frame_for(callee, frame_->depth + 1);
    enter_frame(frame, lanes);
    pass(*this, instruction, *frame_, frame, false);
    for (const unsigned lane : LanesOf{lanes}) frame.callers[lane] = {&instruction, frame_};
    current_.lanes &= ~lanes;
    park({lanes, Path::State::ready, &frame, callee.code.data()});
}

void Warp::leave_function() {
    if (frame_->depth == 0) return exit_lanes();
    current_.lanes &= ~lanes;
    for (LaneMask rest = lanes; rest; rest &= ~lanes) {
        const Frame::Caller caller = frame_->callers[first_lane(rest)];
        lanes = 0;
        for (const unsigned lane : LanesOf{rest})
            lanes |= LaneMask{frame_->callers[lane] == caller} << lane;
        pass(*this, *caller.call, *caller.frame, *frame_, true);
        park({lanes, Path::State::ready, caller.frame, caller.call + 1});
    }
}

void Warp::exit_lanes() {
    current_.lanes &= ~lanes;
    alive &= ~lanes;
    ++grid.changes;
    if (path_count_) resolve_collectives();
}

const Location& Warp::location_of(const Instruction& instruction) const {
    const Location* location = instruction.location;
    const unsigned lane = first_lane(lanes ? lanes : 1);
    for (const Frame* frame = frame_; !location->line && frame && frame->callers[lane].call;) {
        location = frame->callers[lane].call->location;
        frame = frame->callers[lane].frame;
    }
    return *location;
}

void Warp::fail(const Instruction& instruction, Outcome outcome, Finding finding) const {
    finding.where = location_of(instruction);
    // If no line is known, the kernel's name says where it happened.
    const Value kernel =
        phrase("sim_place", "kernel", {{"name", plain_name(grid.launch.kernel->name)}});
    finding.parameters.push_back({"in_kernel", finding.where.line ? Value() : kernel});
    throw Fault{outcome, std::move(finding)};
}

Region* Warp::local_region(uint32_t window) const {
    const uint32_t number = (window - 1) / 2;
    if (number >= frames_.size()) return nullptr;
    return window % 2 ? &frames_[number]->locals : &frames_[number]->call_area;
}

WarpId Warp::id() const { return {block.index, index}; }

uint64_t Warp::fingerprint() const {
    uint64_t hash = 0;
    for (const Path& path : paths()) {
        const uint64_t place[] = {path.lanes, reinterpret_cast<uint64_t>(path.frame),
                                  path.next->site};
        hash += mix(0, place, sizeof place);
    }
    for (const auto& frame : frames_)
        hash = mix(hash, frame->rows.get(), frame->function.rows * kRowBytes);
    return hash;
}

}  // namespace sim
