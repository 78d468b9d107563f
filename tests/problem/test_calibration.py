"""A calibration counts only for the problem as it was when it was measured."""

import shutil

import pytest

from judge import UsageError
from judge.problem.calibration import (
    calibrated_tiers,
    calibration_doubt,
    measured_ratios,
    store_calibration,
)
from judge.problem.catalogue import built_in_root, find_problems
from judge.problem.loading import load_problem

H100 = "NVIDIA H100 80GB HBM3"
MEASURED = {"pass": 3.0, "shared_tiles": 0.9, "thread_tiles": 0.3, "warp_tiles": 0.1}


@pytest.fixture
def folder(tmp_path):
    name = "matrix_multiplication"
    return shutil.copytree(built_in_root() / "problems" / name, tmp_path / name)


def edit(folder, old, new):
    text = (folder / "problem.yaml").read_text()
    assert old in text
    (folder / "problem.yaml").write_text(text.replace(old, new, 1))


def in_force(folder, gpu):
    """The thresholds, and why they do not count as a calibration."""
    problem = load_problem(folder)
    tiers, doubt = calibrated_tiers(problem, gpu), calibration_doubt(problem, gpu)
    return tiers and {tier.name: tier.ratio for tier in tiers}, doubt and doubt.variant


def write_format_1(folder, gpu, thresholds):
    (folder / "calibration.yaml").write_text(f"format: 1\ncards:\n  {gpu}: {thresholds}\n")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("timed: {M: ", "timed: {M: -64 + ", (None, "changed")),
        ("ratio: 0.75", "ratio: 0.8", (None, "changed")),
        ("name: warp_tiles", "name: fastest", (None, "changed")),
        ("\nhints:\n", "\nhints:\n  - Read the statement again.\n", (MEASURED, None)),
    ],
)
def test_only_a_change_to_what_is_timed_ends_a_calibration(folder, old, new, expected):
    store_calibration(load_problem(folder), "A", MEASURED)
    edit(folder, old, new)
    assert in_force(folder, "A") == expected


def test_format_1_can_only_make_a_tier_easier_and_survives_another_gpus_calibration(folder):
    write_format_1(folder, "Old", MEASURED)
    easier = {"pass": 3.0, "shared_tiles": 0.9, "thread_tiles": 0.4, "warp_tiles": 0.16}
    assert in_force(folder, "Old") == (easier, "unknown")
    store_calibration(load_problem(folder), "New", MEASURED)
    assert in_force(folder, "Old") == (easier, "unknown")
    assert in_force(folder, "New") == (MEASURED, None)


def test_a_format_1_copy_of_a_built_in_calibration_counts_until_the_problem_changes(folder):
    shipped, _ = in_force(folder, H100)
    write_format_1(folder, H100, shipped)
    assert in_force(folder, H100) == (shipped, None)
    edit(folder, "ratio: 0.75", "ratio: 0.5")
    assert in_force(folder, H100) == (None, "changed")


def test_ratios_must_fall_from_tier_to_tier(folder):
    rising = {**MEASURED, "warp_tiles": 0.5}
    with pytest.raises(UsageError, match="do not fall"):
        store_calibration(load_problem(folder), "A", rising)
    write_format_1(folder, "A", rising)
    with pytest.raises(UsageError, match=r"calibration\.yaml:3: .* fall from each tier"):
        in_force(folder, "A")


def test_every_built_in_calibration_is_up_to_date():
    timed = [problem for problem in find_problems([str(built_in_root())]) if problem.speed]
    assert timed
    for problem in timed:
        thresholds, doubt = in_force(problem.folder, H100)
        assert thresholds and not doubt, problem.slug
        witnesses = {tier.witness for tier in problem.speed.tiers[1:]}
        assert witnesses <= measured_ratios(problem)[1].keys(), problem.slug


def test_a_workspaces_outdated_copy_gives_way_to_the_built_in_calibration(folder):
    shipped = in_force(folder, H100)
    text = (folder / "calibration.yaml").read_text()
    (folder / "calibration.yaml").write_text(text.replace("warp_tiles:", "former_tier:"))
    assert in_force(folder, H100) == shipped
    edit(folder, "title: ", "title: My ")
    assert in_force(folder, H100) == (None, "changed")


def test_the_built_in_calibration_is_not_for_another_baseline(folder):
    (folder / "calibration.yaml").unlink()
    assert in_force(folder, H100)[0]
    (folder / "solutions/accepted").mkdir(parents=True)
    (folder / "solutions/accepted/baseline.cu").write_text("// a faster one")
    assert in_force(folder, H100) == (None, None)
