"""Checking one build: its errors, its solve and the libraries that it uses."""

import re
from collections.abc import Collection

from judge.grading.compile.hints import hint_for
from judge.grading.stage import Failure, host_place
from judge.problem.model import LIBRARY_NAMES, Problem
from judge.problem.signature import Signature
from judge.result import Finding, Kind, Place, Severity, Verdict, error
from judge.result.wording import Phrase, phrase
from judge.toolchain.build import Build, Need
from judge.toolchain.diagnostics import Diagnostic
from judge.toolchain.port import code_only
from judge.toolchain.source import Source
from judge.toolchain.symbols import demangle, uses_of

MOST_DIAGNOSTICS = 10
_MOST_USES = 50  # of a missing symbol, among which one in the user's files is looked for

_MISSING_HEADER = re.compile(
    r"(cublas|cudnn|cufft|curand|cusparse|cusolver|nccl)\w*\.h: No such file"
)


def compiler_warnings(build: Build) -> tuple[Finding, ...]:
    warnings = [d for d in build.diagnostics if d.severity == "warning"]
    return tuple(_finding(warning, build.source) for warning in warnings[:MOST_DIAGNOSTICS])


def check_build(build: Build, problem: Problem, libraries: Collection[str]) -> Failure | None:
    if not build.succeeded:
        return failed_build(build, problem, libraries)
    if build.source.language == "python":
        return None  # its solve is looked for when it runs
    if failure := _check_solve(build, problem.signature):
        return failure
    if problem.links and problem.links not in build.libraries:
        found = error(Kind.LIBRARY, "required", name=LIBRARY_NAMES[problem.links])
        return Failure.of(Verdict.RULE_VIOLATION, found)
    return _check_libraries(build.libraries - {problem.links or ""}, libraries)


def missing_symbol(symbol: str, build: Build, device: str) -> Failure:
    """For a program that a device could not load."""
    at = host_place(build, uses_of(build.library, symbol)[:_MOST_USES])
    if re.match(r"_*(cu|mu|nv|nccl)[a-z]*[A-Z]", symbol):
        found = error(Kind.UNSUPPORTED, "symbol", at, symbol=symbol, device=device)
        return Failure.of(Verdict.UNSUPPORTED, found)
    if (name := symbol.removeprefix("__device_builtin_variable_")) != symbol:
        hint = phrase(
            "device_variable.warp_size" if name == "warpSize" else "device_variable.index"
        )
        found = error(Kind.UNDEFINED_SYMBOL, "device_variable", at, name=name, hint=hint)
    else:
        found = error(Kind.UNDEFINED_SYMBOL, "no_body", at, symbol=demangle([symbol])[0])
    return Failure.of(Verdict.COMPILE_ERROR, found)


def failed_build(build: Build, problem: Problem | None, libraries: Collection[str]) -> Failure:
    """`problem` is None for a whole program."""
    errors = [d for d in build.diagnostics if d.severity == "error"]
    at, text = Place(errors[0].file, errors[0].line), errors[0].message
    if missing := _MISSING_HEADER.search(text):
        called = re.search(rf"\b{missing[1]}[A-Z]\w*\s*\(", _code(build.source, build.source.main))
        if called and (banned := _check_libraries({missing[1]}, libraries)):
            return banned
        found = error(Kind.UNSUPPORTED, "headers", at, name=LIBRARY_NAMES[missing[1]], text=text)
    elif build.needs is Need.DYNAMIC_PARALLELISM and problem and problem.dynamic_parallelism:
        found = error(Kind.NEEDS_GPU, "dynamic_parallelism", at)
    elif build.needs is Need.DYNAMIC_PARALLELISM:
        found = error(Kind.UNSUPPORTED, "launch_in_kernel", at, text=text)
    elif build.needs is Need.WHOLE_LIBRARY:
        found = error(Kind.UNSUPPORTED, "library_name", at, text=text)
    elif build.needs is Need.NEWER_GPU:
        found = error(Kind.UNSUPPORTED, "newer_instruction", at, text=text)
    else:
        findings = (_finding(each, build.source) for each in errors[:MOST_DIAGNOSTICS])
        return Failure.of(Verdict.COMPILE_ERROR, *findings)
    return Failure.of(Verdict.UNSUPPORTED, found)


def _finding(diagnostic: Diagnostic, source: Source) -> Finding:
    file, line = diagnostic.file, diagnostic.line
    hint = hint_for(diagnostic.message, _code(source, file) if file and line else "", line or 0)
    parameters = {"text": diagnostic.message, "hint": hint}
    return Finding.of(
        Severity(diagnostic.severity), Kind.COMPILER, "text", parameters, Place(file, line)
    )


def _code(source: Source, name: str) -> str:
    return code_only(source.texts[name])


def _check_solve(build: Build, signature: Signature) -> Failure | None:
    if (fault := _fault_of_solve(build, signature)) is None:
        return None
    code = _code(build.source, build.source.main)
    declared = re.search(r"\bsolve\s*\(", code)
    at = Place(build.source.main, code.count("\n", 0, declared.start()) + 1 if declared else None)
    found = error(Kind.SIGNATURE, "solve", at, fault=fault, signature=str(signature))
    return Failure.of(Verdict.COMPILE_ERROR, found)


def _fault_of_solve(build: Build, signature: Signature) -> Phrase | None:
    defined, found = build.symbols.defined, build.symbols.solve_type()
    if any(re.fullmatch(r"solve|_Z5solve.*", kernel) for kernel in build.kernels):
        return phrase("solve.is_kernel")
    if "solve" in defined or (found and "judge_solve" in defined):
        return signature.difference(*found) if found else None
    if any(re.match(r"(\w+::)*solve\(", name) for name in defined):
        return phrase("solve.not_extern_c")
    return phrase("solve.hidden" if found else "solve.missing")


def _check_libraries(used: Collection[str], allowed: Collection[str]) -> Failure | None:
    if not (banned := sorted(set(used) - set(allowed))):
        return None
    names = [LIBRARY_NAMES[name] for name in banned]
    return Failure.of(Verdict.RULE_VIOLATION, error(Kind.LIBRARY, "not_allowed", names=names))
