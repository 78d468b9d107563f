import shutil
from pathlib import Path

import pytest

from judge.classroom.assignment import Assignment
from judge.problem.catalogue import built_in_root

LAB = """\
title: "Lab 1: <sums> & ${{ more }}"
problems:
  vector_add: 10
  reduction: {points: 20, speed: {pass: 2, add_on_load: 5, streaming: 8}}
"""


@pytest.fixture
def lab(tmp_path):
    (tmp_path / "course").mkdir()
    (path := tmp_path / "course" / "lab.yaml").write_text(LAB)
    return Assignment.load(path)


@pytest.fixture
def own_lab(lab):
    """An assignment with one private problem, whose folder also holds answers."""
    folder = lab.path.parent / "private" / "my_add"
    shutil.copytree(built_in_root() / "problems/vector_add", folder)
    shutil.copytree(built_in_root() / "solutions/vector_add", folder / "solutions")
    shutil.copy(folder / "solutions/accepted/vectorized.cu", folder / "solution.cu")
    lab.path.write_text("problems:\n  private/my_add: {points: 10, speed: 4}\n")
    return Assignment.load(lab.path)


@pytest.fixture
def hand_in():
    """Puts model solutions in a student's folder, as in hand_in(folder, softmax="race/x")."""

    def copy(folder: Path, **solutions):
        for slug, name in solutions.items():
            (folder / slug).mkdir(parents=True, exist_ok=True)
            model = built_in_root() / "solutions" / slug / f"{name}.cu"
            shutil.copy(model, folder / slug / "solution.cu")
        return folder

    return copy
