import pytest

from judge.classroom.assignment import Assignment
from judge.classroom.intake.locating import locate
from judge.problem.catalogue import find_problem

STARTER = (find_problem("softmax").folder / "starter.cu").read_text()


def softmax_in(course, files, problems="[softmax, vector_add]"):
    for name, text in files.items():
        course.write(f"ann/{name}", text)
    assignment = Assignment.load(course.write("hw.yaml", f"problems: {problems}"))
    return locate(assignment, course.folder / "ann")["softmax"]


@pytest.mark.parametrize(
    "name",
    [
        "softmax.cu",
        "Softmax-1.CU",
        "softmax (2).cu",
        "hw/softmax/solution.mu",
        "softmax/starter.cu",
    ],
)
def test_usual_names_are_found(course, name):
    found = softmax_in(course, {name: "mine", "vector_add/solution.cu": "x", "softmax.py": "plot"})
    assert (found.status, found.file) == ("found", name)


@pytest.mark.parametrize(
    ("files", "status"),
    [
        ({"vector_add.cu": "x", "README.md": "x", ".old/softmax.cu": "x"}, "missing"),
        ({"softmax/solution.cu": STARTER.replace("\n", "\r\n")}, "missing"),
        ({"softmax/solution.cu": STARTER, "softmax/final.cu": "mine"}, "misnamed"),
        ({"softmax.cu": "\n"}, "missing"),
        ({"softmax.cu.txt": "mine"}, "misnamed"),
        ({"solution.cu": "mine"}, "misnamed"),
        ({"softmax.cu": "one", "old/softmax.cu": "two"}, "ambiguous"),
        ({"softmax.cu": "same", "copy/softmax.cu": "same"}, "found"),
        ({"softmax/solution.cu": "mine", "softmax/starter.cu": STARTER}, "found"),
        ({"problems.yaml": "", "solutions/softmax/accepted/fused.cu": "model"}, "missing"),
        ({"softmax.cu": b"\x7fELF\0\0\0\1binary and more binary"}, "unreadable"),
    ],
)
def test_anything_doubtful_is_named_and_not_guessed(course, files, status):
    assert softmax_in(course, files).status == status


def test_a_file_in_a_language_that_does_not_count_says_so(course):
    assert "`languages` do not include python" in softmax_in(course, {"softmax.py": "mine"}).note


def test_a_lone_problem_needs_no_folder(course):
    assert softmax_in(course, {"solution.cu": "mine"}, "[softmax]").file == "solution.cu"


def test_another_problems_answer_is_not_taken_for_the_only_problem(course):
    course.write("problems/row_max/problem.yaml", "")
    earlier = {"relu/solution.cu": "old", "row_max/solution.cu": "old", "own/solution.cu": "old"}
    assert softmax_in(course, earlier | {"own/problem.yaml": ""}, "[softmax]").status == "misnamed"
    found = softmax_in(course, {"week2/solution.cu": "new"}, "[softmax]")
    assert (found.file, found.uncertain) == ("week2/solution.cu", True)
    found = softmax_in(course, {"hw/src/solution.cu": "new"}, "[softmax]")
    assert (found.file, found.uncertain) == ("hw/src/solution.cu", False)


def test_an_untouched_starter_is_not_replaced_by_an_earlier_answer(course):
    files = {"softmax/solution.cu": STARTER, "week1/solution.cu": "old"}
    assert softmax_in(course, files, "[softmax]").source is None


MAIN = 'void run();\nextern "C" void solve(const float* x, float* y, int n) { run(); }'
KERNELS = "// called by solve() {\nvoid run() {}"


@pytest.mark.parametrize(
    ("main", "other", "problems"),
    [
        ("softmax.cu", "kernels.cu", "[softmax, vector_add]"),
        ("main.cu", "softmax.cu", "[softmax, vector_add]"),
        ("softmax/main.cu", "softmax/kernels.cu", "[softmax, vector_add]"),
        ("softmax/solution.cu", "softmax/softmax.cu", "[softmax, vector_add]"),
        ("solution.cu", "softmax.cu", "[softmax]"),
        ("main.cu", "kernels.cu", "[softmax]"),
    ],
)
@pytest.mark.parametrize("included", [True, False])
def test_several_files_of_which_one_defines_solve_are_one_answer(
    course, main, other, problems, included
):
    include = f'#include "{other.rpartition("/")[2]}"\n' * included
    found = softmax_in(course, {main: include + MAIN, other: KERNELS}, problems)
    assert (found.file, len(found.source.texts)) == (main, 2)


def test_two_files_that_define_solve_are_ambiguous(course):
    files = {"softmax.cu": MAIN, "softmax/solution.cu": f"{MAIN} // another"}
    assert softmax_in(course, files).status == "ambiguous"


def test_a_part_of_one_answer_is_not_suspected_of_being_another(course):
    assert softmax_in(course, {"vector_add.cu": MAIN, "kernels.cu": KERNELS}).status == "missing"


def test_links_are_not_followed_out_of_the_submission(course):
    theirs = course.write("bob/softmax.cu", "bob's")
    mine = course.write("ann/softmax.cu", '#include "stolen.h"\n#include "../bob/own.h"')
    (mine.parent / "stolen.h").symlink_to(course.write("bob/own.h", "bob's"))
    (mine.parent / "folder").symlink_to(theirs.parent)
    assert list(softmax_in(course, {}).source.texts) == ["solution.cu"]
    mine.unlink()
    mine.symlink_to(theirs)
    assert softmax_in(course, {}).status == "unreadable"
