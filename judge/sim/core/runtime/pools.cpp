// Memory pools. They keep no memory, so that a use after cudaFreeAsync is always caught.
#include <cstring>

#include "runtime/runtime.h"

using namespace sim::runtime;

namespace {

struct Pool {
    // The reuse policies are ints that start as 1. The threshold has 64 bits.
    uint64_t settings[cudaMemPoolAttrReleaseThreshold + 1] = {0, 1, 1, 1, 0};
};

struct Pools {
    Handles<cudaMemPool_t, Pool, cudaErrorInvalidValue> live;
    const cudaMemPool_t initial = live.add({});
    cudaMemPool_t current = initial;
};

Pools& pools() { return immortal<Pools>(); }

size_t size_of(cudaMemPoolAttr attribute) {
    return attribute < cudaMemPoolAttrReleaseThreshold ? sizeof(int) : sizeof(uint64_t);
}

uint64_t& setting_of(cudaMemPool_t pool, cudaMemPoolAttr attribute) {
    require(attribute > 0);
    if (attribute > cudaMemPoolAttrReleaseThreshold) fail_unsupported("pool_statistics");
    return pools().live[pool].settings[attribute];
}

}  // namespace

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
    return api([&] {
        require_device(device);
        output(pool) = pools().initial;
    });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
    return api([&] {
        require_device(device);
        output(pool) = pools().current;
    });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
    return api([&] {
        require_device(device);
        pools().live[pool];
        pools().current = pool;
    });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
    return api([&] {
        if (output(properties).location.type != cudaMemLocationTypeDevice)
            fail_unsupported("host_pools");
        require_device(properties->location.id);
        output(pool) = pools().live.add({});
    });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
    return api([&] {
        require(pool != pools().initial);
        pools().live.remove(pool);
        if (pools().current == pool) pools().current = pools().initial;
    });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t) {
    return api([&] { pools().live[pool]; });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
    return api([&] {
        require(value != nullptr);
        std::memcpy(&setting_of(pool, attribute), value, size_of(attribute));
    });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
    return api([&] {
        require(value != nullptr);
        std::memcpy(value, &setting_of(pool, attribute), size_of(attribute));
    });
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t size, cudaMemPool_t pool,
                                    cudaStream_t stream) {
    const cudaError_t error = api([&] { pools().live[pool]; });
    return error != cudaSuccess ? error : cudaMallocAsync(pointer, size, stream);
}
