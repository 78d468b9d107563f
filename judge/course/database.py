"""Opening a course's database, and writing to it."""

import contextlib
import sqlite3
import threading
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from django.core.management import call_command
from django.db import DatabaseError, connections, transaction
from django.db.migrations.executor import MigrationExecutor

from judge.course.config import ServerConfig, require_extra
from judge.course.settings import configure
from judge.errors import JudgeError, UsageError
from judge.files.locks import LockBusyError, lock

_writing = threading.RLock()


@contextlib.contextmanager
def writing() -> Iterator[None]:
    """A transaction that no other thread's overlaps. Only one process serves a course."""
    with _writing, transaction.atomic():
        yield


@contextlib.contextmanager
def only_server(config: ServerConfig) -> Iterator[bool]:
    """Whether no other process serves this course. If so, none can start inside the block."""
    config.state.mkdir(mode=0o700, exist_ok=True)
    with (config.state / "server.lock").open("w") as file:
        try:
            lock(file.fileno(), wait=False)
        except LockBusyError:
            yield False
        else:
            yield True


def connect(config: ServerConfig, *, may_migrate: bool, **more: dict[str, Any]) -> None:
    if config.database:
        require_extra("psycopg", "PostgreSQL")
    configure(config, **more)
    try:
        if not _is_up_to_date("default"):
            if not may_migrate:
                raise UsageError("An older judge is serving this course; restart it first.")
            _keep_copy(config)
            migrate("default")
    except DatabaseError as error:
        raise JudgeError(f"Cannot use the database: {' '.join(str(error).split())}") from None


def migrate(alias: str) -> None:
    if not _is_up_to_date(alias):
        call_command("migrate", database=alias, verbosity=0, skip_checks=True)


def copy_sqlite(file: str, to: str) -> None:
    """A consistent copy, even while a server writes."""
    with contextlib.closing(sqlite3.connect(file)) as source:
        source.execute("VACUUM INTO ?", [to])


def _is_up_to_date(alias: str) -> bool:
    executor = MigrationExecutor(connections[alias])
    known = executor.loader
    if any(m[0] == "course" and m not in known.disk_migrations for m in known.applied_migrations):
        raise UsageError("A newer judge wrote this course's database; upgrade this one.")
    return not executor.migration_plan(known.graph.leaf_nodes())


def _keep_copy(config: ServerConfig) -> None:
    connection = connections["default"]
    if connection.vendor == "sqlite" and connection.introspection.table_names():
        name = f"before-upgrade-{datetime.now(UTC):%Y%m%dT%H%M%S}.sqlite3"
        copy_sqlite(connection.settings_dict["NAME"], str(config.state / name))
