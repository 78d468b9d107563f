// NCCL's communicators and groups. NCCL may block a call until the other ranks have made theirs,
// and here every call does. The last rank to arrive queues the operation in all of their streams.
#include <algorithm>
#include <cstring>
#include <deque>
#include <utility>

#include "libraries/call.h"
#include "libraries/collectives.h"
#include "runtime/streams.h"
#include "runtime/threads.h"

namespace sim::libraries {
namespace {

struct Clique;

// A call that waits for other ranks. With no stream, it joins a communicator.
struct Request {
    std::shared_ptr<Clique> clique;
    int rank;
    Contribution part;
    CallSite site;
    Stream* stream = nullptr;
    bool is_matched = false;
    ncclResult_t result = ncclSuccess;
};

using Requests = std::vector<std::shared_ptr<Request>>;
using RequestQueue = std::deque<std::shared_ptr<Request>>;

// The ranks of one communicator, each with its calls that are not yet matched.
struct Clique {
    explicit Clique(int ranks) : collectives(ranks) {}

    int size() const { return collectives.size(); }

    std::vector<RequestQueue> collectives;
    std::map<std::pair<int, int>, RequestQueue> sends, receives;  // By sender and receiver.
};

struct Communicator {
    std::shared_ptr<Clique> clique;
    int rank, gpu;
};

struct Nccl {
    Handles<ncclComm_t, Communicator, cudaErrorInvalidValue> communicators;
    std::map<uint64_t, std::shared_ptr<Clique>> by_id;  // Null until a rank joins.
};

Nccl& nccl() { return immortal<Nccl>(); }

thread_local int group_depth = 0;
thread_local Requests grouped;

template <class Body>
ncclResult_t nccl_call(Body body) {
    return library_call(ncclUnhandledCudaError, body);
}

void require_argument(bool condition, const char* api, const char* argument) {
    if (!condition)
        refuse(ncclInvalidArgument, "ncclInvalidArgument", api, "argument",
               {{"argument", argument}});
}

[[noreturn]] void refuse_usage(const char* api, const char* reason, Fields fields = {}) {
    refuse(ncclInvalidUsage, "ncclInvalidUsage", api, reason, std::move(fields));
}

Communicator& communicator_of(ncclComm_t handle, const char* api) {
    require_argument(nccl().communicators.all().contains(handle), api, "comm");
    return nccl().communicators[handle];
}

// On GPUs these would hang or corrupt memory, so the device counts as lost.
void report_fatal(const Request& at, Finding finding) {
    const Blame blame(at.site);
    state().device.findings().add(std::move(finding));
    state().fault = cudaErrorLaunchFailure;
}

// The first argument in which two calls differ that must not, or null.
const char* difference(const Contribution& a, const Contribution& b) {
    const bool is_pair = a.pattern == Pattern::send;
    if (!is_pair && a.pattern != b.pattern) return "call";
    if (a.count != b.count) return "count";
    if (a.type != b.type) return "type";
    if (a.reduction != b.reduction) return "reduction";
    return !is_pair && a.partner != b.partner ? "root" : nullptr;
}

void complete_joining(const Requests& all) {
    std::map<int, int> ranks;  // By GPU.
    for (const auto& request : all) {
        const auto [entry, is_new] = ranks.emplace(request->part.gpu, request->rank);
        if (is_new) continue;
        for (const auto& each : all) each->result = ncclInvalidUsage;
        refuse_usage(request->part.api, "shared_gpu",
                     {{"gpu", entry->first}, {"first", entry->second}, {"second", request->rank}});
    }
}

void match(std::vector<RequestQueue*> queues) {
    if (std::ranges::any_of(queues, &RequestQueue::empty)) return;
    Requests all;
    for (RequestQueue* queue : queues) {
        all.push_back(queue->front());
        queue->pop_front();
    }
    const Request& first = *all[0];
    // The others go on only once the work is in their streams.
    const std::shared_ptr<void> release(nullptr, [&](void*) {
        for (const auto& request : all) request->is_matched = true;
    });
    if (!first.stream) return complete_joining(all);
    std::vector<Contribution> parts;
    std::vector<Stream*> streams;
    for (const auto& request : all) {
        if (const char* what = difference(first.part, request->part)) {
            const Fields fields{
                {"api", first.part.api},          {"rank", first.rank},
                {"other_api", request->part.api}, {"other_rank", request->rank},
                {"count", first.part.count},      {"other_count", request->part.count}};
            return report_fatal(*request, {FindingKind::collective,
                                           "mismatch",
                                           {{"difference", phrase("sim_mismatch", what, fields)}}});
        }
        parts.push_back(request->part);
        if (!std::ranges::count(streams, request->stream)) streams.push_back(request->stream);
    }
    state().ran_collective = true;
    submit_jointly(streams, collective_work(std::move(parts), first.site));
}

void post(const std::shared_ptr<Request>& request) {
    Clique& clique = *request->clique;
    const int rank = request->rank, partner = request->part.partner;
    const Pattern pattern = request->part.pattern;
    std::vector<RequestQueue*> queues;
    if (pattern == Pattern::send || pattern == Pattern::receive) {
        const auto ends =
            pattern == Pattern::send ? std::pair(rank, partner) : std::pair(partner, rank);
        queues = {&clique.sends[ends], &clique.receives[ends]};
        queues[pattern == Pattern::receive]->push_back(request);
    } else {
        clique.collectives[rank].push_back(request);
        for (RequestQueue& queue : clique.collectives) queues.push_back(&queue);
    }
    match(queues);
}

void report_deadlock(const Request& stuck, bool is_grouped) {
    const Pattern pattern = stuck.part.pattern;
    Fields fields{{"api", stuck.part.api}, {"rank", stuck.rank}};
    const char* variant = is_grouped ? "collective" : "ungrouped_collective";
    int absent = stuck.part.partner;
    if (pattern == Pattern::send || pattern == Pattern::receive) {
        variant = "point_to_point";
        fields.push_back({"other_api", pattern == Pattern::send ? "ncclRecv" : "ncclSend"});
    } else {
        const auto& queues = stuck.clique->collectives;
        absent = std::ranges::find_if(queues, &RequestQueue::empty) - queues.begin();
    }
    fields.push_back({"absent", absent});
    report_fatal(stuck, {FindingKind::deadlock, variant, fields});
}

void post_and_wait(const Requests& requests, bool is_grouped) {
    for (const auto& request : requests) post(request);
    const auto waiting = [&] {
        return std::ranges::find_if(requests, [](const auto& each) { return !each->is_matched; });
    };
    if (!wait_for_other_threads([&] { return waiting() == requests.end() || state().fault; }))
        report_deadlock(**waiting(), is_grouped);
    raise_fault();
    for (const auto& request : requests)
        if (request->result != ncclSuccess) throw request->result;
}

void make_request(Request request) {
    auto shared = std::make_shared<Request>(std::move(request));
    group_depth ? grouped.push_back(shared) : post_and_wait({shared}, false);
}

Request joining(ncclComm_t* handle, std::shared_ptr<Clique> clique, int rank, int gpu,
                const char* api) {
    output(handle) = nccl().communicators.add({clique, rank, gpu});
    return {clique, rank, {.api = api, .gpu = gpu}, CallSite::here()};
}

ncclResult_t operate(Contribution part, ncclComm_t handle, cudaStream_t in) {
    return nccl_call([&] {
        const Communicator& self = communicator_of(handle, part.api);
        const bool is_pair = part.pattern == Pattern::send || part.pattern == Pattern::receive;
        require_argument(unsigned(part.type) < ncclNumTypes, part.api, "datatype");
        require_argument(unsigned(part.reduction) < ncclNumOps, part.api, "op");
        require_argument(part.partner >= 0 && part.partner < self.clique->size(), part.api,
                         is_pair ? "peer" : "root");
        require_argument(part.count < uint64_t{1} << 48, part.api, "count");
        // NCCL makes the communicator's GPU current, so a default stream is that GPU's.
        const int current = std::exchange(this_thread().gpu, self.gpu);
        const std::shared_ptr<void> restore(nullptr, [&](void*) { this_thread().gpu = current; });
        Stream& stream = stream_of(in);
        require_stream_of(self.gpu, stream, "communicator");
        if (stream.captured.active()) fail_unsupported("captured_collectives");
        part.gpu = self.gpu;
        make_request({self.clique, self.rank, part, CallSite::here(), &stream});
    });
}

template <class Question>
ncclResult_t ask(ncclComm_t handle, const char* api, auto* answer, Question question) {
    return nccl_call([&] {
        const Communicator& self = communicator_of(handle, api);
        require_argument(answer, api, "result");
        output(answer) = question(self);
    });
}

}  // namespace
}  // namespace sim::libraries

using namespace sim::libraries;

ncclResult_t ncclGetVersion(int* version) {
    return nccl_call([&] { output(version) = NCCL_VERSION_CODE; });
}

const char* ncclGetErrorString(ncclResult_t result) {
    constexpr const char* kTexts[] = {"no error",
                                      "unhandled cuda error",
                                      "unhandled system error",
                                      "internal error",
                                      "invalid argument",
                                      "invalid usage",
                                      "remote process exited or there was a network error",
                                      "NCCL operation in progress"};
    return unsigned(result) < std::size(kTexts) ? kTexts[result] : "unknown result code";
}

ncclResult_t ncclGetUniqueId(ncclUniqueId* id) {
    return nccl_call([&] {
        require_argument(id, "ncclGetUniqueId", "uniqueId");
        const uint64_t number = nccl().by_id.size() + 1;
        nccl().by_id[number];
        std::memcpy(&(output(id) = {}), &number, sizeof number);
    });
}

ncclResult_t ncclCommInitRank(ncclComm_t* comm, int nranks, ncclUniqueId id, int rank) {
    return nccl_call([&, api = __func__] {
        uint64_t number;
        std::memcpy(&number, &id, sizeof number);
        require_argument(comm, api, "comm");
        require_argument(nccl().by_id.contains(number), api, "commId");
        require_argument(nranks > 0 && nranks <= 1 << 16, api, "nranks");
        require_argument(rank >= 0 && rank < nranks, api, "rank");
        std::shared_ptr<Clique>& clique = nccl().by_id[number];
        if (!clique) clique = std::make_shared<Clique>(nranks);
        if (clique->size() != nranks)
            refuse_usage(api, "rank_count", {{"count", nranks}, {"other", clique->size()}});
        make_request(joining(comm, clique, rank, current_gpu(), api));
    });
}

ncclResult_t ncclCommInitAll(ncclComm_t* comms, int ndev, const int* devlist) {
    return nccl_call([&, api = __func__] {
        require_argument(comms, api, "comms");
        require_argument(ndev > 0, api, "ndev");
        const auto gpu_of = [&](int rank) { return devlist ? devlist[rank] : rank; };
        for (int rank = 0; rank < ndev; ++rank) {
            if (gpu_of(rank) >= 0 && gpu_of(rank) < state().gpu.count) continue;
            refuse(ncclInvalidArgument, "ncclInvalidArgument", api, "no_such_gpu",
                   {{"gpu", gpu_of(rank)}, {"count", state().gpu.count}});
        }
        const auto clique = std::make_shared<Clique>(ndev);
        Requests all;
        for (int rank = 0; rank < ndev; ++rank)
            all.push_back(
                std::make_shared<Request>(joining(comms + rank, clique, rank, gpu_of(rank), api)));
        complete_joining(all);
    });
}

ncclResult_t ncclCommFinalize(ncclComm_t comm) {
    return nccl_call([&] { communicator_of(comm, "ncclCommFinalize"); });
}

// Its queued operations still run.
ncclResult_t ncclCommDestroy(ncclComm_t comm) {
    return nccl_call([&] {
        if (!comm) return;
        communicator_of(comm, "ncclCommDestroy");
        nccl().communicators.remove(comm);
    });
}

ncclResult_t ncclCommAbort(ncclComm_t comm) { return ncclCommDestroy(comm); }

ncclResult_t ncclCommGetAsyncError(ncclComm_t comm, ncclResult_t* error) {
    return ask(comm, __func__, error, [](const Communicator&) { return ncclSuccess; });
}

ncclResult_t ncclCommCount(ncclComm_t comm, int* count) {
    return ask(comm, __func__, count, [](const Communicator& self) { return self.clique->size(); });
}

ncclResult_t ncclCommCuDevice(ncclComm_t comm, int* device) {
    return ask(comm, __func__, device, [](const Communicator& self) { return self.gpu; });
}

ncclResult_t ncclCommUserRank(ncclComm_t comm, int* rank) {
    return ask(comm, __func__, rank, [](const Communicator& self) { return self.rank; });
}

ncclResult_t ncclGroupStart() {
    ++group_depth;
    return ncclSuccess;
}

ncclResult_t ncclGroupEnd() {
    if (!group_depth) return nccl_call([] { refuse_usage("ncclGroupEnd", "no_group"); });
    if (--group_depth) return ncclSuccess;
    const Requests requests = std::exchange(grouped, {});
    return nccl_call([&] { post_and_wait(requests, true); });
}

ncclResult_t ncclAllReduce(const void* from, void* to, size_t count, ncclDataType_t type,
                           ncclRedOp_t op, ncclComm_t comm, cudaStream_t stream) {
    return operate(
        {Pattern::all_reduce, __func__, address_of(from), address_of(to), count, type, op}, comm,
        stream);
}

ncclResult_t ncclReduce(const void* from, void* to, size_t count, ncclDataType_t type,
                        ncclRedOp_t op, int root, ncclComm_t comm, cudaStream_t stream) {
    return operate(
        {Pattern::reduce, __func__, address_of(from), address_of(to), count, type, op, root}, comm,
        stream);
}

ncclResult_t ncclReduceScatter(const void* from, void* to, size_t count, ncclDataType_t type,
                               ncclRedOp_t op, ncclComm_t comm, cudaStream_t stream) {
    return operate(
        {Pattern::reduce_scatter, __func__, address_of(from), address_of(to), count, type, op},
        comm, stream);
}

ncclResult_t ncclBroadcast(const void* from, void* to, size_t count, ncclDataType_t type, int root,
                           ncclComm_t comm, cudaStream_t stream) {
    return operate({Pattern::broadcast, __func__, address_of(from), address_of(to), count, type,
                    ncclSum, root},
                   comm, stream);
}

ncclResult_t ncclBcast(void* buffer, size_t count, ncclDataType_t type, int root, ncclComm_t comm,
                       cudaStream_t stream) {
    return ncclBroadcast(buffer, buffer, count, type, root, comm, stream);
}

ncclResult_t ncclAllGather(const void* from, void* to, size_t count, ncclDataType_t type,
                           ncclComm_t comm, cudaStream_t stream) {
    return operate({Pattern::all_gather, __func__, address_of(from), address_of(to), count, type},
                   comm, stream);
}

ncclResult_t ncclSend(const void* from, size_t count, ncclDataType_t type, int peer,
                      ncclComm_t comm, cudaStream_t stream) {
    return operate({Pattern::send, __func__, address_of(from), 0, count, type, ncclSum, peer}, comm,
                   stream);
}

ncclResult_t ncclRecv(void* to, size_t count, ncclDataType_t type, int peer, ncclComm_t comm,
                      cudaStream_t stream) {
    return operate({Pattern::receive, __func__, 0, address_of(to), count, type, ncclSum, peer},
                   comm, stream);
}
