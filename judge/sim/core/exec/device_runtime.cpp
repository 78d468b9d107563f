#include "exec/device_runtime.h"

#include <algorithm>
#include <cstring>

#include <driver_types.h>

#include "checks/describe.h"
#include "exec/builtins.h"
#include "exec/children.h"
#include "exec/grid.h"
#include "text.h"

namespace sim {
namespace {

constexpr std::string_view kRuntimePrefix = "__cudaCDP2";

class RuntimeCall {
  public:
    explicit RuntimeCall(const Invocation& invocation)
        : call_(invocation),
          grid_(invocation.warp.grid),
          children_(*grid_.machine.children),
          block_(invocation.warp.block.index),
          thread_(invocation.warp.index * kWarpSize + invocation.lane) {}

    // False if there is no such call.
    bool run(std::string_view name) {
        if (name == "GetParameterBufferV2") {
            call_.give(prepare_launch());
        } else if (name == "GetLastError" || name == "PeekAtLastError") {
            const auto found = children_.last_errors.find({block_, thread_});
            if (found == children_.last_errors.end()) return call_.give(0), true;
            call_.give(found->second);
            if (name == "GetLastError") children_.last_errors.erase(found);
        } else if (name == "GetErrorString" || name == "GetErrorName") {
            const DeviceRuntime& runtime = *grid_.launch.runtime;
            const auto words = name == "GetErrorName" ? runtime.error_name : runtime.error_string;
            call_.give(copy_of(words(call_.argument<int>(0))));
        } else if (const std::optional<int> status = with_status(name)) {
            call_.give(noted(*status));
        } else {
            return false;
        }
        return true;
    }

  private:
    std::optional<int> with_status(std::string_view name) {
        const uint64_t first = call_.argument(0), second = call_.argument(1);
        if (name == "LaunchDeviceV2") return launch(first, second);
        if (name == "StreamCreateWithFlags")
            return create(call_.argument<unsigned>(1) <= cudaStreamNonBlocking);
        if (name == "EventCreateWithFlags")
            return create(call_.argument<unsigned>(1) == cudaEventDisableTiming);
        if (name == "StreamDestroy" || name == "EventDestroy") return check_handle(first);
        if (name == "StreamWaitEvent") return queue({}, first, second);
        if (name == "EventRecord" || name == "EventRecordWithFlags") {
            children_.record(first, second, block_, thread_);
            return check_handle(std::max(first, second));
        }
        if (name == "MemcpyAsync") {
            const Children::ChildCopy copy{global(first), global(second), call_.argument(2)};
            return queue(copy, call_.argument(4));
        }
        // MemsetAsync is left out: on an H200 with CUDA 13.0 it reports success, and fills nothing.
        if (name == "Malloc") {
            const uint64_t address = heap_allocate(grid_, second);
            return answer(address), address ? cudaSuccess : cudaErrorMemoryAllocation;
        }
        if (name == "Free") return heap_free(call_), cudaSuccess;
        if (name == "GetDevice") return answer(grid_.launch.gpu);
        if (name == "GetDeviceCount") return answer(grid_.launch.runtime->gpu_count());
        return {};
    }

    int noted(int status) {
        if (status) children_.last_errors[{block_, thread_}] = status;
        return status;
    }

    int answer(auto value) {
        call_.store_at(call_.argument(0), value);
        return cudaSuccess;
    }

    int create(bool has_right_flags) {
        return has_right_flags ? answer(children_.new_handle()) : cudaErrorInvalidValue;
    }

    int check_handle(uint64_t handle) const {
        return children_.knows(handle) ? cudaSuccess : cudaErrorInvalidResourceHandle;
    }

    int queue(Children::Work work, uint64_t stream, uint64_t event = 0) {
        if (const int error = check_handle(std::max(stream, event))) return error;
        children_.add(std::move(work), stream, block_, thread_, event);
        return cudaSuccess;
    }

    [[noreturn]] void fail(FindingKind kind, const char* variant, Fields fields = {}) const {
        fields.push_back({"thread", thread_name(call_.warp, call_.lane)});
        call_.warp.fail(call_.call, Outcome::illegal_address, {kind, variant, std::move(fields)});
    }

    // A copy could otherwise reach the host's own memory.
    uint64_t global(uint64_t address) const {
        if (!grid_.machine.memory.nearest(address))
            fail(FindingKind::host_pointer, "in_child_copy");
        return address;
    }

    uint64_t copy_of(const char* words) {
        uint64_t& address = grid_.machine.strings[words];
        if (address) return address;
        const size_t size = std::strlen(words) + 1;
        Region* region = grid_.machine.memory.allocate(size, MemoryKind::managed, 0);
        if (!region) throw std::bad_alloc();
        std::memcpy(region->data, words, size);
        return address = region->address;
    }

    // The kernel stores the arguments in the buffer that this returns, and then calls `launch`.
    uint64_t prepare_launch() {
        const Program& program = *grid_.launch.kernel->program;
        const uint64_t number = (call_.argument(0) - kCodeBase) / kFunctionSpacing;
        const auto kernel = std::ranges::find_if(program.kernels, [&](const Kernel& each) {
            return uint64_t(each.entry - program.functions.data()) == number;
        });
        if (kernel == program.kernels.end()) return noted(cudaErrorInvalidDeviceFunction), 0;
        Launch child = grid_.launch;
        child.kernel = &*kernel;
        child.grid = call_.argument<Dim3>(1), child.block = call_.argument<Dim3>(2);
        child.dynamic_shared_bytes = call_.argument<uint32_t>(3);
        child.cooperative = false;
        const Region* buffer =
            grid_.machine.memory.allocate(kernel->parameter_bytes + 1, MemoryKind::heap, child.gpu);
        if (!buffer) throw std::bad_alloc();
        return children_.prepared.emplace(buffer->address, child).first->first;
    }

    LaunchOrigin origin() const {
        Block& block = call_.warp.block;
        return {grid_.launch.ordering.id,
                call_.warp.serial,
                block.first_serial,
                uint32_t(block.warps.size()),
                block.clock.now++,
                block.clock.last_barrier,
                call_.warp.clock.knows || grid_.releases.overflowed() || grid_.may_pass_on_fences};
    }

    int launch(uint64_t buffer, uint64_t stream) {
        const auto prepared = children_.prepared.extract(buffer);
        if (!prepared) return cudaErrorInvalidValue;
        Launch& child = prepared.mapped();
        child.origin = origin();
        const std::byte* bytes = grid_.machine.memory.holding(buffer)->data;
        std::vector<std::byte> parameters(bytes, bytes + child.kernel->parameter_bytes);
        grid_.release(buffer);
        const std::string name = plain_name(child.kernel->name);
        for (const Parameter& parameter : child.kernel->parameters) {
            uint64_t value = 0;
            if (parameter.size == sizeof value)
                std::memcpy(&value, parameters.data() + parameter.offset, sizeof value);
            if (space_of(value) != Space::global)
                fail(FindingKind::out_of_bounds, "child_argument", {{"kernel", name}});
        }
        int error = child.runtime->refusal(child);
        if (!error && children_.pending() >= child.runtime->most_pending())
            error = cudaErrorLaunchPendingCountExceeded;
        if (!error) error = queue(Children::ChildLaunch{child, std::move(parameters)}, stream);
        if (error) {
            grid_.machine.findings.add(
                {FindingKind::failed_call,
                 "child_launch",
                 {{"kernel", name}, {"error", child.runtime->error_name(error)}},
                 call_.warp.location_of(call_.call)});
        }
        return error;
    }

    const Invocation& call_;
    Grid& grid_;
    Children& children_;
    const uint64_t block_;
    const unsigned thread_;
};

}  // namespace

bool is_device_runtime(const Function& function) {
    return function.name.starts_with(kRuntimePrefix);
}

bool call_device_runtime(const Invocation& invocation, const Function& callee) {
    if (!is_device_runtime(callee)) return false;
    return RuntimeCall(invocation).run(std::string_view(callee.name).substr(kRuntimePrefix.size()));
}

}  // namespace sim
