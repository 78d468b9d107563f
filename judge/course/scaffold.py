"""`judge course init`: a folder that can be served as it is."""

import json
import os
from pathlib import Path

from judge.course.config import COURSE_FILE, SERVER_FILE, STATE
from judge.course.files import ASSIGNMENTS, ROSTER
from judge.errors import UsageError
from judge.files.atomic import unwritable_is_an_error, write_atomically

_STARTER = Path(__file__).with_name("starter")


def create_course(folder: Path, instructor: str, device: str) -> None:
    """A roster, assignments and a server.yaml that are already there are kept."""
    if not instructor.strip() or not instructor.isprintable():
        raise UsageError("Give the instructor a name to sign in with.")
    check_unused(folder)
    prepare_folder(folder)
    quoted = json.dumps(instructor.strip(), ensure_ascii=False)
    course = (_STARTER / COURSE_FILE).read_text().format(device=device, instructor=quoted)
    if not (folder / ROSTER).exists():
        write_atomically(folder / ROSTER, (_STARTER / ROSTER).read_bytes())
    if not (folder / ASSIGNMENTS).exists():
        write_atomically(folder / ASSIGNMENTS / "hw1.yaml", (_STARTER / "hw1.yaml").read_bytes())
    write_atomically(folder / COURSE_FILE, course)


def check_unused(folder: Path) -> None:
    if any(os.path.lexists(folder / name) for name in (COURSE_FILE, STATE)):
        raise UsageError(f"{folder} already holds a course.")


def prepare_folder(folder: Path) -> None:
    """Other users of the machine can read neither a new folder nor the credentials."""
    with unwritable_is_an_error(folder):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not (folder / SERVER_FILE).exists():
            write_atomically(folder / SERVER_FILE, (_STARTER / SERVER_FILE).read_bytes())
        (folder / SERVER_FILE).chmod(0o600)
