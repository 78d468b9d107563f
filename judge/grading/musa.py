"""What is said of a file where MUSA is involved: who compiled it, and what a GPU would refuse."""

import dataclasses
import re
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Future
from dataclasses import dataclass

from judge.errors import JudgeError
from judge.grading.compilation import compiler_warnings, failed_build
from judge.grading.evidence import Evidence
from judge.grading.failure import Failure
from judge.grading.workshop import Workshop
from judge.result import Finding, Verdict
from judge.runner.musa_gpus import PROFILES
from judge.runner.targets import Program, Target
from judge.toolchain.build import Build
from judge.toolchain.mcc import compile_musa, find_sdk
from judge.toolchain.port import port_words
from judge.toolchain.portability import cuda_names, obstacles
from judge.toolchain.source import Source
from judge.toolchain.symbols import demangle

_USUAL_ARCHITECTURE = 22  # every SDK since 3.1 builds for it
_MOST_NAMES = 4
# In an error of nvcc's, a sign of MUSA that the judge's headers do not stand in for.
_ONLY_IN_MUSA = re.compile(
    r"\b(mu(blas|dnn|fft|rand|sparse|solver)\w*\.h|mccl\.h|musa_fp8\.h|musa/[\w/.]+): No such file"
    r"|\b(__musa_\w+|mtmusa|mu(Init|Ctx|Mem|Module|Launch|Device)\w*|MU(device|result|context))\b"
)
_TOO_MUCH_SHARED = re.compile(r"uses too much shared data \((0x[0-9a-f]+) bytes")


@dataclass(frozen=True)
class MusaReview:
    """Surrounds the examination of a .mu file, or of any file on a MUSA GPU or its stand-in."""

    workshop: Workshop
    target: Target
    source: Source
    program: Future[Program]
    libraries: Collection[str]
    evidence: Evidence

    def around(self, examine: Callable[[], None]) -> None:
        evidence = self.evidence
        if self.target.kind == "musa":
            examine()
            self._reword()
            evidence.findings += self._on_a_gpu()
            return
        by_mcc, provenance = self._ask_mcc()
        if by_mcc and not by_mcc.succeeded:
            evidence.failure = failed_build(by_mcc, self.libraries)
        else:
            build = self.program.result().build
            evidence.failure = self._beyond_nvcc(build, by_mcc) or self._shared_memory(build)
            if not evidence.failure:
                examine()
                self._reword()
            evidence.findings += self._too_much_shared_for_some(build)
        evidence.findings += compiler_warnings(by_mcc) if by_mcc else []
        if self.source.language == "musa":
            evidence.findings += [*self._portability(), provenance]

    def _ask_mcc(self) -> tuple[Build | None, Finding]:
        """mcc's build, for its diagnostics alone, and a note on who saw the file."""
        ran = f"nvcc compiled it for {self.target.name}, with MUSA's names mapped to CUDA's."
        sdk = find_sdk() if self.source.language == "musa" else None
        reason = "no MUSA SDK was found"
        if sdk:
            architecture = self.target.musa_architecture or _USUAL_ARCHITECTURE
            try:
                build = compile_musa(self.source, sdk, architecture, self.workshop.cancel)
            except JudgeError as error:
                reason = str(error).rstrip(".")
            else:
                message = f"mcc compiled this file for mp_{architecture}, but no MUSA GPU ran it."
                message = f"{message} {ran}" if build.succeeded else "These are mcc's errors."
                return build, Finding("musa_not_run", "note", message)
        return None, Finding("mcc_not_run", "note", f"mcc did not see this file: {reason}. {ran}")

    def _beyond_nvcc(self, build: Build, by_mcc: Build | None) -> Failure | None:
        """A MUSA file that only a MUSA GPU can take is not the learner's fault."""
        errors = [found for found in build.diagnostics if found.severity == "error"]
        if not errors or self.source.language != "musa":
            return None
        first = errors[0]
        shared = _TOO_MUCH_SHARED.search(first.message)
        fits = shared and int(shared[1], 16) <= self._shared_limit()
        if not (by_mcc or fits or _ONLY_IN_MUSA.search(first.message)):
            return None
        message = f"This file needs a MUSA GPU, for nvcc cannot stand in here ({first.message})."
        finding = Finding("unsupported", "error", message, None, first.file, first.line)
        return Failure(Verdict.UNSUPPORTED, (finding,))

    def _shared_limit(self) -> int:
        most = max(profile.shared_bytes for profile in PROFILES.values())
        return int(self.target.simulated_gpu.get("shared_per_block", most))

    def _shared_memory(self, build: Build) -> Failure | None:
        gpu = self.target.simulated_gpu.get("name")
        found = _over(build, self._shared_limit(), f"the {gpu}", "error")
        return Failure(Verdict.COMPILE_ERROR, tuple(found)) if found else None

    def _too_much_shared_for_some(self, build: Build) -> list[Finding]:
        if self.target.simulated_gpu:
            return []
        least = min(PROFILES.values(), key=lambda profile: profile.shared_bytes)
        return _over(build, least.shared_bytes, f"the {least.name}", "warning")

    def _on_a_gpu(self) -> Iterator[Finding]:
        yield from self._obstacles()
        if self.source.language == "cuda":
            message = "This CUDA file was converted to MUSA, as by judge port, and built with mcc."
            yield Finding("ported", "note", message)
        speed = self.evidence.speed
        if speed and not speed.calibrated:
            message = (
                "The speed tiers are advisory on this GPU: they were set on NVIDIA hardware. "
                "They count once an instructor has run judge calibrate --write on it."
            )
            yield Finding("advisory_speed", "note", message)

    def _portability(self) -> Iterator[Finding]:
        whole = "\n".join(self.source.texts.values())
        for file, text in self.source.texts.items():
            if found := list(cuda_names(text, whole)):
                names = list(dict.fromkeys(name for _, name, _ in found))
                listed = ", ".join(names[:_MOST_NAMES]) + " and others" * (len(names) > _MOST_NAMES)
                message = f"mcc does not know CUDA's {listed}, so this would not build for a GPU."
                advice = f"Write {found[0][2]}, or let judge port --to musa convert the file."
                yield Finding("cuda_name", "warning", message, advice, file, found[0][0])
        yield from self._obstacles()

    def _obstacles(self) -> Iterator[Finding]:
        for file, text in self.source.texts.items():
            for found in obstacles(text, "musa"):
                yield found.finding(file)

    def _reword(self) -> None:
        """Name the runtime's functions as a MUSA file does. A compiler's words stay as they are."""

        def reworded(finding: Finding) -> Finding:
            if finding.kind == "compiler" or self.source.language != "musa":
                return finding
            advice = finding.advice and port_words(finding.advice, "musa")
            message = port_words(finding.message, "musa")
            return dataclasses.replace(finding, message=message, advice=advice)

        evidence = self.evidence
        evidence.findings = [*map(reworded, evidence.findings)]
        if failure := evidence.failure:
            findings = tuple(map(reworded, failure.findings))
            evidence.failure = dataclasses.replace(failure, findings=findings)


def _over(build: Build, limit: int, gpu: str, severity: str) -> list[Finding]:
    """The kernels that declare more shared memory than `limit`."""
    sizes = {name: k.shared_bytes for name, k in build.kernels.items() if k.shared_bytes > limit}
    return [
        Finding(
            "shared_memory",
            severity,
            f"{name.partition('(')[0]} declares {size:,} bytes of shared memory, but {gpu} "
            f"gives a block {limit:,}.",
            "Use smaller tiles.",
        )
        for name, size in zip(demangle(list(sizes)), sizes.values(), strict=True)
    ]
