"""Turning what the simulator reports into findings."""

from judge.result import Finding, Kind, Place, Severity
from judge.sim.protocol import SimFinding


def to_finding(found: SimFinding, at: Place) -> Finding:
    severity, kind = Severity(found.severity), Kind(found.kind)
    other = Place(found.other_file, found.other_line)
    return Finding.of(severity, kind, found.variant, found.parameters, at, other)
