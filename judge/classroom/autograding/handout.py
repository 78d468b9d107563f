"""`judge classroom init`: a student template, and the service's half of the set-up."""

import io
import json
import os
import re
import shlex
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

import jinja2

from judge.classroom.assignment import Assignment
from judge.classroom.autograding import contents, pinning
from judge.classroom.autograding.contents import Files, under
from judge.classroom.autograding.reporter import runner_names
from judge.classroom.marking import new_seed
from judge.errors import UsageError
from judge.files.cache import content_key
from judge.problem.starters import PYTHON_LANGUAGES

IMAGE = "ubuntu-24.04"  # never -latest, whose compiler changes in the middle of a term

# Jinja's own delimiters are also those of Actions and of bash.
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    variable_start_string="@{",
    variable_end_string="}@",
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters["shell"] = shlex.quote


@dataclass(frozen=True)
class Choices:
    service: str = "github"
    origin: str | None = None  # where runners install the judge from
    labels: tuple[str, ...] = ()  # of self-hosted GPU runners
    course: str | None = None
    publish_problems: bool = False
    language: str | None = None

    def __post_init__(self) -> None:
        options = (
            ("--judge", self.origin, ("github", "classroom50")),
            ("--gpu-runner", self.labels, ("github", "classroom50")),
            ("--course", self.course, ("github",)),
            ("--publish-problems", self.publish_problems, ("classroom50",)),
        )
        for option, given, services in options:
            if given and self.service not in services:
                raise UsageError(f"{option} goes with --for {' or '.join(services)}.")
        if not all(re.fullmatch(r"[\w.-]+", label, re.A) for label in self.labels):
            raise UsageError("A runner's label is letters, digits, dots, hyphens and underscores.")

    @property
    def runs_on(self) -> str | list[str]:
        return list(dict.fromkeys(["self-hosted", *self.labels])) if self.labels else IMAGE

    def device(self, assignment: Assignment) -> str:
        if not self.labels:
            return "sim"
        return "cuda" if assignment.device in ("auto", "sim") else assignment.device

    def extras(self, assignment: Assignment) -> list[str]:
        return sorted({self.language or "", self.device(assignment)} & {*PYTHON_LANGUAGES})


def write_handout(assignment: Assignment, out: Path, choices: Choices) -> list[str]:
    """Returns what the instructor does next. Nothing is written unless all of it can be."""
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise UsageError(f"{out} already holds something; name a new folder.")
    language = _language(assignment, choices)
    if not choices.labels and (needing := _needing_a_gpu(assignment, language)):
        raise UsageError(
            f"{needing} needs a GPU, so no run on the simulator would get a score. Grade it on "
            "GitHub or Classroom 50 with --gpu-runner LABEL."
        )
    file = contents.solution_name(language)
    own = contents.own_tasks(assignment)
    built_in = [task.slug for task in assignment.tasks if task not in own]
    readme = _render(
        "README.md", assignment=assignment, file=file, choices=choices, built_in=built_in
    )
    template = {"README.md": readme}
    for task in assignment.tasks:
        template |= contents.starting_files(task, language)
    build = {"github": _github, "classroom50": _classroom50, "gradescope": _gradescope}
    files, steps = build[choices.service](assignment, choices, out)
    _write(out, under("template", template) | files)
    return steps


def _language(assignment: Assignment, choices: Choices) -> str:
    """That of the starters, whose files must count as answers."""
    musa = assignment.device == "musa" or assignment.languages == ("musa",)
    language = choices.language or ("musa" if musa else "cuda")
    kind = "python" if language in PYTHON_LANGUAGES else language
    if kind not in assignment.languages:
        raise UsageError(
            f"{assignment.path} takes no answers in {kind}. Add `languages: [{kind}]` to it, or "
            "choose another language with --lang."
        )
    return language


def _needing_a_gpu(assignment: Assignment, language: str) -> str | None:
    if language == "pycuda":
        return "PyCUDA"
    if language == "triton" and any(task.speed for task in assignment.tasks):
        return "Timing Triton"
    return next((task.slug for task in assignment.tasks if task.problem.links), None)


def _github(assignment: Assignment, choices: Choices, out: Path) -> tuple[Files, list[str]]:
    own, course = contents.own_tasks(assignment), None
    if choices.course:
        folders = [task.problem.folder.resolve() for task in own]
        course = pinning.pin_course(choices.course, assignment.path, folders)
    elif own:
        raise UsageError(
            f"{own[0].slug} is your own problem, and a template holds no reference. Keep it and "
            "the assignment in a repository, and name that with --course OWNER/REPO."
        )
    workflow = _render(
        "classroom.yml",
        **_installation(assignment, choices),
        hosted=not choices.labels,
        runs_on=json.dumps(choices.runs_on),
        course=course,
        assignment_text=contents.assignment_text(assignment),
        runners=runner_names(assignment),
    )
    steps = [f"Push {out / 'template'} to GitHub as a template repository."]
    if course:
        steps.append(
            f"Push commit {course.commit[:12]} to {course.repository}. If that is private, give "
            "student repositories a secret COURSE_TOKEN that can read it."
        )
    return {"template/.github/workflows/classroom.yml": workflow}, steps


def _classroom50(assignment: Assignment, choices: Choices, out: Path) -> tuple[Files, list[str]]:
    bundle = {
        "autograder.py": _render("autograder.py", **_installation(assignment, choices)),
        "assignment.yaml": contents.assignment_text(assignment).encode(),
    }
    for task in contents.own_tasks(assignment):
        if not choices.publish_problems:
            raise UsageError(
                f"{task.slug} is your own problem, and Classroom 50 serves its bundle to the "
                "public. To publish the reference and the baseline, add --publish-problems."
            )
        bundle |= contents.problem_files(task)
    runtime = {"runs-on": choices.runs_on, **({} if choices.labels else {"python": "3.12"})}
    steps = [
        f"Push {out / 'template'} to GitHub as a template repository.",
        f"Add the assignment with: gh teacher assignment add ... --runtime {out / 'runtime.json'}",
        f"Commit the contents of {out / 'autograder'} to your classroom50 repository, as "
        "CLASSROOM/autograders/ASSIGNMENT/.",
    ]
    files = {"runtime.json": f"{json.dumps(runtime, indent=2)}\n".encode()}
    return files | under("autograder", bundle), steps


def _gradescope(assignment: Assignment, choices: Choices, out: Path) -> tuple[Files, list[str]]:
    scripts = {name: _render(name) for name in ("setup.sh", "run_autograder")}
    files = scripts | contents.package_files()
    needs = pinning.dependencies(choices.extras(assignment))
    files["requirements.txt"] = "".join(f"{need}\n" for need in needs).encode()
    files["assignment.yaml"] = contents.assignment_text(assignment).encode()
    files["seed"] = f"{new_seed()}\n".encode()
    for task in assignment.tasks:
        files |= contents.problem_files(task)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if name in scripts else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    steps = [
        f"Give students {out / 'template'}.",
        f"Upload {out / 'autograder.zip'} to Gradescope, and keep it private: it holds the "
        "references and the seed.",
        f"There, set the autograder's points to {assignment.points}, and its container to at "
        "least 2 CPUs and 3 GB.",
    ]
    return {"autograder.zip": packed.getvalue()}, steps


def _installation(assignment: Assignment, choices: Choices) -> dict[str, str]:
    url, device = pinning.judge_url(choices.origin), choices.device(assignment)
    extras = ",".join(choices.extras(assignment))
    requirement = f"judge[{extras}] @ {url}" if extras else f"judge @ {url}"
    name = f"judge-{content_key([requirement])[:12]}"
    return {"requirement": requirement, "installation": name, "device": device}


def _render(name: str, **values: object) -> bytes:
    return _TEMPLATES.get_template(f"{name}.jinja").render(values).encode()


def _write(out: Path, files: Files) -> None:
    out = out.resolve()
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".judge-", dir=out.parent) as draft:
            for name, content in files.items():
                Path(draft, name).parent.mkdir(parents=True, exist_ok=True)
                Path(draft, name).write_bytes(content)
            out.mkdir(exist_ok=True)  # kept, since it may be the shell's current folder
            for name in os.listdir(draft):
                os.rename(Path(draft, name), out / name)
    except OSError as error:
        raise UsageError(
            f"Cannot write {out}: {(error.strerror or str(error)).lower()}."
        ) from error
