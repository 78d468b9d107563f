#include "device.h"

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <mutex>
#include <tuple>

#include "exec/children.h"
#include "exec/grid.h"
#include "isa/table.h"
#include "memory/operands.h"
#include "memory/transfers.h"
#include "memory/undo_log.h"
#include "observer.h"
#include "program.h"
#include "sampling/unknown.h"

namespace sim {
namespace {

// Adds up the process's time between start and stop. Any thread may read it.
class Stopwatch {
  public:
    void start() {
        const std::lock_guard lock(mutex_);
        total_ -= now();
        running_ = true;
    }
    void stop() {
        const std::lock_guard lock(mutex_);
        total_ += now();
        running_ = false;
    }
    double seconds() const {
        const std::lock_guard lock(mutex_);
        return running_ ? total_ + now() : total_;
    }

  private:
    static double now() {
        timespec time;
        clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
        return time.tv_sec + time.tv_nsec * 1e-9;
    }

    mutable std::mutex mutex_;
    double total_ = 0;
    bool running_ = false;
};

template <class Operation>
Outcome attempt(Machine& machine, Operation operation) {
    try {
        operation();
        return Outcome::ok;
    } catch (Fault& fault) {
        machine.findings.add(std::move(fault.finding));
        return fault.outcome;
    } catch (const std::bad_alloc&) {
        machine.findings.add({FindingKind::unsupported, "simulator_memory"});
        return Outcome::unsupported;
    }
}

// Prepares the states for a new call. The numbers of origins are valid only within one call, and
// values that the host wrote before this call must not count against the solution.
void settle_states(Region& region) {
    if (region.host_visible() && !region.states.is_mixed()) return;
    region.states.transform([](ByteState state) {
        return state < kFirstOrigin ? kComputed : state == kUnknown ? kUnknown : kUnwritten;
    });
}

}  // namespace

bool Ordering::is_concurrent_with(uint64_t earlier) const {
    return std::ranges::binary_search(concurrent, earlier) ||
           std::ranges::binary_search(concurrent, earlier / kSpacing * kSpacing);
}

struct Device::State : Machine {
    std::vector<std::unique_ptr<Program>> programs;
    Stopwatch stopwatch;
};

Device::Device() : state_(std::make_unique<State>()) {}
Device::~Device() = default;

const Program* Device::load(std::span<const std::byte> image, int gpu, const Program* first) {
    Program& program = *state_->programs.emplace_back(std::make_unique<Program>());
    load_program(program, image, *state_, gpu, first);
    state_->techniques.watch(program);
    return &program;
}

const Kernel* Device::kernel(const Program* program, std::string_view name) const {
    const auto found = std::ranges::find(program->kernels, name, &Kernel::name);
    return found == program->kernels.end() ? nullptr : &*found;
}

const Allocation* Device::variable(const Program* program, std::string_view name) const {
    for (const auto& [mangled, allocation] : program->variables) {
        if (mangled == name) return allocation;
    }
    return nullptr;
}

std::vector<std::string> Device::unsupported_instructions(const Program* program) const {
    std::vector<std::string> opcodes;
    for (const Function& function : program->functions) {
        for (const Instruction& instruction : function.code) {
            if (!is_supported(instruction) &&
                std::ranges::count(opcodes, instruction.opcode) == 0) {
                opcodes.emplace_back(instruction.opcode);
            }
        }
    }
    return opcodes;
}

uint64_t Device::allocate(uint64_t size, MemoryKind kind, int gpu) {
    const Region* region = state_->memory.allocate(size, kind, gpu);
    return region ? region->address : 0;
}

uint64_t Device::lend(void* host, uint64_t size, bool is_written, int gpu) {
    const Region* region = state_->memory.lend(host, size, is_written, gpu);
    return region ? region->address : 0;
}

bool Device::pin(void* host, uint64_t size) { return state_->memory.pin(host, size) != nullptr; }
bool Device::release(uint64_t address) { return state_->memory.release(address); }
const Allocation* Device::find(uint64_t address) const { return state_->memory.nearest(address); }
bool Device::is_device_address(uint64_t address) const { return is_device_only(address); }
uint64_t Device::allocated_bytes(int gpu) const { return state_->memory.allocated_bytes(gpu); }
bool& Device::peer_access(int gpu, int peer) { return state_->memory.peer_access[gpu][peer]; }

uint64_t Device::add_texture(const Texture& texture) {
    return state_->textures.emplace(++state_->textures_made, texture).first->first;
}

void Device::remove_texture(uint64_t handle) { state_->textures.erase(handle); }

void Device::declare(uint64_t address, std::string name, uint32_t element_size, Role role) {
    Region* region = state_->memory.nearest(address);
    if (!region) return;
    region->name = std::move(name);
    region->element_size = element_size;
    region->role = role;
}

Outcome Device::copy(uint64_t to, uint64_t from, uint64_t size, const Ordering& ordering,
                     std::string_view api) {
    notice_unknown_copy(*state_, to, from, size);
    return attempt(*state_, [&] { copy_bytes(*state_, to, from, size, ordering, api); });
}

Outcome Device::fill(uint64_t to, uint8_t value, uint64_t size, const Ordering& ordering,
                     std::string_view api) {
    return attempt(*state_, [&] { fill_bytes(*state_, to, value, size, ordering, api); });
}

Outcome Device::compute(const std::function<void(Operands&)>& work, const Ordering& ordering,
                        std::string_view api) {
    state_->stopwatch.start();
    const Outcome outcome = attempt(*state_, [&] {
        Operands operands(*state_, ordering, api);
        work(operands);
    });
    state_->stopwatch.stop();
    return outcome;
}

Outcome Device::run(const Launch& launch) {
    State& machine = *state_;
    machine.stopwatch.start();
    for (Region* region : machine.memory.host_visible())
        notice_host_writes(*region, 0, region->size);
    const Outcome outcome = attempt(machine, [&] { Children::run(machine, launch); });
    machine.progress.kernel = nullptr;
    for (Region* region : machine.memory.host_visible()) {
        if (std::exchange(region->written, false)) remember_contents(*region, 0, region->size);
    }
    std::fflush(stdout);
    machine.stopwatch.stop();
    return outcome;
}

void Device::try_out(const Launch& launch, Observer& observer) {
    State& machine = *state_;
    const auto before = std::tuple(machine.options, machine.totals, machine.findings);
    machine.options.observer = &observer;
    Children unborn(machine);
    attempt(machine, [&] { Grid(machine, launch).run(); });
    std::tie(machine.options, machine.totals, machine.findings) = before;
}

uint64_t Device::preview(const Launch& launch, Observer& observer, uint64_t most) {
    State& machine = *state_;
    const auto before = std::tuple(machine.options, machine.totals, machine.findings);
    machine.options = {.checks = Checks::bounds, .budget = most, .observer = &observer};
    machine.totals = {};
    observer.begin_launch(launch);
    attempt(machine, [&] {
        UndoLog log;
        Grid grid(machine, launch);
        grid.undo_log = &log;
        grid.run_all();
    });
    observer.end_launch();
    const uint64_t instructions = machine.totals.warp_instructions;
    std::tie(machine.options, machine.totals, machine.findings) = before;
    return instructions;
}

void Device::drop_output() { state_->drops_output = true; }

void Device::begin_call(const CallOptions& options) {
    State& machine = *state_;
    machine.in_call = true;
    machine.options = options;
    machine.totals = {};
    machine.findings.restart();
    machine.sampling.spent.clear();
    machine.techniques.restart();
    machine.origins.clear();
    forget_accesses(machine);
    for (const auto& [address, region] : machine.memory.live()) settle_states(*region);
}

void Device::end_call() {
    report_undefined_outputs(*state_);
    state_->in_call = false;
    state_->options = {};
    state_->spare_snapshots.clear();
}

Findings& Device::findings() { return state_->findings; }
const CallTotals& Device::totals() const { return state_->totals; }

std::vector<const Allocation*> Device::declared() const {
    std::vector<const Allocation*> named;
    for (const auto& [address, region] : state_->memory.live()) {
        if (region->element_size) named.push_back(region.get());
    }
    return named;
}

bool Device::keeps_unknown() const {
    return std::ranges::any_of(state_->memory.live(), [](const auto& entry) {
        return !entry.second->element_size && entry.second->states.may_hold_unknown();
    });
}

uint64_t Device::bytes_from_host(const Allocation& allocation) const {
    Region* region = state_->memory.holding(allocation.address);
    if (!region) return 0;
    notice_host_writes(*region, 0, region->size);
    return region->states.count(0, region->size, kFromHost);
}

std::vector<std::pair<uint64_t, uint64_t>> Device::known_bytes(const Allocation& allocation) const {
    const Region* region = state_->memory.holding(allocation.address);
    if (!region || state_->totals.host_saw_unknown) return {};
    return known_ranges(*region);
}

std::vector<std::string_view> Device::techniques() const { return state_->techniques.names(); }

double Device::engine_seconds() const { return state_->stopwatch.seconds(); }
Progress& Device::progress() { return state_->progress; }

}  // namespace sim
