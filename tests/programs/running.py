"""Running whole programs, and the cases that a file holds."""

import re
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

from judge.programs.execution import ProgramRequest, execute
from judge.programs.process import Streams
from judge.toolchain.source import Source

HERE = Path(__file__).parent


def run(file, folder, *arguments, **options):
    output = bytearray()
    request = ProgramRequest(Source.load_program([HERE / file]), folder, arguments, **options)
    done = execute(request, Streams(subprocess.DEVNULL, output.extend))
    faults = [finding for finding in done.findings if finding.severity != "note"]
    return SimpleNamespace(**vars(done), status=done.status, output=output.decode(), faults=faults)


def cases(file):
    """Each CASE with what its comments promise: `// prints TEXT`, and `// <- kind: words`."""
    text = (HERE / file).read_text()
    for case in re.finditer(r"^CASE\((\w+)\).*?^}", text, re.M | re.S):
        printed = " ".join(re.findall(r"// prints (.*)", case[0]))
        found = [
            (text.count("\n", 0, case.start() + mark.start()) + 1, mark[1], mark[2])
            for mark in re.finditer(r"// <- (\w+): (.*)", case[0])
        ]
        assert printed or found, case[1]
        yield pytest.param(file, case[1], printed, found, id=f"{Path(file).stem}-{case[1]}")
