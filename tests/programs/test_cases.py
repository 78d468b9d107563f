"""Several GPUs, NCCL, and the checks around cuBLAS and dynamic parallelism."""

import pytest

from tests.programs.running import HERE, cases, run

CASES = [case for file in sorted(HERE.glob("*.cu")) for case in cases(file.name)]


@pytest.mark.parametrize(("file", "name", "printed", "found"), CASES)
def test_a_case_does_what_its_comments_say(tmp_path, file, name, printed, found):
    done = run(file, tmp_path, name, gpus=3)
    if not found:
        assert (done.output.strip(), done.faults, done.status) == (printed, [], 0)
        return
    ((line, kind, words),), first = found, done.faults[0]
    assert (first.kind, words in first.message) == (kind, True), first
    assert done.status == (first.severity == "error")
    text = (HERE / file).read_text()
    # A fault in a kernel or in a helper is shown there, and not at the case's own line.
    helpers = text.count("\n", 0, text.index("CASE("))
    is_elsewhere = first.file.endswith(".cuh") or first.line <= helpers
    assert is_elsewhere or line in (first.line, first.other_line) or "thread" in name
