// The instruction set: one family to a file, each a table of rows.
#pragma once

#include "isa/opcode.h"

namespace sim {

// Sets the instruction's handler. If no row knows it, the handler ends the launch as `unsupported`.
void decode(Instruction& instruction);
bool is_supported(const Instruction& instruction);

extern const Family kApproximateFamily;
extern const Family kAsyncCopyFamily;
extern const Family kAtomicFamily;
extern const Family kBitsFamily;
extern const Family kCompareFamily;
extern const Family kControlFamily;
extern const Family kConvertFamily;
extern const Family kExtendedFamily;
extern const Family kFloatFamily;
extern const Family kHalfFamily;
extern const Family kHintFamily;
extern const Family kIntegerFamily;
extern const Family kLoadStoreFamily;
extern const Family kMatrixMultiplyFamily;
extern const Family kMatrixTransferFamily;
extern const Family kMoveFamily;
extern const Family kSetFamily;
extern const Family kShuffleFamily;
extern const Family kSpecialRegisterFamily;
extern const Family kTextureFamily;
extern const Family kVideoFamily;
extern const Family kWarpReduceFamily;

}  // namespace sim
