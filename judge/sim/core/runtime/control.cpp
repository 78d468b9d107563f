// The functions that judge/sim/control.py calls. Those that can refuse a request return the reason,
// or null on success.
#include <map>
#include <stdexcept>
#include <string>

#include "cost/counters.h"
#include "json.h"
#include "runtime/allocations.h"
#include "runtime/capture.h"
#include "runtime/modules.h"
#include "runtime/threads.h"
#include "trace/recorder.h"

using namespace sim;
using namespace sim::runtime;

namespace {

// Keeps the text alive until the judge's next request.
const char* reply(std::string text) { return (immortal<std::string>() = std::move(text)).c_str(); }

void add_location(Members& finding, const std::string& prefix, const Location& where) {
    finding.add(prefix + "file", where.line ? json_string(where.file) : "null");
    finding.add(prefix + "line", where.line ? std::to_string(where.line) : "null");
}

std::string offsets_json(std::span<void* const> frames) {
    Members offsets;
    for (uint64_t offset : offsets_in_module(frames)) offsets.add(std::to_string(offset));
    return offsets.array();
}

std::string findings_json() {
    Members all;
    for (const Finding& finding : state().device.findings().all()) {
        Members entry;
        entry.add("kind", json_string(name_of(finding.kind)));
        entry.add(
            "severity",
            json_string(is_warning(finding.kind) || finding.is_doubtful ? "warning" : "error"));
        entry.add("variant", json_string(finding.variant));
        entry.add("parameters", Value::object(finding.parameters).json());
        add_location(entry, "", finding.where);
        add_location(entry, "other_", finding.other);
        if (!finding.host_frames.empty())
            entry.add("host_calls", offsets_json(finding.host_frames));
        all.add(entry.object());
    }
    return all.array();
}

std::string from_host_json() {
    Members buffers;
    for (const Allocation* buffer : state().device.declared())
        if (buffer->role != Role::in)
            buffers.add(buffer->name, state().device.bytes_from_host(*buffer));
    return buffers.object();
}

// Null if every value is known. An input is listed only if some of its values are not.
std::string known_json() {
    const Device& device = state().device;
    bool any_unknown = device.totals().skipped_blocks != 0;
    Members buffers;
    for (const Allocation* buffer : device.declared()) {
        const auto ranges = device.known_bytes(*buffer);
        const bool whole = ranges.size() == 1 && ranges[0].second - ranges[0].first == buffer->size;
        any_unknown |= !whole;
        if (whole && buffer->role == Role::in) continue;
        Members list;
        for (const auto& [start, end] : ranges)
            list.add(Members().add(std::to_string(start)).add(std::to_string(end)).array());
        buffers.add(buffer->name, list.array());
    }
    return any_unknown ? buffers.object() : "null";
}

std::string techniques_json() {
    Members names;
    for (const std::string_view name : state().device.techniques()) names.add(json_string(name));
    if (state().streams_used.size() >= 2) names.add(json_string("streams"));
    if (state().ran_collective) names.add(json_string("collectives"));
    return names.array();
}

// The judge's own waits have no frame in the submission, and are left out.
std::string host_waits_json() {
    std::map<std::string, uint64_t> counts;
    for (const auto& [frames, count] : state().host_waits)
        if (!offsets_in_module(frames).empty()) counts[offsets_json(frames)] += count;
    Members all;
    for (const auto& [calls, count] : counts)
        all.add(Members().add("host_calls", calls).add("count", count).object());
    return all.array();
}

// Leaves the GPU idle and free of errors.
void settle() {
    abandon_captures();
    state().scheduler.drain();
    state().fault = this_thread().last_error = cudaSuccess;
    this_thread().gpu = 0;
}

}  // namespace

extern "C" {

const char* judge_sim_stage(const std::byte* image, uint64_t size) {
    const std::lock_guard guard(state().lock);
    try {
        stage({image, size});
        return nullptr;
    } catch (const std::exception& error) {
        return reply(error.what());
    }
}

const char* judge_sim_unsupported_instructions() {
    const std::lock_guard guard(state().lock);
    Members opcodes;
    if (staged())
        for (const std::string& opcode : state().device.unsupported_instructions(staged()))
            opcodes.add(json_string(opcode));
    return reply(opcodes.array());
}

const char* judge_sim_set_card(const char* property, const char* value) {
    const std::lock_guard guard(state().lock);
    if (state().gpu.set(property, value)) return nullptr;
    return reply(std::string("The GPU has no property ") + property + " that can be " + value);
}

uint64_t judge_sim_lend(void* host, uint64_t size, int is_written) {
    const std::lock_guard guard(state().lock);
    return lend(host, size, is_written);
}

const char* judge_sim_declare(uint64_t address, const char* name, uint64_t element_size, int role) {
    const std::lock_guard guard(state().lock);
    constexpr Role roles[] = {Role::in, Role::out, Role::inout};
    const Allocation* allocation = live_allocation_at(address);
    if (!allocation || allocation->address != address)
        return reply(std::string("No allocation starts where ") + name + " was declared");
    state().device.declare(address, name, element_size, roles[role]);
    return nullptr;
}

// A negative `sample_after` means that no block is skipped. A null `trace` means no trace.
void judge_sim_begin(int checks, uint64_t budget, int count, int threads, int rehearse,
                     uint64_t seed, int64_t sample_after, const trace::Bounds* trace) {
    const std::lock_guard guard(state().lock);
    settle();
    CallOptions options;
    options.checks = static_cast<Checks>(checks);
    options.seed = seed;
    if (sample_after >= 0) options.sample_after = sample_after;
    options.budget = budget;
    options.threads = threads;
    options.is_program = state().is_program;
    state().rehearsing = rehearse;
    state().recorder = trace ? std::make_shared<trace::Recorder>(*trace) : nullptr;
    state().counters =
        count || rehearse ? std::make_shared<cost::Counters>(state().device) : nullptr;
    options.observer = state().counters.get();
    if (trace) options.observer = state().recorder.get();
    state().device.begin_call(options);
    state().scheduler.checks_races = options.finds_races();
    state().scheduler.newest_first = options.checks != Checks::all;
    state().streams_used.clear();
    state().ran_collective = false;
    state().host_waits.clear();
    state().unawaited.reset();
    note_own_threads();
    state().in_call = true;
}

const char* judge_sim_end() {
    const std::lock_guard guard(state().lock);
    const size_t unfinished = state().scheduler.unfinished();
    state().scheduler.note_unawaited();
    // A GPU prints only when the host waits for it.
    if (state().is_program) state().device.drop_output();
    if (state().device.progress().interrupted) state().fault = cudaErrorLaunchTimeout;
    state().clock.stop();
    settle();
    state().device.end_call();
    state().in_call = state().rehearsing = false;
    const CallTotals& totals = state().device.totals();
    Members report;
    report.add("findings", findings_json());
    report.add("warp_instructions", totals.warp_instructions);
    report.add("thread_instructions", totals.thread_instructions);
    report.add("launches", totals.launches);
    report.add("host_read_bytes", totals.host_read_bytes);
    report.add("from_host", from_host_json());
    report.add("skipped_blocks", totals.skipped_blocks);
    report.add("unfinished_block", totals.unfinished_block);
    report.add("known", known_json());
    report.add("host_saw_unknown", std::string(totals.host_saw_unknown ? "true" : "false"));
    report.add("keeps_unknown", std::string(state().device.keeps_unknown() ? "true" : "false"));
    report.add("techniques", techniques_json());
    report.add("unfinished", unfinished);
    if (state().unawaited) report.add("unawaited", offsets_json(state().unawaited->frames));
    if (state().counters) report.add("counters", state().counters->json());
    if (state().counters) report.add("host_waits", host_waits_json());
    if (state().recorder) report.add("trace", state().recorder->json(state().device.findings()));
    return reply(report.object());
}

// These three are for a whole program. The first comes before `begin`, and `model` may be null.
void judge_sim_expect_program(ModelledClock::Model model, double issue_nanoseconds) {
    state().is_program = true;
    if (model) state().clock.start(model, issue_nanoseconds);
}

// Any thread may call the other two, even during a launch.
void judge_sim_interrupt() { state().device.progress().interrupted = true; }

const char* judge_sim_progress(uint64_t* numbers) {
    const Progress& progress = state().device.progress();
    numbers[0] = progress.launches, numbers[1] = progress.block, numbers[2] = progress.blocks;
    const Kernel* kernel = progress.kernel;
    return kernel ? kernel->name.c_str() : "";
}

double judge_sim_engine_seconds() { return state().device.engine_seconds(); }

}  // extern "C"
