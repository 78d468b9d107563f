#include <nccl.h>

#include <thread>

#include "cases.cuh"

ncclComm_t comms[3];
float *in[3], *out[3];

int main(int, char** words) {
    for (int rank = 0; rank < 3; ++rank) {
        in[rank] = on(rank, {1.f + rank, 10.f + rank, 2.f - rank});
        out[rank] = on(rank, std::vector<float>(9));
    }
    ncclCommInitAll(comms, 3, nullptr);
    return run_case(words[1]);
}

#define EACH(...)                                \
    ncclGroupStart();                            \
    for (int r = 0; r < 3; ++r) __VA_ARGS__;     \
    ncclGroupEnd()

void print_all(int count) {
    for (int rank = 0; rank < 3; ++rank) cudaSetDevice(rank), print(out[rank], count);
}

CASE(all_reduce) {
    for (const ncclRedOp_t op : {ncclSum, ncclProd, ncclMax, ncclMin, ncclAvg}) {
        EACH(ncclAllReduce(in[r], out[r], 2, ncclFloat, op, comms[r], 0));
        print(out[2], 2);  // prints 6 33 6 1320 3 12 1 10 2 11
    }
}

CASE(in_place) {
    EACH(ncclAllReduce(in[r], in[r], 3, ncclFloat, ncclSum, comms[r], 0));
    print(in[2], 3);  // prints 6 33 3
}

CASE(broadcast) {
    EACH(ncclBroadcast(r == 1 ? in[r] : nullptr, out[r], 2, ncclFloat, 1, comms[r], 0));
    print_all(2);  // prints 2 11 2 11 2 11
}

CASE(reduce) {
    EACH(ncclReduce(in[r], out[r], 1, ncclFloat, ncclSum, 1, comms[r], 0));
    print_all(1);  // prints 0 6 0
}

CASE(all_gather) {
    EACH(ncclAllGather(in[r], out[r], 2, ncclFloat, comms[r], 0));
    print(out[2], 7);  // prints 1 10 2 11 3 12 0
}

CASE(reduce_scatter) {
    EACH(ncclReduceScatter(in[r], out[r], 1, ncclFloat, ncclSum, comms[r], 0));
    print_all(2);  // prints 6 0 33 0 3 0
}

CASE(ring) {
    EACH(ncclSend(in[r], 1, ncclFloat, (r + 1) % 3, comms[r], 0),
         ncclRecv(out[r], 1, ncclFloat, (r + 2) % 3, comms[r], 0));
    print_all(1);  // prints 3 1 2
}

CASE(follows_the_kernels_in_its_streams) {
    for (int r = 0; r < 3; ++r) cudaSetDevice(r), twice<<<1, 1>>>(in[r]);
    EACH(ncclAllReduce(in[r], out[r], 1, ncclFloat, ncclSum, comms[r], 0));
    twice<<<1, 1>>>(out[2]);
    print_all(1);  // prints 12 12 24
}

void rank_in_thread(ncclUniqueId id, int r, bool joins) {
    ncclComm_t comm;
    cudaSetDevice(r);
    ncclCommInitRank(&comm, 3, id, r);
    if (joins) ncclAllReduce(in[r], out[r], 1, ncclFloat, ncclSum, comm, 0);
    cudaDeviceSynchronize();
}

CASE(a_thread_for_each_rank) {
    ncclUniqueId id;
    ncclGetUniqueId(&id);
    std::vector<std::thread> threads;
    for (int r = 0; r < 3; ++r) threads.emplace_back(rank_in_thread, id, r, true);
    for (auto& thread : threads) thread.join();
    print_all(1);  // prints 6 6 6
}

CASE(an_openmp_thread_for_each_rank) {
#pragma omp parallel for num_threads(3)
    for (int r = 0; r < 3; ++r) ncclAllReduce(in[r], out[r], 1, ncclFloat, ncclMax, comms[r], 0);
    print_all(1);  // prints 3 3 3
}

CASE(a_thread_never_joins) {
    ncclUniqueId id;
    ncclGetUniqueId(&id);
    std::thread a(rank_in_thread, id, 0, true), b(rank_in_thread, id, 1, false);
    std::thread c(rank_in_thread, id, 2, true);
    a.join(), b.join(), c.join();  // <- deadlock: rank 1 never makes that call
}

CASE(a_rank_never_joins) {
    EACH(if (r < 2) ncclBcast(in[r], 1, ncclFloat, 0, comms[r], 0));  // <- deadlock: rank 2 never
}

CASE(one_thread_without_a_group) {
    ncclBcast(in[0], 1, ncclFloat, 0, comms[0], 0);  // <- deadlock: Rank 0 waits in
}

CASE(nobody_receives) {
    ncclSend(in[0], 1, ncclFloat, 2, comms[0], 0);  // <- deadlock: rank 2 never calls ncclRecv
}

CASE(counts_differ) {
    EACH(ncclBcast(in[r], r == 2 ? 2 : 1, ncclFloat, 0, comms[r], 0));  // <- collective: count of 2
}

CASE(too_little_room) {
    EACH(ncclAllGather(out[r], in[r], 2, ncclFloat, comms[r], 0));  // <- out_of_bounds: room for 3
}

CASE(buffer_of_another_gpu) {
    EACH(ncclBcast(in[0], 1, ncclFloat, 0, comms[r], 0));  // <- wrong_device: which is on GPU 0
}

CASE(root_out_of_range) {
    ncclBcast(in[0], 1, ncclFloat, 3, comms[0], 0);  // <- failed_call: root has a value
}
