import json

import pytest

from judge import Result, Verdict
from judge.report.wording import tier_line
from judge.result import Device, Finding, Speed

SPEED = Speed(0.4, "tiled", True, 4.0, 10.0, {"pass": 2, "tiled": 0.5, "best": 0.1}, {}, 1, False)
ACCEPTED = Result("p", Verdict.ACCEPTED, 10, 0, "a.cu", Device("sim", "sim"), speed=SPEED)


def test_tier_order_does_not_depend_on_the_order_of_json_keys():
    stored = json.loads(json.dumps(ACCEPTED.to_dict(), sort_keys=True))
    speed = Result.from_dict(stored).speed
    assert list(speed.thresholds) == ["pass", "tiled", "best"]
    assert "best" in tier_line(speed)


@pytest.mark.parametrize("damage", [{"cases": "many"}, {"device": None}, {"findings": [{}]}])
def test_a_field_of_the_wrong_type_is_refused(damage):
    with pytest.raises(ValueError, match=next(iter(damage))):
        Result.from_dict(ACCEPTED.to_dict() | damage)


def test_fields_and_kinds_from_a_later_version_are_read():
    later = {"findings": [{"kind": "new", "severity": "note", "message": "Hi.", "more": 1}], "x": 2}
    assert Result.from_dict(ACCEPTED.to_dict() | later).findings[0].kind == "new"


@pytest.mark.parametrize(
    ("verdict", "severity"), [("accepted", "error"), ("race", "warning"), ("too_slow", "error")]
)
def test_a_result_cannot_contradict_itself(verdict, severity):
    findings = (Finding("kind", severity, "message"),)
    with pytest.raises(ValueError):
        Result("p", Verdict(verdict), 1, 0, "a.cu", Device("sim", "sim"), findings=findings)
