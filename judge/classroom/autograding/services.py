"""`judge classroom init`: a template for students, and the files that the service needs."""

import enum
import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from judge.classroom.assignment import Assignment
from judge.classroom.autograding import pinning
from judge.classroom.autograding.bundle import bundle_files, own_tasks, package_files
from judge.classroom.autograding.reporter import runner_names
from judge.classroom.handout.files import (
    Files,
    render,
    require_new_folder,
    under,
    write_new_folder,
    zipped,
)
from judge.classroom.handout.folder import Delivery, handout_files, starter_language
from judge.classroom.marking import new_seed
from judge.errors import UsageError
from judge.files.cache import content_key
from judge.grading.events import OnEvent
from judge.problem.starters import PYTHON_LANGUAGES

IMAGE = "ubuntu-24.04"  # not -latest, whose compiler can change in the middle of a term
GITHUB_BUNDLE = ".github/autograder.zip"


class Service(enum.StrEnum):
    GITHUB = enum.auto()
    CLASSROOM50 = enum.auto()
    GRADESCOPE = enum.auto()


@dataclass(frozen=True)
class Choices:
    service: Service = Service.GITHUB
    origin: str | None = None  # where runners install the judge from
    labels: tuple[str, ...] = ()  # of self-hosted GPU runners
    publish_problems: bool = False
    publish_baselines: bool = False
    language: str | None = None

    def __post_init__(self) -> None:
        on_github = (Service.GITHUB, Service.CLASSROOM50)
        options = (
            ("--judge", self.origin, on_github),
            ("--gpu-runner", self.labels, on_github),
            ("--publish-problems", self.publish_problems, (Service.CLASSROOM50,)),
            ("--publish-baselines", self.publish_baselines, on_github),
        )
        for option, given, services in options:
            if given and self.service not in services:
                raise UsageError(f"{option} works only with --for {' or '.join(services)}.")
        if not all(re.fullmatch(r"[\w.-]+", label, re.A) for label in self.labels):
            raise UsageError(
                "A runner's label may hold only letters, digits, dots, hyphens and underscores."
            )

    @property
    def runs_on(self) -> str | list[str]:
        return list(dict.fromkeys(["self-hosted", *self.labels])) if self.labels else IMAGE

    def device(self, assignment: Assignment) -> str:
        if not self.labels:
            return "sim"
        return "cuda" if assignment.device in ("auto", "sim") else assignment.device

    def extras(self, assignment: Assignment) -> list[str]:
        return sorted({self.language or "", self.device(assignment)} & {*PYTHON_LANGUAGES})


class _Setup(NamedTuple):
    files: Files
    steps: list[str]  # what the instructor does next


def write_autograder(
    assignment: Assignment, out: Path, choices: Choices, on_event: OnEvent | None = None
) -> list[str]:
    """Returns what the instructor does next. If anything fails, nothing is written."""
    require_new_folder(out)
    language = starter_language(assignment, choices.language)
    _check_that_runs_can_score(assignment, choices, language)
    set_up, delivery = {
        Service.GITHUB: (_github, Delivery.PUSH),
        Service.CLASSROOM50: (_classroom50, Delivery.PUSH),
        Service.GRADESCOPE: (_gradescope, Delivery.GRADESCOPE),
    }[choices.service]
    template = handout_files(assignment, language, delivery, on_event)
    files, steps = set_up(assignment, choices, out)
    write_new_folder(out, under("template", template) | files)
    if own := [task.slug for task in own_tasks(assignment)]:
        steps.append(
            f"Note: students can read problem.yaml and reference.py of {', '.join(own)} in the "
            "template. They need them to run `judge test`."
        )
    return steps


def _check_that_runs_can_score(assignment: Assignment, choices: Choices, language: str) -> None:
    if not choices.labels and (needing := _needing_a_gpu(assignment, language)):
        raise UsageError(
            f"{needing} needs a GPU, so no run on the simulator would get a score. Grade it on "
            "GitHub or Classroom 50 with --gpu-runner LABEL."
        )
    timed = [task.slug for task in own_tasks(assignment) if task.speed]
    needs_baseline = language in PYTHON_LANGUAGES or choices.device(assignment) == "musa"
    if timed and needs_baseline and not choices.publish_baselines:
        raise UsageError(
            f"The runner needs the baseline of {timed[0]}, because speed cannot be modelled for "
            "Python or on a MUSA GPU. If students may read that baseline, add --publish-baselines."
        )


def _needing_a_gpu(assignment: Assignment, language: str) -> str | None:
    if language == "pycuda":
        return "PyCUDA"
    if language == "triton" and any(task.speed for task in assignment.tasks):
        return "Timing Triton"
    return None


def _github(assignment: Assignment, choices: Choices, out: Path) -> _Setup:
    """The bundle lies in the template, so the workflow needs no other repository and no token."""
    installation = _installation(assignment, choices)
    bundle = zipped(_readable_bundle(assignment, choices))
    workflow = _render(
        "classroom.yml",
        **installation,
        hosted=not choices.labels,
        runs_on=json.dumps(choices.runs_on),
        bundle=GITHUB_BUNDLE,
        checksum=hashlib.sha256(bundle).hexdigest(),
        runners=runner_names(assignment),
    )
    files = {".github/workflows/classroom.yml": workflow, GITHUB_BUNDLE: bundle}
    return _Setup(under("template", files), [_push_step(out)])


def _classroom50(assignment: Assignment, choices: Choices, out: Path) -> _Setup:
    if (own := own_tasks(assignment)) and not choices.publish_problems:
        raise UsageError(
            f"{own[0].slug} is your own problem, and anyone on the internet can read a Classroom "
            "50 bundle. To publish its statement and reference.py, add --publish-problems."
        )
    bundle = {"autograder.py": _render("autograder.py", **_installation(assignment, choices))}
    bundle |= _readable_bundle(assignment, choices)
    runtime = {"runs-on": choices.runs_on, **({} if choices.labels else {"python": "3.12"})}
    steps = [
        _push_step(out),
        f"Add the assignment with: gh teacher assignment add ... --runtime {out / 'runtime.json'}",
        f"Commit the contents of {out / 'autograder'} to your classroom50 repository, as "
        "CLASSROOM/autograders/ASSIGNMENT/.",
    ]
    files = {"runtime.json": f"{json.dumps(runtime, indent=2)}\n".encode()}
    return _Setup(files | under("autograder", bundle), steps)


def _gradescope(assignment: Assignment, choices: Choices, out: Path) -> _Setup:
    scripts = {name: _render(name) for name in ("setup.sh", "run_autograder")}
    files = scripts | package_files()
    files |= bundle_files(assignment, list(assignment.tasks), baselines=True)
    needs = pinning.dependencies(choices.extras(assignment))
    files["requirements.txt"] = "".join(f"{need}\n" for need in needs).encode()
    files["seed"] = f"{new_seed()}\n".encode()
    steps = [
        f"Give students {out / 'template'}.",
        f"Upload {out / 'autograder.zip'} to Gradescope, and keep it private: it holds the "
        "baselines and the seed.",
        f"There, set the autograder's points to {assignment.points}, and its container to at "
        "least 2 CPUs and 3 GB.",
    ]
    return _Setup({"autograder.zip": zipped(files, executables=scripts)}, steps)


def _readable_bundle(assignment: Assignment, choices: Choices) -> Files:
    """For a service where students can read whatever the autograder reads."""
    return bundle_files(assignment, own_tasks(assignment), baselines=choices.publish_baselines)


def _push_step(out: Path) -> str:
    return f"Push {out / 'template'} to GitHub as a template repository."


def _installation(assignment: Assignment, choices: Choices) -> dict[str, str]:
    url, device = pinning.judge_url(choices.origin), choices.device(assignment)
    extras = ",".join(choices.extras(assignment))
    requirement = f"judge[{extras}] @ {url}" if extras else f"judge @ {url}"
    name = f"judge-{content_key([requirement])[:12]}"
    return {"requirement": requirement, "installation": name, "device": device}


def _render(name: str, **values: object) -> bytes:
    return render(Path(__file__).parent / "templates" / f"{name}.jinja", **values)
