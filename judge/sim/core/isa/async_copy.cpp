// cp.async and mbarrier. A copy completes only when its thread waits for it. Until then, the bytes
// that it will write are undefined, so that a missing wait is found.
#include <algorithm>

#include "exec/grid.h"
#include "isa/lanewise.h"
#include "isa/memory_form.h"
#include "isa/table.h"

namespace sim {

struct AsyncCopies {
    static constexpr uint32_t kLargest = 16, kElement = 4;

    struct Copy {
        Access target;
        PerLane<uint32_t> group;
        std::byte bytes[kWarpSize * kLargest];
        Taint taints[kLargest / kElement];
    };

    std::vector<std::unique_ptr<Copy>> pending;
    PerLane<uint32_t> committed{};  // How many groups each lane has closed.
};

namespace {

AsyncCopies& copies_of(Warp& warp) {
    if (!warp.async_copies) warp.async_copies = std::make_shared<AsyncCopies>();
    return *warp.async_copies;
}

// How many bytes each lane reads. The rest of its target is filled with zeros.
uint32_t source_size(const Warp& warp, const Instruction& instruction, uint32_t size,
                     unsigned lane) {
    if (instruction.modifiers == 0) return size;
    const Operand& limit = instruction.source(3);
    if (limit.bits == 1) return has_lane(warp.predicate(limit), lane) ? 0 : size;
    return std::min(size, warp.row<uint32_t>(limit)[lane]);
}

void read_source(Warp& warp, const Instruction& instruction, AsyncCopies::Copy& copy) {
    const uint32_t size = copy.target.size;
    Access source(warp, instruction, instruction.source(1), Space::global, AccessKind::read, size);
    source.element_size = AsyncCopies::kElement;
    const LaneMask lanes = source.lanes;
    source.lanes &= lanes_where(
        [&](size_t lane) { return source_size(warp, instruction, size, lane) == size; });
    load(warp, source, copy.bytes, copy.taints);

    const LaneMask partial = lanes & ~source.lanes;
    source.size = source.element_size = 1;
    for (uint32_t offset = 0; partial && offset < size; ++offset) {
        source.lanes = partial & lanes_where([&](size_t lane) {
                           return offset < source_size(warp, instruction, size, lane);
                       });
        std::byte bytes[kWarpSize];
        Taint ignored;
        load(warp, source, bytes, &ignored);
        for (const unsigned lane : LanesOf{source.lanes})
            copy.bytes[lane * size + offset] = bytes[lane];
        all_lanes([&](size_t lane) { ++source.addresses[lane]; });
    }
}

// cp.async [shared], [global], size{, source size or a predicate that says to read nothing}
void start_copy(Warp& warp, const Instruction& instruction) {
    const uint32_t size = *warp.row<uint32_t>(instruction.source(2));
    if (size != 4 && size != 8 && size != AsyncCopies::kLargest) return;  // ptxas refuses these.
    AsyncCopies& copies = copies_of(warp);
    auto& copy = *copies.pending.emplace_back(new AsyncCopies::Copy{
        Access(warp, instruction, instruction.source(0), Space::shared, AccessKind::write, size),
        copies.committed,
        {},
        {}});
    copy.target.element_size = AsyncCopies::kElement;
    read_source(warp, instruction, copy);

    std::byte poison[sizeof copy.bytes];
    std::memset(poison, kPoison, sizeof poison);
    Taint in_flight[AsyncCopies::kLargest / AsyncCopies::kElement];
    if (warp.checked)
        std::ranges::fill(in_flight, Taint{kAllLanes, 0, copy_in_flight_origin(warp, instruction)});
    store(warp, copy.target, poison, in_flight);
    copy.target.observed = true;
}

// Completes each running lane's copies, except those in its newest `groups_to_leave` groups.
void land(Warp& warp, int64_t groups_to_leave) {
    AsyncCopies& copies = copies_of(warp);
    for (const auto& copy : copies.pending) {
        const LaneMask waiting = copy->target.lanes;
        copy->target.lanes &=
            warp.lanes & lanes_where([&](size_t lane) {
                return copy->group[lane] + groups_to_leave < copies.committed[lane];
            });
        store(warp, copy->target, copy->bytes, copy->taints);
        copy->target.lanes ^= waiting;
    }

    std::erase_if(copies.pending, [](const auto& copy) { return copy->target.lanes == 0; });
}

void commit(Warp& warp, const Instruction&) {
    AsyncCopies& copies = copies_of(warp);
    for (const unsigned lane : LanesOf{warp.lanes}) ++copies.committed[lane];
}

void wait_group(Warp& warp, const Instruction& instruction) {
    land(warp, *warp.row<uint32_t>(instruction.source(0)));
}
void wait_all(Warp& warp, const Instruction&) { land(warp, -1); }

// How this simulator lays out the opaque 64 bits of an mbarrier, and of the token that `arrive`
// gives.
struct Mbarrier {
    uint64_t pending : 20, expected : 20, phase : 24;
};

enum class MbarrierAction : uint8_t {
    init,
    inval,
    arrive,
    arrive_drop,
    test_wait,
    test_parity,
    await_copies
};

struct MbarrierForm {
    Space space;
    MbarrierAction action;
    uint16_t unused = 0;
};

struct MbarrierUpdate {
    MbarrierAction action;
    const uint32_t* counts;  // Null for one arrival.

    static uint64_t apply(const void* context, uint64_t old, unsigned lane) {
        const auto& [action, counts] = *static_cast<const MbarrierUpdate*>(context);
        const uint32_t count = counts ? counts[lane] : 1;
        if (action == MbarrierAction::init)
            return std::bit_cast<uint64_t>(Mbarrier{count, count, 0});
        if (action == MbarrierAction::inval || action == MbarrierAction::await_copies) return old;
        auto barrier = std::bit_cast<Mbarrier>(old);
        if (action == MbarrierAction::arrive_drop) barrier.expected -= count;
        barrier.pending -= count;
        if (barrier.pending == 0)
            barrier = {barrier.expected, barrier.expected, barrier.phase + 1u};
        return std::bit_cast<uint64_t>(barrier);
    }
};

void update_mbarrier(Warp& warp, const Instruction& instruction) {
    const auto form = std::bit_cast<MbarrierForm>(instruction.modifiers);
    if (instruction.opcode.starts_with("cp")) wait_all(warp, instruction);
    if (warp.checked) fence(warp, Scope::block);
    const MbarrierUpdate change{form.action, instruction.source_count() == 2
                                                 ? warp.row<uint32_t>(instruction.source(1))
                                                 : nullptr};
    const Access access(warp, instruction, instruction.source(0), form.space,
                        AccessKind::atomic_update, sizeof(Mbarrier));
    PerLane<uint64_t> tokens;
    update(warp, access, {MbarrierUpdate::apply, &change, {}, form.action == MbarrierAction::init},
           tokens);
    if (instruction.result_count) warp.write(instruction.result(), tokens);
}

void test_mbarrier(Warp& warp, const Instruction& instruction) {
    const auto form = std::bit_cast<MbarrierForm>(instruction.modifiers);
    PerLane<Mbarrier> barriers{};
    Taint ignored;
    load(warp,
         Access(warp, instruction, instruction.source(0), form.space, AccessKind::atomic_read,
                sizeof(Mbarrier)),
         &barriers, &ignored);
    const Operand& awaited = instruction.source(1);
    produce(warp, instruction.result(), [&](size_t lane) {
        if (form.action == MbarrierAction::test_parity)
            return ((barriers[lane].phase ^ warp.row<uint32_t>(awaited)[lane]) & 1) != 0;
        return barriers[lane].phase != Values<Mbarrier>(warp, awaited)[lane].phase;
    });
}

Binding bind_mbarrier(Opcode& op, MbarrierAction action) {
    MemoryForm{}.take_order(op);
    const Space space = take_space(op);
    const Instruction& instruction = op.instruction;
    if (!op.take("b64") || instruction.source_count() == 0 ||
        !is_address_in(instruction.source(0), space))
        return {};
    const unsigned address = instruction.source(0).bits;
    const auto modifiers = std::bit_cast<uint32_t>(MbarrierForm{space, action});
    if (action == MbarrierAction::test_wait || action == MbarrierAction::test_parity) {
        const bool suits =
            op.has_operands({1}, {address, action == MbarrierAction::test_wait ? 64u : 32u});
        return {suits ? test_mbarrier : nullptr, Flow::defined, modifiers};
    }
    const bool suits = op.has_operands({}, {address}) || op.has_operands({}, {address, 32}) ||
                       op.has_operands({64}, {address}) || op.has_operands({64}, {address, 32});
    return {suits ? update_mbarrier : nullptr, Flow::defined, modifiers};
}

uint32_t pending_count(Mbarrier token) { return token.pending; }

Binding decode_mbarrier(Opcode& op) {
    if (op.take("pending_count")) return op.take("b64") ? lanewise<pending_count>(op) : Binding{};
    op.ignore({"noComplete"});
    const int action = op.take_one_of({"init", "inval", "arrive", "arrive_drop", "test_wait"});
    if (action < 0) return {};
    return bind_mbarrier(
        op, op.take("parity") ? MbarrierAction::test_parity : static_cast<MbarrierAction>(action));
}

Binding decode_cp(Opcode& op) {
    if (!op.take("async")) return {};
    if (op.take("commit_group")) return {commit, Flow::manual};
    if (op.take("wait_all")) return {wait_all, Flow::manual};
    if (op.take("wait_group"))
        return {op.has_operands({}, {32}) ? wait_group : nullptr, Flow::manual};
    if (op.take("mbarrier") && op.take("arrive")) {
        return bind_mbarrier(
            op, op.take("noinc") ? MbarrierAction::arrive : MbarrierAction::await_copies);
    }
    ignore_cache_hints(op);
    const Instruction& instruction = op.instruction;
    const unsigned count = instruction.source_count() - op.take("L2::cache_hint");
    const bool suits = op.take_one_of({"shared", "shared::cta"}) >= 0 && op.take("global") &&
                       (count == 3 || count == 4) &&
                       is_address_in(instruction.source(0), Space::shared) &&
                       is_address_in(instruction.source(1), Space::global);
    return {suits ? start_copy : nullptr, Flow::manual, count == 4};
}

constexpr Row kRows[] = {{"cp", decode_cp}, {"mbarrier", decode_mbarrier}};

}  // namespace

const Family kAsyncCopyFamily = kRows;

}  // namespace sim
