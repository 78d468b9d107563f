import json

import pytest

from judge.errors import UsageError
from judge.jobs.pool import Pool
from judge.jobs.shard import Shard, current_inputs


@pytest.fixture
def shard_of(results):
    return lambda *jobs: Shard(list(jobs), current_inputs(jobs), results, Pool("sim", 3), True)


@pytest.fixture
def judged(monkeypatch):
    keys = []
    monkeypatch.setattr(Pool, "run", lambda pool, jobs, results: keys.extend(j.key for j in jobs))
    return keys


def test_a_shard_is_read_as_it_was_written(make_job, shard_of, tmp_path):
    shard = shard_of(make_job("李玥", libraries=("cub",), all_groups=True), make_job("caf\udce9"))
    shard.write(tmp_path / "0.json")
    assert Shard.read(tmp_path / "0.json") == shard


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (json.dumps({"format": 1, "assignment": "hw.yaml"}), "another version"),
        (json.dumps({"format": 2, "jobs": 5}), "Cannot read"),
        ("[]", "Cannot read"),
        ('{"form', "Cannot read"),
    ],
)
def test_an_old_or_damaged_shard_is_refused(tmp_path, text, complaint):
    (tmp_path / "0.json").write_text(text)
    with pytest.raises(UsageError, match=complaint):
        Shard.read(tmp_path / "0.json")


def test_a_shard_skips_the_jobs_that_are_done(machine, make_job, shard_of, results, judged):
    done, left = make_job("done", speed=False), make_job("left")
    results.write("done", done.judge(machine.session, "sim"))
    shard_of(done, left).run()
    assert judged == ["left"]


@pytest.mark.parametrize(
    "name", ["reference.py", "calibration.yaml", "solutions/accepted/baseline.cu"]
)
def test_a_shard_refuses_a_problem_that_has_changed(machine, make_job, shard_of, judged, name):
    shard = shard_of(make_job("a"))
    (machine.problem / name).parent.mkdir(parents=True, exist_ok=True)
    with (machine.problem / name).open("a") as file:
        file.write("# changed\n")
    with pytest.raises(UsageError, match="has changed"):
        shard.run()
    assert judged == []
