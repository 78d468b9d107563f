import pytest

from judge.grading.request import ProblemId, Rules
from judge.jobs.job import Job
from judge.jobs.results import ResultFolder
from judge.problem.loading import load_problem


@pytest.fixture
def results(tmp_path):
    return ResultFolder(tmp_path / "results")


@pytest.fixture
def make_job(machine, tmp_path):
    """A job for the fake machine's problem. Its file is named after its key."""

    def make(key, text="", **rules):
        (folder := tmp_path / "sources" / key).mkdir(parents=True)
        (folder / f"{key}.cu").write_text(text)
        problem = ProblemId.of(load_problem(machine.problem))
        return Job(key, problem, folder, f"{key}.cu", 7, Rules(full_size=False, **rules))

    return make
