// Matrix products as Hopper's tensor cores compute them.
#pragma once

#include <cstdint>

#include "numerics/formats.h"

namespace sim {

// No shape has more rows or columns than this, and no floating-point matrix has more elements.
inline constexpr int kMostLines = 32, kMostElements = 512;
inline constexpr Format kTensorFloat{8, 10};

struct Shape {
    int m, n, k;
};

// sums[m][n] += a[m][k] * b[k][n] on raw bits, `step` products at a time (16 at most).
//
// A tensor core is not a chain of fused multiply-adds. It aligns the exact products and the
// addend to the largest exponent among them, cuts each off 25 bits below that, and adds them as
// integers. It then truncates the sum to a float, or rounds it to a half.
void accumulate_products(Shape shape, int step, Format factors, const uint32_t* a,
                         const uint32_t* b, Format accumulator, uint32_t* sums);

}  // namespace sim
