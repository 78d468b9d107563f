"""The pool's path on a GPU, with the simulator standing in for one."""

import shutil
from dataclasses import dataclass

from judge.classroom import batch, pool
from judge.grading import pipeline, speed
from judge.grading.timing import Measurement
from judge.problem.catalogue import find_problem
from judge.runner.gpus import Gpu
from judge.runner.targets import Target

GPUS = [Gpu("Stand-in", f"stand-in-{i}", 80, 13000, 4, 8 << 30, 1 << 20, 0) for i in range(2)]


@dataclass(frozen=True)
class StandIn(Target):
    def build(self, source, cancel):
        return self.simulator().build(source, cancel)

    def setup(self, cancel, progress=None):
        return self.simulator().setup(cancel, progress)


def test_every_gpu_is_used_and_stages_the_baseline_once(course, monkeypatch):
    for module in (batch, pool, pipeline):
        monkeypatch.setattr(
            module, "choose_target", lambda _, gpu=0, *more: StandIn("sim", GPUS[gpu])
        )
    monkeypatch.setattr("judge.grading.trial.Trial.run", lambda trial, *_: trial)
    rivals = []

    def measure(workload, submission, baseline, thresholds, dismiss):
        dismiss()
        assert submission.runner.target.gpu == baseline.runner.target.gpu
        rivals.append(baseline.runner)
        dismiss()
        return Measurement(1.0, 1.0, 1, workload.sizes)

    monkeypatch.setattr(speed, "measure", measure)
    folder = shutil.copytree(find_problem("vector_add").folder, course.folder / "vector_add")
    small = (folder / "problem.yaml").read_text().replace("25_000_000", "2**20")
    course.write("vector_add/problem.yaml", small)
    course.write("hw.yaml", "problems: {vector_add: {speed: 5}}")
    for student in "abcd":
        course.hand_in(f"{student}/{student}/vector_add.cu", "vector_add/accepted/baseline.cu")
    course.grade("--jobs", "4")
    assert set(course.column("total").values()) == {"10"}
    assert len(rivals) == 4
    assert sorted(runner.target.gpu.uuid for runner in set(rivals)) == [c.uuid for c in GPUS]
