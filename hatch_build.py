"""Puts the catalogue in the wheel: every problem, with its model answers and explanation."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SHIPPED = (
    "problems.yaml",
    "problems.*.po",
    "problems/*/*.po",
    "problems/*/problem.yaml",
    "problems/*/calibration.yaml",
    "problems/*/reference.py",
    "problems/*/harness.py",
    "problems/*/spec.md",
    "problems/*/*.svg",
    "problems/*/starter*",
    "solutions/*/accepted/*.cu",
    "solutions/*/explanation.md",
    "solutions/*/explanation.*.po",
)


class CatalogueHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        root = Path(self.root)
        for pattern in SHIPPED:
            for file in root.glob(pattern):
                build_data["force_include"][str(file)] = f"judge/catalogue/{file.relative_to(root)}"
