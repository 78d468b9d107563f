import json
import re
import shutil

import pytest

from judge.classroom.assignment import Assignment, Task
from judge.classroom.handout.files import write_files
from judge.classroom.handout.folder import write_handout
from judge.classroom.handout.problem_copy import student_copy
from judge.classroom.intake.locating import locate
from judge.errors import UsageError
from judge.learning.workspace import create_workspace
from judge.problem.catalogue import Catalogue, built_in_root, find_problem, find_problems
from judge.problem.loading import load_problem
from tests.support import submit

CUB_ADD = """\
#include <cub/device/device_for.cuh>
struct Add {
    const float *A, *B;
    float* C;
    __device__ void operator()(int i) const { C[i] = A[i] + B[i]; }
};
extern "C" void solve(const float* A, const float* B, float* C, int N) {
    cub::DeviceFor::Bulk(N, Add{A, B, C});
}
"""


@pytest.fixture
def private(tmp_path):
    """The folder of a private problem, which also holds answers."""
    folder = shutil.copytree(built_in_root() / "problems/vector_add", tmp_path / "problems/my_add")
    shutil.copytree(built_in_root() / "solutions/vector_add", folder / "solutions")
    shutil.copy(folder / "solutions/accepted/baseline.cu", folder / "solution.cu")
    return folder


@pytest.fixture
def hand_out(tmp_path):
    def write(text, language=None):
        (tmp_path / "hw.yaml").write_text(text)
        assignment = Assignment.load(tmp_path / "hw.yaml")
        write_handout(assignment, tmp_path / "students/handout", language)
        return assignment, tmp_path / "students/handout"

    return write


def test_a_handout_holds_the_starter_and_no_answer(private, hand_out):
    _, handout = hand_out("problems: [my_add]")
    sources = {path.name: path.read_bytes() for path in handout.rglob("*.cu")}
    assert sources == dict.fromkeys(
        ["solution.cu", "starter.cu"], (private / "starter.cu").read_bytes()
    )


@pytest.mark.parametrize("name", ["starter.cu", "starter.mu"])
def test_a_starter_that_was_edited_is_not_handed_out(private, hand_out, tmp_path, name):
    shutil.copy(private / "solution.cu", private / name)
    with pytest.raises(UsageError, match="may hold an answer"):
        hand_out("problems: [my_add]")
    assert not (tmp_path / "students").exists()


def test_every_built_in_problem_keeps_its_definition_and_gets_the_rules(tmp_path):
    def definition(problem):
        """Without the names of files and lines."""
        fields = {
            k: v for k, v in vars(problem).items() if k not in ("folder", "digest", "libraries")
        }
        return re.sub(r"'[^']*/(problem\.yaml:\d+|harness\.py)", "", repr(fields))

    for problem in find_problems([str(built_in_root())]):
        write_files(
            tmp_path / problem.slug,
            student_copy(Task(problem, 1, {}, ("thrust",)), "cuda", explain=True),
        )
        copy = load_problem(tmp_path / problem.slug)
        assert copy.libraries == ("thrust",) and definition(copy) == definition(problem)


@pytest.mark.parametrize(("rule", "verdict"), [("[]", "rule_violation"), ("[cub]", "accepted")])
def test_a_students_test_gives_the_verdict_of_grading(hand_out, command, tmp_path, rule, verdict):
    assignment, handout = hand_out(f"libraries: {rule}\nproblems: [vector_add]")
    (handout / "vector_add/solution.cu").write_text(CUB_ADD)
    tested = command("test", "vector_add", "--device", "sim", "--json", cwd=handout)
    command(
        "classroom", "autograde", assignment.path, handout, "--device", "sim", "--out", tmp_path
    )
    graded = (tmp_path / "problems/vector_add.json").read_text()
    assert json.loads(tested.stdout)["verdict"] == json.loads(graded)["verdict"] == verdict


@pytest.mark.parametrize(("speed", "largest_is_tested"), [(0, False), (2, True)])
def test_a_students_test_uses_the_sizes_of_grading(private, hand_out, speed, largest_is_tested):
    with (private / "problem.yaml").open("a") as definition:
        definition.write("\nuntimed: [N <= 1000]  # PRIVATE\n")
    _, handout = hand_out(f"problems: {{my_add: {{speed: {speed}}}}}")
    assert find_problem(handout / "my_add").untimed().allows({"N": 1001}) == largest_is_tested
    assert "PRIVATE" not in (handout / "my_add/problem.yaml").read_text()


def test_a_student_sees_their_tier_on_a_private_problem(private, hand_out):
    _, handout = hand_out("problems: {my_add: {speed: 4}}")
    file = private / "solutions/accepted/vectorized.cu"
    assert not list(handout.rglob("baseline.cu"))
    speed = submit(handout / "my_add", file, device="sim").speed
    assert speed and speed == submit(private, file, device="sim").speed


def test_inside_a_handout_a_name_means_the_handouts_copy(hand_out, monkeypatch):
    _, handout = hand_out("libraries: [curand]\nproblems: [relu, softmax]")
    for folder in (handout, handout / "relu", handout / "softmax"):
        monkeypatch.chdir(folder)
        assert find_problem("relu").libraries == ("curand",)


def test_handouts_and_workspaces_get_the_images_of_the_statement(private, hand_out, tmp_path):
    write_files(private, {"spec.md": b"![A](figures/a.png)", "figures/a.png": b"A", "b.png": b"B"})
    (tmp_path / "problems.yaml").write_text("problems: {my_add: }")
    create_workspace(tmp_path / "workspace", Catalogue.load(tmp_path))
    for copy in (
        hand_out("problems: [my_add]")[1] / "my_add",
        tmp_path / "workspace/problems/my_add",
    ):
        assert list(copy.rglob("*.png")) == [copy / "figures/a.png"]
        assert (copy / "figures/a.png").read_bytes() == b"A"


def test_the_readme_states_the_points_and_the_rules(hand_out):
    _, handout = hand_out(
        "title: <b>Lab</b>\ntimezone: America/Chicago\ndeadline: 2027-03-01\n"
        "manual: {report: 5}\nproblems:\n"
        "  reduction: {points: 9, speed: 3, libraries: [cub], groups: {small: 1, safety: 2}}"
    )
    readme = (handout / "README.md").read_text()
    assert "| small sizes: 2, memory and race safety: 4, speed (pass): 3 | cub |" in readme
    assert "report (5 points)" in readme and "judge submit reduction" in readme
    assert "Due Monday 01 March 2027, 23:59 CST." in readme and "<b>" not in readme


@pytest.mark.parametrize("language", ["cuda", "musa", "triton"])
def test_a_handout_that_comes_back_untouched_counts_as_missing(hand_out, language):
    assignment, handout = hand_out("languages: [cuda, musa, python]\nproblems: [relu]", language)
    assert locate(assignment, handout)["relu"].status == "missing"
