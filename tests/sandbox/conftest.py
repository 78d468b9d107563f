import pytest

from judge.sandbox.isolation import describe_isolation, probe_isolation


@pytest.fixture(autouse=True)
def sandboxed(monkeypatch):
    monkeypatch.delenv("JUDGE_CONFINE", raising=False)
    if not (isolation := probe_isolation()).complete:
        pytest.skip(describe_isolation(isolation))


@pytest.fixture
def secret(tmp_path):
    path = tmp_path / "private" / "answer.h"
    path.parent.mkdir()
    path.write_text("#define ANSWER 42\n")
    return path
