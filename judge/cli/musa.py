"""judge port, judge check-musa."""

from pathlib import Path

import click

from judge.cli import options
from judge.cli.verify import report_checks
from judge.errors import UsageError

_SUFFIXES = {".cu": ".mu", ".cuh": ".muh"}


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--to", type=click.Choice(["musa", "cuda"]), help="Default: the other language.")
@click.option("-o", "--output", metavar="FILE", help="Where to write; - is standard output.")
@click.option("--force", is_flag=True, help="Replace the output file if it exists.")
def port(file: Path, to: str | None, output: str | None, force: bool) -> None:
    """Convert a file between CUDA and MUSA, and list what you must change by hand.

    kernel.cu becomes kernel.mu in the same folder, and the other way round.
    """
    from judge.files.text import read_text
    from judge.report.wording import printable
    from judge.toolchain.port import port as convert
    from judge.toolchain.portability import obstacles

    text, suffix = read_text(file), file.suffix.lower()
    backward = {musa: cuda for cuda, musa in _SUFFIXES.items()}
    to = to or ("musa" if suffix in _SUFFIXES else "cuda" if suffix in backward else None)
    if to is None:
        raise UsageError(f"Cannot tell which way to convert {file}; pass --to musa or --to cuda.")
    renamed = (_SUFFIXES if to == "musa" else backward).get(suffix, file.suffix)
    output = output or str(file.with_suffix(renamed))
    converted = convert(text, to)
    if output == "-":
        click.echo(converted, nl=False)
    else:
        _write(Path(output), converted, force)
        click.echo(printable(f"Wrote {output}."), err=True)
    shown = file if output == "-" else output
    for obstacle in obstacles(converted, to):
        found = obstacle.finding(str(shown))
        click.echo(printable(f"{shown}:{found.line}: {found.message} {found.advice}"), err=True)


def _write(path: Path, text: str, force: bool) -> None:
    from judge.files.atomic import write_atomically

    if path.exists() and not force:
        raise UsageError(f"{path} exists; pass --force to replace it, or -o to name another file.")
    write_atomically(path, text)


@click.command("check-musa")
@click.argument("problems", nargs=-1)
@click.option("--compile-only", is_flag=True, help="Only build with mcc, which needs no GPU.")
@click.option(
    "--arch",
    type=click.IntRange(min=10),
    multiple=True,
    default=[22, 31],
    help="A target of --compile-only: 22 for mp_22. Default: 22 and 31.",
)
@options.as_json
def check_musa(
    problems: tuple[str, ...], compile_only: bool, arch: tuple[int, ...], as_json: bool
) -> None:
    """Try the MUSA back end on this machine's SDK and GPU (default: the whole catalogue)."""
    from judge.authoring.musa_check import check_compiles, check_gpu
    from judge.problem.catalogue import find_problems

    found = list(find_problems(problems))
    report_checks(check_compiles(found, arch) if compile_only else check_gpu(found), as_json)
