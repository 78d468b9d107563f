"""judge exec."""

import os
import signal
import sys
import threading
from pathlib import Path
from typing import Literal

import click

from judge.cli import options
from judge.problem.model import MOST_GPUS

_ARGUMENTS = "judge.arguments"  # their key in the context


class _WithArguments(click.Command):
    """What follows `--` is for the program."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        end = args.index("--") if "--" in args else len(args)
        ctx.meta[_ARGUMENTS] = args[end + 1 :]
        return super().parse_args(ctx, args[:end])

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return [*super().collect_usage_pieces(ctx), "[-- ARGS]"]


@click.command("exec", cls=_WithArguments)
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=options.COMPLETES_FILES)
@click.option("--gpus", type=click.IntRange(1, MOST_GPUS), default=1, help="How many to simulate.")
@click.option("--profile", is_flag=True, help="Afterwards, show where the modelled time went.")
@click.option(
    "--checks",
    type=click.Choice(["sampled", "all", "bounds"]),
    default="sampled",
    help="Which blocks are checked for races and unwritten values: a sample, all, or none.",
)
@click.option(
    "--budget", type=click.IntRange(1, 1 << 62), help="Stop after so many warp instructions."
)
@options.musa_card
@options.include
@click.pass_context
def execute(
    context: click.Context,
    files: tuple[str, ...],
    gpus: int,
    profile: bool,
    checks: Literal["sampled", "all", "bounds"],
    budget: int | None,
    musa_card: str | None,
    include: tuple[str, ...],
) -> None:
    """Run a whole program, with its own main, on the simulator.

    It gets ARGS, this command's input and output, and the files in this folder. Ctrl-C stops it.

    Exit status: 1 if the judge found an error, and otherwise the program's own.
    """
    from judge.programs import execution
    from judge.report.program_terminal import ProgramTerminal, show_execution
    from judge.sandbox.process import CancelledError
    from judge.sim.protocol import SimOptions
    from judge.toolchain.source import Source

    source = Source.load_program([*map(Path, files)], [*map(Path, include)])
    simulate = SimOptions(checks, budget or SimOptions().budget)
    arguments = context.meta[_ARGUMENTS]
    request = execution.ProgramRequest(
        source, Path.cwd(), arguments, gpus, profile, simulate, musa_card
    )
    stop = threading.Event()
    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, lambda *_: stop.set())
    try:
        with ProgramTerminal() as terminal:
            done = execution.execute(request, terminal.streams, terminal.show_event, stop)
    except CancelledError:
        sys.exit(128 + signal.SIGINT)
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(128 + signal.SIGPIPE)
    show_execution(done, sys.stderr)
    sys.exit(done.status)
