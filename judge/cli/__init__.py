"""The command line. Each command's module imports what it needs only when the command runs."""

import contextlib
import gc
import io
import os
import signal
import sys
from types import FrameType
from typing import Any

import click

from judge import __version__
from judge.cli import (
    asm,
    authoring,
    calibrate,
    cases,
    classroom,
    course,
    course_server,
    execute,
    explain,
    grade,
    handout,
    musa,
    profile,
    serve,
    setup,
    submit,
    translate,
    verify,
    watch,
)
from judge.cli.help import Context
from judge.errors import JudgeError, UsageError
from judge.i18n import ENGLISH, speaking
from judge.i18n.choice import from_environment

_ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
SECTIONS = {
    "Learning": (
        *(serve.serve, course.init, watch.watch, course.list_problems, course.next_up),
        *(course.show, course.start, course.hint, explain.explain, course.history),
    ),
    "Judging": (
        *(submit.submit, submit.test, cases.run, cases.replay, profile.profile, asm.asm),
        execute.execute,
    ),
    "Teaching": (
        *(handout.handout, grade.grade, grade.grade_shard, classroom.classroom),
        course_server.course,
        *(authoring.new, authoring.seal, verify.verify, calibrate.calibrate, translate.translate),
    ),
    "Tools": (setup.doctor, setup.completion, musa.port, musa.check_musa),
}
# These speak the reader's language. The instructor's commands and their files are in English.
FOR_LEARNERS = (*SECTIONS["Learning"], *SECTIONS["Judging"], setup.doctor)


class _Commands(click.Group):
    context_class = Context

    def get_help(self, ctx: click.Context) -> str:
        with contextlib.suppress(UsageError):  # the commands report an unknown JUDGE_LANG
            ctx.with_resource(speaking(from_environment()))
        return super().get_help(ctx)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if not ctx.resilient_parsing:
            language = from_environment()
            ctx.with_resource(speaking(language if command in FOR_LEARNERS else ENGLISH))
        return name, command, rest

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in SECTIONS.items():
            shown = [command for command in commands if not command.hidden]
            with formatter.section(title):
                formatter.write_dl([(f"{c.name:<10}", c.get_short_help_str(200)) for c in shown])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (UsageError, JudgeError) as error:
            click.echo(f"judge: {error}", err=True)
            ctx.exit(2 if isinstance(error, UsageError) else 3)
        except UnicodeEncodeError as error:
            if sys.getfilesystemencoding() == "utf-8":
                raise
            click.echo(
                f"judge: This locale cannot write {error.object!a}; set PYTHONUTF8=1.", err=True
            )
            ctx.exit(3)
        except KeyboardInterrupt:
            ctx.exit(128 + signal.SIGINT)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="judge")
def judge() -> None:
    """Judge GPU programming exercises, with a GPU or without one.

    To begin in the browser: judge serve

    Or in the terminal: judge init gpu-course && cd gpu-course && judge watch

    Exit status: 0 accepted, 1 not accepted, 2 bad usage, 3 the judge could not decide.
    """


for _commands in SECTIONS.values():
    for _command in _commands:
        _command.context_class = Context
        judge.add_command(_command)


def _exit_on_signal(number: int, frame: FrameType | None) -> None:
    """Exit by raising an exception, so that workers and temporary files are cleaned up."""
    for ending in _ENDING_SIGNALS:
        signal.signal(ending, signal.SIG_IGN)
    raise SystemExit(128 + number)


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":  # then no file could be named after a José
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    for ending in _ENDING_SIGNALS:
        if signal.getsignal(ending) is not signal.SIG_IGN:
            signal.signal(ending, _exit_on_signal)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    sys.setswitchinterval(2e-4)  # a thread that holds a GPU must not wait long for the GIL
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")  # or its idle threads spin on every core
    gc.set_threshold(20_000)  # imports and Hypothesis make many objects and little garbage
    status = 0
    try:
        judge(prog_name="judge")
    except SystemExit as leaving:
        status = leaving.code if isinstance(leaving.code, int) else 0
    except Exception as error:
        # Python's own status for a crash is 1, which would mean "not accepted".
        if os.environ.get("JUDGE_DEBUG"):
            sys.excepthook(type(error), error, error.__traceback__)
        click.echo(f"judge: internal error: {error!r} (JUDGE_DEBUG=1 shows where).", err=True)
        status = 3
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    finally:
        os._exit(status)  # do not wait for threads that compute answers we no longer need
