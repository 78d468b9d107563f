"""Finding a tl.dot that rounds its inputs to TF32, in what Triton compiled for a GPU."""

import re
from collections.abc import Mapping
from pathlib import Path

from judge.result import Kind, Severity
from judge.runner.worker.python.solution import finding
from judge.sim.protocol import SimFinding

_DOT = re.compile(r"tt\.dot .*inputPrecision = tf32 : tensor<[\dx]+f32.* loc\((#loc\d*)\)")


def tf32_remarks(stages: Mapping[str, str], path: str) -> list[SimFinding]:
    """`stages` is a compiled kernel's `asm`, and `path` is the submission's."""
    dot = _DOT.search(stages["ttir"])
    if dot is None or not re.search(r"mma\S*tf32", stages["ptx"]):  # a T4 ignores the request
        return []
    return [finding(Kind.CAUSE, "tf32", _line(stages["ttir"], dot[1], path), Severity.NOTE)]


def _line(ttir: str, label: str, path: str) -> int | None:
    """A location is a place in a file, or it refers to others. The first is the innermost."""
    locations = dict(re.findall(r"^(#loc\d*) = (.*)", ttir, re.M))
    text = locations.get(label, "")
    while inner := re.search(r"#loc\d*", text):
        text = locations.get(inner[0], "")
    # Another worker may have compiled it, from a copy in another folder.
    place = re.search(rf'/{re.escape(Path(path).name)}":(\d+)', text)
    return int(place[1]) if place else None
