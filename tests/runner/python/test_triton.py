import pytest

from judge import Verdict
from judge.grading.correctness.inspection import _needs_no_kernel
from judge.problem.case import expand
from judge.problem.case_spec import CaseSpec
from judge.problem.catalogue import find_problem
from judge.problem.reference import Reference
from judge.problem.starters import python_starter
from judge.toolchain.python import missing_extra
from tests.support import submit

pytestmark = pytest.mark.skipif(bool(missing_extra("triton")), reason="needs the extra triton")

ADD = "tl.store(C + i, tl.load(A + i, mask=i < N) + tl.load(B + i, mask=i < N), mask=i < N)"
LAUNCH = "add[(triton.cdiv(N, 1024),)](A, B, C, N, BLOCK=1024)"
TUNED_LAUNCH = 'add[lambda meta: (triton.cdiv(N, meta["BLOCK"]),)](A, B, C, N)'


def head(kernel=ADD, blocks=()):
    configs = ", ".join(f'triton.Config({{"BLOCK": {block}}})' for block in blocks)
    tuning = f'@triton.autotune([{configs}], key=["N"])' if blocks else ""
    return f"""\
import torch
import triton
import triton.language as tl

@triton.jit
def token(C):
    pass

{tuning}
@triton.jit
def add(A, B, C, N, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    {kernel}
"""


@pytest.mark.parametrize(
    "body",
    [
        f"assert A.is_cuda and A.shape == (N,)\n{LAUNCH}\ntorch.cuda.synchronize()",
        f'kept, C = C, torch.empty(N, device="cuda")\n{LAUNCH}\nkept.copy_(C)',
        f"kept, C = C, torch.zeros(N).cuda()\nA = A.clone()\n{LAUNCH}\nkept[:] = C.to('cuda')",
        f"kept, C = C, A.clone()\nA = C\n{LAUNCH}\nkept.copy_(C)",
        f"C.zero_()\n{LAUNCH}\nC *= 1",
        f"torch.ones(1, device=triton.runtime.driver.active.get_active_torch_device())\n{LAUNCH}",
        "add[[triton.cdiv(N, 512)]](A, B, C, N, BLOCK=512, num_warps=2)",
    ],
)
def test_sound_uses_of_torch_pass(try_script, script_file, device, body):
    assert try_script(script_file(head(), body), device) is None


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("C.copy_(A + B)", "library"),
        ("token[(1,)](C)\ntorch.add(A, B, out=C)", "library"),
        ("A = A + B\nB = torch.zeros_like(B)\n" + LAUNCH, "library"),
        ("token[(1,)](C)\nC.copy_(torch.tensor(A.cpu().numpy() + B.cpu().numpy()))", "library"),
        (f"if N > 10000:\n    C[:] = A + B\nelse:\n    {LAUNCH}", "library"),
        ("for i in range(0, N, 500):\n    C[i:i+500] = A[i:i+500] + B[i:i+500]", "no_kernel"),
    ],
)
def test_an_answer_from_torch_breaks_the_rules(try_script, script_file, device, body, kind):
    failure = try_script(script_file(head(), body), device)
    assert (failure.verdict, failure.findings[0].kind) == (Verdict.RULE_VIOLATION, kind)


@pytest.mark.parametrize(
    ("kernel", "body", "verdict", "quoted"),
    [
        ("tl.store(C + i, missing)", LAUNCH, Verdict.COMPILE_ERROR, "missing"),
        ("tl.arange(0, 1000)", LAUNCH, Verdict.COMPILE_ERROR, "1000"),
        (ADD, "import absent_module", Verdict.COMPILE_ERROR, "absent_module"),
        (ADD, "if N", Verdict.COMPILE_ERROR, "if N"),
        (ADD, "N // 0", Verdict.RUNTIME_ERROR, "N // 0"),
        (ADD, "raise SystemExit(0)", Verdict.RUNTIME_ERROR, "SystemExit"),
        (ADD, "add[(1,)](A, B)", Verdict.RUNTIME_ERROR, "(A, B)"),
        (ADD, "add[(1, 70000)](A, B, C, N, 1024)", Verdict.RUNTIME_ERROR, "70000"),
        (ADD, f"B = B + torch.empty_like(B)\n{LAUNCH}", Verdict.WRONG_ANSWER, None),
        (ADD, f"{LAUNCH}\nA.zero_()", Verdict.WRONG_ANSWER, None),
    ],
)
def test_mistakes_are_placed(try_script, script_file, device, kernel, body, verdict, quoted):
    failure = try_script(script_file(head(kernel), body), device)
    assert failure.verdict is verdict
    assert quoted is None or quoted in failure.findings[0].code


@pytest.mark.parametrize("solve", ["", "def solve(A, B): pass", "solve = add"])
def test_a_missing_or_wrong_solve_shows_the_signature(try_script, script_file, solve):
    failure = try_script(script_file(head() + solve, None), "sim")
    assert failure.verdict is Verdict.COMPILE_ERROR
    assert "def solve(A, B, C, N)" in failure.findings[0].advice


@pytest.mark.parametrize(
    ("kernel", "verdict", "said"),
    [
        ("tl.load(A + i)", Verdict.MEMORY_ERROR, "reads A[5], but A has 5 elements"),
        ("tl.store(C + i - 1, 0.0, mask=i < N)", Verdict.MEMORY_ERROR, "writes C[-1]"),
        ("tl.atomic_add(C + N, 1.0)", Verdict.MEMORY_ERROR, "updates C[5]"),
        (f"x = tl.load(C)\n    {ADD}", Verdict.RACE, "Program 1 of add reads C[0]"),
        (f"tl.store(C, tl.program_id(0) + 0.5)\n    {ADD}", Verdict.RACE, "writes C[0]"),
        ("for k in range(N):\n        k.to(tl.int64)", Verdict.UNSUPPORTED, "cannot run"),
        ("while N > 0:\n        i += 1", Verdict.TIME_LIMIT, "still running"),
        (
            'tl.inline_asm_elementwise("mov.b32 $0, $1;", "=r,r", [i], tl.int32, True, 1)',
            Verdict.UNSUPPORTED,
            "interpreter cannot run",
        ),
    ],
)
def test_the_interpreter_sees_what_a_gpu_hides(
    try_script, script_file, limit_steps, kernel, verdict, said
):
    limit_steps(5000)
    failure = try_script(script_file(head(kernel), LAUNCH), "sim")
    assert failure.verdict is verdict
    assert said in failure.findings[0].message
    assert failure.findings[0].code.strip() in kernel


@pytest.mark.parametrize(
    ("loop", "verdict"),
    [("for k in range(40 * N)", None), ("while N > 5", Verdict.TIME_LIMIT)],
)
def test_a_tiny_case_that_runs_out_of_steps_is_a_loop_only_if_smaller_ones_were_cheap(
    try_script, script_file, limit_steps, loop, verdict
):
    limit_steps(5000)
    kernel = f"j = i\n    {loop}:\n        j += 1\n    {ADD}"
    failure = try_script(script_file(head(kernel), LAUNCH), "sim", sizes=(5, 500))
    assert (failure and failure.verdict) is verdict


def test_atomics_and_same_value_stores_are_no_race(try_script, script_file):
    tally = "@triton.jit\ndef tally(T):\n    tl.atomic_add(T, 1.0)\n    tl.store(T + 1, 7.0)\n"
    tally += "    tl.load(T + 1)\n"
    body = f"tally[(4,)](torch.zeros(2, device=A.device))\n{LAUNCH}"
    assert try_script(script_file(head() + tally, body), "sim") is None


COMBINING = """
@triton.jit
def chain(a, x, b, y):
    return a * b, b * x + y

@triton.jit
def larger(x, y):
    return tl.maximum(x, y)

@triton.jit
def through_a_call(x, y):
    return larger(x, y)

@triton.jit
def by_branching(x, y):
    x = larger(x, x)
    if x > y:
        y = x
    return y

@triton.jit
def combine(X, OUT, ROWS: tl.constexpr, COLUMNS: tl.constexpr):
    at = tl.arange(0, ROWS)[:, None] * COLUMNS + tl.arange(0, COLUMNS)[None, :]
    x = tl.load(X + at)
    tl.store(OUT + at, RESULT + 0 * at)

def check(rows, columns):
    x = np.random.default_rng(1).integers(-99, 99, (rows, columns), np.int32)
    out = torch.zeros(rows, columns, dtype=torch.int32, device="cuda")
    combine[(1,)](torch.tensor(x, device="cuda"), out, rows, columns)
    assert (out.cpu().numpy() == EXPECTED).all()
"""
# The factors -1 make the order of the operands matter.
ALTERNATING = "np.cumsum(x * (-1) ** np.arange(columns), 1) * (-1) ** np.arange(columns)"


@pytest.mark.parametrize(
    ("result", "expected", "shape"),
    [
        ("tl.associative_scan((0 * x - 1, x), 1, chain)[1]", ALTERNATING, (4, 1024)),
        ("tl.associative_scan(x, 0, through_a_call)", "np.maximum.accumulate(x)", (64, 64)),
        (
            "tl.associative_scan(x, 1, larger, reverse=True)",
            "np.maximum.accumulate(x[:, ::-1], 1)[:, ::-1]",
            (512, 8),
        ),
        ("tl.reduce(x, 0, larger)[None, :]", "x.max(0)", (8, 512)),
        ("tl.reduce(x, -1, larger, keep_dims=True)", "x.max(1)[:, None]", (512, 8)),
        ("tl.reduce(x, None, larger)", "x.max()", (64, 64)),
        ("tl.xor_sum(x, 1)[:, None]", "np.bitwise_xor.reduce(x, 1)[:, None]", (64, 64)),
        ("tl.sort(x, 1)", "np.sort(x, 1)", (4, 32)),
        ("tl.associative_scan(x, 1, by_branching)", "np.maximum.accumulate(x, 1)", (2, 16)),
    ],
)
def test_scans_and_reductions_are_right_and_take_few_steps(
    try_script, script_file, limit_steps, device, result, expected, shape
):
    limit_steps(3000)  # fewer than the elements of a large block
    kernels = COMBINING.replace("RESULT", result).replace("EXPECTED", expected)
    text = f"import numpy as np\n{head()}{kernels}"
    assert try_script(script_file(text, f"check{shape}\n{LAUNCH}"), device, sizes=(5,)) is None


def test_every_configuration_is_checked_and_unfit_ones_are_passed_over(
    try_script, script_file, device
):
    sizes = range(1, 13)
    unfit = head(f"tl.static_assert(BLOCK != 32)\n    {ADD}", [32, 64, 128])
    assert try_script(script_file(unfit, TUNED_LAUNCH), device, sizes) is None
    for wrong in (64, 128):
        partly = head(f"if BLOCK != {wrong}:\n        {ADD}", [64, 128])
        failure = try_script(script_file(partly, TUNED_LAUNCH), device, sizes)
        assert failure.verdict is Verdict.WRONG_ANSWER


def test_imports_do_not_count_against_the_time_limit_but_waiting_does(try_script, script_file):
    slow_module = (
        "import pathlib, sys\n"
        "pathlib.Path('slow.py').write_text('import time; time.sleep(4)')\n"
        "sys.path.append('.')\nimport slow\n"
    )
    assert try_script(script_file(head() + slow_module, LAUNCH), "sim") is None
    failure = try_script(script_file(head(), "import time\ntime.sleep(60)"), "sim")
    assert failure.verdict is Verdict.TIME_LIMIT


def test_a_heavy_kernel_still_gets_200_cases_and_is_told_what_was_left_out(
    script_file, limit_steps
):
    limit_steps(1500)
    body = "add[(triton.cdiv(N, 64),)](A, B, C, N, BLOCK=64)"
    result = submit("vector_add", script_file(head(), body), device="sim", seed=1)
    assert (result.verdict, result.speed) == (Verdict.ACCEPTED, None)
    assert result.cases >= 200
    assert [(f.kind, f.severity) for f in result.findings] == [
        ("not_reached", "warning"),
        ("not_reached", "note"),
        ("speed_not_judged", "note"),
    ]


def test_the_generated_starter_runs_and_fails(try_script, script_file, device):
    starter = python_starter(find_problem("vector_add"), "triton")
    assert try_script(script_file(starter, None), device).verdict is Verdict.WRONG_ANSWER


@pytest.mark.gpu
def test_autotuning_is_left_out_of_the_timing(script_file):
    file = script_file(head(blocks=[32, 1024]), TUNED_LAUNCH)
    result = submit("vector_add", file, device="cuda", seed=1)
    assert result.verdict is Verdict.ACCEPTED
    assert result.speed.ratio <= result.speed.thresholds["pass"]  # blocks of 32 would miss it
    assert {"guard_zones", "bounds", "races"} <= set(result.checks)


@pytest.mark.gpu
def test_a_fault_on_the_gpu_is_a_memory_error(try_script, script_file):
    kernel = "tl.store(C + i.to(tl.int64) * (1 << 30), 1.0)"
    failure = try_script(script_file(head(kernel), f"{LAUNCH}\nC.sum().item()"), "cuda")
    assert failure.verdict is Verdict.MEMORY_ERROR


@pytest.mark.parametrize(("power", "needs_none"), [(1, True), (2, False)])
def test_a_case_whose_answer_is_its_input_needs_no_kernel(power, needs_none):
    spec = CaseSpec.of({"N": 200, "P": power}, "uniform", 0)
    assert _needs_no_kernel(expand(Reference(find_problem("matrix_power")), spec)) == needs_none
