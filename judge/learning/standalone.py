"""Writing a case as a standalone program, for cuda-gdb or compute-sanitizer."""

import os
import shlex
from collections.abc import Sequence
from pathlib import Path

from judge.errors import UsageError
from judge.i18n import _
from judge.problem.case import Case
from judge.problem.elements import packed
from judge.problem.model import Array
from judge.toolchain.build import HEADERS
from judge.toolchain.source import Source

_PROGRAM_START = """\
// {slug} with {sizes}.
//   {command} && compute-sanitizer ./replay
#include <cstdio>
#include <cstdlib>
#include <vector>

#define main solution_main
#include "{solution}"
#undef main

namespace replay {{

void check(cudaError_t status, const char* step) {{
    if (status == cudaSuccess) return;
    std::printf("%s: %s\\n", step, cudaGetErrorString(status));
    std::exit(1);
}}

// Copies the next `bytes` of the data file to the device.
void* upload(FILE* data, size_t bytes) {{
    std::vector<char> host(bytes);
    if (std::fread(host.data(), 1, bytes, data) != bytes) check(cudaErrorInvalidValue, "reading");
    void* device;
    check(cudaMalloc(&device, bytes), "cudaMalloc");
    check(cudaMemcpy(device, host.data(), bytes, cudaMemcpyHostToDevice), "cudaMemcpy");
    return device;
}}

template <class T>
void show(const char* name, const T* device, size_t count) {{
    std::vector<T> host(count);
    check(cudaMemcpy(host.data(), device, count * sizeof(T), cudaMemcpyDeviceToHost), name);
    std::printf("%s =", name);
    for (size_t i = 0; i < count && i < 64; ++i) std::printf(" %.7g", static_cast<double>(host[i]));
    std::puts(count > 64 ? " ..." : "");
}}

}}  // namespace replay

int main() {{
    FILE* replay_data = std::fopen("{data}", "rb");
    if (!replay_data) replay::check(cudaErrorFileNotFound, "{data}");
"""


def write_standalone(
    case: Case, source: Source, program: Path, include: Sequence[str] = ()
) -> tuple[Path, list[str]]:
    """Write `program` and a file with its inputs. Returns that file and the build command."""
    solution = source.path
    if solution.suffix != ".cu" or program.suffix != ".cu":
        raise UsageError(_("A standalone program is a .cu file, and needs a .cu solution."))
    if case.problem.is_traced:
        raise UsageError(
            _("{slug} is about host code, so --write cannot be used.", slug=case.problem.slug)
        )
    for file in source.origins.values():
        if b"\0" in file.read_bytes():
            raise UsageError(
                _("Without the judge, nvcc cannot read {file}; save it as UTF-8 first.", file=file)
            )
    if any("solve.h" in text for text in source.texts.values()):
        include = [*include, str(HEADERS)]
    folders = (f"-I{folder}" for folder in include)
    flags = ["-std=c++17", "--expt-relaxed-constexpr", "--extended-lambda", "-g", "-G"]
    units = ["-rdc=true", *(str(source.origins[u]) for u in source.units)] if source.units else []
    command = ["nvcc", *flags, *folders, str(program), *units, "-o", "replay"]
    data = program.with_suffix(".bin")
    for path in (program, data):
        if path.exists():
            raise UsageError(_("{path} already exists; choose another name.", path=path))
    text = _PROGRAM_START.format(
        slug=case.problem.slug,
        sizes=case.spec.describe(),
        command=shlex.join(command),
        solution=os.path.relpath(solution, program.parent),
        data=data.resolve(),
    )
    try:
        data.write_bytes(b"".join(_initial(case, array) for array in case.problem.arrays))
        program.write_text(text + "".join(f"    {line}\n" for line in _body(case)) + "}\n", "utf-8")
    except OSError as error:
        raise UsageError(
            _(
                "Cannot write {filename}: {strerror}.",
                filename=error.filename,
                strerror=error.strerror,
            )
        ) from None
    return data, command


def _initial(case: Case, array: Array) -> bytes:
    if array.is_input:
        return packed(case.inputs[array.name], array.dtype).tobytes()
    return (b"\0" if array.zeroed else b"\xff") * (array.count(case.sizes) * array.item_size)


def _body(case: Case) -> list[str]:
    problem, values = case.problem, {**case.sizes, **case.scalars}
    parameters = problem.signature.parameters
    types = {parameter.name: parameter.type for parameter in parameters}
    lines = []
    for array in problem.arrays:
        upload = f"replay::upload(replay_data, {array.count(case.sizes) * array.item_size})"
        lines.append(f"auto {array.name}_device = static_cast<{types[array.name]}>({upload});")
    arguments = (f"{p.name}_device" if p.is_pointer else repr(values[p.name]) for p in parameters)
    lines.append(f"solve({', '.join(arguments)});")
    lines.append('replay::check(cudaGetLastError(), "a call in solve");')
    lines.append('replay::check(cudaDeviceSynchronize(), "a kernel");')
    for array in problem.outputs:
        lines.append(
            f'replay::show("{array.name}", {array.name}_device, {array.count(case.sizes)});'
        )
        expected = case.expected[array.name].value
        shown = " ".join(f"{value:.7g}" for value in expected[:64]) + (
            " ..." * (expected.size > 64)
        )
        lines.append(f'std::puts("expected = {shown}");')
    return lines
