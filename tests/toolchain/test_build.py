"""What compiles, what is the learner's error, and what only needs another GPU."""

import os
import uuid

import pytest

from judge.toolchain import attempt, compiler_sandbox
from judge.toolchain.build import Need

CONCEPT = "template <class T> concept Small = sizeof(T) < 8;\n"
FLOAT2_ATOMIC = "__global__ void k(float2* x) { atomicAdd(x, x[1]); }\n"
WGMMA = '__global__ void k() { asm volatile("wgmma.fence.sync.aligned;"); }\n'


def errors(build):
    return [(found.line, found.message) for found in build.diagnostics if found.severity == "error"]


@pytest.mark.parametrize(
    "text",
    [
        "#include <algorithm>\n__global__ void k(float* x) { *x = std::max(*x, 0.f); }\n"
        "template <class F> __global__ void run(F f) { f(); }\n"
        "#define GPU __device__\nvoid solve() { run<<<1, 1>>>([] GPU() {}); }",
        CONCEPT
        + "__global__ void k(Small auto* x) { *x = 1; }\nvoid f(int* x) { k<<<1, 1>>>(x); }",
        "int concept, requires;",
    ],
    ids=["constexpr and lambda", "c++20", "c++17 only"],
)
def test_what_common_gpu_stacks_compile_is_compiled(build, text):
    assert errors(made := build(text)) == [] and made.succeeded


@pytest.mark.parametrize(
    ("text", "need"),
    [
        (FLOAT2_ATOMIC, Need.NEWER_GPU),
        (WGMMA, Need.NEWER_GPU),
        (
            "__global__ void a() {}\n__global__ void b() { a<<<1, 1>>>(); }",
            Need.DYNAMIC_PARALLELISM,
        ),
    ],
)
def test_a_source_that_compiles_elsewhere_says_what_it_needs(build, text, need):
    made = build(text)
    assert (made.succeeded, made.needs) == (False, need)


def test_hopper_instructions_are_built_for_hopper(build):
    guarded = WGMMA.replace("{", "{\n#ifdef __CUDA_ARCH_FEAT_SM90_ALL\n").replace(
        "}", "\n#endif\n}"
    )
    assert "wgmma" in build(guarded, architecture=90).ptx


def test_hopper_too_allows_only_48_kib_of_static_shared_memory(build):
    big = "__global__ void k(int* x) { __shared__ int s[20000]; s[*x] = 1; *x = s[x[1]]; }"
    assert "too much shared" in str(errors(build(big, architecture=90)))


@pytest.mark.parametrize(
    ("text", "line", "word"),
    [
        ("__global__ void k() { this_cluster().sync(); }", 1, "this_cluster"),
        ('static_assert(sizeof(int) == 1, "out of memory");', 1, "out of memory"),
        ("#error Killed: File size limit exceeded", 1, "Killed"),
        (CONCEPT + "int x = currentSum;", 2, "currentSum"),
        (FLOAT2_ATOMIC + "__global__ void j() { typo; }", 2, "typo"),
        ("__device__ int f();\n__global__ void k(int* x) { *x = f(); }", None, "f()"),
    ],
)
def test_a_mistake_is_reported_alone_whatever_its_words(build, text, line, word):
    made = build(text)
    [(at, message)] = errors(made)
    assert (made.needs, at, word in message) == (None, line, True)


def test_an_ordinary_error_costs_one_more_pass_of_the_front_end(build, monkeypatch):
    commands, run_tool = [], attempt.run_tool

    def recording(command, **options):
        commands.append(command)
        return run_tool(command, **options)

    monkeypatch.setattr(attempt, "run_tool", recording)
    build(f"int x = missing_{uuid.uuid4().hex};")
    assert ["-cubin" in command for command in commands] == [False, True]


def test_a_template_explosion_is_a_compile_error(build, monkeypatch):
    monkeypatch.setattr(compiler_sandbox, "CPU_SECONDS", 2)
    made = build(
        "template <int N, long Path> struct Tree : Tree<N - 1, 2 * Path>, Tree<N - 1, 2 * Path + 1>"
        " {};\ntemplate <long Path> struct Tree<0, Path> {};\nTree<40, 0> tree;"
    )
    [(_, message)] = errors(made)
    assert "2 seconds of processor time" in message


def test_a_truncated_library_is_built_again(build):
    first = build(text := f"// {uuid.uuid4()}")
    size = first.library.stat().st_size
    os.truncate(first.library, size // 2)
    assert build(text).library.stat().st_size == pytest.approx(size, abs=256)


def test_musas_callback_macro_and_memory_hints_are_mapped(build):
    made = build(
        "void MUSART_CB done(void*) {}\n"
        "void f(float* x) {\n"
        "    musaMemPrefetchAsync(x, 4, 0);\n"
        "    musaMemPrefetchAsync(x, 4, musaCpuDeviceId, 0);\n"
        "    musaMemAdvise(x, 4, musaMemAdviseSetReadMostly, 0);\n}",
        name="solution.mu",
    )
    assert errors(made) == [] and made.succeeded
