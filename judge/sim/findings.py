"""Turning what the simulator reports into findings."""

from judge.result import Finding, Kind, Place, Severity
from judge.result.wording import sentence
from judge.sim.protocol import SimFinding


def to_finding(found: SimFinding, at: Place) -> Finding:
    severity, kind = Severity(found.severity), Kind(found.kind)
    other = Place(found.other_file, found.other_line)
    if found.variant:
        return Finding.of(severity, kind, found.variant, found.parameters, at, other)
    advice = sentence(found.advice) if found.advice else None
    return Finding(kind, severity, sentence(found.message), advice, *at, None, *other)
