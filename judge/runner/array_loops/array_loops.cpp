// Loops over the arrays of a large case, for judge/runner/large_arrays.py.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <system_error>
#include <thread>
#include <vector>

namespace {

// The largest value of `part(begin, end)` over equal parts of [0, count), one for each thread.
template <class Part>
int64_t largest_over_parts(size_t count, size_t threads, Part part) {
    std::vector<int64_t> results(threads);
    {
        std::vector<std::jthread> helpers;
        const auto run = [&](size_t at) {
            results[at] = part(count * at / threads, count * (at + 1) / threads);
        };
        for (size_t at = 1; at < threads; ++at) {
            try {
                helpers.emplace_back(run, at);
            } catch (const std::system_error&) {
                run(at);  // The user may start no more threads.
            }
        }
        run(0);
    }
    return *std::ranges::max_element(results);
}

}  // namespace

extern "C" {

void copy_bytes(char* to, const char* from, size_t size, size_t threads) {
    largest_over_parts(size, threads, [=](size_t begin, size_t end) {
        std::memcpy(to + begin, from + begin, end - begin);
        return 0;
    });
}

bool same_bytes(const char* one, const char* other, size_t size, size_t threads) {
    return !largest_over_parts(size, threads, [=](size_t begin, size_t end) {
        return std::memcmp(one + begin, other + begin, end - begin) != 0;
    });
}

// The arithmetic is that of `error_ratios` in judge/problem/tolerance.py. If `each_absolute` is
// null, `absolute` holds for every element. Any NaN among the ratios makes the result NaN.
double worst_error(const float* got, const double* value, const double* each_absolute,
                   double absolute, double relative, double floor, size_t count, size_t threads) {
    return std::bit_cast<double>(largest_over_parts(count, threads, [=](size_t begin, size_t end) {
        // Without a sign, doubles are ordered like their bits, and NaN comes after infinity.
        int64_t worst = 0;
        for (size_t at = begin; at < end; ++at) {
            const double bound = std::abs(value[at]) * relative +
                                 (each_absolute ? each_absolute[at] : absolute) + floor;
            worst =
                std::max(worst, std::bit_cast<int64_t>(std::abs((got[at] - value[at]) / bound)));
        }
        return worst;
    }));
}

}  // extern "C"
