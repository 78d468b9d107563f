// Instructions that the simulator ignores, and some that it does not support.
#include <alloca.h>

__global__ void with_hints(unsigned* data) {
    unsigned long long policy;
    unsigned value;
    asm volatile("createpolicy.fractional.L2::evict_last.b64 %0, 1.0;" : "=l"(policy));
    asm volatile("prefetch.global.L2 [%0];" : : "l"(data + 1000));
    asm volatile("applypriority.global.L2::evict_normal [%0], 128;" : : "l"(data));
    asm volatile("ld.global.L2::cache_hint.u32 %0, [%1], %2;"
                 : "=r"(value)
                 : "l"(data), "l"(policy));
    asm volatile("red.global.add.L2::cache_hint.u32 [%0], %1, %2;"
                 :
                 : "l"(data + 1), "r"(value), "l"(policy));
    __prof_trigger(1);
}

extern "C" void hints(unsigned* data) { with_hints<<<1, 32>>>(data); }

template <int kFeature>
__global__ void use(unsigned* data) {
    unsigned x = data[0], y = data[1];
    if (kFeature == 0) x = tex2DLod<unsigned>(x, y, y, 1);
    if (kFeature == 1) {
        asm("mma.sp::ordered_metadata.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 "
            "{%0, %1}, {%0, %1}, {%0, %1}, {%0, %1}, %2, 0;"
            : "+r"(x), "+r"(y)
            : "r"(0x44444444));
    }
    if (kFeature == 2) {
        auto* bytes = static_cast<volatile char*>(alloca(y));
        x = bytes[x] = 1;
    }
    if (kFeature == 3) asm("vadd.u32.u32.u32.sat %0, %0, %1;" : "+r"(x) : "r"(y));
    if (kFeature == 4) asm("vmin.s32.s32.s32 %0.h1, %0, %1, %1;" : "+r"(x) : "r"(y));
    data[0] = x;
}

extern "C" void refused(unsigned* data, int feature) {
    void (*const kernels[])(unsigned*) = {use<0>, use<1>, use<2>, use<3>, use<4>};
    kernels[feature]<<<1, 32>>>(data);
}
