// Unsupported calls. They exist so that a file which names them can load. If one is called, it
// reports the missing feature.
#include "runtime/runtime.h"

namespace sim::runtime {

static cudaError_t refuse(const char* feature, const char* call) {
    const Fields fields{{"feature", phrase("sim_feature", feature)}, {"api", call}};
    return api(
        [&] { fail(cudaErrorNotSupported, {FindingKind::unsupported, "runtime_call", fields}); });
}

// The arguments are never read, so each function takes only the symbol of the real call.
#define REFUSE(feature, call)               \
    cudaError_t refuse_##call() asm(#call); \
    cudaError_t refuse_##call() { return refuse(feature, #call); }

REFUSE("textures", cudaCreateTextureObject)
REFUSE("textures", cudaDestroyTextureObject)
REFUSE("textures", cudaGetTextureObjectResourceDesc)
REFUSE("textures", cudaGetTextureObjectTextureDesc)
REFUSE("textures", cudaCreateSurfaceObject)
REFUSE("textures", cudaDestroySurfaceObject)
REFUSE("cuda_arrays", cudaMallocArray)
REFUSE("cuda_arrays", cudaMalloc3DArray)
REFUSE("cuda_arrays", cudaMallocMipmappedArray)
REFUSE("cuda_arrays", cudaFreeArray)
REFUSE("cuda_arrays", cudaFreeMipmappedArray)
REFUSE("cuda_arrays", cudaGetMipmappedArrayLevel)
REFUSE("cuda_arrays", cudaArrayGetInfo)
REFUSE("cuda_arrays", cudaGetChannelDesc)
REFUSE("cuda_arrays", cudaMemcpyToArray)
REFUSE("cuda_arrays", cudaMemcpyToArrayAsync)
REFUSE("cuda_arrays", cudaMemcpyFromArray)
REFUSE("cuda_arrays", cudaMemcpy2DToArray)
REFUSE("cuda_arrays", cudaMemcpy2DToArrayAsync)
REFUSE("cuda_arrays", cudaMemcpy2DFromArray)
REFUSE("cuda_arrays", cudaMemcpy2DFromArrayAsync)
REFUSE("ipc", cudaIpcGetMemHandle)
REFUSE("ipc", cudaIpcOpenMemHandle)
REFUSE("ipc", cudaIpcCloseMemHandle)
REFUSE("ipc", cudaIpcGetEventHandle)
REFUSE("ipc", cudaIpcOpenEventHandle)
REFUSE("several_gpus", cudaDeviceDisablePeerAccess)
REFUSE("several_gpus", cudaDeviceGetP2PAttribute)
REFUSE("several_gpus", cudaMemcpy3DPeer)
REFUSE("several_gpus", cudaMemcpy3DPeerAsync)
REFUSE("several_gpus", cudaMemPoolSetAccess)
REFUSE("clusters", cudaOccupancyMaxActiveClusters)
REFUSE("clusters", cudaOccupancyMaxPotentialClusterSize)
REFUSE("batched_copies", cudaMemcpyBatchAsync)
REFUSE("batched_copies", cudaMemcpy3DBatchAsync)
REFUSE("batched_copies", cudaMemPrefetchBatchAsync)
REFUSE("migration_queries", cudaMemRangeGetAttribute)
REFUSE("migration_queries", cudaMemRangeGetAttributes)
REFUSE("conditional_nodes", cudaGraphConditionalHandleCreate)
REFUSE("graph_call", cudaGraphAddNode)
REFUSE("graph_call", cudaGraphAddMemAllocNode)
REFUSE("graph_call", cudaGraphAddMemFreeNode)
REFUSE("graph_call", cudaGraphAddMemcpyNodeToSymbol)
REFUSE("graph_call", cudaGraphAddMemcpyNodeFromSymbol)
REFUSE("graph_call", cudaGraphRemoveDependencies)
REFUSE("graph_call", cudaGraphNodeGetDependencies)
REFUSE("graph_call", cudaGraphNodeGetDependentNodes)
REFUSE("graph_call", cudaGraphNodeFindInClone)
REFUSE("graph_call", cudaGraphInstantiateWithParams)
REFUSE("graph_call", cudaGraphDebugDotPrint)
REFUSE("graph_call", cudaStreamBeginCaptureToGraph)
REFUSE("graph_call", cudaStreamUpdateCaptureDependencies)
REFUSE("driver_api", cudaGetDriverEntryPoint)
REFUSE("driver_api", cudaGetDriverEntryPointByVersion)
REFUSE("driver_api", cudaGetFuncBySymbol)
REFUSE("driver_api", cudaLibraryLoadData)
REFUSE("driver_api", cudaLibraryLoadFromFile)
REFUSE("driver_api", cudaLibraryGetKernel)
REFUSE("driver_api", cudaLibraryUnload)

}  // namespace sim::runtime
