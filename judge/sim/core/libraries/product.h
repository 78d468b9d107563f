// C = alpha op(A) op(B) + beta C, for column-major matrices of any of cuBLAS's real types.
#pragma once

#include <library_types.h>

#include "memory/operands.h"

namespace sim::libraries {

struct Matrix {
    LibraryArray array;  // As it is stored.
    cudaDataType type;
    bool is_transposed = false;
};

struct Product {
    Matrix a, b, c;
    cudaDataType arithmetic;  // In which the sums are taken: half, float, double or int.
    bool narrows_floats;      // Whether tensor cores round each float to 11 bits first.
};

// 0 for a type that no product takes.
uint64_t size_of(cudaDataType type);
double read_number(const std::byte* bytes, cudaDataType type);
void multiply(Operands& operands, const Product& product, double alpha, double beta);

}  // namespace sim::libraries
