"""Findings in the reader's language, worded again from their kind, variant and parameters."""

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING

from judge.i18n import _, is_translating, reworded
from judge.problem.catalogue import built_in_root
from judge.result import Finding, Kind
from judge.result.wording import WordingError, word, word_for_reader
from judge.toolchain.port import port_words
from judge.translation.problem_texts import texts_in

if TYPE_CHECKING:
    from judge.sim.cost import Cause

_FROM_THE_PROBLEM = ("message", "advice")  # these parameters hold a problem's own words


def translated(finding: Finding, problem: Path | str = "") -> Finding:
    """`problem` is its folder, or the slug of a built-in one.

    A finding that this release cannot word, as in an old result, keeps its English.
    """
    if not is_translating():
        return finding
    folder = problem if isinstance(problem, Path) else built_in_root() / "problems" / problem
    key, parameters = f"{finding.kind}.{finding.variant}", dict(finding.parameters)
    for name, value in finding.parameters.items():
        if isinstance(value, str) and name in _FROM_THE_PROBLEM:
            parameters[name] = texts_in(folder).message(value)
        elif isinstance(value, str) and finding.kind == Kind.JUDGE_ERROR:
            parameters[name] = reworded(value)
        elif (name, value) == ("device", "the simulator"):
            parameters[name] = _("the simulator")
    try:
        message, advice = word_for_reader(key, parameters)
        english_message, english_advice = word(key, finding.parameters)
    except WordingError:
        return finding
    if not finding.advice:  # it was withdrawn, because another finding names the cause
        advice = english_advice = None
    english = " ".join(filter(None, [english_message, english_advice]))
    stored = " ".join(filter(None, [finding.message, finding.advice]))
    if english != stored == port_words(english, "musa"):
        message, advice = port_words(message, "musa"), advice and port_words(advice, "musa")
    return dataclasses.replace(finding, message=message, advice=advice)


def translated_cause(cause: "Cause") -> "Cause":
    if not is_translating():
        return cause
    message, advice = word_for_reader(f"cost.{cause.kind}", cause.parameters)
    return dataclasses.replace(cause, message=message, advice=advice or "")
