"""judge verify."""

import json
import sys
from collections.abc import Iterable
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from judge.cli import options

if TYPE_CHECKING:
    from judge.authoring.verify import Check


@click.command()
@click.argument("problems", nargs=-1)
@options.device
@click.option("--seed", type=click.IntRange(min=0), default=0, help="The first seed.")
@click.option("--seeds", type=click.IntRange(min=1), default=1, help="How many seeds to try.")
@click.option("--jobs", type=click.IntRange(min=1), help="Files to judge at once.")
@click.option("--quick", is_flag=True, help="Do not run correct solutions at full size.")
@options.as_json
def verify(
    problems: tuple[str, ...],
    device: str,
    seed: int,
    seeds: int,
    jobs: int | None,
    quick: bool,
    as_json: bool,
) -> None:
    """Check that problems prove themselves (default: the whole catalogue).

    Every filed solution must get the verdict that its folder names, every starter must fail,
    and the tolerance must refuse the usual shortcuts.
    """
    from judge.authoring.verify import verify_problems
    from judge.problem.catalogue import find_problems

    found = find_problems(problems)
    report_checks(
        verify_problems(found, device, range(seed, seed + seeds), jobs, quick=quick), as_json
    )


def report_checks(coming: Iterable["Check"], as_json: bool) -> None:
    """Print each check as it is decided, and exit with 1 if any failed."""
    from judge.report.wording import printable

    checks = []
    for check in coming:
        checks.append(check)
        if not as_json:
            detail = f": {check.detail}" if check.detail else ""
            mark = "ok  " if check.passed else "skip" if check.skipped else "FAIL"
            click.echo(printable(f"{mark} {check.problem}: {check.subject}{detail}"))
    passed, skipped = sum(c.passed for c in checks), sum(c.skipped for c in checks)
    failed = len(checks) - passed - skipped
    if as_json:
        listed = [asdict(check) for check in checks]
        click.echo(json.dumps({"schema": 1, "passed": not failed, "checks": listed}))
    else:
        click.echo(
            f"{passed} passed, {failed} failed" + (f", {skipped} skipped" if skipped else "")
        )
    sys.exit(1 if failed else 0)
