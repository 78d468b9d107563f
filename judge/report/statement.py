"""A problem's statement, with the rules that its problem.yaml sets."""

import re
from collections.abc import Iterator, Sequence

from judge.files.text import read_text
from judge.i18n import _
from judge.problem.model import LIBRARY_NAMES, Problem
from judge.result.wording import joined, phrase, word_for_reader
from judge.toolchain.port import port_prose
from judge.translation.problem_texts import texts_in

# A formula in TeX, and then the same as indented plain text.
_FORMULA = re.compile(r"^(\$\$\n(?:(?!\$\$).+\n)+\$\$\n)\n((?: {4}.*\n)+)", re.M)


def statement(problem: Problem, language: str = "cuda", *, tex: bool = False) -> str:
    """In Markdown. Of a formula that is given in both forms, it keeps the TeX or the plain one."""
    text = texts_in(problem.folder).markdown(read_text(problem.folder / "spec.md"))
    text = _FORMULA.sub(r"\1" if tex else r"\2", text.rstrip() + "\n")
    rules = "".join(f"- {rule}\n" for rule in _rules(problem))
    heading = _("Rules")
    return in_language(f"{text}\n## {heading}\n\n{rules}", language)


def in_language(text: str, language: str) -> str:
    """With MUSA's names for a learner who writes MUSA."""
    return port_prose(text) if language == "musa" else text


def gpu_label(problem: Problem) -> str | None:
    """For lists of problems, if only one kind of GPU can judge this one."""
    needed = problem.architecture
    return word_for_reader("rule.gpu_label", {"family": needed.family})[0] if needed else None


def _rules(problem: Problem) -> Iterator[str]:
    if needed := problem.architecture:
        yield word_for_reader(
            "rule.architecture", {"label": gpu_label(problem), "number": needed.number}
        )[0]
    if allowed := [LIBRARY_NAMES[name] for name in problem.libraries]:
        yield _(
            "You may use {allowed}. No other library may do the work for you.",
            allowed=joined(allowed),
        )
    else:
        yield (
            _(
                "Write the kernels yourself. Calls that do the work on the whole device, such "
                "as those of Thrust, cuBLAS and `cub::Device*`, are not allowed. CUB's block "
                "and warp primitives are allowed."
            )
        )
    if problem.speed and not problem.is_traced:
        yield _("You may call `cudaMalloc` for scratch memory. It is not counted in your time.")
    if problem.techniques:
        yield _("Your solution must use {techniques}.", techniques=_named(problem.techniques))
    if counts := problem.counts:
        for quantity, limit in counts.limits.items():
            name, meaning = (phrase(f"count_{part}.{quantity}") for part in ("name", "meaning"))
            facts = {"sizes": counts.sizes, "name": name, "limit": limit, "meaning": meaning}
            yield word_for_reader("rule.count", facts)[0]
    for tier in problem.speed.tiers if problem.speed else ():
        if tier.techniques:
            yield _(
                "The tier `{name}` also requires {techniques}.",
                name=tier.name,
                techniques=_named(tier.techniques),
            )


def _named(techniques: Sequence[str]) -> str:
    return joined([word_for_reader(f"technique_name.{name}", {})[0] for name in techniques])
