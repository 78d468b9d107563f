"""`judge classroom autograde`: score one folder, and write the score where the service reads it."""

import dataclasses
import json
from pathlib import Path
from typing import TextIO

from judge.classroom.assignment import Assignment
from judge.classroom.autograding import actions, classroom50, gradescope, reporter
from judge.classroom.autograding.junit import junit_xml
from judge.classroom.autograding.scorecard import Scorecard
from judge.classroom.autograding.services import Service
from judge.classroom.marking import mark_folder, without_seed
from judge.errors import UsageError
from judge.files.atomic import unwritable_is_an_error, write_atomically
from judge.files.text import read_text
from judge.grading.request import random_seed
from judge.sandbox.isolation import describe_isolation, probe_isolation


def autograde_folder(
    assignment: Assignment,
    folder: Path,
    log: TextIO,
    *,
    service: Service | None = None,
    out: Path | None = None,
    device: str | None = None,
    seed: int | None = None,
    seed_file: Path | None = None,
) -> int:
    """Returns the exit status. An undecided run writes no score, and deletes an older one."""
    if seed is not None and seed_file:
        raise UsageError("Give --seed or --seed-file, not both.")
    if service:
        _check_student_cannot_edit(assignment, folder)
    facts = classroom50.submission_facts() if service is Service.CLASSROOM50 else {}
    if score_file := _score_file(service, folder, out):
        with unwritable_is_an_error(score_file):
            score_file.unlink(missing_ok=True)
    seed = _read_seed(seed_file) if seed_file else seed
    scorecard = _mark(
        assignment, folder, device or assignment.device, seed, private=bool(seed_file)
    )

    log.write(actions.without_commands(_report(scorecard)))
    if service in (Service.GITHUB, Service.CLASSROOM50):
        log.writelines(f"{line}\n" for line in actions.annotations(scorecard))
    if out:
        _write_results(scorecard, out)
    if service is Service.GITHUB:
        actions.set_outputs(reporter.step_outputs(scorecard))
    if service is Service.GITHUB or (service is Service.CLASSROOM50 and scorecard.score is None):
        actions.add_summary(scorecard.markdown())
    if scorecard.score is None:
        return 3
    if service is Service.CLASSROOM50:
        write_atomically(folder / "release-body.md", scorecard.markdown())  # also the step summary
    if score_file:
        record = classroom50.result(scorecard, facts) if facts else gradescope.results(scorecard)
        write_atomically(score_file, json.dumps(record, indent=2) + "\n")
    return 0 if service or all(row.passed for row in scorecard.rows) else 1


def _check_student_cannot_edit(assignment: Assignment, folder: Path) -> None:
    for path in (assignment.path, *(task.problem.folder for task in assignment.tasks)):
        if path.resolve().is_relative_to(folder.resolve()):
            raise UsageError(
                f"{path} lies inside the student's folder, where the student can edit it; "
                "grade with a copy that lies outside."
            )


def _score_file(service: Service | None, folder: Path, out: Path | None) -> Path | None:
    if service is not Service.GRADESCOPE:
        return folder / "result.json" if service is Service.CLASSROOM50 else None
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
    seed = random_seed() if seed is None else seed
    marks = mark_folder(assignment, folder, seed=seed, device=device)
    if private:
        marks = tuple(
            dataclasses.replace(mark, result=mark.result and without_seed(mark.result))
            for mark in marks
        )
    return Scorecard(assignment, marks, private)


def _report(scorecard: Scorecard) -> str:
    sections = [scorecard.text()]
    if not (isolation := probe_isolation()).complete:
        sections.append(f"Warning: {describe_isolation(isolation)}")
    return "\n\n".join([*sections, scorecard.headline()]) + "\n"


def _write_results(scorecard: Scorecard, out: Path) -> None:
    write_atomically(out / "junit.xml", junit_xml(scorecard))
    for mark in scorecard.marks:
        file = out / "problems" / f"{mark.task.slug}.json"
        if mark.result:
            write_atomically(file, mark.result.to_json() + "\n")
        else:
            with unwritable_is_an_error(file):
                file.unlink(missing_ok=True)
