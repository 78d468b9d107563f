#include "numerics/tensor.h"

#include <algorithm>

namespace sim {
namespace {

constexpr int kKeptBits = 25;
constexpr int kColumns = 8;           // Every n is a multiple of this.
constexpr int kNoExponent = -10'000;  // For a zero, which the alignment ignores.

// Each element as significand * 2^exponent. Infinities and NaNs are left out, as zeros.
struct Terms {
    float significand[kMostElements];
    int32_t exponent[kMostElements];
    uint32_t special = 0;

    Terms(const uint32_t* bits, int count, Format format) {
        const uint32_t infinity = format.infinity(), unit = format.least_normal();
        const uint32_t sign = format.sign();
        const int bias = format.bias();
        uint32_t seen = 0;
#pragma omp simd reduction(| : seen)
        for (int i = 0; i < count; ++i) {
            const int32_t biased = (bits[i] & infinity) >> format.fraction_bits;
            const bool finite = (bits[i] & infinity) != infinity;
            const int32_t whole =
                choose(finite, (bits[i] & (unit - 1)) | choose(biased, unit, 0), 0);
            significand[i] = float(int32_t(choose(bits[i] & sign, -whole, whole))) / float(unit);
            exponent[i] = choose(whole, std::max(biased, 1) - bias, kNoExponent);
            seen |= !finite;
        }
        special = seen;
    }
};

// The term in units of 2^(top - kKeptBits), cut off towards zero.
int32_t aligned(float significand, int32_t exponent, int32_t top) {
    const int32_t shift = std::max(exponent - top + kKeptBits, -8);
    return int32_t(significand * as_float((shift + kSingle.bias()) << 23));
}

uint32_t finish(double sum, Format to) {
    if (to == kHalf) return narrow(sum, kHalf, Rounding::nearest);
    const float nearest = float(sum);
    const bool overshot = std::abs(nearest) > std::abs(sum) && std::abs(sum) < 0x1p128;
    return bits_of(nearest) - overshot;
}

// Overwrites the sums that an infinity or a NaN decides. `before` holds the addends.
void settle_specials(Shape shape, int from, int to, Format factors, const uint32_t* a,
                     const uint32_t* b, Format accumulator, const uint32_t* before,
                     uint32_t* sums) {
    for (int at = 0; at < shape.m * shape.n; ++at) {
        double sum = widen(before[at], accumulator);
        for (int i = from; i < to; ++i) {
            sum += widen(a[at / shape.n * shape.k + i], factors) *
                   widen(b[i * shape.n + at % shape.n], factors);
        }
        if (std::isinf(sum)) sums[at] = narrow(sum, accumulator, Rounding::nearest);
        if (std::isnan(sum)) sums[at] = accumulator.nan();
    }
}

}  // namespace

void accumulate_products(Shape shape, int step, Format factors, const uint32_t* a,
                         const uint32_t* b, Format accumulator, uint32_t* sums) {
    const auto [m, n, k] = shape;
    const Terms left(a, m * k, factors), right(b, k * n, factors);
    const int32_t least_top = -6 - accumulator.bias();
    for (int from = 0; from < k; from += step) {
        const int to = std::min(from + step, k);
        const Terms addends(sums, m * n, accumulator);
        uint32_t before[kMostElements];
        std::copy_n(sums, m * n, before);
        for (int at = 0; at < m * n; at += kColumns) {
            const int row = at / n * k, column = at % n;
            int32_t top[kColumns], products[kColumns] = {};
#pragma omp simd
            for (int j = 0; j < kColumns; ++j)
                top[j] = std::max(addends.exponent[at + j], least_top);
            for (int i = from; i < to; ++i) {
                const int32_t* exponents = right.exponent + i * n + column;
#pragma omp simd
                for (int j = 0; j < kColumns; ++j) {
                    top[j] = std::max(+top[j], left.exponent[row + i] + exponents[j]);
                }
            }
            for (int i = from; i < to; ++i) {
                const int other = i * n + column;
#pragma omp simd
                for (int j = 0; j < kColumns; ++j) {
                    products[j] +=
                        aligned(left.significand[row + i] * right.significand[other + j],
                                left.exponent[row + i] + right.exponent[other + j], top[j]);
                }
            }
            for (int j = 0; j < kColumns; ++j) {
                const double addend =
                    aligned(addends.significand[at + j], addends.exponent[at + j], top[j]);
                const double unit = as_double(uint64_t(top[j] - kKeptBits + kDouble.bias()) << 52);
                const uint32_t sum = finish((addend + products[j]) * unit, accumulator);
                sums[at + j] = sum == accumulator.sign() ? 0 : sum;
            }
        }
        if (left.special | right.special | addends.special) {
            settle_specials(shape, from, to, factors, a, b, accumulator, before, sums);
        }
    }
}

}  // namespace sim
