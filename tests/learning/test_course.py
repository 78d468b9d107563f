import contextlib
import json
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from judge import Result, UsageError, Verdict
from judge.learning.course import Progress, next_problem, progress_by_problem
from judge.learning.history import History
from judge.learning.history_table import attempt_lines
from judge.learning.standalone import write_standalone
from judge.learning.values import typed_case
from judge.learning.workspace import create_workspace
from judge.problem.catalogue import Catalogue, Entry, Track, find_problem
from judge.result import Device, Speed
from judge.toolchain.nvcc import find_toolkit
from judge.toolchain.source import Source

ROOT = Path(__file__).parents[2]


def accepted(ratio, tier="pass", on="the simulator", modelled=True):
    speed = Speed(ratio, tier, modelled, ratio, 1, {"pass": 2}, {"N": 1}, 1, False)
    device = Device("sim", on)
    return Result("softmax", Verdict.ACCEPTED, 20, 1, "solution.cu", device, speed=speed)


def test_history_keeps_the_best_tier_and_shows_the_gain(tmp_path):
    history = History(tmp_path, pytest.fail)
    for result in (accepted(1), accepted(0.25, "online"), accepted(0.9)):
        history.record(result, "submit")
    assert progress_by_problem(history.attempts())["softmax"] == Progress(3, True, "online", 0.25)
    lines = list(attempt_lines(history.attempts("softmax")))
    assert ["4.0 times as fast" in line for line in lines] == [False, True, False]


def test_history_calls_a_ratio_modelled_if_the_result_does(tmp_path):
    history = History(tmp_path, pytest.fail)
    history.record(accepted(1, on="the simulator as an MTT S80"), "submit")
    history.record(accepted(1, on="NVIDIA H200"), "submit")
    history.record(accepted(0.5, on="NVIDIA H200", modelled=False), "submit")
    lines = list(attempt_lines(history.attempts()))
    assert ["modelled ratio" in line for line in lines] == [True, True, False]
    assert "times as fast" not in lines[2]  # a timed ratio is not compared with a modelled one


def test_history_lists_an_attempt_whose_stored_result_is_damaged(tmp_path):
    history = History(tmp_path, pytest.fail)
    history.record(accepted(1), "submit")
    with contextlib.closing(sqlite3.connect(history.path, isolation_level=None)) as database:
        database.execute("UPDATE attempts SET result = '{'")
    assert [attempt.solves for attempt in history.attempts()] == [True]


def test_concurrent_runs_lose_no_attempt(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        list(
            pool.map(
                lambda _: History(tmp_path, pytest.fail).record(accepted(1), "test"), range(24)
            )
        )
    assert len(History(tmp_path, pytest.fail).attempts()) == 24


@pytest.mark.parametrize("trouble", ["damaged", "newer", "unwritable"])
def test_a_store_that_cannot_be_used_is_reported_once_and_left_alone(tmp_path, trouble):
    said = []
    history = History(tmp_path / "state", said.append)
    file = tmp_path / "state" if trouble == "unwritable" else history.path
    file.parent.mkdir(exist_ok=True)
    if trouble == "newer":
        sqlite3.connect(file).execute("PRAGMA user_version = 99").connection.close()
    else:
        file.write_bytes(b"not a database" * 100)
    before = file.read_bytes()
    history.record(accepted(1), "submit")
    assert (history.attempts(), history.next_hint("softmax")) == ([], 1)
    assert (len(said), file.read_bytes()) == (1, before)


def test_prerequisites_come_first_even_from_another_track():
    needs = {"a": ("c",), "b": (), "c": ("a",)}
    entries = {slug: Entry(slug, "easy", 1, (), requires) for slug, requires in needs.items()}
    catalogue = Catalogue(Path(), entries, (Track("one", "One", ("a", "b")),))
    solved = Progress(1, True)
    assert next_problem(catalogue, {}) == "c"
    assert next_problem(catalogue, {"c": solved, "a": solved}) == "b"
    assert next_problem(catalogue, dict.fromkeys(needs, solved)) is None


def test_updating_a_workspace_keeps_the_learners_work(tmp_path):
    catalogue = Catalogue.load(ROOT)
    assert create_workspace(tmp_path, catalogue) == len(catalogue.entries)
    assert not list(tmp_path.rglob("baseline.cu"))
    folder = tmp_path / "problems/softmax"
    for name in ("solution.cu", "starter.mu", "spec.md"):
        (folder / name).write_text("mine")
    assert create_workspace(tmp_path, catalogue) == 0
    kept = [
        (folder / name).read_text() == "mine" for name in ("solution.cu", "starter.mu", "spec.md")
    ]
    assert kept == [True, True, False]
    with pytest.raises(UsageError, match="already holds problems"):
        create_workspace(ROOT, catalogue)
    with pytest.raises(UsageError, match="inside the workspace"):
        create_workspace(tmp_path / "gpu-course", catalogue)


@pytest.mark.parametrize("name", ["problem.yaml", "reference.py"])
@pytest.mark.parametrize("damage", [Path.unlink, lambda file: file.write_text("{")])
def test_updating_a_workspace_repairs_a_damaged_problem(tmp_path, name, damage):
    catalogue = Catalogue(ROOT, {"relu": Catalogue.load(ROOT).entries["relu"]}, ())
    create_workspace(tmp_path, catalogue)
    folder = tmp_path / "problems/relu"
    damage(folder / name)
    (folder / "starter.cu").write_text("mine")
    create_workspace(tmp_path, catalogue)
    assert find_problem(folder).digest == find_problem("relu").digest
    assert (folder / "starter.cu").read_text() == "mine"


def test_typed_values_set_the_sizes():
    case = typed_case(find_problem("softmax"), ["input=[0, 0; 0 0.0f]"])
    assert (case.sizes, case.expected["output"].value.tolist()) == ({"N": 4}, [0.25] * 4)


@pytest.mark.parametrize(
    "typed",
    [
        "input = [1, -2, 3]",
        "input=1\uff0c\u22122\uff0c\uff13",
        'input="1","-2","3",',
        "input=1 -2 3",
    ],
)
def test_values_are_read_however_they_were_typed_and_split(typed):
    assert typed_case(find_problem("softmax"), typed.split()).inputs["input"].tolist() == [1, -2, 3]


@pytest.mark.parametrize(
    ("slug", "setting", "sizes"),
    [
        ("matrix_transpose", "input=[[1,2],[3,4],[5,6]]", {"rows": 3, "cols": 2}),
        ("matrix_transpose", "input=1,2;3,4", {"rows": 2, "cols": 2}),
        ("matrix_copy", "A=1,2,3,4,5,6,7,8,9", {"N": 3}),
        ("gemv", "A=[[1,2,3]] x=1,1,1", {"M": 1, "N": 3}),
        ("matrix_transpose", "input={ {1, 2, 3, 4, 5, 6}, }", {"rows": 1, "cols": 6}),
        ("matrix_transpose", "input=[1,2,3,4,5,6] rows=3 cols=2", {"rows": 3, "cols": 2}),
    ],
)
def test_a_typed_matrix_sets_the_sizes(slug, setting, sizes):
    assert typed_case(find_problem(slug), [setting]).sizes == sizes


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        (["imput=1"], "did you mean input"),
        (["input=1,x"], "must be numbers"),
        (["input=1,2", "N=3"], "needs 3 values"),
        (["input=nan"], "from -1000 to 1000"),
        (["N=0"], "outside"),
        (["1,2"], "for example input=1,2,3"),
        (["input="], "no value"),
        (["input=1,,2"], "no value before it"),
        (["input=1", "input=2"], "twice"),
        (["input=1,5;1.000"], "'1,5' in input one number or two"),
        (["N=1,000"], "one number or two"),
        (["N=1.5"], "one whole number"),
    ],
)
def test_typed_mistakes_are_named(settings, said):
    with pytest.raises(UsageError, match=said):
        typed_case(find_problem("softmax"), settings)


@pytest.mark.parametrize(
    ("slug", "setting", "said"),
    [
        ("matrix_transpose", "input=1,2;3", "differ in length"),
        ("merge", "A=3,1", "ascending"),
        ("matrix_copy", "A=[[1,2,3,4]]", "square"),
        ("count_equal", "K=1e11", "between"),
    ],
)
def test_typed_values_must_meet_the_problems_limits(slug, setting, said):
    with pytest.raises(UsageError, match=said):
        typed_case(find_problem(slug), [setting])


def test_a_failure_on_typed_values_asks_whether_they_keep_the_promises(command, tmp_path):
    file = tmp_path / "solution.cu"
    file.write_text("""
        __global__ void clip(const float* x, float* y, float lo, float hi, int N) {
            for (int i = 0; i < N; ++i) y[i] = x[i] == 7 ? 7 : fmaxf(fminf(x[i], hi), lo);
        }
        extern "C" void solve(const float* input, float* output, float lo, float hi, int N) {
            clip<<<1, 1>>>(input, output, lo, hi, N);
        }
    """)

    def run(*values):
        done = command("run", "value_clipping", file, *values, "--device", "sim")
        return done.returncode, "keep every promise" in done.stdout

    assert run("input=1,2", "lo=3", "hi=0") == (1, True)
    assert run("input=1,2", "lo=0", "hi=3") == (0, False)
    assert run() == (1, False)  # the worked example holds a 7


def test_a_workspace_comes_before_the_catalogue_it_was_made_from(tmp_path, monkeypatch):
    create_workspace(tmp_path, Catalogue.load(ROOT))
    monkeypatch.setenv("JUDGE_CATALOGUE", str(ROOT))
    monkeypatch.chdir(tmp_path)
    assert find_problem("softmax").folder.is_relative_to(tmp_path)


def test_a_new_learner_from_init_to_accepted(command, tmp_path):
    space = tmp_path / "my course \u8bfe"

    def judge(*arguments):
        return command(*arguments, cwd=space)

    assert command("init", space).returncode == 0
    assert "judge start vector_add" in judge("next").stdout
    assert "C[i] = A[i] + B[i]" in judge("show", "vector_add").stdout
    count = len(find_problem("vector_add").hints)
    shown = [judge("hint", "vector_add").stdout.count("Hint ") for _ in range(count + 1)]
    assert shown == [*range(1, count + 1), count]
    judge("start", "vector_add")
    assert "still untouched" in judge("test", "vector_add").stdout
    solution = space / "problems/vector_add/solution.cu"
    answers = ROOT / "solutions/vector_add"
    solution.write_text((answers / "wrong_answer/ignores_block_index.cu").read_text())
    assert "was not changed" in judge("start", "vector_add").stdout

    example = judge("run", "vector_add", "A=1,2", "B=10,20")
    assert (example.returncode, "11  22" in example.stdout) == (0, True)
    inside = command("run", "A=[1,", "-2]", "B", "=", "10,20", cwd=solution.parent)
    assert (inside.returncode, "11  18" in inside.stdout) == (0, True)
    first, second = (json.loads(judge("submit", "vector_add", "--json").stdout) for _ in range(2))
    assert (first["cases"] > 1, second["cases"]) == (True, 1)
    replayed = judge("replay", solution)
    assert (replayed.returncode, "unwritten*" in replayed.stdout) == (1, True)
    assert "did you mean problems/vector_add/" in judge("test", "vector_add", "solution.cu").stderr
    assert judge("replay", "vector_add", "--write", "case.cu").returncode == 0
    assert "solve(A_device, B_device, C_device, " in (space / "case.cu").read_text()

    solution.write_text((answers / "accepted/baseline.cu").read_text())
    assert judge("submit", "vector_add").returncode == 0
    assert "solved, tier pass" in judge("list").stdout
    assert "vector_add" not in judge("next").stdout
    assert len(judge("history", "vector_add").stdout.splitlines()) == 3


def test_a_standalone_program_compiles_by_the_command_given(tmp_path, vector_add_file):
    (tmp_path / "my headers").mkdir()
    (tmp_path / "my headers/mine.h").touch()
    file = vector_add_file(before='#include "solve.h"\n#include "mine.h"\nint main() {}')
    case, include = typed_case(find_problem("vector_add"), []), [tmp_path / "my headers"]
    _, command = write_standalone(case, Source.load(file, include), tmp_path / "a b.cu", include)
    subprocess.run([find_toolkit().nvcc, "-c", *command[1:]], cwd=tmp_path, check=True)
    file.write_text(file.read_text(), "utf-16")
    with pytest.raises(UsageError, match="save it as UTF-8"):
        write_standalone(case, Source.load(file), tmp_path / "other.cu")


@pytest.mark.gpu
def test_a_standalone_program_runs_its_case(tmp_path):
    case = typed_case(find_problem("vector_add"), ["A=1,2", "B=10,20"])
    source = Source.load(ROOT / "solutions/vector_add/accepted/baseline.cu")
    write_standalone(case, source, tmp_path / "case.cu")
    toolkit = find_toolkit()
    build = [toolkit.nvcc, "-arch=native", f"-L{toolkit.root}/lib", "case.cu", "-o", "case"]
    subprocess.run(build, cwd=tmp_path, check=True)
    printed = subprocess.run([tmp_path / "case"], capture_output=True, text=True).stdout
    assert printed == "C = 11 22\nexpected = 11 22\n"
