"""Running one of the playground's programs, and what its page is sent afterwards."""

import shlex
import tempfile
import threading
from typing import Annotated, Literal

from msgspec import Meta, Struct

from judge.errors import UsageError
from judge.grading.events import OnEvent
from judge.i18n import _
from judge.learning.playground import Playground
from judge.learning.tracing import BOUNDS
from judge.problem.model import MOST_GPUS
from judge.programs.execution import ProgramRequest, execute
from judge.programs.process import Streams
from judge.report import program_wording
from judge.sim.protocol import SimOptions
from judge.toolchain.source import Source
from judge.web.desk import Report
from judge.web.display.scene import program_scene
from judge.web.reports import marks
from judge.web.responses import fragment
from judge.web.tasks import Work

_MOST_PRINTED = 16 << 20
_Typed = Annotated[str, Meta(max_length=100_000)]


class ProgramOrder(Struct):
    kind: Literal["run", "profile", "trace"]
    file: str
    arguments: _Typed = ""  # quoted as in a shell
    input: _Typed = ""
    gpus: Annotated[int, Meta(ge=1, le=MOST_GPUS)] = 1


def program_work(playground: Playground, order: ProgramOrder) -> Work:
    """The source is read now, so that later edits do not change what runs."""
    request = ProgramRequest(
        Source.load_program([playground.saved_file(order.file)]),
        playground.folder,
        _words(order.arguments),
        order.gpus,
        profile=order.kind == "profile",
        simulate=SimOptions(trace=BOUNDS) if order.kind == "trace" else SimOptions("sampled"),
    )

    def work(on_event: OnEvent, stop: threading.Event) -> Report:
        output = bytearray()
        with tempfile.TemporaryFile() as typed:
            typed.write(order.input.encode())
            typed.seek(0)
            streams = Streams(typed, output.extend, most_bytes=_MOST_PRINTED)
            done = execute(request, streams, on_event, stop)
        html = fragment(
            "parts/program.html",
            done=done,
            order=order,
            output=output.decode(errors="replace"),
            words=program_wording,
            bounds=BOUNDS,
        )
        return {"html": html, "marks": list(marks(done.findings)), "scene": program_scene(done)}

    return work


def _words(arguments: str) -> list[str]:
    try:
        return shlex.split(arguments.replace("\0", ""))
    except ValueError as error:
        raise UsageError(
            _("The arguments cannot be read: {error}.", error=str(error).lower())
        ) from None
