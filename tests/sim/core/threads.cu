// Launches that are long enough to be shared among host threads.
#include <cstdio>

__device__ unsigned churn(unsigned value) {
#pragma unroll 8
    for (int round = 0; round < 64; ++round) value = value * 1664525 + (value >> 7);
    return value;
}

enum Habit {
    // These stay shared to the end.
    independent,
    adds_floats,
    exchanges,
    many_atomics,
    // With these the threads must give up, and the blocks run again in order.
    reads_earlier_blocks,
    overwrites_others,
    reads_one_value_of_the_next_block,
    shares_one_value_in_another_lane,
    reads_the_sum,
    late_read_of_the_sum,
    late_atomics,
    late_print,
    late_overrun,
    late_overrun_after_atomics,
    late_long_loop,
    late_wait,
};

constexpr int kSums = 8;

template <Habit kHabit>
__global__ void work(unsigned* data, float* sums, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const bool late = i > n / 2;
    unsigned value = churn(data[i]);
    float* const sum = sums + value % kSums;
    // Each addition rounds, so the total depends on their order.
    if (kHabit == adds_floats || kHabit == late_overrun_after_atomics) atomicAdd(sum, int(value));
    if (kHabit == exchanges) atomicExch(sum, i);
    if (kHabit == many_atomics) {
        for (int round = 0; round < (blockIdx.x % 64 == 63 ? 700 : 1); ++round)
            atomicAdd(sum, int(value ^ round));
    }
    if (kHabit == reads_earlier_blocks && i >= 1000) value += data[i - 1000];
    if (kHabit == reads_one_value_of_the_next_block)
        value += data[min(i / 32 * 32 + 1, n - 32) + i % 32];
    if (kHabit == shares_one_value_in_another_lane) {
        if (i % 128 == 3 && i >= 128) data[i + 74] = value + data[i - 128 + 74];
        return;
    }
    if (kHabit == overwrites_others) data[i * 7 % n] = i;
    if (kHabit == reads_the_sum || kHabit == late_read_of_the_sum) {
        if (i < n - 128) atomicAdd(sum, 1);
        if (kHabit == reads_the_sum || i == n - 1) value += sums[0];
    }
    if (kHabit == late_atomics && late) value += atomicExch(data, value);
    if (kHabit == late_print && late && i % 4096 == 0) printf("%d\n", i);
    // The loop is long enough for a warp to give way. Which warp runs next depends on the atomics.
    if (kHabit == late_long_loop && i >= n - 128 && i % 64 == 0) {
#pragma unroll 1
        for (int round = 0; round < 70'000; ++round) {
            const float addend = int(value ^ round << 14);
            asm volatile("red.add.f32 [%0], %1;" ::"l"(sums), "f"(addend));
        }
    }
    if (kHabit == late_wait && i == n - 1) atomicExch(sums, 1);
    if (kHabit == late_wait && i == n / 2) {
        while (sums[0] == 0) __threadfence();
    }
    const bool overruns = kHabit == late_overrun || kHabit == late_overrun_after_atomics;
    data[overruns && late && i % 4096 == 0 ? n + i : i] = value;
}

template <int kHabit = 0>
void launch(unsigned* data, float* sums, int n, int habit) {
    if (habit == kHabit) work<Habit(kHabit)><<<n / 128, 128>>>(data, sums, n);
    if constexpr (kHabit < late_wait) launch<kHabit + 1>(data, sums, n, habit);
}

extern "C" void run(unsigned* data, float* sums, int n, int habit) { launch(data, sums, n, habit); }
