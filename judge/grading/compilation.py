"""What can be said of a submission before it runs: its errors, its solve, its libraries."""

import re
from collections.abc import Collection

from judge.grading.failure import Failure
from judge.grading.slips import advise
from judge.problem.model import LIBRARIES, Problem
from judge.problem.signature import Signature
from judge.result import Finding, Verdict
from judge.toolchain.build import Build, Need
from judge.toolchain.diagnostics import Diagnostic
from judge.toolchain.port import code_only
from judge.toolchain.source import Source
from judge.toolchain.symbols import demangle

MOST_DIAGNOSTICS = 10

_NAMES = {name: f"cu{name[2:].upper()}" for name in LIBRARIES} | {"cub": "CUB", "thrust": "Thrust"}
_FEATURES = {
    Need.DYNAMIC_PARALLELISM: "dynamic parallelism",
    Need.NEWER_GPU: "an instruction that needs a newer GPU",
}
_MISSING_HEADER = re.compile(r"(cublas|cudnn|cufft|curand|cusparse|cusolver)\w*\.h: No such file")


def compiler_warnings(build: Build) -> list[Finding]:
    warnings = [d for d in build.diagnostics if d.severity == "warning"]
    return [_finding(warning, build.source) for warning in warnings[:MOST_DIAGNOSTICS]]


def check_build(build: Build, problem: Problem, libraries: Collection[str]) -> Failure | None:
    if not build.succeeded:
        return failed_build(build, libraries)
    if build.source.language == "python":
        return None  # its solve is looked for when it runs
    if failure := _check_solve(build, problem.signature):
        return failure
    used = set(build.libraries)
    if problem.links and problem.links not in used:
        message = f"This file never calls {_NAMES[problem.links]}, which this problem is about."
        return Failure.of(Verdict.RULE_VIOLATION, "library", message, "Let the library do it.")
    return _check_libraries(used - {problem.links or ""}, libraries)


def missing_symbol(symbol: str, device: str) -> Failure:
    """For a program that a device's loader turned down."""
    if re.match(r"_*(cu|mu|nv|nccl)[a-z]*[A-Z]", symbol):
        message = f"This file calls {symbol}, which the judge cannot provide on {device}."
        return Failure.of(Verdict.UNSUPPORTED, "unsupported", message)
    message = f"{demangle([symbol])[0]} is declared and used, but never defined."
    advice = "Give it a body in this file, or in a header that the file includes."
    return Failure.of(Verdict.COMPILE_ERROR, "undefined_symbol", message, advice)


def failed_build(build: Build, libraries: Collection[str]) -> Failure:
    errors = [d for d in build.diagnostics if d.severity == "error"]
    first = errors[0]
    feature = _FEATURES[build.needs] if build.needs else None
    if missing := _MISSING_HEADER.search(first.message):
        called = re.search(rf"\b{missing[1]}[A-Z]\w*\s*\(", _code(build.source, build.source.main))
        if called and (banned := _check_libraries({missing[1]}, libraries)):
            return banned
        feature = f"{_NAMES[missing[1]]}, whose headers are not installed"
    if feature:
        message = f"This file uses {feature}, so it cannot be judged here ({first.message})."
        finding = Finding("unsupported", "error", message, None, first.file, first.line)
        return Failure(Verdict.UNSUPPORTED, (finding,))
    findings = (_finding(error, build.source) for error in errors[:MOST_DIAGNOSTICS])
    return Failure(Verdict.COMPILE_ERROR, tuple(findings))


def _finding(diagnostic: Diagnostic, source: Source) -> Finding:
    file, line = diagnostic.file, diagnostic.line
    code = _code(source, file) if file and line else ""
    advice = advise(diagnostic.message, code, line or 0)
    return Finding("compiler", diagnostic.severity, diagnostic.message, advice, file, line)


def _code(source: Source, name: str) -> str:
    return code_only(source.texts[name])


def _check_solve(build: Build, signature: Signature) -> Failure | None:
    defined, found = build.symbols.defined, build.symbols.solve_type()
    if any(re.fullmatch(r"solve|_Z5solve.*", kernel) for kernel in build.kernels):
        message = (
            "solve is declared __global__, but it must be a host function that launches kernels"
        )
    elif "solve" in defined or (found and "judge_solve" in defined):
        message = (found and signature.difference(*found)) or ""
    elif any(re.match(r"(\w+::)*solve\(", name) for name in defined):
        message = 'solve is not declared extern "C", so the judge cannot find it by name'
    elif found:
        message = "solve cannot be called from outside: it is static, inline, or has no body"
    else:
        message = "This file defines no function named solve"
    if not message:
        return None
    code = _code(build.source, build.source.main)
    declared = re.search(r"\bsolve\s*\(", code)
    line = code.count("\n", 0, declared.start()) + 1 if declared else None
    advice = f"Define it as: {signature}"
    finding = Finding("signature", "error", f"{message}.", advice, build.source.main, line)
    return Failure(Verdict.COMPILE_ERROR, (finding,))


def _check_libraries(used: set[str], allowed: Collection[str]) -> Failure | None:
    if not (banned := sorted(used - set(allowed))):
        return None
    names = " and ".join(_NAMES[name] for name in banned)
    message = f"This file leaves the work to {names}, which is not allowed here."
    return Failure.of(Verdict.RULE_VIOLATION, "library", message, "Write the kernel yourself.")
