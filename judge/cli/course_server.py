"""judge course: running a course server."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from judge.cli.options import quoted
from judge.errors import UsageError

if TYPE_CHECKING:
    from judge.course.site import Site

_folder = click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))


@click.group()
def course() -> None:
    """Run a server on which a class submits and is graded."""


@course.command()
@_folder
@click.option("--instructor", default="instructor", help="The name that you will sign in with.")
@click.option(
    "--device",
    type=click.Choice(["sim", "cuda", "musa"]),
    help="What the class is judged on. Default: this machine's GPU, or else the simulator.",
)
def init(folder: Path, instructor: str, device: str | None) -> None:
    """Make a course in DIR."""
    from judge.course.scaffold import create_course
    from judge.runner.targets import choose_backend

    device = device or choose_backend("auto").device.kind
    create_course(folder, instructor, device)
    click.echo(f"Made a course in {folder}, judged on {device}.")
    click.echo("List your students in roster.csv, and put assignments in assignments/.")
    click.echo(f"Start it with: judge course serve {quoted(folder)}")


@course.command()
@_folder
def serve(folder: Path) -> None:
    """Serve the course in DIR. Changes to its files take effect while it runs."""
    from judge.course import server
    from judge.course.config import ServerConfig

    server.serve(ServerConfig.load(folder), _announce)


def _announce(site: "Site") -> None:
    from judge.course.people import first_instructors, invite

    click.echo(f"Serving {site.course.title} at {site.config.url}. Press Ctrl+C to stop.")
    for person in first_instructors():
        click.echo(f"{person.username}, choose a password at {invite(person, site.config.url)}")
    for notice in site.notices():
        click.echo(notice, err=True)


@course.command()
@click.option("--jobs", type=click.IntRange(min=1), help="How many to judge at once.")
def worker(jobs: int | None) -> None:
    """Judge a course's jobs on this machine. JUDGE_BROKER has the broker's address."""
    from judge.course.config import BROKER_VARIABLE, require_extra

    # No process that this one starts may inherit the password.
    url = os.environ.pop(BROKER_VARIABLE, "").strip()
    if not url.startswith(("amqp://", "amqps://")):
        raise UsageError(
            f"Set {BROKER_VARIABLE} to an address such as amqp://USER:PASSWORD@HOST/judge"
        )
    require_extra("celery", "A worker")
    from judge.course.judging import broker
    from judge.course.judging.tickets import judge_version
    from judge.course.judging.worker import Worker

    broker.check_broker(broker.celery_app(url))
    here = Worker(jobs)
    routes = ", ".join(here.routes)
    click.echo(f"Judge {judge_version()} takes {here.count} at once of these jobs: {routes}")
    broker.work(url, here)


@course.command()
@_folder
@click.argument("names", nargs=-1, metavar="[NAME]...")
def invite(folder: Path, names: tuple[str, ...]) -> None:
    """Print invitation links as CSV, for a mail merge.

    With no NAME, for everyone who has never signed in. A link also replaces a forgotten password.
    """
    from judge.course.config import ServerConfig
    from judge.course.database import connect, only_server

    config = ServerConfig.load(folder)
    with only_server(config) as is_idle:
        connect(config, may_migrate=is_idle)
        from judge.course.invitations import invitations_csv  # models need Django to be set up

        click.echo(invitations_csv(config, names), nl=False)


@course.command()
@_folder
@click.option("--out", "-o", required=True, type=click.Path(path_type=Path), help="A folder.")
def export(folder: Path, out: Path) -> None:
    """Write the gradebook, the log and a backup. The server may go on running."""
    from judge.course import backup
    from judge.course.config import ServerConfig

    for name in backup.export(ServerConfig.load(folder), out):
        click.echo(out / name)


@course.command()
@click.argument("backup_file", metavar="BACKUP", type=click.Path(path_type=Path))
@_folder
def restore(backup_file: Path, folder: Path) -> None:
    """Make the course of a backup again, in DIR.

    To restore into PostgreSQL, first put a server.yaml that names an empty database in DIR.
    """
    from judge.course import backup

    backup.restore(backup_file, folder)
    click.echo(f"Restored. Check server.yaml, then run: judge course serve {quoted(folder)}")


@course.command()
@_folder
def check(folder: Path) -> None:
    """Check the course's files, and run Django's deployment check."""
    from judge.course import server
    from judge.course.config import ServerConfig

    warnings = server.deployment_warnings(ServerConfig.load(folder))
    click.echo("\n".join(warnings) or "The course is ready to be served.")
    sys.exit(bool(warnings))
