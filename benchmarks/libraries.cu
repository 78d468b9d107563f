// CUB's answers to three problems, each with the signature of that problem's solve.
#undef cudaMalloc
#undef cudaFree
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

extern "C" void prefix_sum(const float* input, float* output, int N) {
    pool::with_scratch([&](void* scratch, size_t& bytes) {
        cub::DeviceScan::InclusiveSum(scratch, bytes, input, output, N);
    });
}

extern "C" void histogram(const int* input, int* counts, int N, int bins) {
    pool::with_scratch([&](void* scratch, size_t& bytes) {
        cub::DeviceHistogram::HistogramEven(scratch, bytes, input, counts, bins + 1, 0, bins, N);
    });
}

extern "C" void radix_sort(const unsigned* input, unsigned* output, int N) {
    pool::with_scratch([&](void* scratch, size_t& bytes) {
        cub::DeviceRadixSort::SortKeys(scratch, bytes, input, output, N);
    });
}
