"""Scoring one folder, and leaving the score wherever the service looks for it."""

import dataclasses
import json
import secrets
from pathlib import Path
from typing import TextIO

from judge.classroom.assignment import Assignment
from judge.classroom.autograding import actions, classroom50, gradescope, reporter
from judge.classroom.autograding.junit import junit_xml
from judge.classroom.autograding.scorecard import Scorecard
from judge.classroom.marking import mark_folder, without_seed
from judge.errors import UsageError
from judge.files.atomic import unwritable_is_an_error, write_atomically
from judge.files.text import read_text
from judge.sandbox.isolation import describe_isolation, probe_isolation


def autograde_folder(
    assignment: Assignment,
    folder: Path,
    log: TextIO,
    *,
    service: str | None = None,
    out: Path | None = None,
    device: str | None = None,
    seed: int | None = None,
    seed_file: Path | None = None,
) -> int:
    """Returns the exit status. An undecided run leaves no score behind, not even an older one."""
    if seed is not None and seed_file:
        raise UsageError("Give --seed or --seed-file, not both.")
    if service:
        _check_is_the_instructors(assignment, folder)
    facts = classroom50.submission_facts() if service == "classroom50" else {}
    if score_file := _score_file(service, folder, out):
        with unwritable_is_an_error(score_file):
            score_file.unlink(missing_ok=True)
    seed = _read_seed(seed_file) if seed_file else seed
    gpu = _mark(assignment, folder, device or assignment.device, seed, private=bool(seed_file))

    log.write(actions.defused(_report(gpu)))
    if service in ("github", "classroom50"):
        log.writelines(f"{line}\n" for line in actions.annotations(gpu))
    if out:
        _keep(gpu, out)
    if service == "github":
        actions.set_outputs(reporter.step_outputs(gpu))
    if service == "github" or (service == "classroom50" and gpu.score is None):
        actions.add_summary(gpu.markdown())
    if gpu.score is None:
        return 3
    if service == "classroom50":
        write_atomically(folder / "release-body.md", gpu.markdown())  # and thence the summary
    if score_file:
        record = classroom50.result(gpu, facts) if facts else gradescope.results(gpu)
        write_atomically(score_file, json.dumps(record, indent=2) + "\n")
    return 0 if service or all(row.passed for row in gpu.rows) else 1


def _check_is_the_instructors(assignment: Assignment, folder: Path) -> None:
    for path in (assignment.path, *(task.problem.folder for task in assignment.tasks)):
        if path.resolve().is_relative_to(folder.resolve()):
            raise UsageError(
                f"{path} lies inside the student's folder, where the student can edit it; "
                "grade with a copy that lies outside."
            )


def _score_file(service: str | None, folder: Path, out: Path | None) -> Path | None:
    if service != "gradescope":
        return folder / "result.json" if service == "classroom50" else None
    if out is None:
        raise UsageError("Say where results.json goes: --out /autograder/results.")
    return out / "results.json"


def _read_seed(file: Path) -> int:
    text = read_text(file).strip()
    if not (text.isascii() and text.isdigit() and len(text) < 100):
        raise UsageError(f"{file} must hold one whole number, the seed, and nothing else.")
    return int(text)


def _mark(
    assignment: Assignment, folder: Path, device: str, seed: int | None, *, private: bool
) -> Scorecard:
    seed = secrets.randbelow(100_000) if seed is None else seed
    marks = mark_folder(assignment, folder, seed=seed, device=device)
    if private:
        marks = tuple(
            dataclasses.replace(mark, result=mark.result and without_seed(mark.result))
            for mark in marks
        )
    return Scorecard(assignment, marks, private)


def _report(gpu: Scorecard) -> str:
    sections = [f"== {gpu.heading(mark)}\n{gpu.detail(mark)}" for mark in gpu.marks]
    if not (isolation := probe_isolation()).complete:
        sections.append(f"Warning: {describe_isolation(isolation)}")
    return "\n\n".join([*sections, gpu.headline()]) + "\n"


def _keep(gpu: Scorecard, out: Path) -> None:
    write_atomically(out / "junit.xml", junit_xml(gpu))
    for mark in gpu.marks:
        file = out / "problems" / f"{mark.task.slug}.json"
        if mark.result:
            write_atomically(file, mark.result.to_json() + "\n")
        else:
            with unwritable_is_an_error(file):
                file.unlink(missing_ok=True)
