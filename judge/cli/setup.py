"""judge doctor, judge completion."""

import json
import shutil
import sys
import textwrap
from dataclasses import asdict

import click
import click.shell_completion

from judge.cli import options
from judge.i18n import _, is_translating, sentences


@click.command()
@options.as_json
def doctor(as_json: bool) -> None:
    """Check the compilers, GPUs and sandbox, judge a test kernel, and say what to fix."""
    from judge.learning.doctor import check_machine
    from judge.report.progress import progress_line
    from judge.report.wide_text import left, wrapped_lines

    with progress_line() as progress:
        checks = check_machine(progress)
    if as_json:
        click.echo(json.dumps({"schema": 1, "checks": [asdict(check) for check in checks]}))
    for check in () if as_json else checks:
        mark, colour = ("FAIL", "red") if check.required else ("--  ", "yellow")
        mark, colour = ("ok  ", "green") if check.present else (mark, colour)
        width = shutil.get_terminal_size().columns - 18 if sys.stdout.isatty() else sys.maxsize
        lines = textwrap.wrap(
            check.detail, max(width, 20), break_long_words=False, break_on_hyphens=False
        )
        if is_translating():
            lines = wrapped_lines(check.detail, max(width, 20))
        detail = f"\n{'':18}".join(lines)
        click.echo(f"{options.styled(mark, fg=colour)} {left(check.subject, 13)}{detail}")
    if any(check.required and not check.present for check in checks):
        sys.exit(3)
    if not as_json:
        optional = any(not check.present for check in checks)
        click.echo(
            "\n"
            + sentences(_("Ready to judge."), _("The lines marked -- are optional.") * optional)
        )


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print a shell's completion script.

    For bash, add to ~/.bashrc: eval "$(judge completion bash)"
    """
    script = click.shell_completion.get_completion_class(shell)
    assert script is not None
    click.echo(script(context.find_root().command, {}, "judge", "_JUDGE_COMPLETE").source())
