#include "libraries/product.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "numerics/formats.h"

namespace sim::libraries {
namespace {

// A panel of A with this many rows and columns stays in the processor's cache.
constexpr uint64_t kPanelRows = 256, kPanelDepth = 128;

template <class T>
T read_as(const std::byte* bytes) {
    T value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

void write_number(std::byte* bytes, cudaDataType type, double value) {
    const auto put = [&](auto stored) { std::memcpy(bytes, &stored, sizeof stored); };
    if (type == CUDA_R_16F) put(uint16_t(Half::from_float(value)));
    if (type == CUDA_R_16BF) put(uint16_t(Brain::from_float(value)));
    if (type == CUDA_R_32F) put(float(value));
    if (type == CUDA_R_64F) put(value);
    if (type == CUDA_R_32I) put(int32_t(int64_t(std::fmod(value, 0x1p32))));
}

float to_tensor_float(float value) {
    const uint32_t bits = bits_of(value);
    return std::isfinite(value) ? as_float((bits + 0xFFF + (bits >> 13 & 1)) & ~0x1FFFu) : value;
}

// op(matrix), with no gaps between its columns.
template <class T>
std::vector<T> unpacked(Operands& operands, const Matrix& matrix, bool narrows) {
    const LibraryArray& array = matrix.array;
    const std::byte* bytes = operands.read(array);
    std::vector<T> values(array.rows * array.columns);
    for (uint64_t column = 0; column < array.columns; ++column) {
        for (uint64_t row = 0; row < array.rows; ++row) {
            const double value = read_number(
                bytes + (column * array.leading + row) * array.element_size, matrix.type);
            values[matrix.is_transposed ? row * array.columns + column
                                        : column * array.rows + row] =
                narrows ? to_tensor_float(value) : value;
        }
    }
    return values;
}

// Each sum takes its terms in order, and `rounded` comes after each of them.
template <class T, class Round>
std::vector<T> sums_of(Operands& operands, const Product& product, Round rounded) {
    const uint64_t m = product.c.array.rows, n = product.c.array.columns;
    const std::vector<T> a = unpacked<T>(operands, product.a, product.narrows_floats),
                         b = unpacked<T>(operands, product.b, product.narrows_floats);
    const uint64_t k = a.size() / m;
    std::vector<T> sums(m * n);
    for (uint64_t depth = 0; depth < k; depth += kPanelDepth) {
        for (uint64_t top = 0; top < m; top += kPanelRows) {
            operands.check_interrupt();
            const uint64_t rows = std::min(kPanelRows, m - top);
            for (uint64_t column = 0; column < n; ++column) {
                T* __restrict into = &sums[column * m + top];
                for (uint64_t step = depth; step < std::min(k, depth + kPanelDepth); ++step) {
                    const T* __restrict terms = &a[step * m + top], factor = b[column * k + step];
#pragma omp simd
                    for (uint64_t row = 0; row < rows; ++row)
                        into[row] = rounded(std::fma(terms[row], factor, into[row]));
                }
            }
        }
    }
    return sums;
}

template <class T, class Round>
void multiply_in(Operands& operands, const Product& product, double alpha, double beta,
                 Round rounded) {
    const LibraryArray& c = product.c.array;
    const std::vector<T> sums =
        alpha != 0 ? sums_of<T>(operands, product, rounded) : std::vector<T>(c.rows * c.columns);
    if (beta != 0) operands.read(c);
    std::byte* bytes = operands.write(c);
    for (uint64_t column = 0; column < c.columns; ++column) {
        for (uint64_t row = 0; row < c.rows; ++row) {
            std::byte* at = bytes + (column * c.leading + row) * c.element_size;
            const double kept = beta != 0 ? beta * read_number(at, product.c.type) : 0;
            write_number(at, product.c.type, alpha * sums[column * c.rows + row] + kept);
        }
    }
}

}  // namespace

uint64_t size_of(cudaDataType type) {
    if (type == CUDA_R_8I) return 1;
    if (type == CUDA_R_16F || type == CUDA_R_16BF) return 2;
    return type == CUDA_R_32F || type == CUDA_R_32I ? 4 : type == CUDA_R_64F ? 8 : 0;
}

double read_number(const std::byte* bytes, cudaDataType type) {
    switch (type) {
        case CUDA_R_8I:
            return read_as<int8_t>(bytes);
        case CUDA_R_16F:
            return Half::to_float(read_as<uint16_t>(bytes));
        case CUDA_R_16BF:
            return Brain::to_float(read_as<uint16_t>(bytes));
        case CUDA_R_32I:
            return read_as<int32_t>(bytes);
        case CUDA_R_64F:
            return read_as<double>(bytes);
        default:
            return read_as<float>(bytes);
    }
}

void multiply(Operands& operands, const Product& product, double alpha, double beta) {
    // The arrays are checked before anything as large as they claim to be is allocated.
    operands.check_extent(product.c.array, true);
    const auto exact = [](auto value) { return value; };
    if (product.arithmetic == CUDA_R_16F) {
        multiply_in<float>(operands, product, alpha, beta,
                           [](float value) { return Half::to_float(Half::from_float(value)); });
    } else if (product.arithmetic == CUDA_R_32F) {
        multiply_in<float>(operands, product, alpha, beta, exact);
    } else {  // Sums of 8-bit products are exact in a double.
        multiply_in<double>(operands, product, alpha, beta, exact);
    }
}

}  // namespace sim::libraries
