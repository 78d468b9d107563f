// Kernels whose addresses and active lanes the test chooses. Each has one warp to a block.
constexpr int kElements = 256;

// Each round has one byte offset for each lane. A negative one means that the lane sits out.
template <class T, bool kShared, bool kStores>
__global__ void move(char* memory, T* values, const int* offsets, int rounds) {
    __shared__ alignas(16) char copy[kElements * sizeof(T)];
    const int lane = threadIdx.x;
    if (kShared) {
        for (int i = lane; i < sizeof copy; i += 32) copy[i] = memory[i];
    }
    char* const base = kShared ? copy : memory;
#pragma unroll 1
    for (int i = lane; i < 32 * rounds; i += 32) {
        __syncwarp();
        if (offsets[i] < 0) continue;
        T* const place = reinterpret_cast<T*>(base + offsets[i]);
        kStores ? * place = values[i] : values[i] = *place;
    }
    __syncwarp();
    if (kShared) {
        for (int i = lane; i < sizeof copy; i += 32) memory[i] = copy[i];
    }
}

template <class T>
void launch(char* memory, void* values, const int* offsets, int rounds, int shared, int stores) {
    const auto kernel = shared ? (stores ? move<T, true, true> : move<T, true, false>)
                               : (stores ? move<T, false, true> : move<T, false, false>);
    kernel<<<1, 32>>>(memory, static_cast<T*>(values), offsets, rounds);
}

extern "C" void access(char* memory, void* values, const int* offsets, int rounds, int size,
                       int shared, int stores) {
    const auto run = size == 1   ? launch<char>
                     : size == 2 ? launch<short>
                     : size == 4 ? launch<int>
                     : size == 8 ? launch<int2>
                                 : launch<int4>;
    run(memory, values, offsets, rounds, shared, stores);
}

// Its warps leave the common barrier in different ways, as `habit` says.
__global__ void rounds(unsigned* out, int habit) {
    __shared__ unsigned cells[128];
    __shared__ volatile int flag;
    const unsigned t = threadIdx.x, warp = t / 32;
    unsigned value = t * 7 + blockIdx.x;
    if (t == 0) flag = 0;
    for (int round = 0; round < 6; ++round) {
        cells[t] = value;
        __syncthreads();
        value = value * 3 + cells[(t + 33) % 128];
        if (habit == 1 && warp == 2 && round == 3) return;
        if (habit == 2 && t % 5 == 0 && round == 2) return;
        if (habit == 3 && round == 1) value += __syncthreads_count(value & 1);
        if (habit == 4 && round == 2 && warp >= 2) asm volatile("bar.sync 1, 64;");
        if (habit == 5 && round == 2) {
            if (t == 127) flag = 1;
            while (t == 32 && !flag) {
            }
        }
        if (habit == 6 && round == 4 && warp == 2) __syncthreads();
        if (t % 3 == 0) {
            for (unsigned more = 0; more < t % 7; ++more) value ^= value >> (more + 1);
        }
        value += __shfl_xor_sync(__activemask(), t, 0);
        __syncthreads();
    }
    out[blockIdx.x * 128 + t] = value;
}

extern "C" void meet(unsigned* out, int habit) { rounds<<<3, 128>>>(out, habit); }

__global__ void store_for_ever(int* out, int step) {
    for (int value = 0; out[32] == 0; value += step) {
        out[threadIdx.x] = value;
        __threadfence();
    }
}

extern "C" void endless(int* out, int step) { store_for_ever<<<1, 32>>>(out, step); }
