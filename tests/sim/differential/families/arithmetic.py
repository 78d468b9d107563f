"""Instructions that compute each lane's result from that lane's operands alone."""

from ..probe import Bound, Probe, instruction, spellings, table

INTEGERS = ".u16|.s16|.u32|.s32|.u64|.s64"
BITS = ".b16|.b32|.b64"
ROUNDED = ".rn|.rz|.rm|.rp"
INTEGRAL = ".rni|.rzi|.rmi|.rpi"
ORDERED = ".eq|.ne|.lt|.le|.gt|.ge"
FLOAT_TESTS = ORDERED + "|.equ|.neu|.ltu|.leu|.gtu|.geu|.num|.nan"


def integer():
    yield from table(
        (f"add|sub|mul.lo|mul.hi|div|rem|min|max {INTEGERS}", "T", "T T"),
        (f"mad.lo|mad.hi|sad {INTEGERS}", "T", "T T T"),
        ("abs|neg .s16|.s32|.s64", "T", "T"),
        ("add|sub .sat.s32", "T", "T T"),
        ("mad.hi.sat.s32|mad24.hi.sat.s32", "T", "T T T"),
        ("mul.wide .u16|.s16", "b32", "T T"),
        ("mul.wide .u32|.s32", "b64", "T T"),
        ("mad.wide .u16|.s16", "b32", "T T b32"),
        ("mad.wide .u32|.s32", "b64", "T T b64"),
        ("mul24 .lo|.hi .u32|.s32", "T", "T T"),
        ("mad24 .lo|.hi .u32|.s32", "T", "T T T"),
        ("dp4a .u32|.s32 .u32|.s32", "b32", "bytes bytes b32"),
        ("dp2a .lo|.hi .u32|.s32 .u32|.s32", "b32", "halves bytes b32"),
    )
    for t in spellings("u32|s32|u64|s64"):
        for op in ("add", "sub"):
            code = f"""{op}.cc.{t} %d0, %a0, %a1;
                {op}c.cc.{t} %d1, %a2, %a0;
                {op}c.{t} %d2, 0, 0;"""
            yield Probe(code, f"{t} {t} {t}", f"{t} {t} {t}")
        for first, second in (("lo", "hi"), ("hi", "lo")):
            code = f"""mad.{first}.cc.{t} %d0, %a0, %a1, %a2;
                madc.{second}.cc.{t} %d1, %a0, %a1, %a2;
                madc.lo.{t} %d2, %a0, 0, 0;"""
            yield Probe(code, f"{t} {t} {t}", f"{t} {t} {t}")
    for opcode in spellings(f"add|mul.hi|div|rem|min {INTEGERS}"):
        yield Probe(f"{opcode} %d0, %a0, -7;", opcode[-3:], opcode[-3:])


def bits():
    yield from table(
        (f"and|or|xor {BITS}|.pred", "T", "T T"),
        (f"not {BITS}|.pred", "T", "T"),
        (f"cnot {BITS}", "T", "T"),
        (f"shl {BITS}", "T", "T shift"),
        (f"shr {BITS}|{INTEGERS}", "T", "T shift"),
        ("shf .l|.r .wrap|.clamp .b32", "T", "T T shift"),
        ("popc|clz .b32|.b64", "u32", "T"),
        ("brev .b32|.b64", "T", "T"),
        ("bfind .shiftamt| .u32|.s32|.u64|.s64", "u32", "T"),
        ("bfe .u32|.s32|.u64|.s64", "T", "T field field"),
        ("bfi .b32|.b64", "T", "T T field field"),
        ("bmsk .wrap|.clamp .b32", "T", "shift shift"),
        ("szext .wrap|.clamp .u32|.s32", "T", "T shift"),
        ("fns.b32", "T", "T bit step"),
        ("prmt.b32 |.f4e|.b4e|.rc8|.ecl|.ecr|.rc16", "b32", "word word word"),
    )
    for truth in (0x00, 0x1E, 0x80, 0x96, 0xCA, 0xE8, 0x35, 0xFF):
        yield Probe(f"lop3.b32 %d0, %a0, %a1, %a2, {truth};", "b32", "word word word", rows=32)
    for code, results, operands in (
        ("mov.b32 %d0, {%a0, %a1};", "b32", "b16 b16"),
        ("mov.b64 %d0, {%a0, %a1};", "b64", "b32 b32"),
        ("mov.b64 %d0, {%a0, %a1, %a2, %a3};", "b64", "b16 b16 b16 b16"),
        ("mov.b32 {%d0, %d1}, %a0;", "b16 b16", "b32"),
        ("mov.b64 {%d0, %d1}, %a0;", "b32 b32", "b64"),
        ("mov.b64 {_, %d0}, %a0;", "b32", "b64"),
        ("mov.b64 {%d0, %d1, %d2, %d3}, %a0;", "b16 b16 b16 b16", "b64"),
    ):
        yield Probe(code, results, operands, rows=32)


def video():
    signs = ".u32.u32.u32|.s32.s32.s32|.u32.s32.u32|.s32.u32.s32"
    for lanes, kind in (("2", "halves"), ("4", "bytes")):
        opcodes = spellings(f"vadd|vsub|vavrg|vabsdiff|vmin|vmax {lanes} {signs} |.sat|.add")
        opcodes += spellings(f"vset{lanes} .u32.u32|.s32.s32 {ORDERED} |.add")
        for opcode in opcodes:
            yield Probe(f"{opcode} %d0, %a0, %a1, %a2;", "b32", f"{kind} {kind} word", rows=64)
    for code in (
        "vadd2.s32.s32.s32.sat %d0.h0, %a0.h01, %a1.h12, %a2;",
        "vmax2.u32.u32.u32.add %d0.h1, %a0.h33, %a1.h20, %a2;",
        "vsub4.s32.s32.s32.sat %d0.b20, %a0.b0123, %a1.b7610, %a2;",
        "vabsdiff4.u32.u32.u32.add %d0.b310, %a0.b4400, %a1, %a2;",
        "vabsdiff.s32.s32.s32.add %d0, %a0.b0, %a1.b3, %a2;",
        "vmax.u32.u32.u32.min %d0, %a0.h0, %a1.h1, %a2;",
        "vadd.s32.s32.s32.max %d0, %a0.h0, %a1.h1, %a2;",
        "vset.s32.s32.lt.add %d0, %a0.b1, %a1.b2, %a2;",
        "vshl.u32.u32.u32.wrap.add %d0, %a0.b1, %a1.b2, %a2;",
        "vshr.u32.u32.u32.clamp.add %d0, %a0, %a1.b0, %a2;",
    ):
        yield Probe(code, "b32", "bytes bytes word", rows=64)
    for opcode in spellings("vadd|vsub|vabsdiff|vmin|vmax .u32.u32.u32|.s32.s32.s32 |.sat"):
        if opcode != "vadd.u32.u32.u32.sat":  # The GPU wraps around, against the manual.
            yield instruction(opcode, "b32", "b32 b32")
    for opcode in spellings("vshl|vshr .u32.u32.u32|.s32.s32.u32 .clamp|.wrap"):
        yield instruction(opcode, "b32", "b32 shift")
    for opcode in spellings(f"vset .u32.u32|.s32.s32 {ORDERED}"):
        yield instruction(opcode, "b32", "b32 b32")


def comparison():
    yield from table(
        (f"setp {ORDERED} {INTEGERS}", "pred", "T T"),
        (f"setp .eq|.ne {BITS}", "pred", "T T"),
        ("setp .lo|.ls|.hi|.hs .u16|.u32|.u64", "pred", "T T"),
        (f"setp {FLOAT_TESTS} .f32|.ftz.f32|.f64|.f16|.ftz.f16", "pred", "T T"),
        ("setp .lt|.ne .and|.or|.xor .s32|.u64|.f32|.f16", "pred", "T T pred"),
        ("set .eq|.lt|.ge .u32|.s32|.f32 .s16|.u32|.s64|.f32|.f64", "D", "T T"),
        ("set .gtu|.eq .ftz .u32|.f32 .f32", "D", "T T"),
        ("set.le .and|.or|.xor .u32|.f32 .s32|.f32", "D", "T T pred"),
        (f"set {FLOAT_TESTS} .f16.f16|.u32.f16|.f16x2.f16x2|.u32.f16x2", "D", "T T"),
        ("set.lt .ftz.f16.f16|.ftz.f16x2.f16x2|.f16.f32|.f16.s32|.u16.f16", "D", "T T"),
        (f"selp {BITS}|.s32|.f32|.f64", "T", "T T pred"),
        ("slct .b16|.u32|.f32|.b64 .s32|.f32", "D", "D D T"),
        ("slct.ftz .u32 .f32", "D", "D D T"),
        ("testp .finite|.infinite|.number|.notanumber|.normal|.subnormal .f32|.f64", "pred", "T"),
    )
    for opcode in spellings(f"setp {FLOAT_TESTS} .f16x2|.f32"):
        kind = opcode.split(".")[-1]
        yield Probe(f"{opcode} %d0|%d1, %a0, %a1;", "pred pred", f"{kind} {kind}")
    for opcode in spellings("setp.gt .and|.or|.xor .s32|.f16x2"):
        kind = opcode.split(".")[-1]
        yield Probe(f"{opcode} %d0|%d1, %a0, %a1, !%a2;", "pred pred", f"{kind} {kind} pred")


def floating():
    yield from table(
        (f"add|sub|mul |{ROUNDED} |.ftz |.sat .f32", "T", "T T"),
        (f"add|sub|mul |{ROUNDED} .f64", "T", "T T"),
        (f"fma {ROUNDED} |.ftz |.sat .f32", "T", "T T T"),
        (f"fma {ROUNDED} .f64", "T", "T T T"),
        ("mad .rn|.rz .f32|.f64", "T", "T T T"),
        (f"div {ROUNDED} .f32|.ftz.f32|.f64", "T", "T T"),
        (f"rcp|sqrt {ROUNDED} .f32|.ftz.f32|.f64", "T", "T"),
        ("abs|neg .f32|.ftz.f32|.f64", "T", "T"),
        ("min|max |.ftz |.NaN .f32", "T", "T T"),
        ("min|max .f64", "T", "T T"),
        ("copysign .f32|.f64", "T", "T T"),
        (f"mul|div {ROUNDED} |.ftz .f32", "T", "f32_least f32_one"),
        (f"fma {ROUNDED} |.ftz .f32", "T", "f32_least f32_one f32_subnormal"),
        (f"rcp {ROUNDED} |.ftz .f32", "T", "f32_least_inverse"),
    )


def approximate():
    """The bounds are the PTX manual's, plus the half ulp by which the simulator itself rounds."""
    yield from table(
        ("rcp.approx |.ftz .f32", "T", "T", Bound(ulps=1)),
        ("div .approx|.full |.ftz .f32", "T", "T T", Bound(ulps=2)),
        ("sqrt.approx |.ftz .f32", "T", "T", Bound(0.5, relative=2**-23)),
        ("rsqrt.approx |.ftz .f32", "T", "T", Bound(0.5, relative=2**-22.9)),
        ("ex2.approx |.ftz .f32", "T", "T", Bound(ulps=2)),
        ("ex2.approx |.ftz .f32", "T", "f32_power", Bound(ulps=2)),
        ("lg2.approx |.ftz .f32", "T", "T", Bound(0.5, relative=2**-22, absolute=2**-22)),
        ("sin|cos .approx |.ftz .f32", "T", "f32_turn", Bound(0.5, absolute=2**-20.5)),
        ("sin|cos .approx |.ftz .f32", "T", "f32_turns", Bound(0.5, absolute=2**-14.7)),
        ("tanh.approx.f32", "T", "T", Bound(0.5, relative=2**-11)),
        ("tanh.approx .f16|.f16x2", "T", "T", Bound(0.5, absolute=2**-10.987)),
        ("ex2.approx .f16|.f16x2", "T", "T", Bound(0.5, relative=2**-9.9)),
        # The manual gives no bound for these three. Two of them yield 20 fraction bits.
        ("rcp|rsqrt .approx.ftz.f64", "T", "T", Bound(ulps=2 * 2**32)),
        ("rsqrt.approx.f64", "T", "T", Bound(ulps=2)),
    )


def conversion():
    whole = ".u8|.s8|" + INTEGERS
    for opcode in spellings(f"cvt |.sat {whole} {whole}"):
        to, source = opcode.split(".")[-2:]
        extra = int(to[1:]) - int(source[1:])
        fits = extra >= 0 if to[0] == source[0] else extra > 0 and to[0] == "s"
        if not (fits and ".sat" in opcode):
            yield instruction(opcode, to, source)
    yield from table(
        (f"cvt {ROUNDED} .f16|.f32|.f64 {whole}", "D", "T"),
        ("cvt.rn.sat .f16|.f32|.f64 .s32", "D", "T"),
        (f"cvt {INTEGRAL} {whole} .f16|.f32|.f64", "D", "T"),
        (f"cvt {INTEGRAL} .ftz|.sat .s32|.u64 .f32", "D", "T"),
        (f"cvt |{INTEGRAL} |.sat .f16.f16|.f32.f32|.f64.f64", "D", "T"),
        (f"cvt |{INTEGRAL} .ftz |.sat .f32.f32", "D", "T"),
        (f"cvt {ROUNDED} |.ftz |.sat .f16.f32|.f32.f64", "D", "T"),
        (f"cvt {ROUNDED} |.sat .f16.f64", "D", "T"),
        ("cvt |.ftz |.sat .f32.f16|.f64.f32", "D", "T"),
        ("cvt .f64.f16|.f32.bf16", "D", "T"),
        ("cvt .rn|.rz |.relu .bf16.f32", "D", "T"),
        ("cvt .rn|.rz .relu.f16.f32", "D", "T"),
        ("cvt .rn|.rz |.relu .f16x2|.bf16x2 .f32", "D", "T T"),
        ("cvt.rna.tf32.f32", "f32", "T"),
        (f"cvt {ROUNDED} |.ftz .f32.f64", "D", "f64_least_float"),
        ("cvt.pack.sat .u16|.s16 .s32", "b32", "T T"),
        ("cvt.pack.sat .u8|.s8|.u4|.s4|.u2|.s2 .s32.b32", "b32", "s32 s32 b32"),
        # A register wider than the type is cut on the way in and extended on the way out.
        ("cvt .s8|.u8|.s16|.u16 .s32", "b32", "b32"),
        ("cvt .s32|.u32 .s8|.u8|.s16|.u16", "b32", "b32"),
        ("cvt .s64|.u64 .s8|.s16|.s32|.u32", "b64", "b64"),
        ("cvt.rzi .s8|.u8|.s16 .f32", "b32", "T"),
    )


def half():
    yield from table(
        ("add|sub|mul |.ftz |.sat .f16|.f16x2", "T", "T T"),
        ("add|sub|mul .rn .f16|.f16x2", "T", "T T"),
        ("fma.rn |.ftz |.sat|.relu .f16|.f16x2", "T", "T T T"),
        ("fma.rn |.relu .bf16|.bf16x2", "T", "T T T"),
        ("abs|neg .f16|.f16x2|.ftz.f16|.ftz.f16x2|.bf16|.bf16x2", "T", "T"),
        ("min|max |.ftz |.NaN .f16|.f16x2", "T", "T T"),
        ("min|max |.NaN .bf16|.bf16x2", "T", "T T"),
        ("mul |.ftz .f16", "T", "f16_least f16_one"),
        ("fma.rn |.ftz .f16", "T", "f16_least f16_one f16_tiny"),
        ("fma.rn.f16", "T", "f16_one f16_mild f16_tiny"),
        ("fma.rn.bf16", "T", "bf16_mild bf16_mild bf16_tiny"),
    )
