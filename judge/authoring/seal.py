"""Generating what follows from a problem's starter.cu and problem.yaml."""

from judge.authoring.statement_check import with_ratios
from judge.files.atomic import write_atomically
from judge.files.text import read_text
from judge.problem.model import Problem
from judge.problem.solution_files import CHECKSUMS, checksum, starters
from judge.toolchain.port import port


def seal_starters(problem: Problem) -> None:
    """Rewrite starter.mu, if MUSA can run the problem, and record every starter as untouched."""
    folder = problem.folder
    if problem.architecture:
        (folder / "starter.mu").unlink(missing_ok=True)
    else:
        (folder / "starter.mu").write_text(port(read_text(folder / "starter.cu"), "musa"), "utf-8")
    lines = (f"{checksum(starter)}  {starter.name}\n" for starter in starters(problem))
    (folder / CHECKSUMS).write_text("".join(lines), "utf-8")


def seal_statement(problem: Problem) -> bool:
    """Copy the tiers' ratios into the statement's table. Returns whether that changed it."""
    spec = problem.folder / "spec.md"
    if not (problem.speed and spec.is_file()):
        return False
    before = read_text(spec)
    if (after := with_ratios(before, problem.speed)) != before:
        write_atomically(spec, after)
    return after != before
