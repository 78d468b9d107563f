// Between GPUs: peer access and copies. Every two of them can be peers.
#include <utility>

#include "runtime/allocations.h"
#include "runtime/transfers.h"

using namespace sim;
using namespace sim::runtime;

namespace {

void require_held_by(int gpu, const void* pointer, const char* api, const char* side) {
    require_device(gpu);
    if (place_of(address_of(pointer)) != Place::device) return;
    const int owner = live_allocation_at(address_of(pointer))->gpu;
    if (owner == gpu) return;
    const Fields fields{
        {"api", api}, {"side", phrase("sim_side", side)}, {"gpu", gpu}, {"owner", owner}};
    fail(cudaErrorInvalidValue, {FindingKind::wrong_device, "peer_copy", fields});
}

cudaError_t copy_between(const cudaMemcpy3DPeerParms* given, const char* name, cudaStream_t in) {
    return api([&] {
        const cudaMemcpy3DPeerParms& peer = output(given);
        require_held_by(peer.dstDevice, peer.dstPtr.ptr, name, "destination");
        require_held_by(peer.srcDevice, peer.srcPtr.ptr, name, "source");
        const cudaMemcpy3DParms copy{
            peer.srcArray, peer.srcPos, peer.srcPtr, peer.dstArray,
            peer.dstPos,   peer.dstPtr, peer.extent, cudaMemcpyDeviceToDevice};
        issue(prepare_copy(copy, name), in);
    });
}

cudaError_t copy_between(void* to, int to_gpu, const void* from, int from_gpu, size_t size,
                         const char* name, cudaStream_t in) {
    cudaMemcpy3DPeerParms peer = {};
    peer.dstPtr = {to, size, size, 1}, peer.dstDevice = to_gpu;
    peer.srcPtr = {const_cast<void*>(from), size, size, 1}, peer.srcDevice = from_gpu;
    peer.extent = {size, 1, 1};
    return copy_between(&peer, name, in);
}

}  // namespace

cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
    return api([&] {
        require_device(device), require_device(peer);
        output(can) = device != peer;
    });
}

cudaError_t cudaDeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr attribute, int from, int to) {
    return api([&] {
        require_device(from), require_device(to);
        require(from != to, cudaErrorInvalidDevice);
        output(value) = attribute != cudaDevP2PAttrPerformanceRank;
    });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
    return api([&] {
        require_device(peer);
        require(peer != current_gpu(), cudaErrorPeerAccessUnsupported);
        require(flags == 0);
        // Kernels that are already queued were launched without it.
        state().scheduler.drain(current_gpu());
        require(!std::exchange(state().device.peer_access(current_gpu(), peer), true),
                cudaErrorPeerAccessAlreadyEnabled);
    });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
    return api([&] {
        require_device(peer);
        state().scheduler.drain(current_gpu());
        require(std::exchange(state().device.peer_access(current_gpu(), peer), false),
                cudaErrorPeerAccessNotEnabled);
    });
}

cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device,
                           size_t size) {
    return copy_between(to, to_device, from, from_device, size, __func__, cudaStreamLegacy);
}

cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device,
                                size_t size, cudaStream_t stream) {
    return copy_between(to, to_device, from, from_device, size, __func__, stream);
}

cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms* copy) {
    return copy_between(copy, __func__, cudaStreamLegacy);
}

cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms* copy, cudaStream_t stream) {
    return copy_between(copy, __func__, stream);
}
