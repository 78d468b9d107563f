import shutil

import pytest

from judge.authoring.definition import _unexplained
from judge.authoring.seal import seal_statement
from judge.authoring.statement_check import disagreements
from judge.problem.catalogue import built_in_root
from judge.problem.loading import load_problem


@pytest.fixture
def edited(tmp_path):
    folder = shutil.copytree(built_in_root() / "problems/layer_norm", tmp_path / "layer_norm")
    shutil.copytree(built_in_root() / "solutions/layer_norm", folder / "solutions")

    def edit(name, old, new):
        text = (folder / name).read_text()
        assert old in text
        (folder / name).write_text(text.replace(old, new, 1))
        return load_problem(folder)

    return edit


@pytest.mark.parametrize(
    ("name", "old", "new", "said"),
    [
        ("spec.md", "C <= 4096", "C <= 4,096", None),
        ("spec.md", "1 <= N <= 65,536", "`N` is at most 2**16,", None),
        ("spec.md", "## Limits", "## Sizes", None),
        ("spec.md", "C <= 4096", "C <= 4095", "1 <= C <= 4096"),
        ("spec.md", "C <= 4096", "C <= 4,096,000", "1 <= C <= 4096"),
        ("spec.md", "1 <= C", "2 <= C", "1 <= C <= 4096"),
        ("spec.md", "1 <= N <= 65,536", "N is at most 6,536,", "1 <= N <= 2**16"),
        ("spec.md", "2^25", "2^24", "the constraint N * C <= 2**25"),
        ("spec.md", "- `eps` is", "- 0 <= weight <= 10\n- `eps` is", "range of weight"),
        ("spec.md", "| warp_per_row |", "| warps |", "must list the tiers"),
        ("problem.yaml", "timed: {N: 2**16", "timed: {N: 2**15", "the timed N, 32,768"),
        ("problem.yaml", "ratio: 1.8", "ratio: 1.9", "pass 1.9"),
    ],
)
def test_a_statement_must_agree_with_the_yaml(edited, name, old, new, said):
    found = list(disagreements(edited(name, old, new)))
    assert [said in each for each in found] == [True] if said else not found


def test_sealing_copies_the_ratios_and_nothing_else(edited):
    problem = edited("problem.yaml", "ratio: 1.8", "ratio: 1.95")
    before = (problem.folder / "spec.md").read_text()
    assert [seal_statement(problem), seal_statement(problem)] == [True, False]
    assert (problem.folder / "spec.md").read_text() == before.replace("| 1.8 |", "| 1.95 |")


def test_an_explanation_must_cover_each_tier_with_a_real_file(edited):
    name = "solutions/explanation.md"
    assert not list(_unexplained(edited(name, "## baseline.cu", "## `baseline.cu`")))
    missing, unknown = sorted(_unexplained(edited(name, "## warp_per_row.cu", "## warps.cu")))
    assert "## warp_per_row.cu" in missing and "warps.cu" in unknown
