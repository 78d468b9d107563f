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

REFUSE("surfaces", cudaCreateSurfaceObject)
REFUSE("surfaces", cudaDestroySurfaceObject)
REFUSE("texture_kinds", cudaMallocMipmappedArray)
REFUSE("texture_kinds", cudaFreeMipmappedArray)
REFUSE("texture_kinds", cudaGetMipmappedArrayLevel)
REFUSE("ipc", cudaIpcGetMemHandle)
REFUSE("ipc", cudaIpcOpenMemHandle)
REFUSE("ipc", cudaIpcCloseMemHandle)
REFUSE("ipc", cudaIpcGetEventHandle)
REFUSE("ipc", cudaIpcOpenEventHandle)
REFUSE("pool_access", cudaMemPoolSetAccess)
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
