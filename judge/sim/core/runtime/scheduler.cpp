#include "runtime/scheduler.h"

#include <algorithm>
#include <thread>

#include "cost/counters.h"
#include "runtime/allocations.h"
#include "runtime/idle_host.h"

namespace sim::runtime {
namespace {

// The time that events measure without the modelled clock. It is repeatable and grows with the
// work.
constexpr double kMsPerOperation = 2e-3, kMsPerWarpInstruction = 2.5e-8, kMsPerByte = 1e-8;

cudaError_t error_of(Outcome outcome) {
    switch (outcome) {
        case Outcome::ok:
            return cudaSuccess;
        case Outcome::illegal_address:
            return cudaErrorIllegalAddress;
        case Outcome::misaligned_address:
            return cudaErrorMisalignedAddress;
        case Outcome::assertion:
            return cudaErrorAssert;
        case Outcome::timeout:
            return cudaErrorLaunchTimeout;
        case Outcome::unsupported:
            return cudaErrorNotSupported;
        default:
            return cudaErrorLaunchFailure;
    }
}

template <class RowAction>
Outcome each_row(Extent extent, RowAction action) {
    for (uint64_t z = 0; z < extent.depth; ++z)
        for (uint64_t y = 0; y < extent.height; ++y)
            if (Outcome outcome = action(y, z); outcome != Outcome::ok) return outcome;
    return Outcome::ok;
}

void count_transfer(cost::Transfer kind, Extent extent) {
    if (state().counters) state().counters->transfer(kind, extent.bytes());
}

Outcome run_kernel(const Launch& launch) {
    if (!state().rehearsing) return state().device.run(launch);
    state().counters->rehearse(launch);
    return Outcome::ok;
}

Outcome run_copy(const CopyWork& copy, const Ordering& ordering) {
    const Blame blame(copy.site);
    const bool stays = state().device.is_device_address(copy.to.address) &&
                       state().device.is_device_address(copy.from.address);
    count_transfer(stays ? cost::Transfer::on_device : cost::Transfer::with_host, copy.extent);
    if (state().rehearsing) return Outcome::ok;
    return each_row(copy.extent, [&](uint64_t y, uint64_t z) {
        return state().device.copy(copy.to.row(y, z), copy.from.row(y, z), copy.extent.width,
                                   ordering, copy.api);
    });
}

Outcome run_fill(const FillWork& fill, const Ordering& ordering) {
    const Blame blame(fill.site);
    count_transfer(cost::Transfer::fill, fill.extent);
    if (state().rehearsing) return Outcome::ok;
    const bool uniform = fill.pattern == uint8_t(fill.pattern) * 0x01010101u;
    const uint64_t step = uniform ? fill.extent.width : 1;
    return each_row(fill.extent, [&](uint64_t y, uint64_t z) {
        Outcome outcome = Outcome::ok;
        for (uint64_t x = 0; x < fill.extent.width && outcome == Outcome::ok; x += step)
            outcome = state().device.fill(fill.to.row(y, z) + x, fill.pattern >> x % 4 * 8, step,
                                          ordering, fill.api);
        return outcome;
    });
}

// The race check sees neither of these, so they run as early as their dependencies allow.
bool runs_early(const Work& work) {
    return std::holds_alternative<HostWork>(work) || std::holds_alternative<ReleaseWork>(work);
}

}  // namespace

OperationId Scheduler::enqueue(Work work, OperationIds after, Issue issue) {
    while (window_.size() == kCapacity && unfinished()) drain();
    if (!unfinished()) {
        first_ += window_.size();
        window_.clear();
        finished_.clear();
        done_.reset();
    }
    std::erase_if(after, [&](OperationId id) { return is_done(id); });
    std::ranges::sort(after);
    Set ordered_before = done_;
    for (OperationId id : after) (ordered_before |= at(id).ordered_before).set(id - first_);
    issue.nanoseconds = state().clock.now();
    issue.host_thread = std::this_thread::get_id();
    window_.push_back({std::move(work), std::move(after), issue, ordered_before});
    return first_ + window_.size() - 1;
}

void Scheduler::complete(const OperationIds& targets) {
    note_wait();
    if (checks_races) check_pinned_sources();
    Set needed;
    for (OperationId id : targets)
        if (!is_done(id)) (needed |= at(id).ordered_before).set(id - first_);
    if (state().counters && needed.any()) ++state().host_waits[CallSite::here().frames];
    OperationIds order;
    for (size_t slot = window_.size(); slot--;)
        if (needed[slot] && (newest_first || runs_early(window_[slot].work)))
            order.push_back(first_ + slot);
    for (size_t slot = 0; slot < window_.size(); ++slot)
        if (needed[slot]) order.push_back(first_ + slot);
    for (OperationId id : order) finish(id);
    state().clock.catch_up();
}

void Scheduler::drain(std::optional<int> gpu) {
    OperationIds all;
    for (size_t slot = 0; slot < window_.size(); ++slot)
        if (!done_[slot] && (!gpu || window_[slot].issue.gpu == gpu)) all.push_back(first_ + slot);
    complete(all);
}

bool Scheduler::poll(const OperationIds& targets) {
    bool asked_before = false, pending = false;
    for (OperationId id : targets) {
        if (is_done(id)) continue;
        pending = true;
        asked_before |= std::exchange(at(id).polled, true);
    }
    if (asked_before) complete(targets);
    return asked_before || !pending;
}

void Scheduler::note_unawaited() const {
    for (size_t slot = 0; slot < window_.size() && !state().unawaited; ++slot) {
        if (done_[slot]) continue;
        const Work& work = window_[slot].work;
        if (auto* kernel = std::get_if<KernelWork>(&work)) state().unawaited = kernel->site;
        if (auto* copy = std::get_if<CopyWork>(&work);
            copy && place_of(copy->to.address) != Place::device)
            state().unawaited = copy->site;
    }
}

// Nothing has run since these copies were issued, so only the host can have changed their sources.
// That is allowed if a host function comes first, because it can hold the stream until the host is
// ready.
void Scheduler::check_pinned_sources() {
    Set host_functions;
    for (size_t slot = 0; slot < window_.size(); ++slot) {
        Operation& operation = window_[slot];
        host_functions[slot] = !done_[slot] && std::holds_alternative<HostWork>(operation.work);
        auto* copy = std::get_if<CopyWork>(&operation.work);
        if (!copy || !copy->source_hash) continue;
        const size_t at_the_call = *std::exchange(copy->source_hash, std::nullopt);
        if ((operation.ordered_before & host_functions).any() || copy->hash_source() == at_the_call)
            continue;
        const Blame blame(copy->site);
        state().device.findings().add({FindingKind::race, "pinned_source", {{"api", copy->api}}});
    }
}

void Scheduler::finish(OperationId id) {
    if (is_done(id)) return;
    OperationIds after =
        at(id).after;  // A copy: the window may move on while a host function runs.
    if (newest_first) std::ranges::reverse(after);
    for (OperationId earlier : after) finish(earlier);
    while (!is_done(id) && at(id).running) state().other_thread_acted.wait(state().lock);
    if (!is_done(id)) run(id - first_);
}

void Scheduler::run(size_t slot) {
    Operation& operation = window_[slot];
    Device& device = state().device;
    const uint64_t instructions_before = device.totals().warp_instructions;
    if (auto* host = std::get_if<HostWork>(&operation.work)) {
        operation.running = true;
        call_host(*host);
    } else if (auto* marker = std::get_if<Marker>(&operation.work)) {
        if (marker->reached_ms) *marker->reached_ms = clock_ms_;
    } else if (auto* release = std::get_if<ReleaseWork>(&operation.work)) {
        device.release(release->address);
    } else if (state().fault == cudaSuccess) {
        std::vector<uint64_t> concurrent;
        for (const Finished& earlier : finished_)
            if (!operation.ordered_before[earlier.slot]) concurrent.push_back(earlier.serial);
        finished_.push_back({slot, last_serial_ += Ordering::kSpacing});
        if (const uint64_t* stream = stream_number(operation.work); stream && *stream)
            state().streams_used.insert(*stream);
        run_on_device(operation.work, {last_serial_, concurrent});
        if (state().counters) count_command(slot);
        if (state().fault == cudaErrorLaunchTimeout) excuse_deadlock(slot);
    }
    state().clock.note(first_ + slot, operation.work, operation.after, operation.issue,
                       device.totals().warp_instructions - instructions_before);
    done_.set(slot);
}

void Scheduler::count_command(size_t slot) {
    Work& work = window_[slot].work;
    const uint64_t* stream = stream_number(work);
    if (!stream || std::holds_alternative<LibraryWork>(work)) return;
    cost::Command command{first_ + slot, *stream, {}, "kernel"};
    command.host_thread = window_[slot].issue.host_thread;
    if (state().counters->keeps_commands()) {
        for (const Finished& earlier : finished_)
            if (earlier.slot != slot && !window_[slot].ordered_before[earlier.slot])
                command.beside.push_back(first_ + earlier.slot);
    }
    if (const auto* copy = std::get_if<CopyWork>(&work)) {
        const Device& device = state().device;
        command.kind = !device.is_device_address(copy->to.address)    ? "to_host"
                       : device.is_device_address(copy->from.address) ? "on_device"
                                                                      : "to_device";
        command.bytes = copy->extent.bytes();
    } else if (const auto* fill = std::get_if<FillWork>(&work)) {
        command.kind = "fill";
        command.bytes = fill->extent.bytes();
    }
    state().counters->command(std::move(command));
}

// A GPU may run unordered work at the same time, which could end a wait that is endless here.
void Scheduler::excuse_deadlock(size_t slot) const {
    Findings& findings = state().device.findings();
    const auto stuck = std::ranges::find(findings.all(), FindingKind::deadlock, &Finding::kind);
    if (stuck == findings.all().end()) return;
    for (size_t other = 0; other < window_.size(); ++other) {
        const Operation& operation = window_[other];
        if (other == slot || done_[other] || operation.ordered_before[slot] ||
            std::holds_alternative<Marker>(operation.work))
            continue;
        return findings.add({FindingKind::unsupported, "waits_for_stream", {}, stuck->where});
    }
}

void Scheduler::call_host(const HostWork& work) {
    const cudaError_t status = state().fault;
    if (status != cudaSuccess && !work.runs_after_fault) return;
    state().lock.unlock();
    this_thread().in_host_function = true;
    work.function(status);
    this_thread().in_host_function = false;
    state().lock.lock();
    state().other_thread_acted.notify_all();
}

void Scheduler::run_on_device(Work& work, const Ordering& ordering) {
    Device& device = state().device;
    Outcome outcome = Outcome::ok;
    clock_ms_ += kMsPerOperation;
    if (auto* kernel = std::get_if<KernelWork>(&work)) {
        const uint64_t before = device.totals().warp_instructions;
        kernel->launch.parameters = kernel->parameters;
        kernel->launch.ordering = ordering;
        state().clock.preview(kernel->launch);
        outcome = run_kernel(kernel->launch);
        clock_ms_ += (device.totals().warp_instructions - before) * kMsPerWarpInstruction;
    } else if (auto* copy = std::get_if<CopyWork>(&work)) {
        outcome = run_copy(*copy, ordering);
        clock_ms_ += copy->extent.bytes() * kMsPerByte;
        copy->staging.reset();
    } else if (auto* fill = std::get_if<FillWork>(&work)) {
        outcome = run_fill(*fill, ordering);
    } else if (auto* library = std::get_if<LibraryWork>(&work)) {
        const Blame blame(library->site);
        outcome = device.compute(library->compute, ordering, library->api);
    }
    state().fault = error_of(outcome);
}

}  // namespace sim::runtime
