"""How long a learner waits in the web app, measured in Chromium.

python -m benchmarks.web_speed [--runs N]
"""

import argparse
import statistics
import subprocess
import tempfile
import time
import uuid
from pathlib import Path

from playwright.sync_api import sync_playwright

from judge.learning.workspace import create_workspace
from judge.problem.catalogue import Catalogue
from judge.toolchain.nvcc import find_toolkit
from tests.web.served import ROOT, Server, launch, press, solution, write

PAGES = {
    "catalogue": "/",
    "workbench": "/problems/vector_add/",
    "viewer": "/problems/vector_add/viewer/",
    "profile": "/problems/vector_add/profile/",
    "assembly": "/problems/vector_add/assembly/",
    "history": "/problems/vector_add/history/",
    "attempt": "/problems/vector_add/history/1/",
    "differences": "/problems/vector_add/history/compare/?old=1",
}
# From the key press to the report, by the page's own clock.
TIME_RUN = """() => new Promise((resolve) => {
    const output = document.querySelector("#output"), start = performance.now();
    new MutationObserver(() => resolve([performance.now() - start, output.textContent]))
        .observe(output, { childList: true });
    dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", ctrlKey: true }));
})"""
TIMING = "performance.getEntriesByType('navigation')[0].toJSON()"


def time_runs(page, server: Server, runs: int) -> None:
    """Each run has a new text, so that nothing of it is cached."""
    file, bare, ours = server.file("vector_add"), [], []
    nvcc = [find_toolkit().nvcc, "-shared", "-Xcompiler", "-fPIC", "-arch=sm_80", file]
    for _ in range(runs):
        write(page, f"// {uuid.uuid4()}\n{solution('vector_add/accepted/baseline.cu')}")
        milliseconds, report = page.evaluate(TIME_RUN)
        assert "Right on this case" in report, report
        ours.append(milliseconds / 1000)
        start = time.perf_counter()
        subprocess.run([*nvcc, "-o", server.folder / "bare.so"], check=True)
        bare.append(time.perf_counter() - start)
    for name, seconds in (("bare nvcc", bare), ("Run", ours)):
        median = statistics.median(seconds)
        ratio = median / statistics.median(bare)
        span = f"{min(seconds):.2f} to {max(seconds):.2f}"
        print(f"{name:12} {median:5.2f} s ({span})  {ratio:.2f} x bare nvcc")


def time_pages(page, server: Server, runs: int) -> None:
    """A page is loaded when its scripts have run. Three of them then start a task."""
    print(f"{'':12} {'answered':>9} {'loaded':>9} {'slowest':>9}")
    for name, path in PAGES.items():
        timings = []
        for _ in range(runs):
            page.goto(server.address + path)
            page.wait_for_function("() => !document.querySelector('[aria-busy=true]')")
            page.wait_for_timeout(100)
            timings.append(page.evaluate(TIMING))
        answered, loaded = (
            [t[event] for t in timings] for event in ("responseEnd", "loadEventEnd")
        )
        figures = statistics.median(answered), statistics.median(loaded), max(loaded)
        print(f"{name:12}", *(f"{figure:6.0f} ms" for figure in figures))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=7)
    runs = parser.parse_args().runs
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        create_workspace(Path(folder), Catalogue.load(ROOT))
        server = Server(Path(folder))
        try:
            page = launch(playwright).new_page()
            page.goto(server.link)
            page.goto(server.url("vector_add"))
            write(page, solution("vector_add/accepted/baseline.cu"))
            press(page, "Submit")  # builds the judge's own parts, and gives the history an attempt
            print(f"Medians of {runs} runs")
            time_runs(page, server, runs)
            time_pages(page, server, runs)
        finally:
            server.stop()


if __name__ == "__main__":
    main()
