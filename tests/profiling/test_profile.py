"""judge profile, from the command line to the page."""

import dataclasses
import itertools
import json
import re
from pathlib import Path

import pytest

from judge.problem.catalogue import find_problem
from judge.profiling.ceilings import MODELLED_CEILINGS
from judge.profiling.profile import WorstAccess
from judge.profiling.profiler import profile
from judge.profiling.throughput import PhysicalLimit, Throughput
from judge.report.profile_page import profile_page
from judge.report.profile_pictures import BOTTOM, LEFT, RIGHT, TOP, access_rows, roofline
from judge.report.profile_wording import limit_line, rate_rows
from judge.sim.cost.counters import Sample
from judge.toolchain.source import Source

SOLUTIONS = Path(__file__).parents[2] / "solutions"
TRANSPOSES = SOLUTIONS / "matrix_transpose" / "accepted"


def test_the_command_blames_the_scattered_store(command, tmp_path, device):
    file, page = TRANSPOSES / "baseline.cu", tmp_path / "profile.html"
    run = command("profile", "matrix_transpose", file, "--device", device, "--json", "--html", page)
    assert run.returncode == 0, run.stderr
    found = json.loads(run.stdout)
    (line,) = (each for each in found["lines"] if each["coalescing"])
    assert (line["file"], line["coalescing"]) == (str(file), 4 / 32)
    assert "output[col * rows + row]" in file.read_text().split("\n")[line["line"] - 1]
    assert (
        found["causes"][0]["message"]
        == "each warp's store touches 32 sectors where 4 would be enough"
    )
    (kernel,) = found["kernels"]
    assert (kernel["name"], kernel["block"], kernel["occupancy"]) == ("transpose", [32, 32, 1], 1)
    rates = found["throughput"]
    assert rates["modelled"] == (device == "sim")
    assert rates["gb_per_second"] * rates["microseconds"] * 1e3 == pytest.approx(2 * 4 * 8192**2)
    assert rates["gb_per_second"] < rates["ceilings"]["gb_per_second"]
    assert page.read_text().count('class="wasted"') == 32 * 7


def test_the_terminal_shows_bank_conflicts_beside_their_line(command):
    run = command("profile", "matrix_transpose", TRANSPOSES / "tiled.cu", "--device", "sim")
    assert re.search(r"32x .*= tile\[x\]\[y\]", run.stdout)
    assert "Modelled time" in run.stdout and "4,096 B" in run.stdout


def test_the_page_stands_alone_and_escapes_the_source(vector_add_file):
    found = profile(
        find_problem("vector_add"), Source.load(vector_add_file(before="// <script>&")), "sim"
    )
    assert found.throughput.gflops * found.throughput.microseconds == pytest.approx(25_000)
    page = profile_page(found)
    assert "&lt;script&gt;&amp;" in page and "<script" not in page
    assert not re.search(r'src=|url\(|href="[^#]', page)
    assert "<polyline" in page and "Roofline (modelled)" in page


def test_a_wrong_solution_gets_no_profile(command, vector_add_file, tmp_path):
    page = tmp_path / "profile.html"
    run = command("profile", "vector_add", vector_add_file(""), "--device", "sim", "--html", page)
    assert (run.returncode, page.exists()) == (1, False)
    assert "not profiled, wrong answer" in run.stdout


def test_html_will_not_overwrite_a_source_file(command, vector_add_file):
    file = vector_add_file()
    before = file.read_text()
    run = command("profile", "vector_add", "--html", file)
    assert (run.returncode, file.read_text()) == (2, before)


def test_a_shared_access_is_drawn_as_turns_at_the_banks():
    two_way = Sample(needed=2, ideal=1, size=4, offsets=[8 * lane for lane in range(32)])
    (_, first), (_, second) = access_rows(WorstAccess(None, None, "shared_load", two_way))
    assert (first[2].lanes, second[2].lanes, first[1].state) == ((1,), (17,), "untouched")


@pytest.mark.parametrize(
    ("bandwidth", "gflops"), [(4000, 1e-3), (4000, 1000), (0.5, 60_000), (100, 500_000)]
)
def test_the_roofline_holds_its_point(bandwidth, gflops):
    rates = bandwidth, gflops, MODELLED_CEILINGS, 2 * bandwidth, 7 * bandwidth
    tensor = gflops * (gflops > MODELLED_CEILINGS.gflops)
    drawn = roofline(Throughput(True, {}, 1, *rates, tensor, PhysicalLimit(1, "memory", 1)))
    assert (len(drawn.levels), len(drawn.ceilings)) == (3, 2 if tensor else 1)
    for level in drawn.levels:
        assert all(LEFT <= x <= RIGHT and TOP <= y <= BOTTOM for x, y in [level.point, *level.roof])
        assert level.point[1] >= level.roof[1][1]


@pytest.mark.parametrize(
    ("file", "causes"),
    [
        ("stream_overlap/accepted/baseline.cu", ["one_way"]),
        ("stream_overlap/accepted/three_stages.cu", []),
        ("stream_overlap/too_slow/tiny_chunks.cu", ["small_chunks"]),
    ],
)
def test_a_lesson_in_chunked_copies_is_not_told_to_stop_chunking_and_copying(file, causes):
    found = profile(find_problem("stream_overlap"), Source.load(SOLUTIONS / file), "sim")
    assert [cause.kind for cause in found.causes] == causes


def test_an_untimed_lesson_is_not_told_to_stop_copying():
    file = SOLUTIONS / "pinned_transfer/accepted/baseline.cu"
    found = profile(find_problem("pinned_transfer"), Source.load(file), "sim")
    assert "with_host" not in [cause.kind for cause in found.causes]
    assert "no speed tiers" in found.findings[0].message


@pytest.mark.parametrize(
    ("file", "overlaps"),
    [("accepted/stream_per_chunk.cu", True), ("rule_violation/kernel_in_default_stream.cu", False)],
)
def test_the_timeline_shows_whether_kernels_run_beside_copies(file, overlaps):
    problem = dataclasses.replace(find_problem("stream_overlap"), harness=None)
    found = profile(problem, Source.load(SOLUTIONS / "stream_overlap" / file), "sim")
    beside = {
        frozenset((one.kind, other.kind))
        for one, other in itertools.combinations(found.timeline, 2)
        if one.start < other.end and other.start < one.end
    }
    assert ({"kernel", "to_device"} in beside) is overlaps
    assert {"to_device"} not in beside  # one engine for each direction
    assert profile_page(found).count('title="square: ') == 4


def test_tiling_moves_the_traffic_at_l1_and_l2_but_not_at_dram(command, tmp_path):
    folder, page = SOLUTIONS / "matrix_multiplication", tmp_path / "page.html"
    files = folder / "accepted/warp_tiles.cu", "--against", folder / "too_slow/rows_along_x.cu"
    run = command("profile", folder.name, *files, "--device", "sim", "--json", "--html", page)
    after = json.loads(run.stdout)
    before = after["against"]

    def gain(level):
        old, new = (each["throughput"] for each in (before, after))
        return old[level] * old["microseconds"] / (new[level] * new["microseconds"])

    assert gain("gb_per_second") == pytest.approx(1)
    assert min(gain("l2_gb_per_second"), gain("l1_gb_per_second")) > 5
    assert after["causes"][0]["advice"].startswith("This is the useful work")
    assert (
        before["throughput"]["limit"]["fraction"] < 0.05 < after["throughput"]["limit"]["fraction"]
    )
    assert "texts" not in before and page.read_text().count('class="earlier"') == 3
    assert "Gone: " in page.read_text()


def test_a_comparison_with_a_broken_file_names_that_file(command, vector_add_file):
    files = vector_add_file(), "--against", vector_add_file("nonsense;", name="old.cu")
    run = command("profile", "vector_add", *files, "--device", "sim")
    assert run.returncode == 1
    assert "not profiled, compile error" in run.stdout and "old.cu:8" in run.stdout


def accepted(slug, name):
    return profile(find_problem(slug), Source.load(SOLUTIONS / slug / "accepted" / name), "sim")


def test_tensor_cores_have_a_ceiling_of_their_own():
    found = accepted("gemm_fp16", "tensor_cores.cu")
    name, _, ceiling, _ = rate_rows(found.throughput)[-1]
    assert (name, ceiling) == ("Tensor cores", "989,000 GFLOP/s")
    assert found.throughput.tensor_gflops * found.throughput.microseconds * 1e3 == pytest.approx(
        2 * 2048**3
    )


def test_little_is_left_to_gain_only_near_the_physical_limit():
    plain, best = (accepted("reduction", name) for name in ("baseline.cu", "streaming.cu"))
    assert plain.throughput.limit.microseconds == pytest.approx(4 * 2**26 / 2980e3, rel=1e-3)
    assert ["Little is left" in limit_line(p.throughput) for p in (plain, best)] == [False, True]
    assert plain.causes[0].advice.startswith("Each block already combines its values")


def test_a_bank_conflict_is_named_though_a_larger_cost_hides_it():
    file = SOLUTIONS.parent / "benchmarks/cost_model/fitted/reduction/strided_index_tree.cu"
    found = profile(find_problem("reduction"), Source.load(file), "sim")
    assert found.causes[0].kind == "contention"
    assert "bank_conflicts" in [cause.kind for cause in found.causes]
