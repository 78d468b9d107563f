#include "runtime/clock.h"

#include <chrono>
#include <utility>

#include "cost/counters.h"
#include "runtime/allocations.h"

namespace sim::runtime {
namespace {

constexpr uint64_t kPreviewInstructions = 400'000;
// After this many previews of a kernel, launches that differ only in their arguments share one.
constexpr uint64_t kPreviewsWithArguments = 32;

int64_t real_nanoseconds() { return std::chrono::steady_clock::now().time_since_epoch().count(); }

std::string describe_copy(Members& all, const CopyWork& copy) {
    const Allocation *to = live_allocation_at(copy.to.address),
                     *from = live_allocation_at(copy.from.address);
    const auto on_host = [](const Allocation* side) {
        return !side || side->kind == MemoryKind::pinned;
    };
    all.add("bytes", copy.extent.bytes())
        .add("pageable", std::string(to && from ? "false" : "true"));
    if (on_host(to)) return on_host(from) ? "on_host" : "to_host";
    return on_host(from) ? "to_device" : to->gpu == from->gpu ? "on_device" : "to_peer";
}

}  // namespace

void RuntimeLock::lock() {
    mutex_.lock();
    if (!is_timed_) return;
    const std::lock_guard guard(times_mutex_);
    free_before_ += real_nanoseconds() - std::exchange(free_since_, 0);
}

void RuntimeLock::unlock() {
    if (is_timed_) {
        const std::lock_guard guard(times_mutex_);
        free_since_ = real_nanoseconds();
    }
    mutex_.unlock();
}

void RuntimeLock::start_timing() {
    const std::lock_guard guard(*this);
    is_timed_ = true;
}

int64_t RuntimeLock::free_nanoseconds() const {
    const std::lock_guard guard(times_mutex_);
    return free_before_ + (free_since_ ? real_nanoseconds() - free_since_ : 0);
}

void ModelledClock::start(Model model, double issue_nanoseconds) {
    model_ = model, issue_nanoseconds_ = issue_nanoseconds;
    state().lock.start_timing();
    cost::host_work::replace_clocks(
        [] { return state().lock.free_nanoseconds() + int64_t(state().clock.now()); });
}

void ModelledClock::preview(const Launch& launch) {
    if (!model_) return;
    const auto bytes_of = [](const auto& value) {
        return std::string(reinterpret_cast<const char*>(&value), sizeof value);
    };
    std::string shape =
        bytes_of(launch.grid) + bytes_of(launch.block) + bytes_of(launch.dynamic_shared_bytes);
    uint64_t& made = previews_of_kernel_[launch.kernel];
    if (made < kPreviewsWithArguments)
        shape.append(reinterpret_cast<const char*>(launch.parameters.data()),
                     launch.parameters.size());
    const auto [entry, is_new] = previews_.try_emplace({launch.kernel, shape}, previews_.size());
    last_preview_ = entry->second;
    if (!is_new) return;
    ++made;
    Device& device = state().device;
    const auto counters = std::make_unique<cost::Counters>(device);
    Members preview;
    preview.add("warp_instructions", device.preview(launch, *counters, kPreviewInstructions));
    preview.add("allocated_bytes", device.allocated_bytes(launch.gpu));
    new_previews_.add(preview.add("counters", counters->json()).object());
}

void ModelledClock::note(OperationId id, Work& work, const OperationIds& after, Issue issue,
                         uint64_t instructions) {
    if (!model_) return;
    Members all, earlier;
    for (const OperationId other : after) earlier.add(std::to_string(other));
    all.add("id", id).add("after", earlier.array()).add("gpu", issue.gpu);
    all.add("issued", uint64_t(issue.nanoseconds));
    all.add("in_graph", std::string(issue.in_graph ? "true" : "false"));
    std::string kind = "marker";
    if (state().fault != cudaSuccess) {
        // It did not run to its end, if at all.
    } else if (std::holds_alternative<KernelWork>(work)) {
        kind = "kernel";
        all.add("preview", last_preview_).add("warp_instructions", instructions);
    } else if (const auto* copy = std::get_if<CopyWork>(&work)) {
        kind = describe_copy(all, *copy);
    } else if (const auto* fill = std::get_if<FillWork>(&work)) {
        kind = "fill";
        all.add("bytes", fill->extent.bytes());
    } else if (const auto* library = std::get_if<LibraryWork>(&work)) {
        kind = "library";
        all.add("name", json_string(library->api)).add("unit", json_string(library->demand.unit));
        all.add("bytes", library->demand.bytes).add("flops", library->demand.flops);
    }
    const auto* marker = std::get_if<Marker>(&work);
    noted_[id] = {all.add("kind", json_string(kind)).object(),
                  marker ? marker->reached_ms : nullptr};
}

void ModelledClock::catch_up() {
    if (noted_.empty() || !model_) return;
    Members operations, all;
    for (const auto& [id, noted] : noted_) operations.add(noted.json);
    all.add("previews", std::exchange(new_previews_, {}).array());
    std::vector<double> ends(noted_.size());
    model_(all.add("operations", operations.array()).object().c_str(), ends.data());
    const double* end = ends.data();
    for (const auto& [id, noted] : std::exchange(noted_, {})) {
        if (noted.reached_ms) *noted.reached_ms = *end / 1e6;
        now_ = std::max<double>(now_, *end++);
    }
}

}  // namespace sim::runtime
