"""The course server under a class's load, on loopback and SQLite.

    python -m benchmarks.course_server rush
    python -m benchmarks.course_server real --device cuda --count 100

`rush` has 10 assignments, and 1,000 students who have each handed in nine. They all submit the
tenth within a minute, and wait as `judge submit --to` does. Its judging is FAKE: every job takes a
second, and gets one stored result. `real` judges different files, right and wrong, for real.
"""

import argparse
import contextlib
import json
import random
import secrets
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.class_grading import ASSIGNMENT, PROBLEMS, distinct_class, report
from judge.course.client import Address, Client
from judge.course.config import ServerConfig
from judge.toolchain.source import Source
from tests.course.hosted import ROOT, Course, end

SOLUTION = ROOT / "solutions/vector_add/accepted/baseline.cu"
ASSIGNMENTS, RUSH_SECONDS = 10, 60


def serve(folder: Path, fake: bool) -> None:
    """Runs in the server's process. It prints everyone's token when the course is open."""
    import judge
    from judge.course import server

    outcome = judge.submit("vector_add", SOLUTION, speed=False).to_json() if fake else ""

    class FakeWorker:
        name, routes, count, stopping = "fake", ("sim.native",), 8, threading.Event()

        def run(self, ticket, tell):
            tell(ticket.news("started", self.name))
            time.sleep(1)
            tell(ticket.news("finished", self.name, outcome))

        def close(self):
            self.stopping.set()

    def fake_pool(course):
        from judge.course.judging.local_pool import LocalPool

        hand_in_earlier_work(course(), outcome)
        return LocalPool(course, FakeWorker())

    def ready(site) -> None:
        from judge.course.database import writing
        from judge.course.models import Person
        from judge.course.people import new_token

        with writing():
            print(json.dumps([new_token(p) for p in Person.objects.filter(role="student")]))
        sys.stdout.flush()

    server.serve(ServerConfig.load(folder), ready, fake_pool if fake else None)


def hand_in_earlier_work(course, outcome: str) -> None:
    from django.utils import timezone

    from judge.course.judging.tickets import encode
    from judge.course.marks.marking import students
    from judge.course.models import Job, Submission
    from judge.course.people import follow_roster

    follow_roster(course)
    sent = {"graded": True, "at": timezone.now(), "files": encode(Source.load(SOLUTION))}
    done = {"state": "done", "outcome": outcome, "brief": outcome, "verdict": "accepted"}
    for name in list(course.postings)[1:]:
        about = [{"person": p, "assignment": name, "problem": "vector_add"} for p in students()]
        made = Submission.objects.bulk_create(Submission(**each, **sent) for each in about)
        pairs = zip(about, made, strict=True)
        Job.objects.bulk_create(Job(**a, submission=s, counts=True, **done) for a, s in pairs)


@contextlib.contextmanager
def served(work: Path, students: int, assignments: dict[str, str], fake: bool):
    course = Course(work / "course").create(**assignments)
    course.write("server.yaml", f"listen: 127.0.0.1:{course.port}\n")
    course.write(
        "roster.csv", "username,name\n" + "".join(f"s{n},Student {n}\n" for n in range(students))
    )
    start = f"from benchmarks.course_server import *; serve(Path({str(course.folder)!r}), {fake})"
    server = subprocess.Popen([sys.executable, "-c", start], stdout=subprocess.PIPE, cwd=ROOT)
    try:
        yield course, json.loads(server.stdout.readline())
    finally:
        end(server)


def rush(work: Path, options: argparse.Namespace) -> bool:
    homework = {f"hw{n}": "release: now\nproblems: {vector_add: 10}\n" for n in range(ASSIGNMENTS)}
    count, source = options.count or 1000, Source.load(SOLUTION)
    with served(work, count, homework, fake=True) as (course, tokens):
        draw = random.Random(0)
        times = [time.monotonic() + 2 + draw.uniform(0, RUSH_SECONDS) for _ in tokens]

        def student(token: str, at: float) -> tuple[float, str]:
            time.sleep(max(at - time.monotonic(), 0))
            client = Client(Address(course.url, "hw0"), token)
            state = client.hand_in("vector_add", source)
            return time.monotonic() - at, client.wait(state, lambda _: None)["result"]["verdict"]

        with ThreadPoolExecutor(count) as threads:
            waits, verdicts = zip(*threads.map(student, tokens, times), strict=True)
        [prof] = course.join("prof")
        full_marks = Counter(prof.totals("hw0").values())["10"]
        centiles = statistics.quantiles(waits, n=100)
        report(
            judging="fake",
            students=count,
            results=len(verdicts),
            grades=full_marks,
            acknowledged_ms={
                "median": round(1e3 * centiles[49]),
                "95%": round(1e3 * centiles[94]),
                "slowest": round(1e3 * max(waits)),
            },
        )
        report(page_ms=page_times(course, prof))
    return full_marks == count


def page_times(course: Course, prof) -> dict[str, int]:
    """Until Chromium has loaded and laid out the page: the median of 5."""
    from playwright.sync_api import sync_playwright

    from tests.web.served import launch

    with sync_playwright() as playwright, launch(playwright) as browser:
        page = browser.new_page()
        cookies = prof.session.cookies.items()
        page.context.add_cookies([{"name": n, "value": v, "url": course.url} for n, v in cookies])

        def load(path: str) -> float:
            started = time.monotonic()
            assert page.goto(course.url + path).ok
            page.evaluate("document.body.offsetHeight")
            return time.monotonic() - started

        paths = "/gradebook/", "/assignments/hw0/grades/", "/submissions/", "/log/", "/people/"
        return {p: round(1e3 * statistics.median(load(p) for _ in range(5))) for p in paths}


def real(work: Path, options: argparse.Namespace) -> bool:
    made = distinct_class(work / "class", options.count or 100, list(PROBLEMS))
    homework = {"hw": f"{ASSIGNMENT}release: now\ndevice: {options.device}\n"}
    with served(work, len(made), homework, fake=False) as (course, tokens):

        def student(token: str, file: Path) -> dict:
            client = Client(Address(course.url), token)
            return client.wait(client.hand_in(file.stem, Source.load(file)), lambda _: None)[
                "result"
            ]

        (first := work / "vector_add.cu").write_text(
            f"{SOLUTION.read_text()}// {secrets.token_hex()}"
        )
        student(tokens[0], first)  # it builds the simulator
        started = time.monotonic()
        with ThreadPoolExecutor(len(made)) as threads:
            results = dict(zip(made, threads.map(student, tokens, made), strict=True))
        seconds = time.monotonic() - started
        [(retried,)] = course.query("SELECT sum(failures) FROM course_job")
    unexpected = [
        f"{made[file].relative_to(ROOT)}: {result['verdict']}"
        for file, result in results.items()
        if result["verdict"] != made[file].parent.name
    ]
    report(
        devices=sorted({result["device"]["name"] for result in results.values()}),
        verdicts=Counter(result["verdict"] for result in results.values()),
        seconds=round(seconds, 1),
        per_minute=round(60 * len(results) / seconds),
        retried=retried,
        unlike_their_originals=unexpected,
    )
    return not unexpected


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("what", choices=["rush", "real"])
    parser.add_argument("--device", default="sim", help="for real")
    parser.add_argument("--count", type=int, help="submissions")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="judge-course-") as name:
        sys.exit(0 if {"rush": rush, "real": real}[options.what](Path(name), options) else 1)


if __name__ == "__main__":
    main()
