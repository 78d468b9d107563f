from click.testing import CliRunner

from judge.cli import judge
from judge.runner import process


def test_a_worker_that_cannot_start_is_not_ready(monkeypatch):
    monkeypatch.setattr(process, "_START", "raise SystemExit('no such library')")
    run = CliRunner().invoke(judge, ["doctor"])
    assert run.exit_code == 3 and "Ready" not in run.output
    (failed,) = [line for line in run.output.splitlines() if line.startswith("FAIL")]
    assert "test kernel" in failed and "no such library" in failed
