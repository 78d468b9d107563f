// The part of NCCL that the judge's simulator supplies. The names and values are NCCL's.
#pragma once

#include <cuda_runtime_api.h>
#ifdef __CUDACC__
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#endif

#define NCCL_MAJOR 2
#define NCCL_MINOR 18
#define NCCL_PATCH 0
#define NCCL_VERSION(major, minor, patch) ((major) * 10000 + (minor) * 100 + (patch))
#define NCCL_VERSION_CODE NCCL_VERSION(NCCL_MAJOR, NCCL_MINOR, NCCL_PATCH)
#define NCCL_UNIQUE_ID_BYTES 128
#define NCCL_COMM_NULL nullptr

typedef struct ncclComm* ncclComm_t;
typedef struct {
    char internal[NCCL_UNIQUE_ID_BYTES];
} ncclUniqueId;

typedef enum {
    ncclSuccess,
    ncclUnhandledCudaError,
    ncclSystemError,
    ncclInternalError,
    ncclInvalidArgument,
    ncclInvalidUsage,
    ncclRemoteError,
    ncclInProgress,
} ncclResult_t;

typedef enum { ncclSum, ncclProd, ncclMax, ncclMin, ncclAvg, ncclNumOps } ncclRedOp_t;

typedef enum {
    ncclInt8,
    ncclUint8,
    ncclInt32,
    ncclUint32,
    ncclInt64,
    ncclUint64,
    ncclFloat16,
    ncclFloat32,
    ncclFloat64,
    ncclBfloat16,
    ncclNumTypes,
    ncclChar = ncclInt8,
    ncclInt = ncclInt32,
    ncclHalf = ncclFloat16,
    ncclFloat = ncclFloat32,
    ncclDouble = ncclFloat64,
} ncclDataType_t;

// A file that was compiled with any other header must not reach these, so their symbols differ.
#define JUDGE_NCCL(name, ...) name(__VA_ARGS__) __asm__(#name "_simulated")

extern "C" {

ncclResult_t JUDGE_NCCL(ncclGetVersion, int* version);
const char* JUDGE_NCCL(ncclGetErrorString, ncclResult_t result);
ncclResult_t JUDGE_NCCL(ncclGetUniqueId, ncclUniqueId* id);
ncclResult_t JUDGE_NCCL(ncclCommInitRank, ncclComm_t* comm, int nranks, ncclUniqueId id, int rank);
ncclResult_t JUDGE_NCCL(ncclCommInitAll, ncclComm_t* comms, int ndev, const int* devlist);
ncclResult_t JUDGE_NCCL(ncclCommFinalize, ncclComm_t comm);
ncclResult_t JUDGE_NCCL(ncclCommDestroy, ncclComm_t comm);
ncclResult_t JUDGE_NCCL(ncclCommAbort, ncclComm_t comm);
ncclResult_t JUDGE_NCCL(ncclCommGetAsyncError, ncclComm_t comm, ncclResult_t* error);
ncclResult_t JUDGE_NCCL(ncclCommCount, ncclComm_t comm, int* count);
ncclResult_t JUDGE_NCCL(ncclCommCuDevice, ncclComm_t comm, int* device);
ncclResult_t JUDGE_NCCL(ncclCommUserRank, ncclComm_t comm, int* rank);
ncclResult_t JUDGE_NCCL(ncclGroupStart);
ncclResult_t JUDGE_NCCL(ncclGroupEnd);

ncclResult_t JUDGE_NCCL(ncclAllReduce, const void* sendbuff, void* recvbuff, size_t count,
                        ncclDataType_t type, ncclRedOp_t op, ncclComm_t comm, cudaStream_t stream);
ncclResult_t JUDGE_NCCL(ncclReduce, const void* sendbuff, void* recvbuff, size_t count,
                        ncclDataType_t type, ncclRedOp_t op, int root, ncclComm_t comm,
                        cudaStream_t stream);
ncclResult_t JUDGE_NCCL(ncclReduceScatter, const void* sendbuff, void* recvbuff, size_t recvcount,
                        ncclDataType_t type, ncclRedOp_t op, ncclComm_t comm, cudaStream_t stream);
ncclResult_t JUDGE_NCCL(ncclBroadcast, const void* sendbuff, void* recvbuff, size_t count,
                        ncclDataType_t type, int root, ncclComm_t comm, cudaStream_t stream);
ncclResult_t JUDGE_NCCL(ncclBcast, void* buff, size_t count, ncclDataType_t type, int root,
                        ncclComm_t comm, cudaStream_t stream);
ncclResult_t JUDGE_NCCL(ncclAllGather, const void* sendbuff, void* recvbuff, size_t sendcount,
                        ncclDataType_t type, ncclComm_t comm, cudaStream_t stream);
ncclResult_t JUDGE_NCCL(ncclSend, const void* sendbuff, size_t count, ncclDataType_t type, int peer,
                        ncclComm_t comm, cudaStream_t stream);
ncclResult_t JUDGE_NCCL(ncclRecv, void* recvbuff, size_t count, ncclDataType_t type, int peer,
                        ncclComm_t comm, cudaStream_t stream);
}
