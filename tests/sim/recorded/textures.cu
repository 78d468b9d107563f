// What texture fetches give, bit for bit. Each line is a hash of 256 fetches; with an argument, the
// program prints the fetches too.
#include <cuda_fp16.h>

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <vector>

#define SHOW(call) show(#call, call)

constexpr int kFetches = 256;
bool prints_all;
uint32_t seed = 1;
__device__ float4 places[kFetches];
__device__ uint4 fetched[kFetches];

uint32_t next() { return (seed = seed * 1664525 + 1013904223) >> 8; }
float uniform(float low, float high) { return low + (high - low) * (next() / double(1 << 24)); }

void show(const char* call, cudaError_t status) {
    printf("%s: %d, %s\n", call, status, cudaGetErrorString(status));
    cudaGetLastError();
}

enum Geometry { kIndexed, kLine, kPlane, kVolume, kLines, kPlanes, kPitched };
const char* const kGeometries[] = {"indexed", "1d", "2d", "3d", "1d layers", "2d layers", "pitch"};

template <class V>
__global__ void fetch(cudaTextureObject_t texture, Geometry geometry) {
    const float4 at = places[threadIdx.x];
    const V value = geometry == kIndexed  ? tex1Dfetch<V>(texture, int(at.x))
                    : geometry == kLine   ? tex1D<V>(texture, at.x)
                    : geometry == kVolume ? tex3D<V>(texture, at.x, at.y, at.z)
                    : geometry == kLines  ? tex1DLayered<V>(texture, at.x, int(at.w))
                    : geometry == kPlanes ? tex2DLayered<V>(texture, at.x, at.y, int(at.w))
                                          : tex2D<V>(texture, at.x, at.y);
    memcpy(&fetched[threadIdx.x], &value, sizeof value);
}

struct Format {
    const char* name;
    cudaChannelFormatKind kind;
    int bits, channels;
    bool reads_normalized;

    bool gives_floats() const { return kind == cudaChannelFormatKindFloat || reads_normalized; }
    size_t bytes() const { return bits / 8 * channels; }
    cudaChannelFormatDesc description() const {
        const int second = channels > 1 ? bits : 0, rest = channels > 2 ? bits : 0;
        return cudaCreateChannelDesc(bits, second, rest, rest, kind);
    }
    std::vector<char> texels(size_t count) const {
        std::vector<char> all(count * bytes());
        for (size_t at = 0; at < all.size(); at += bits / 8) {
            const float single = uniform(-4, 4);
            const __half half = single;
            const uint32_t integer = next() * 257;
            const void* value = kind != cudaChannelFormatKindFloat ? (const void*)&integer
                                : bits == 16                       ? (const void*)&half
                                                                   : &single;
            memcpy(&all[at], value, bits / 8);
        }
        return all;
    }
};

constexpr auto F = cudaChannelFormatKindFloat, S = cudaChannelFormatKindSigned,
               U = cudaChannelFormatKindUnsigned;
const Format kFormats[] = {
    {"float", F, 32, 1},         {"float2", F, 32, 2},          {"float4", F, 32, 4},
    {"half4", F, 16, 4},         {"unorm8", U, 8, 1, true},     {"unorm8x4", U, 8, 4, true},
    {"snorm8x4", S, 8, 4, true}, {"unorm16x2", U, 16, 2, true}, {"snorm16x4", S, 16, 4, true},
    {"int", S, 32, 1},           {"uchar4", U, 8, 4},           {"short2", S, 16, 2},
};

cudaResourceDesc filled(const Format& format, Geometry geometry, cudaExtent size) {
    const size_t rows = size.height ? size.height : 1, slices = size.depth ? size.depth : 1;
    const size_t row = size.width * format.bytes();
    std::vector<char> texels = format.texels(size.width * rows * slices);
    const cudaChannelFormatDesc description = format.description();
    cudaResourceDesc resource = {};
    if (geometry == kIndexed) {
        resource.resType = cudaResourceTypeLinear;
        resource.res.linear = {nullptr, description, row};
        cudaMalloc(&resource.res.linear.devPtr, row);
        cudaMemcpy(resource.res.linear.devPtr, texels.data(), row, cudaMemcpyHostToDevice);
    } else if (geometry == kPitched) {
        resource.resType = cudaResourceTypePitch2D;
        auto& memory = resource.res.pitch2D = {nullptr, description, size.width, rows};
        cudaMallocPitch(&memory.devPtr, &memory.pitchInBytes, row, rows);
        cudaMemcpy2D(memory.devPtr, memory.pitchInBytes, texels.data(), row, row, rows,
                     cudaMemcpyHostToDevice);
    } else {
        const bool is_layered = geometry == kLines || geometry == kPlanes;
        cudaMalloc3DArray(&resource.res.array.array, &description, size,
                          is_layered ? cudaArrayLayered : 0);
        cudaMemcpy3DParms copy = {};
        copy.srcPtr = {texels.data(), row, size.width, rows};
        copy.dstArray = resource.res.array.array;
        copy.extent = {size.width, rows, slices};
        copy.kind = cudaMemcpyHostToDevice;
        cudaMemcpy3D(&copy);
    }
    return resource;
}

// Inside the texture, around it, and on the edges and centres of texels.
void choose_places(cudaExtent size, bool is_normalized) {
    float4 all[kFetches];
    for (int i = 0; i < kFetches; ++i) {
        const auto along = [&](size_t side) {
            const float share = i % 2 ? uniform(-1.5, 2.5) : uniform(0, 1);
            const float place = i % 8 < 2 ? std::floor(share * side * 2) / 2 : share * side;
            return is_normalized && side ? place / side : place;
        };
        all[i] = {along(size.width), along(size.height), along(size.depth), float(next() % 5)};
    }
    cudaMemcpyToSymbol(places, all, sizeof all);
}

void print_fetches(const Format& format, const cudaResourceDesc& resource, Geometry geometry,
                   const cudaTextureDesc& reading) {
    cudaTextureObject_t texture;
    const cudaError_t created = cudaCreateTextureObject(&texture, &resource, &reading, nullptr);
    if (created) return (void)printf(" error %d", cudaGetLastError());
    if (format.gives_floats())
        fetch<float4><<<1, kFetches>>>(texture, geometry);
    else if (format.kind == S)
        fetch<int4><<<1, kFetches>>>(texture, geometry);
    else
        fetch<uint4><<<1, kFetches>>>(texture, geometry);
    uint32_t words[4 * kFetches], hash = 2166136261;
    float4 at[kFetches];
    cudaMemcpyFromSymbol(words, fetched, sizeof words);
    cudaMemcpyFromSymbol(at, places, sizeof at);
    cudaDestroyTextureObject(texture);
    for (const uint32_t word : words) hash = (hash ^ word ^ word >> 16) * 16777619;
    printf(" %08x", hash);
    for (int i = 0; prints_all && i < kFetches; ++i)
        printf("\n  %s %d%d%d at %.9g %.9g %.9g %g: %08x %08x %08x %08x", format.name,
               reading.filterMode, reading.normalizedCoords, reading.addressMode[0], at[i].x,
               at[i].y, at[i].z, at[i].w, words[4 * i], words[4 * i + 1], words[4 * i + 2],
               words[4 * i + 3]);
}

// A line for each filter and kind of coordinates, with a hash for each address mode.
void sweep(const Format& format, Geometry geometry, cudaExtent size) {
    const cudaResourceDesc resource = filled(format, geometry, size);
    const bool can_filter = format.gives_floats() && geometry != kIndexed;
    for (int filters = 0; filters <= can_filter; ++filters) {
        for (int is_normalized = 0; is_normalized <= (geometry != kIndexed); ++is_normalized) {
            printf("%s, %s of width %zu, %s%s:", format.name, kGeometries[geometry], size.width,
                   filters ? "linear" : "point", is_normalized ? ", normalized" : "");
            choose_places(size, is_normalized);
            for (int edge = 0; edge < 4; ++edge) {
                cudaTextureDesc reading = {};
                for (auto& mode : reading.addressMode) mode = cudaTextureAddressMode(edge);
                reading.filterMode = cudaTextureFilterMode(filters);
                reading.readMode = cudaTextureReadMode(format.reads_normalized);
                reading.normalizedCoords = is_normalized;
                const float border[] = {0.3, -2.7, 5, 0.75};
                memcpy(reading.borderColor, border, sizeof border);
                print_fetches(format, resource, geometry, reading);
            }
            printf("\n");
        }
    }
}

cudaError_t create(cudaResourceDesc resource, bool filters = false, bool normalizes = false) {
    cudaTextureDesc reading = {};
    reading.filterMode = cudaTextureFilterMode(filters);
    reading.readMode = cudaTextureReadMode(normalizes);
    cudaTextureObject_t texture;
    return cudaCreateTextureObject(&texture, &resource, &reading, nullptr);
}

cudaError_t allocate(int x, int y, int z, cudaChannelFormatKind kind, size_t width, size_t height) {
    const cudaChannelFormatDesc description = cudaCreateChannelDesc(x, y, z, 0, kind);
    cudaArray_t array;
    return cudaMallocArray(&array, &description, width, height);
}

void mistakes() {
    const Format &floats = kFormats[0], &integers = kFormats[9];
    SHOW(create(filled(integers, kPlane, {4, 4}), true));
    SHOW(create(filled(integers, kPlane, {4, 4}), false, true));
    SHOW(create(filled(floats, kPlane, {4, 4}), false, true));
    SHOW(create(filled(floats, kIndexed, {4}), true));
    cudaResourceDesc odd_pitch = filled(floats, kPitched, {4, 4}), short_pitch = odd_pitch;
    odd_pitch.res.pitch2D.pitchInBytes = 20, short_pitch.res.pitch2D.width = 1000;
    SHOW(create(odd_pitch));
    SHOW(create(short_pitch));
    cudaResourceDesc shifted = filled(floats, kIndexed, {400}), null = shifted;
    shifted.res.linear.devPtr = (char*)shifted.res.linear.devPtr + 4;
    null.res.linear.devPtr = nullptr;
    SHOW(create(shifted));
    SHOW(create(null));
    SHOW(create({}));
    SHOW(allocate(32, 32, 32, F, 4, 4));
    SHOW(allocate(8, 0, 0, F, 4, 4));
    SHOW(allocate(8, 16, 0, U, 4, 4));
    SHOW(allocate(8, 0, 0, U, 0, 4));
    SHOW(allocate(8, 0, 0, U, 131073, 1));
    SHOW(allocate(8, 0, 0, U, 1, 65537));
    cudaArray_t array = filled(floats, kPlane, {4, 4}).res.array.array;
    float host[32] = {};
    SHOW(cudaMemcpy2DToArray(array, 0, 0, host, 16, 16, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2DToArray(array, 4, 0, host, 16, 16, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2DToArray(array, 0, 0, host, 16, 16, 5, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2DToArray(array, 0, 0, host, 8, 16, 4, cudaMemcpyHostToDevice));
    SHOW(cudaFreeArray(nullptr));
    SHOW(cudaDestroyTextureObject(0));
}

int main(int count, char**) {
    prints_all = count > 1;
    for (const Format& format : kFormats) {
        sweep(format, kIndexed, {37});
        sweep(format, kLine, {13});
        sweep(format, kPlane, {7, 5});
        sweep(format, kVolume, {5, 4, 3});
    }
    sweep(kFormats[0], kPitched, {11, 6});
    sweep(kFormats[5], kPitched, {11, 6});
    sweep(kFormats[0], kLines, {9, 0, 3});
    sweep(kFormats[2], kPlanes, {6, 7, 3});
    for (const size_t width : {1, 4096, 8192, 10000, 20000, 40000, 100000}) sweep(kFormats[0], kLine, {width});
    mistakes();
}
