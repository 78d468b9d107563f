"""Each bug is found, as the right kind and on the right lines.

A paragraph of a .cu file holds a bug and the cases that reach it. `// <- kind` marks its lines.
"""

import re
from pathlib import Path

import numpy as np
import pytest

from tests.sim.harness import In, Out

N = 999
WARNINGS = {"warp_hazard", "same_value_write"}


def bugs():
    for source in sorted(Path(__file__).parent.glob("*.cu")):
        first_line = 1
        for paragraph in source.read_text().split("\n\n"):
            lines = list(enumerate(paragraph.split("\n"), first_line))
            first_line += len(lines) + 1
            marks = {n: line.partition("// <- ")[2] for n, line in lines if "// <- " in line}
            for name in re.findall(r"^CASE\((\w+)\)", paragraph, re.M):
                (kind,) = set(marks.values())
                yield pytest.param(source, name, kind, set(marks), id=name)


def arguments():
    values = np.random.default_rng(3).integers(-9, 10, N).astype(np.float32)
    return In(values, "in"), Out(np.float32, N, "out"), N


def findings_of(program, name, checks):
    return program.call(name, *arguments(), checks=checks, budget=2_000_000).findings


@pytest.mark.parametrize(("source", "name", "kind", "lines"), list(bugs()))
def test_the_bug_is_found(build_cuda, source, name, kind, lines):
    needs_all_checks = kind in {"race", *WARNINGS} or source.stem == "unwritten"
    for checks in ["all", "sampled"] + ([] if needs_all_checks else ["bounds"]):
        findings = findings_of(build_cuda(source), name, checks)
        errors = {finding["kind"] for finding in findings if finding["severity"] == "error"}
        assert errors == {kind} - WARNINGS, findings
        placed = [
            f for f in findings if f["kind"] == kind and lines <= {f["line"], f["other_line"]}
        ]
        assert placed, findings
        assert placed[0]["file"].endswith("solution.cu")
        assert placed[0]["message"] and placed[0]["advice"]


@pytest.mark.parametrize(("source", "name", "kind", "lines"), list(bugs()))
def test_a_trace_has_the_same_findings_and_blames_their_lines(
    build_cuda, source, name, kind, lines
):
    def places(findings):
        return [(f["kind"], f["line"], f["other_line"]) for f in findings]

    run, trace = build_cuda(source).trace(name, *arguments(), accesses=512)
    assert places(run.findings) == places(findings_of(build_cuda(source), name, "all"))
    blamed = [{c.place.line for c in each.culprits} for each in trace.offences if each.kind == kind]
    if blamed or (source.stem == "races" and kind == "race") or "tile_not_padded" in name:
        assert any(lines <= each for each in blamed)


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("no_barrier_after_loading_a_tile", "Put __syncthreads"),
        ("every_pair_has_two_owners", "one owner.*orders only one block"),
        ("the_index_leaves_out_the_block", "include blockIdx"),
        ("many_threads_raise_one_flag", "For a flag"),
        ("each_block_raises_one_flag", "For a flag"),
        ("last_warp_with_neither_volatile_nor_syncwarp", "__syncwarp"),
        ("lanes_and_warps_race_at_the_same_lines", "^Put __syncthreads"),
        ("block_scoped_atomic_between_blocks", "without _block"),
    ],
)
def test_the_advice_fits_the_race(build_cuda, name, advice):
    first, *_ = findings_of(build_cuda(Path(__file__).with_name("races.cu")), name, "all")
    assert re.search(advice, first["advice"])


def test_a_volatile_reduction_gets_one_warning(build_cuda):
    program = build_cuda(Path(__file__).with_name("races.cu"))
    (finding,) = findings_of(program, "unrolled_volatile_reduction", "all")
    assert finding["severity"] == "warning"
    assert "__syncwarp" in finding["advice"] and "shuffle" in finding["advice"]


@pytest.mark.parametrize(
    ("name", "variant"),
    [
        ("the_thread_that_loads_has_returned", "shared_after_return"),
        ("last_tile_not_padded_with_zeros", "shared"),
    ],
)
def test_the_advice_says_whether_a_thread_has_returned(build_cuda, name, variant):
    (finding,) = findings_of(build_cuda(Path(__file__).with_name("unwritten.cu")), name, "all")
    assert finding["variant"] == variant
