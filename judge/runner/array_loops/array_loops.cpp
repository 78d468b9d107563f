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

// The arithmetic is that of `error_ratios` in judge/problem/tolerance.py. Where the array of a
// bound is null, its number holds for every element. Any NaN among the ratios makes the result NaN.
template <class Real, class Bits>
double worst_in(const float* got, const void* values, const void* absolutes, const void* relatives,
                double absolute, double relative, double floor, size_t count, size_t threads) {
    const auto* value = static_cast<const Real*>(values);
    const auto* each_absolute = static_cast<const Real*>(absolutes);
    const auto* each_relative = static_cast<const Real*>(relatives);
    const Bits most = largest_over_parts(count, threads, [=](size_t begin, size_t end) {
        // Without a sign, numbers are ordered like their bits, and NaN comes after infinity.
        Bits worst = 0;
        for (size_t at = begin; at < end; ++at) {
            Real bound = std::abs(value[at]) * (each_relative ? each_relative[at] : Real(relative));
            bound += each_absolute ? each_absolute[at] : Real(absolute);
            bound += Real(floor);
            worst = std::max(worst, std::bit_cast<Bits>(std::abs((got[at] - value[at]) / bound)));
        }
        return worst;
    });
    return std::bit_cast<Real>(most);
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

double worst_error(const float* got, const void* value, const void* each_absolute,
                   const void* each_relative, double absolute, double relative, double floor,
                   bool in_double, size_t count, size_t threads) {
    const auto worst = in_double ? worst_in<double, int64_t> : worst_in<float, int32_t>;
    return worst(got, value, each_absolute, each_relative, absolute, relative, floor, count,
                 threads);
}

}  // extern "C"
