"""What the back ends that run compiled code share: the libraries in front of their runtime."""

from pathlib import Path

from msgspec.structs import replace

from judge.runner.backend import WorkerOptions
from judge.runner.protocol import Open
from judge.toolchain.native import compiler_libraries, host_compiler, shared_library

_RUNNER = Path(__file__).parent.parent


def with_interposer(opening: Open, options: WorkerOptions) -> Open:
    """Add the interposer, and the API trace if a harness follows the runtime calls."""

    def built(name: str) -> str:
        flags = ["-O2", "-fvisibility=hidden", f"-DJUDGE_PREFIX={opening.prefix}"]
        folder = _RUNNER / name
        return str(shared_library(name, folder, flags, link_flags=["-ldl"], cancel=options.cancel))

    api_trace = built("api_trace") if options.traced else ""
    preloaded = [*map(str, compiler_libraries(host_compiler()))]
    return replace(
        opening, interposer=built("interposer"), api_trace=api_trace, preloaded=preloaded
    )
