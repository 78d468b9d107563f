"""Updates the catalogues of the judge's own texts, and lists what is left to translate.

Run it in a checkout: python -m tools.messages
"""

import ast
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import jinja2
import jinja2.ext

from judge import cli
from judge.cli.help import help_texts
from judge.i18n import CHINESE, catalogue_file
from judge.problem.catalogue import DIFFICULTIES
from judge.result import GroupName, GroupStatus, Severity, Verdict
from judge.result.wording import entries
from judge.sim.cost.charges import Resource
from judge.translation.units import Sheet, Unit

PACKAGE = Path(__file__).parents[1] / "judge"
_MARKS = ("_", "N_", "ngettext", "pgettext")
_STRING = r'"(?:[^"\\]|\\.)*"'
_SCRIPT_CALL = re.compile(rf"\b(?:_\(({_STRING})|ngettext\(({_STRING}),\s*({_STRING}))")

# What report/names.py can put into words.
_SPACES, _ACTIONS = ("global", "shared", "local", "constant"), ("load", "store", "atomic")
IDENTIFIERS = (
    *Verdict,
    *GroupName,
    *GroupStatus,
    *Severity,
    *DIFFICULTIES,
    *(resource.value for resource in Resource),
    *("threads", "blocks", "registers", "shared memory"),  # what limits occupancy
    *_SPACES,
    *_ACTIONS,
    *(f"{space}_{action}" for space in _SPACES[:2] for action in _ACTIONS),
    *("student", "assistant", "instructor", "open", "applied", "discarded"),
    *("missing", "held", "excused", "overridden"),
    "tensor cores",
    *("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"),
)


def sheets(language: str) -> list[Sheet]:
    domains = {
        "messages": [*_in_python(_MARKS), *_in_templates(), *_names(), *_help()],
        "records": list(_in_python(("recorded",))),
        "scripts": list(_in_scripts()),
        "findings": list(_findings()),
    }
    return [Sheet.of(catalogue_file(name, language), units) for name, units in domains.items()]


def _unit(text: str, place: str, plural: str = "", context: str | None = None) -> Unit:
    return Unit(text, place, "{" in text + plural, plural, context)


def _called(mark: str, texts: list[str], file: Path) -> Unit:
    place = str(file.relative_to(PACKAGE))
    if mark == "pgettext":
        return _unit(texts[1], place, context=texts[0])
    return _unit(texts[0], place, texts[1] if mark == "ngettext" else "")


def _in_python(marks: tuple[str, ...]) -> Iterator[Unit]:
    for file in sorted(PACKAGE.rglob("*.py")):
        if "judge.i18n" not in (source := file.read_text(encoding="utf-8")):
            continue
        calls = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call))
        for call in sorted(calls, key=lambda each: (each.lineno, each.col_offset)):
            if (mark := getattr(call.func, "id", "")) in marks:
                arguments = call.args[: 2 if mark.endswith("gettext") else 1]
                texts = [str(each.value) for each in arguments if isinstance(each, ast.Constant)]
                if len(texts) == len(arguments):
                    yield _called(mark, texts, file)


def _in_templates() -> Iterator[Unit]:
    for file in sorted(PACKAGE.rglob("*.html")):
        tree = jinja2.Environment().parse(file.read_text(encoding="utf-8"))
        for _, mark, found in jinja2.ext.extract_from_ast(tree, _MARKS, babel_style=False):
            if texts := [found] if isinstance(found, str) else [each for each in found if each]:
                yield _called(mark, texts, file)


def _in_scripts() -> Iterator[Unit]:
    for file in sorted(PACKAGE.glob("web/static/**/*.js")):
        source = "" if "vendor" in file.parts else file.read_text(encoding="utf-8")
        for found in _SCRIPT_CALL.findall(source):
            texts = [json.loads(each) for each in found if each]
            yield _called("ngettext" if texts[1:] else "_", texts, file)


def _names() -> Iterator[Unit]:
    for name in IDENTIFIERS:
        yield _unit(name.replace("_", " "), "report/names.py", context="name")


def _help() -> Iterator[Unit]:
    texts = [*cli.SECTIONS, "Options", *help_texts(cli.judge)]
    for command in cli.judge.commands.values():
        if command in cli.FOR_LEARNERS:
            texts += help_texts(command)
        if not command.hidden:
            texts.append(command.get_short_help_str(200))
    return (_unit(text, "cli", context="help") for text in texts)


def _findings() -> Iterator[Unit]:
    for key, entry in entries().items():
        for part, template in entry.items():
            if re.sub(r"\{[^}|]*\}", "", template).strip():
                yield _unit(template, part, context=key)


def main() -> int:
    faults = []
    for sheet in sheets(CHINESE):
        sheet.save(sheet.updated(CHINESE))
        faults += sheet.faults()
    print("\n".join(faults) or "Every text is translated.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
