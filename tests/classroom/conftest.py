import csv
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from judge.cli import judge
from judge.grading.session import Session
from judge.problem.loading import load_problem
from judge.result import Device, Finding, Group, GroupName, GroupStatus, Result, Speed, Verdict

ROOT = Path(__file__).parents[2]


class Course:
    """An instructor's folder, with hw.yaml, class/ and out/."""

    def __init__(self, folder):
        self.folder, self.out = folder, folder / "out"
        self.assignment = self.write("hw.yaml", "title: Homework 1\nproblems: {vector_add: 10}\n")

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def hand_in(self, name, solution):
        """A copy of one of the catalogue's solutions."""
        return self.write(f"class/{name}", (ROOT / "solutions" / solution).read_bytes())

    def zip(self, name, entries):
        path = self.write(name, "")
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for entry, text in entries.items():
                archive.writestr(entry, text)
        return path

    def git(self, student, *command, date="2027-01-01 00:00:00"):
        """Run git in a student's clone. The date is in UTC."""
        settings = ["user.name=A", "user.email=a@example.edu", "commit.gpgsign=0"]
        subprocess.run(
            ["git", *(word for setting in settings for word in ("-c", setting)), *command],
            cwd=self.folder / "class" / student,
            env={**os.environ, "GIT_COMMITTER_DATE": f"{date} +0000"},
            check=True,
            capture_output=True,
        )

    def commit(self, student, name, text, date):
        self.write(f"class/{student}/{name}", text)
        for command in (["init", "-b", "main"], ["add", "."], ["commit", "-m", name]):
            self.git(student, *command, date=date)

    def arguments(self, *options, submissions="class"):
        paths = [self.assignment, self.folder / submissions, "--out", self.out]
        usual = ["--device", "sim", "--allow-unconfined", "--no-similarity"]
        return ["grade", *map(str, [*paths, *usual, *options])]

    def grade(self, *options, status=0, **named):
        """Returns what the command printed. With `status=None`, verdicts may be undecided."""
        run = CliRunner().invoke(judge, self.arguments(*options, **named), catch_exceptions=False)
        assert run.exit_code in ((0, 3) if status is None else (status,)), run.output
        return run.output

    def start(self, *options, **popen):
        command = [sys.executable, "-m", "judge", *self.arguments(*options)]
        return subprocess.Popen(
            command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **popen
        )

    def table(self, name="grades.csv", **dialect):
        with (self.out / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file, **dialect))

    def column(self, name):
        return {row["student"]: row[name] for row in self.table()}

    def stored(self):
        return sorted(self.out.glob("ledger/results/*.json"))


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


@pytest.fixture(scope="module")
def module_course(tmp_path_factory):
    return Course(tmp_path_factory.mktemp("course"))


@pytest.fixture
def judged(monkeypatch):
    """A fake judge: a file's first word is its verdict, and its second is its tier.

    The test groups that the file names pass. Returns the list of the texts that were judged.
    """
    texts = []

    def fake_judge(session, request, **settings):
        problem, seed = load_problem(request.problem.folder), request.seed
        file = str(request.source.path)
        texts.append(request.source.texts[request.source.main])
        word, tier = [*re.findall(r"\w+", texts[-1]), "pass"][:2]
        verdict, speed = Verdict(word), None
        if request.rules.speed and verdict in (Verdict.ACCEPTED, Verdict.TOO_SLOW):
            marks = {tier.name: tier.ratio for tier in problem.speed.tiers}
            tier = tier if verdict is Verdict.ACCEPTED else None
            speed = Speed(marks.get(tier, 9.0), tier, True, 1.0, 1.0, marks, {}, 1, False)
        findings = (
            ()
            if verdict is Verdict.ACCEPTED
            else (Finding(word, "error", texts[-1], None, file, 1),)
        )
        device = Device("sim", "the simulator")
        passed = {True: GroupStatus.PASSED, False: GroupStatus.FAILED}
        groups = tuple(Group(name, passed[name in texts[-1].split()]) for name in GroupName)
        return Result(
            problem.slug, verdict, 10, seed, file, device, 0, findings, None, speed, groups=groups
        )

    monkeypatch.setattr(Session, "judge", fake_judge)
    return texts
