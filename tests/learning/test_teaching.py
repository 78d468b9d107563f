"""Hints that follow progress, the explanation, and MUSA's names."""

import dataclasses
import shutil
from pathlib import Path

import pytest

from judge import UsageError
from judge.authoring.definition import _unexplained
from judge.authoring.statement_check import disagreements
from judge.classroom.assignment import Assignment
from judge.classroom.handout.folder import write_handout
from judge.classroom.handout.problem_copy import format_files
from judge.learning.editing import usual_language
from judge.learning.hints import current_hints
from judge.learning.history import Attempt, History
from judge.learning.walkthrough import compare, next_step, steps
from judge.learning.walkthrough_wording import steps_markdown
from judge.learning.workspace import create_workspace
from judge.problem.calibration import store_calibration
from judge.problem.catalogue import Catalogue, find_problem, find_problems
from judge.problem.explanation import explained, reasons
from judge.problem.loading import load_problem
from judge.problem.sections import sections
from judge.report.statement import statement
from judge.result import Device, Result, Verdict
from judge.toolchain.port import port_prose

ROOT = Path(__file__).parents[2]


def attempt(verdict, tier=None, command="submit"):
    return Attempt(1, "softmax", "", command, verdict, tier, None, "sim", True)


@pytest.fixture
def own(tmp_path):
    """An instructor's copy of softmax, with its solutions inside it."""
    folder = shutil.copytree(ROOT / "problems/softmax", tmp_path / "softmax")
    shutil.copytree(ROOT / "solutions/softmax", folder / "solutions")
    (folder / "calibration.yaml").unlink()
    return load_problem(folder)


@pytest.mark.parametrize(
    ("attempts", "tier"),
    [
        ([], None),
        ([attempt("wrong_answer"), attempt("accepted", command="test")], None),
        ([attempt("too_slow"), attempt("race")], "pass"),
        ([attempt("accepted")], "fused"),
        ([attempt("accepted", "pass")], "fused"),
        ([attempt("accepted", "fused"), attempt("accepted", "pass"), attempt("race")], "online"),
    ],
)
def test_hints_lead_to_the_tier_after_the_best_one(attempts, tier):
    problem = find_problem("softmax")
    hints = current_hints(problem, attempts)
    by_tier = {None: problem.hints} | {each.name: each.hints for each in problem.speed.tiers}
    assert (hints.tier, hints.texts) == (tier, by_tier[tier])
    assert (hints.key == "softmax") == (tier is None)


def test_the_top_tier_ends_the_hints_unless_no_tier_has_any():
    problem, best = find_problem("softmax"), [attempt("accepted", "online")]
    assert (current_hints(problem, best).at_top, current_hints(problem, best).texts) == (True, ())
    tiers = tuple(dataclasses.replace(tier, hints=()) for tier in problem.speed.tiers)
    plain = dataclasses.replace(problem, speed=dataclasses.replace(problem.speed, tiers=tiers))
    assert current_hints(plain, best).texts == problem.hints


def test_every_built_in_problem_has_all_its_teaching():
    for problem in find_problems([str(ROOT)]):
        assert not [*disagreements(problem), *_unexplained(problem)], problem.slug
        parts = sections((problem.folder / "spec.md").read_text())
        assert {"Example", "Limits", "The idea", "In the courses"} <= parts.keys(), problem.slug
        assert ("Speed" in parts) >= bool(problem.speed), problem.slug
        assert problem.hints and reasons(problem), problem.slug
        assert all(tier.hints for tier in (problem.speed.tiers if problem.speed else ())), (
            problem.slug
        )


def test_steps_give_the_measured_gain_and_the_difference(own):
    assert [step.gain for step in steps(own)] == [None] * 3
    ratios = {"baseline.cu": 1, "fused.cu": 0.5, "online.cu": 0.2}
    store_calibration(own, "H9", {tier.name: tier.ratio for tier in own.speed.tiers}, ratios)
    accepted = own.folder / "solutions/accepted"
    (accepted / "online.cu").write_text((accepted / "fused.cu").read_text() + "// NEW ```\n")
    found = steps(own)
    assert [(step.file, step.tier) for step in found][::2] == [
        ("baseline.cu", "pass"),
        ("online.cu", "online"),
    ]
    text = steps_markdown("Softmax", found)
    assert "H9: 2.5 times the speed of the step before, and 5 times that of the baseline" in text
    assert text.endswith("+// NEW ```\n````\n")
    assert [next_step(own, [attempt("accepted", t)]) for t in ("pass", "online")] == [
        "fused.cu",
        "online.cu",
    ]


def test_only_a_built_in_problems_answers_explain_a_students_copy(own):
    assert explained(own) is own
    assert explained(own, private=False).folder == ROOT / "problems/softmax"
    with (own.folder / "reference.py").open("a") as reference:
        reference.write("# now it is another problem\n")
    assert explained(own, private=False) is None
    shutil.rmtree(own.folder / "solutions")
    assert explained(own) is None


def test_a_comparison_reads_only_the_explained_files(own):
    for step in ("../wrong_answer/max_starts_at_zero.cu", "nothing.cu"):
        with pytest.raises(UsageError, match="has no step"):
            compare(own, step, None, "sim")


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("problems: {softmax: 10}", True),
        ("problems: {softmax: {points: 10, speed: 4}}", True),
        ("problems: {softmax: {points: 10, speed: {pass: 2, fused: 4}}}", False),
        ("problems: {softmax: {points: 10, speed: 4}}\nleaderboard: true", False),
        ("problems: {softmax: 10}\nmanual: {style: 5}", False),
        ("problems: {softmax: 10}\nmanual: {style: 5}\nexplain: true", True),
        ("problems: {softmax: 10}\nexplain: false", False),
    ],
)
def test_a_handout_explains_nothing_that_would_still_earn_points(tmp_path, text, shown):
    (tmp_path / "hw.yaml").write_text(text)
    write_handout(Assignment.load(tmp_path / "hw.yaml"), tmp_path / "out")
    assert (explained(load_problem(tmp_path / "out/softmax")) is not None) == shown


def test_explain_opens_when_solved_and_compares_the_learners_file(command, tmp_path):
    create_workspace(tmp_path, Catalogue.load(ROOT))
    file = tmp_path / "problems/softmax/solution.cu"
    shutil.copy(ROOT / "solutions/softmax/accepted/baseline.cu", file)

    def judge(*arguments):
        return command(*arguments, cwd=file.parent)

    closed = judge("explain")
    assert (closed.returncode, closed.stdout, "--force" in closed.stderr) == (2, "", True)
    forced = judge("explain", "--force").stdout
    assert "Step 3: online.cu" in forced and "Yours" not in forced
    assert "getting it right" in judge("hint").stdout
    assert judge("submit", "--device", "sim").returncode == 0
    assert "reaching the tier fused\nHint 1 of" in judge("hint").stdout
    file.write_text("// the accepted attempt is compared, and not this")
    opened = judge("explain", "--device", "sim").stdout
    assert "Your solution.cu beside fused.cu" in opened
    assert "divided by" in next(line for line in opened.splitlines() if line.startswith("  Time"))


def test_a_musa_learner_reads_musas_names(tmp_path):
    assert (
        port_prose("In CUDA 13, CUDA's cudaMalloc of cuda_runtime.h.\n\nMUSA lacks cudaFoo.")
        == "In CUDA 13, MUSA's musaMalloc of musa_runtime.h.\n\nMUSA lacks cudaFoo."
    )
    problem = find_problem("host_vector_add")
    assert "cudaMemcpy" in statement(problem) and "cudaMemcpy" not in statement(problem, "musa")
    assert "CUDATutorial" in statement(problem, "musa")
    assert "musaMemcpy" in steps(problem, "musa")[0].text

    history = History(tmp_path, pytest.fail)
    assert usual_language(problem, history) == "cuda"
    history.record(Result("relu", Verdict.ACCEPTED, 1, 1, "solution.mu", Device("sim")), "submit")
    assert usual_language(problem, history) == "musa"
    folder = shutil.copytree(problem.folder, tmp_path / "begun")
    (folder / "solution.cu").write_text("// mine")
    assert usual_language(load_problem(folder), history) == "cuda"


def test_an_explanation_with_no_steps_is_not_used(own):
    (own.folder / "solutions/explanation.md").write_text("Only words.")
    assert explained(own).folder == ROOT / "problems/softmax"


def test_a_hint_that_was_removed_does_not_reach_learners_in_its_translation(own):
    with (own.folder / "zh_CN.po").open("a") as file:
        file.write('\n# NOTE\nmsgid "SECRET"\nmsgstr "SECRET"\n\n#~ msgid "OLD"\n#~ msgstr "OLD"\n')
    copy = format_files(own)["zh_CN.po"].decode()
    assert "溢出" in copy and not any(word in copy for word in ("SECRET", "NOTE", "OLD"))
