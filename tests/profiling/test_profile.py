"""judge profile, from the command line to the page."""

import json
import re
from pathlib import Path

import pytest

from judge.problem.catalogue import find_problem
from judge.profiling.ceilings import Ceilings
from judge.profiling.profile import Throughput, WorstAccess
from judge.profiling.profiler import profile
from judge.report.profile_page import profile_page
from judge.report.profile_pictures import BOTTOM, LEFT, RIGHT, TOP, access_rows, roofline
from judge.sim.cost.counters import Sample
from judge.toolchain.source import Source

TRANSPOSES = Path(__file__).parents[2] / "solutions" / "matrix_transpose" / "accepted"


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


@pytest.mark.parametrize(("bandwidth", "gflops"), [(4000, 1e-3), (4000, 1000), (0.5, 60_000)])
def test_the_roofline_holds_its_point(bandwidth, gflops):
    drawn = roofline(Throughput(True, {}, 1, bandwidth, gflops, Ceilings(4000, 60_000)))
    assert all(LEFT <= x <= RIGHT and TOP <= y <= BOTTOM for x, y in [drawn.point, *drawn.roof])
    assert drawn.point[1] >= drawn.roof[1][1]


def test_a_lesson_in_chunked_copies_is_not_told_to_stop_chunking_and_copying():
    file = TRANSPOSES.parents[1] / "stream_overlap/accepted/baseline.cu"
    found = profile(find_problem("stream_overlap"), Source.load(file), "sim")
    assert (found.kernels[0].launches, found.causes) == (4, ())
    assert "no speed tiers" in found.findings[0].message
