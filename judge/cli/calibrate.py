"""judge calibrate."""

import json
import sys
from dataclasses import asdict

import click

from judge.cli import options


@click.command()
@click.argument("problems", nargs=-1)
@options.device
@click.option("--write", is_flag=True, help="Store thresholds for this GPU in each problem.")
@options.as_json
def calibrate(problems: tuple[str, ...], device: str, write: bool, as_json: bool) -> None:
    """Time problems' solutions on this GPU (default: the whole catalogue).

    Warns of any threshold within 20% of a solution.
    """
    from judge.authoring.calibrate import calibrate as measure
    from judge.problem.calibration import store_calibration
    from judge.problem.catalogue import find_problems
    from judge.report.progress import progress_line

    records = []
    for problem in find_problems(problems):
        if problem.speed is None and not problems:
            continue
        with progress_line() as progress:
            found = measure(problem, device, progress)
        if stored := write and not found.obstacles:
            store_calibration(problem, found.gpu, found.proposed, found.accepted_ratios)
        thresholds = found.proposed if stored else found.thresholds
        warnings = [*found.obstacles, *found.warnings(thresholds)]
        fields = asdict(found)
        fields["card"] = fields.pop("gpu")
        records.append({**fields, "stored": stored, "warnings": warnings})
        if not as_json:
            click.echo(f"{problem.slug} on {found.gpu}, as ratios to the baseline")
            rows = {**found.ratios, **{f"-- tier {n}": ratio for n, ratio in thresholds.items()}}
            for name, ratio in sorted(rows.items(), key=lambda row: row[1]):
                click.echo(f"  {ratio:9.3f}  {name}")
            for warning in warnings:
                click.echo(f"  warning: {warning}")
            if write:
                click.echo(f"  {'Stored in' if stored else 'Not stored in'} calibration.yaml.")
    if as_json:
        click.echo(json.dumps({"schema": 1, "problems": records}))
    sys.exit(1 if write and not all(record["stored"] for record in records) else 0)
