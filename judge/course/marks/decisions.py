"""What staff enter for one student. It is checked by the code that reads an adjustments file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from judge.classroom.assignment import Assignment
from judge.classroom.scoring.adjustments import Adjustment, read_adjustment
from judge.errors import UsageError
from judge.files.document import Field
from judge.i18n import _

_NO_FILE = Path("form")


def adjustment_of(entries: Mapping[str, Any], assignment: Assignment) -> Adjustment:
    """Raises UsageError, with the key and what is wrong with its value."""
    node = yaml.SafeDumper(None).represent_data(dict(entries))  # type: ignore[arg-type]
    _mark(node)
    try:
        return read_adjustment(Field(_NO_FILE, "", node), assignment)
    except UsageError as error:
        message = str(error).removeprefix(f"{_NO_FILE}:1: ")
        raise UsageError(message.replace(str(assignment.path), assignment.path.name)) from None


def check_whole(adjustment: Adjustment) -> None:
    if adjustment.total_hides_points:
        raise UsageError(_("A bonus or a deduction has no effect beside a final total; keep one."))


def describe(entries: Mapping[str, Any], team: str) -> str:
    """For the log."""
    parts = [f"team {team}"] if team else []
    for key, value in sorted(entries.items()):
        if isinstance(value, dict):
            parts += [f"{key} {name} {points}" for name, points in sorted(value.items())]
        else:
            parts.append(f"{key} {', '.join(value) if isinstance(value, list) else value}")
    return "; ".join(parts)


def _mark(node: yaml.Node) -> None:
    """A Field names its line when it fails."""
    node.start_mark = yaml.Mark("", 0, 0, 0, None, 0)
    for child in () if isinstance(node, yaml.ScalarNode) else node.value:
        for part in child if isinstance(child, tuple) else [child]:
            _mark(part)
