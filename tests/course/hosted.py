"""A course in a folder, its server in a process of its own, and people who use it over HTTP."""

import contextlib
import csv
import io
import os
import re
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import requests

ROOT = Path(__file__).parents[2]
PRIVATE = ROOT / "tests/releases/0.1.0/course"  # has the timed problem row_max
PASSWORD = "correct horse battery"
ROSTER = """\
username,name,email,section,team
ann,Ann <b>Lee</b>,ann@example.edu,A,
bob,Bob Ray,bob@example.edu,A,
cy,Cy Wu,cy@example.edu,B,Red
dee,=Dee Fox,dee@example.edu,B,Red
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def until(probe, seconds=150):
    """The first true value of `probe`."""
    end = time.monotonic() + seconds
    while not (value := probe()):
        assert time.monotonic() < end, "it did not happen in time"
        time.sleep(0.1)
    return value


def start_judge(*arguments, package=ROOT, environment=(), **options):
    """In a process group of its own, so that all of it can be killed."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "judge", *map(str, arguments)],
        env={**os.environ, "PYTHONPATH": str(package), **dict(environment)},
        text=True,
        start_new_session=True,
        **{"stdout": subprocess.PIPE, "stdin": subprocess.DEVNULL, **options},
    )


def run_judge(*arguments, **options):
    process = start_judge(*arguments, stderr=subprocess.PIPE, **options)
    try:
        printed = process.communicate(timeout=200)
    finally:
        process.kill()
    return subprocess.CompletedProcess(arguments, process.returncode, *printed)


def end(process, how=signal.SIGTERM):
    if process.returncode is None:
        process.send_signal(how)
        process.wait(60)
        if process.stdout:
            process.stdout.close()


def solution(name):
    own = PRIVATE / "solutions" / name
    return (own if own.exists() else ROOT / "solutions" / name).read_text()


def rows(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def gate(course):
    """Jobs for row_max wait in its reference for as long as the returned file exists."""
    (closed := course.folder.with_suffix(".closed")).touch()
    reference = course.folder / "assignments/problems/row_max/reference.py"
    reference.write_text(
        "import os, time\n"
        "def reference(input):\n"
        f"    while os.path.exists({str(closed)!r}):\n"
        "        time.sleep(0.05)\n"
        "    return {'output': input.max(axis=1)}\n"
    )
    return closed


class Course:
    def __init__(self, folder, **server):
        self.folder, self.port, self.process = folder, free_port(), None
        self.url, self.log = f"http://127.0.0.1:{self.port}", folder.with_suffix(".log")
        settings = {"listen": f"127.0.0.1:{self.port}", "jobs": 2, **server}
        self.write("server.yaml", "".join(f"{key}: {value}\n" for key, value in settings.items()))

    def create(self, **assignments):
        staff = "staff: {prof: instructor, tia: assistant}"
        self.write("course.yaml", f"title: GPUs <i>101</i>\ndevice: sim\n{staff}\n")
        self.write("roster.csv", ROSTER)
        for name, text in assignments.items():
            self.write(f"assignments/{name}.yaml", text)
        for part in ("problems", "solutions"):
            shutil.copytree(PRIVATE / part, self.folder / "assignments" / part)
        return self

    def write(self, name, text):
        (file := self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)

    def start(self):
        with self.log.open("a") as log:
            self.process = start_judge("course", "serve", self.folder, stderr=log)
        assert self.process.stdout.readline().startswith("Serving"), self.log.read_text()
        return self

    def stop(self, how=signal.SIGTERM):
        if self.process:
            end(self.process, how)

    def invitations(self, *names):
        printed = run_judge("course", "invite", self.folder, *names)
        assert printed.returncode == 0, printed.stderr
        return {row["username"]: row["link"] for row in rows(printed.stdout)}

    def join(self, *names):
        links = self.invitations(*names)
        return [Visitor(self).accept(links[name]) for name in names]

    def query(self, statement, *values):
        """Of a course on SQLite."""
        with contextlib.closing(sqlite3.connect(self.folder / "state/course.sqlite3")) as database:
            return database.execute(statement, values).fetchall()

    def seed(self, assignment):
        [(seed,)] = self.query(
            "SELECT value FROM course_setting WHERE name = ?", f"seed of {assignment}"
        )
        return seed.strip('"')

    def page_of(self, username, assignment="hw1"):
        [(number,)] = self.query("SELECT id FROM course_person WHERE username = ?", username)
        return f"/assignments/{assignment}/students/{number}/"


class Visitor:
    """It follows no redirect, and sends each form with a valid CSRF token."""

    def __init__(self, course):
        self.course, self.session, self.token = course, requests.Session(), None
        self.session.trust_env = False
        self.session.headers["Connection"] = "close"  # a test may restart the server

    def ask(self, method, path, headers=(), **options):
        if method != "GET" and "judge-csrf" not in self.session.cookies:
            self.get("/sign-in/")
        headers = {"X-CSRFToken": self.session.cookies.get("judge-csrf", ""), **dict(headers)}
        if self.token:
            headers["Authorization"] = f"Bearer {self.token}"
        if "json" in options:
            headers["Accept"] = "application/json"
        address = self.course.url + path.removeprefix(self.course.url)
        return self.session.request(
            method, address, headers=headers, allow_redirects=False, timeout=60, **options
        )

    def get(self, path, **options):
        return self.ask("GET", path, **options)

    def post(self, path, form=(), **fields):
        return self.ask("POST", path, data={**dict(form), **fields})

    def accept(self, link):
        assert self.post(link, new_password1=PASSWORD, new_password2=PASSWORD).status_code == 302
        self.token = re.search(r"judge_[\w-]{43}", self.post("/account/", action="token").text)[0]
        return self

    def send(self, problem, text, assignment="", name="solution.cu"):
        upload = {"problem": problem, "assignment": assignment, "main": name, "files": {name: text}}
        return self.ask("POST", "/api/submissions/", json=upload)

    def hand_in(self, name, assignment=""):
        """One of the known solutions. Returns the submission's number."""
        answer = self.send(name.split("/")[0], solution(name), assignment)
        assert answer.status_code == 201, answer.text
        return answer.json()["id"]

    def state(self, number):
        return self.get(f"/api/submissions/{number}/").json()

    def result(self, number):
        return until(lambda: self.state(number)["result"])

    def task(self, problem_page, **order):
        """Returns the task's address and its last state."""
        url = self.ask("POST", f"{problem_page}tasks/", json=order).json()["url"]
        return url, until(lambda: (now := self.get(url).json())["state"] != "running" and now)

    def save(self, problem_page, text):
        url = f"{problem_page}code/cuda/"
        edit = {"text": text, "revision": self.get(url).json()["revision"]}
        assert self.ask("POST", url, json=edit).ok

    def enter(self, page, form=(), **fields):
        """Fill in the form on a student's page."""
        basis = re.search(r'name="basis" value="(\w+)"', self.get(page).text)[1]
        return self.post(page, form, **{"basis": basis, "why": "A reason.", **fields})

    def totals(self, assignment="hw1"):
        return {row["student"]: row[assignment] for row in rows(self.get("/gradebook.csv").text)}
