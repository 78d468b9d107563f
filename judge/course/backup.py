"""`judge course export` and `judge course restore`.

A backup is a zip of the instructor's files and of the database as SQLite, whatever the course
uses. So any later release can migrate it, and it can move a course to PostgreSQL.
"""

import contextlib
import json
import os
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from pathlib import Path

from django.apps import apps
from django.core.management.color import no_style
from django.db import DatabaseError, connections, transaction

from judge import __version__
from judge.course.config import COURSE_FILE, SERVER_FILE, ServerConfig
from judge.course.database import connect, copy_sqlite, migrate, only_server
from judge.course.files import Course, course_files
from judge.course.scaffold import check_unused, prepare_folder
from judge.course.settings import sqlite
from judge.errors import UsageError
from judge.files.atomic import unwritable_is_an_error, write_atomically

FORMAT = 1
BACKUP = "backup.zip"
_ABOUT, _DATABASE, _FILES, _COPY = "backup.json", "course.sqlite3", "files", "copy"
_ROWS_AT_ONCE = 200


def export(config: ServerConfig, out: Path) -> list[str]:
    """Returns the names of the files that it wrote. The server may go on running."""
    if out.resolve().is_relative_to(config.folder.resolve()):
        raise UsageError(
            "Export to a folder outside the course, or each backup would hold the last."
        )
    with unwritable_is_an_error(out):
        out.mkdir(mode=0o700, parents=True, exist_ok=True)
        scratch = tempfile.TemporaryDirectory(prefix=".export-", dir=out)
    with scratch, only_server(config) as is_idle:
        snapshot = Path(scratch.name, _DATABASE)
        connect(config, may_migrate=is_idle, copy=sqlite(snapshot))
        _snapshot(snapshot)
        _write_backup(config.folder, snapshot, out / BACKUP)  # first, as a file may have a mistake
        return [*_write_tables(Course.load(config.folder), out, is_idle), BACKUP]


def _snapshot(file: Path) -> None:
    if (database := connections["default"]).vendor == "sqlite":
        return copy_sqlite(database.settings_dict["NAME"], str(file))
    migrate(_COPY)
    with transaction.atomic(), database.cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        _copy_rows("default", _COPY)
    return connections[_COPY].close()


def _write_backup(folder: Path, snapshot: Path, to: Path) -> None:
    with contextlib.closing(sqlite3.connect(snapshot, isolation_level=None)) as database:
        database.executescript("DELETE FROM django_session; PRAGMA journal_mode=DELETE; VACUUM")
    draft = snapshot.with_name(BACKUP)
    with unwritable_is_an_error(to):
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            archive.writestr(_ABOUT, json.dumps({"format": FORMAT, "judge": __version__}))
            archive.write(snapshot, _DATABASE)
            for file in course_files(folder):
                archive.write(file, f"{_FILES}/{file.relative_to(folder)}")
        draft.chmod(0o600)
        with draft.open("rb") as written:
            os.fsync(written.fileno())
        draft.replace(to)


def _write_tables(course: Course, out: Path, is_idle: bool) -> list[str]:
    from judge.course.marks import tables  # models need Django to be set up
    from judge.course.site import catch_up

    if is_idle:
        catch_up(course)
    written = {"gradebook.csv": tables.gradebook_csv(course), "log.csv": tables.log_csv()}
    written |= {
        f"grades/{name}.csv": tables.grades_csv(course, p) for name, p in course.postings.items()
    }
    for name, text in written.items():
        write_atomically(out / name, text)
    return list(written)


def restore(backup: Path, folder: Path) -> None:
    """Into a folder that holds no course. Its server.yaml, if it has one, names the database."""
    check_unused(folder)
    with tempfile.TemporaryDirectory(prefix="judge-restore-") as name:
        scratch = Path(name)
        _unpack(backup, scratch)
        files = list(course_files(scratch / _FILES))
        places = [folder / file.relative_to(scratch / _FILES) for file in files]
        if taken := [place for place in places if os.path.lexists(place)]:
            raise UsageError(f"{taken[0]} would be replaced; restore into a new folder.")
        prepare_folder(folder)
        config = ServerConfig.load(folder)
        try:
            connect(config, may_migrate=True, copy=sqlite(scratch / _DATABASE))
            _fill_database()
        except BaseException:
            connections.close_all()
            shutil.rmtree(config.state, ignore_errors=True)  # this call made it
            raise
        for file, place in zip(files, places, strict=True):
            write_atomically(place, file.read_bytes())


def _unpack(backup: Path, to: Path) -> None:
    try:
        with zipfile.ZipFile(backup) as archive:
            if json.loads(archive.read(_ABOUT))["format"] > FORMAT:
                raise UsageError(f"A newer judge wrote {backup}; upgrade this one.")
            for needed in (_DATABASE, f"{_FILES}/{COURSE_FILE}"):
                archive.getinfo(needed)
            archive.extractall(to)  # it keeps every name inside the folder
    except OSError as error:
        raise UsageError(f"Cannot read {backup}: {(error.strerror or '').lower()}.") from None
    except (zipfile.BadZipFile, zlib.error, KeyError, TypeError, ValueError):
        raise UsageError(f"{backup} is not a whole backup from judge course export.") from None


def _fill_database() -> None:
    if any(model._default_manager.exists() for model in apps.get_app_config("course").get_models()):
        raise UsageError(
            f"The database in {SERVER_FILE} already holds a course; name an empty one."
        )
    try:
        migrate(_COPY)
        _copy_rows(_COPY, "default")
    except DatabaseError as error:
        raise UsageError(f"The backup's database cannot be restored: {error}") from None


def _copy_rows(source: str, target: str) -> None:
    models, database = list(apps.get_app_config("course").get_models()), connections[target]
    with transaction.atomic(target), database.cursor() as cursor:
        for model in models:
            rows, last = model._default_manager.using(source).order_by("pk"), 0
            while some := list(rows.filter(pk__gt=last)[:_ROWS_AT_ONCE]):
                model._default_manager.using(target).bulk_create(some)
                last = some[-1].pk
        for statement in database.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
