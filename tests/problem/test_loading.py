import re
import shutil
from pathlib import Path

import pytest

from judge import JudgeError, UsageError
from judge.problem.calibration import calibrated_tiers, store_calibration
from judge.problem.case import expand
from judge.problem.case_spec import EXAMPLE, CaseSpec
from judge.problem.catalogue import Catalogue, baseline, find_problem, points
from judge.problem.loading import load_problem
from judge.problem.reference import Reference

PROBLEMS = Path(__file__).parents[2] / "problems"


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(PROBLEMS / "reduction", tmp_path / "reduction"))


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))
    return text[: text.index(old)].count("\n") + 1


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("long_pattern:", "long_patern:", "did you mean long_pattern?"),
        ("role: in,", "role: input,", "arrays.input.role"),
        ("shape: [N]", "shape: [n]", "'n' is not a size"),
        ("[1, 2**26]", "[1, 2^26]", "write ** for a power"),
        ("[1, 2**26]", "[1, 1,000]", "no commas"),
        ("[-1000, 1000]", "[1000, -1000]", "lowest value must come first"),
        ("  N: [1", "\tN: [1", "not tabs"),
        ("{output: [7.5]}", "{output: [7.5, 1]}", "expected 1 values, found 2"),
        ("timed: {N: 2**26}", "timed: {N: 2**27}", "outside the limits"),
        ("const float* input", "const flaot* input", "not a known type"),
        ("arrays:", "untimed: [N <= 2]\narrays:", "must allow the sizes of the example"),
        ("format: 1", "format: 2", "upgrade"),
        ("format: 1", "```yaml", "remove the ``` lines"),
        ("void solve", "int solve", "unless the problem has a `harness`"),
        ("int N)", "int N, cudaStream_t s)", "only a `harness` can pass cudaStream_t s"),
        ("role: out,", "role: out, memory: hots,", "did you mean host?"),
        ("shape: [N]", "shape: [N // (N - 5)]", "has no value"),
        ("shape: [N]", "shape: [N - 6]", "is negative when N = 5"),
        ("title: Reduction", "format: 1", "appears twice"),
    ],
)
def test_a_mistake_names_its_line_and_its_fix(folder, old, new, said):
    line = edit(folder / "problem.yaml", old, new)
    with pytest.raises(UsageError) as error:
        load_problem(folder)
    assert f"problem.yaml:{line}:" in str(error.value)
    assert said in str(error.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_saving_on_windows_changes_nothing(folder, encoding):
    digest = load_problem(folder).digest
    for name in ("problem.yaml", "reference.py"):
        text = (folder / name).read_text()
        (folder / name).write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert load_problem(folder).digest == digest


def test_an_exponent_with_no_point_is_a_number(folder):
    edit(folder / "problem.yaml", "[-1000, 1000]", "[1e-5, 1e3]")
    low, high = load_problem(folder).arrays[0].range
    assert (low({}), high({})) == (1e-5, 1000)


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("def reference(input):\n    return 1 / 0\n", "reference.py:2: ZeroDivisionError"),
        ("def reference(input:\n", "reference.py:1: SyntaxError"),
        ("def reference(x): pass\n", "takes 'x'"),
        ("def reference(input): return input\n", "must return a dict"),
        ("def reference(input): return {'output': input}\n", "shape"),
    ],
)
def test_a_broken_reference_is_the_judges_error(folder, source, said):
    (folder / "reference.py").write_text(source)
    with pytest.raises(JudgeError, match=said):
        expand(Reference(load_problem(folder)), CaseSpec.of({"N": 3}, "uniform", 0))


def test_slugs_and_folders_work_from_anywhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert find_problem("softmax").digest == find_problem("problems/softmax").digest
    assert points(find_problem("softmax")) == 20
    with pytest.raises(UsageError, match="did you mean softmax"):
        find_problem("sofmax")


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("matmul", "did you mean matrix_multiplication, batched_matmul or batched_matmul_fp16?"),
        ("Layer-Norm", "did you mean layer_norm?"),
        ("transpose", "did you mean matrix_transpose?"),
        ("scan", "did you mean gae_scan, selective_scan or prefix_sum?"),
        ("zzz", "judge list shows them all."),
    ],
)
def test_an_unknown_problem_is_guessed_from_abbreviations_and_tags(name, advice):
    with pytest.raises(UsageError) as error:
        find_problem(name)
    assert str(error.value) == f"There is no problem {name}; {advice}"


def test_a_bracket_left_open_on_an_unended_last_line_is_placed(folder):
    (folder / "problem.yaml").write_text("format: 1\nsizes: {N: [1, 2]")
    with pytest.raises(UsageError, match=r"problem\.yaml:2: "):
        load_problem(folder)


def test_a_copied_problem_keeps_its_baseline(folder):
    assert baseline(load_problem(folder)).is_file()


def test_calibrating_one_gpu_keeps_the_others(folder):
    problem = load_problem(folder)
    for gpu, scale in (("A", 1), ("B", 2)):
        store_calibration(problem, gpu, {t.name: t.ratio * scale for t in problem.speed.tiers})
    assert calibrated_tiers(problem, "A") == problem.speed.tiers
    assert calibrated_tiers(problem, "B")[0].ratio == 2 * problem.speed.tiers[0].ratio
    assert calibrated_tiers(problem, "C") is None


def test_a_problem_with_host_arrays_cannot_be_timed(folder):
    edit(folder / "problem.yaml", "role: out,", "role: out, memory: host,")
    with pytest.raises(UsageError, match=r"speed: .* cannot be timed"):
        load_problem(folder)


def test_a_memory_cap_follows_the_sizes(folder):
    edit(folder / "problem.yaml", "long_pattern:", "memory_cap: 4 * N + 100\nlong_pattern:")
    assert load_problem(folder).memory_cap({"N": 10}) == 140


def test_prerequisites_that_go_round_are_named(tmp_path):
    (tmp_path / "problems.yaml").write_text(
        "problems:\n  a: {requires: [b]}\n  b: {requires: [a]}\n  c:\n"
    )
    with pytest.raises(UsageError, match="a requires b requires a"):
        Catalogue.load(tmp_path)


def test_a_check_admits_other_right_answers_and_refuses_wrong_ones():
    case = expand(
        Reference(load_problem(PROBLEMS / "kv_block_manager")),
        CaseSpec.of({"N": 60, "blocks": 9, "block_size": 2}, "uniform", 0),
    )
    outputs = {name: expected.value for name, expected in case.expected.items()}
    renamed = {n: (outputs[n] + 1) % 9 - (outputs[n] < 0) for n in ("written", "copied")}
    assert case.objection(outputs | renamed) is None
    always_the_first = outputs["written"].clip(max=0)
    assert "needs a free block" in case.objection(outputs | {"written": always_the_first})[0]


def test_only_an_example_that_is_too_large_to_write_is_drawn(tmp_path):
    block = find_problem("llama_block")
    spec = CaseSpec.of(block.example.sizes, EXAMPLE, 0)
    first, again = (expand(Reference(block), spec).inputs["weights"] for _ in range(2))
    assert first.size > 2_000_000 and first.any() and (first == again).all()

    folder = shutil.copytree(find_problem("vector_add").folder, tmp_path / "vector_add")
    text = (folder / "problem.yaml").read_text()
    drawn = re.sub(r"example:\n(  .*\n)+", "example: {sizes: {N: 4}}\n", text)
    (folder / "problem.yaml").write_text(drawn)
    with pytest.raises(UsageError, match="must state its values"):
        find_problem(folder)
