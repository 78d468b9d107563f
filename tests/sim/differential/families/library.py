"""CUDA's maths library and intrinsics: C++ expressions of a, b and c, which nvcc compiles."""

from ..probe import Bound, Probe, spellings

# The library builds on approximate instructions, and ptxas may fuse its multiplications and
# additions, so the last bits of a transcendental function depend on the GPU.
CLOSE = Bound(ulps=4)
C_TYPES = {
    "f32": "float",
    "f64": "double",
    "f16": "__half",
    "f16x2": "__half2",
    "bf16": "__nv_bfloat16",
    "bf16x2": "__nv_bfloat162",
    "s32": "int",
    "u32": "unsigned",
    "s64": "long long",
    "u64": "unsigned long long",
    "bytes": "unsigned",
    "halves": "unsigned",
}
PRELUDE = """#include <cuda_bf16.h>
#include <cuda_fp16.h>
using Slot = unsigned long long;
template <class T> __device__ T read(Slot slot) {
    T value;
    memcpy(&value, &slot, sizeof value);
    return value;
}
template <class T> __device__ Slot slot(T value) {
    Slot bits = 0;
    memcpy(&bits, &value, sizeof value);
    return bits;
}
"""


def _calls(pattern, result, operands, bound=None, rows=None):
    arguments = ", ".join("abc"[: len(operands.split())])
    for function in spellings(pattern):
        yield Probe(f"{function}({arguments})", result, operands, bound, rows=rows)


def library():
    for t, f in (("f32", "f"), ("f64", "")):
        wide = "exp|exp2|exp10|expm1|log|log2|log10|log1p|sin|cos|tan|atan|sinh|cosh|tanh|asinh"
        wide += "|acosh|erf|erfc|cbrt|rsqrt|sinpi|cospi|normcdf"
        yield from _calls(f"{wide} {f}", t, f"{t}_turn", CLOSE, 64)
        yield from _calls(f"exp|log|sin|cos|tanh|erf {f}", t, t, CLOSE)
        yield from _calls(f"asin|acos|atanh|erfinv {f}", t, f"{t}_unit", CLOSE, 64)
        yield from _calls(f"tgamma {f}", t, f"{t}_turn", Bound(ulps=10), 64)
        yield from _calls(f"pow|atan2|hypot {f}", t, f"{t} {t}", CLOSE)
        yield from _calls(f"pow {f}", t, f"{t}_mild {t}_turn", CLOSE, 128)
        yield from _calls(f"fmod|remainder|fdim {f}", t, f"{t} {t}")
        # Exact, but it adds two NaNs, and ptxas's order of operands decides whose payload is left.
        yield from _calls(f"nextafter {f}", t, f"{t} {t}", Bound())
        yield from _calls(f"round|logb {f}", t, t)
        yield from _calls(f"llround|ilogb {f}", "s64", t)
        yield from _calls(f"ldexp {f}", t, f"{t} s32")
    yield from _calls("__expf|__exp10f", "f32", "f32_turn", CLOSE, 64)
    yield from _calls("__logf|__sinf|__cosf", "f32", "f32_turn", Bound(4, absolute=2**-20.5), 64)
    yield from _calls("__frsqrt_rn|__saturatef", "f32", "f32")
    yield from _calls("__hadd|__rhadd|__mulhi|__mul24", "s32", "s32 s32")
    yield from _calls("__ffs|__clz", "s32", "s32")
    yield from _calls("__byte_perm|__usad|__funnelshift_l", "u32", "u32 u32 u32")
    simd = "__v add|sub|addss|addus|subss|subus|avgs|avgu|haddu|absdiffs|maxs|minu|cmplts|sads"
    yield from _calls(f"{simd} 2", "u32", "halves halves", rows=64)
    yield from _calls(f"{simd} 4", "u32", "bytes bytes", rows=64)
    yield from _calls(
        "__vimax3_s16x2|__viaddmin_s16x2_relu", "u32", "halves halves halves", rows=64
    )
    for t in ("f16", "bf16"):
        pair = t + "x2"
        yield from _calls("__h add|sub|mul|max|min_nan|add_sat", t, f"{t} {t}")
        yield from _calls("__h add2|sub2|mul2|max2|lt2|neu2", pair, f"{pair} {pair}")
        yield from _calls("__hfma2|__hfma2_relu|__hcmadd", pair, f"{pair} {pair} {pair}")
        yield from _calls("hceil|hfloor|hrint|htrunc", t, t)
        yield from _calls("hexp|hlog|hsqrt|hrsqrt|hrcp|hsin|htanh", t, t, Bound(ulps=1))
        yield from _calls("__hdiv", t, f"{t} {t}", Bound(ulps=1))
    yield from _calls("__float2bfloat16_ rd|ru", "bf16", "f32")
    yield from _calls("__double2bfloat16", "bf16", "f64")
    yield from _calls("__int2bfloat16_ rn|rz", "bf16", "s32")
    yield from _calls("__bfloat162int_ rn|rd", "s32", "bf16")


def cuda_source(probes):
    """CUDA C++ in which kernel `probeN` evaluates the Nth probe."""
    lines = [PRELUDE]
    for number, probe in enumerate(probes):
        rows = probe.inputs().shape[1]
        lines.append(f'extern "C" __global__ void probe{number}(Slot* in, Slot* out, void*) {{')
        lines.append("    unsigned row = blockIdx.x * blockDim.x + threadIdx.x;")
        for index, kind in enumerate(probe.operands.split()):
            c_type = C_TYPES[kind.partition("_")[0]]
            lines.append(f"    auto {'abc'[index]} = read<{c_type}>(in[row + {index * rows}]);")
        lines.append(f"    out[row] = slot<{C_TYPES[probe.results]}>({probe.code});\n}}")
    return "\n".join(lines) + "\n"
