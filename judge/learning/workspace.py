"""A learner's own copy of the catalogue, and the solution files in it."""

import os
import shlex
import shutil
from pathlib import Path

from judge.errors import UsageError
from judge.files.text import read_text
from judge.i18n import N_, _
from judge.problem.catalogue import PROBLEM_FILES, STATE_FOLDER, Catalogue, built_in_root
from judge.problem.loading import load_problem
from judge.problem.model import Problem
from judge.problem.solution_files import is_untouched_starter
from judge.problem.starters import PYTHON_LANGUAGES, python_starter

SUFFIXES = {"cuda": ".cu", "musa": ".mu", "pycuda": ".py", "triton": ".py"}
NO_WORKSPACE = N_(
    "This folder is not in a workspace. Go to your workspace, or make one: "
    "judge init gpu-course && cd gpu-course"
)


def create_workspace(root: Path, catalogue: Catalogue) -> int:
    """Copy the problems to `root`, without their solutions. Returns how many are new there.

    In an existing workspace it updates the problems, and keeps the learner's work.
    """
    try:
        if not (root / STATE_FOLDER).is_dir() and any(
            (root / name).exists() for name in ("problems", "problems.yaml")
        ):
            raise UsageError(
                _("{root} already holds problems of its own; choose another folder.", root=root)
            )
        outer = next(filter(is_workspace, root.resolve().parents), None)
        if outer and not is_workspace(root):
            raise UsageError(
                _(
                    "{root} would be inside the workspace {outer}. To update that workspace: "
                    "judge init {quoted}",
                    root=root,
                    outer=outer,
                    quoted=shlex.quote(str(outer)),
                )
            )
        (root / STATE_FOLDER).mkdir(parents=True, exist_ok=True)
        (root / STATE_FOLDER / ".gitignore").write_text("*\n")
        added = 0
        for slug in catalogue.entries:
            folder = root / "problems" / slug
            added += not folder.exists()
            _copy_problem(catalogue.folder(slug), folder)
        shutil.copyfile(catalogue.root / "problems.yaml", root / "problems.yaml")
        for titles in catalogue.root.glob("problems.*.po"):
            shutil.copyfile(titles, root / titles.name)
    except OSError as error:
        raise UsageError(
            _("Cannot make a workspace in {root}: {strerror}.", root=root, strerror=error.strerror)
        ) from None
    return added


def is_workspace(folder: Path) -> bool:
    return os.path.isdir(folder / STATE_FOLDER) and os.path.isfile(folder / "problems.yaml")


def _copy_problem(original: Path, folder: Path) -> None:
    from judge.problem.images import statement_images  # its Markdown parser is slow to import
    from judge.translation.problem_sheets import translation_for_learners

    try:
        existing = load_problem(folder)
    except UsageError:  # it is new or damaged; copying repairs it
        existing = None
    kept = {"calibration.yaml"} if (folder / "calibration.yaml").exists() else set()
    for starter in folder.glob("starter.*"):
        if existing is None or not is_untouched_starter(existing, starter):
            kept.add(starter.name)
    folder.mkdir(parents=True, exist_ok=True)
    for file in original.iterdir():
        if file.name in PROBLEM_FILES and file.name not in kept:
            shutil.copyfile(file, folder / file.name)
    for name, content in translation_for_learners(original).items():
        (folder / name).write_bytes(content)
    for image in statement_images(original):
        (folder / image).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(original / image, folder / image)


def is_installed(folder: Path) -> bool:
    """Whether `folder` is inside the installed package, where learners must not work."""
    root = built_in_root()
    return root.name == "catalogue" and folder.resolve().is_relative_to(root)


def start_solution(problem: Problem, language: str) -> tuple[Path, bool]:
    """The learner's file for this problem, and whether it was created by this call."""
    if is_installed(problem.folder):
        raise UsageError(_(NO_WORKSPACE))
    path = problem.folder / f"solution{SUFFIXES[language]}"
    text = starter_text(problem, language)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        return path, False
    except OSError as error:
        raise UsageError(
            _("Cannot create {path}: {strerror}.", path=path, strerror=error.strerror)
        ) from None
    return path, True


def starter_text(problem: Problem, language: str) -> str:
    if language in PYTHON_LANGUAGES:
        return python_starter(problem, language)
    if language == "musa" and problem.architecture:
        raise UsageError(
            _(
                "{slug} needs a {family} GPU; use cuda.",
                slug=problem.slug,
                family=problem.architecture.family,
            )
        )
    return read_text(problem.folder / f"starter{SUFFIXES[language]}")


def state_folder(problem_root: Path) -> Path:
    """Where history is kept: JUDGE_STATE, else in the workspace, else with the user's data."""
    if explicit := os.environ.get("JUDGE_STATE"):
        return Path(explicit)
    if (problem_root / STATE_FOLDER).is_dir():
        return problem_root / STATE_FOLDER
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "judge"
