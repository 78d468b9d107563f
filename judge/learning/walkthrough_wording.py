"""The words around the steps of `judge explain`, and the steps as Markdown."""

import difflib
import re
from collections.abc import Iterator, Sequence

from judge.i18n import _
from judge.learning.walkthrough import Comparison, Step
from judge.report import profile_comparison
from judge.report.wording import place
from judge.translation.findings import translated_cause


def step_title(number: int, step: Step) -> str:
    if step.tier:
        return _(
            "Step {number}: {file}, for the tier {tier}",
            number=number,
            file=step.file,
            tier=step.tier,
        )
    return _("Step {number}: {file}", number=number, file=step.file)


def step_notes(step: Step) -> Iterator[str]:
    if gain := step.gain:
        yield (
            _(
                "Measured on an {gpu}: {over_previous:.3g} times the speed of the step "
                "before, and {over_baseline:.3g} times that of the baseline.",
                gpu=gain.gpu,
                over_previous=gain.over_previous,
                over_baseline=gain.over_baseline,
            )
        )
    if step.needs_nvidia:
        yield _(
            "This step uses instructions that only NVIDIA's GPUs have, so it keeps CUDA's names."
        )


def comparison_table(compared: Comparison) -> tuple[list[str], list[list[str]]]:
    headings = ["", _("Yours"), compared.model.file, _("Change")]
    return headings, profile_comparison.rows(compared.own, compared.model)


def comparison_notes(compared: Comparison) -> Iterator[str]:
    """The costs that the learner's file has and the model answer has not."""
    rates = compared.own.throughput
    if rates and rates.modelled:
        yield _("The times are modelled. No GPU measured them.")
    named = {cause.kind for cause in compared.model.causes}
    for cause in map(translated_cause, compared.own.causes):
        if cause.kind not in named:
            named.add(cause.kind)
            where = place(cause.file, cause.line) or compared.own.file
            yield _(
                "Among the largest costs of your file only: {message} ({where}).",
                message=cause.message,
                where=where,
            )


def steps_markdown(title: str, steps: Sequence[Step]) -> str:
    parts = [f"# {title}"]
    for number, step in enumerate(steps, 1):
        parts += [f"## {step_title(number, step)}", *step_notes(step), step.reason]
        if step.earlier is None:
            parts.append(_fenced(step.text, "cuda"))
        else:
            old, new = step.earlier.splitlines(), step.text.splitlines()
            lines = difflib.unified_diff(old, new, steps[number - 2].file, step.file, lineterm="")
            parts.append(_fenced("\n".join(lines), "diff"))
    return "\n\n".join(parts) + "\n"


def _fenced(code: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}{language}\n{code.rstrip()}\n{fence}"
