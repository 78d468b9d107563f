"""Bringing the files that follow from starter.cu up to date with it."""

from judge.files.text import read_text
from judge.problem.model import Problem
from judge.problem.solution_files import CHECKSUMS, checksum, starters
from judge.toolchain.port import port


def seal_starters(problem: Problem) -> None:
    """Rewrite starter.mu, and record every starter as untouched."""
    folder = problem.folder
    (folder / "starter.mu").write_text(port(read_text(folder / "starter.cu"), "musa"), "utf-8")
    lines = (f"{checksum(starter)}  {starter.name}\n" for starter in starters(problem))
    (folder / CHECKSUMS).write_text("".join(lines), "utf-8")
