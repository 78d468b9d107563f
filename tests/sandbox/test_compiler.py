import dataclasses
import shutil
import uuid
from types import SimpleNamespace

import pytest

from judge.errors import JudgeError
from judge.sandbox.policy import Access, Policy
from judge.sandbox.process import run_tool
from judge.toolchain import compiler_sandbox
from judge.toolchain.build import compile_source
from judge.toolchain.nvcc import find_toolkit, wheel_nvcc
from judge.toolchain.source import Source


@pytest.fixture
def build(tmp_path):
    def compile_text(text, toolkit=None):
        (tmp_path / "solution.cu").write_text(f"{text}\n")
        return compile_source(Source.load(tmp_path / "solution.cu"), toolkit or find_toolkit(), 80)

    return compile_text


def test_including_a_private_file_is_a_compile_error(judge_body, secret, monkeypatch):
    # The control comes first, to show that its cached build is not used again.
    with monkeypatch.context() as no_sandbox:
        no_sandbox.setenv("JUDGE_CONFINE", "off")
        control = judge_body(before=f'#include "{secret}"')
    assert (control.verdict, control.isolation.level) == ("accepted", "off")
    result = judge_body(before=f'#include "{secret}"')
    assert (result.verdict, result.isolation.level) == ("compile_error", "full")
    assert (result.findings[0].line, "Permission denied" in result.findings[0].message) == (6, True)


def test_the_assembler_cannot_embed_a_private_file_until_it_is_listed(build, secret, monkeypatch):
    text = f'asm(".section .rodata\\n.incbin \\"{secret}\\"\\n.text");'
    refused = build(text)
    assert not refused.succeeded and str(secret) in refused.diagnostics[0].message
    monkeypatch.setenv("JUDGE_READABLE", str(secret.parent))
    assert secret.read_bytes() in build(text).library.read_bytes()


def test_a_build_that_would_fill_the_disk_is_stopped(build):
    stopped = build('asm(".data\\n.org 0x7f000000\\n.byte 1\\n.text");')
    assert not stopped.succeeded and "larger than the limit" in stopped.diagnostics[0].message


def test_an_error_on_a_full_disk_is_neither_blamed_on_the_file_nor_kept(build, monkeypatch):
    uncached = f"#error {uuid.uuid4()}"
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(total=1 << 30, free=0))
        with pytest.raises(JudgeError, match="no room"):
            build(uncached)
    assert not build(uncached).succeeded


def test_a_build_that_would_fill_the_memory_is_stopped(build, monkeypatch):
    monkeypatch.setattr(compiler_sandbox, "ADDRESS_SPACE", 256 << 20)
    doubling = "".join(f"#define M{n + 1}(x) M{n}(x x)\n" for n in range(40))
    stopped = build(f"#define M0(x) x\n{doubling}M40(1)")
    assert not stopped.succeeded and "256 MiB of memory" in stopped.diagnostics[0].message


def test_a_machine_with_too_little_memory_is_not_blamed_on_the_file(build, tmp_path):
    (failing := tmp_path / "nvcc").write_text('#!/bin/sh\necho "cc1plus: out of memory"; exit 1\n')
    failing.chmod(0o755)
    with pytest.raises(JudgeError, match="ran out of memory"):
        build(f"// {tmp_path}", dataclasses.replace(find_toolkit(), nvcc=failing))


def test_a_toolchain_that_the_sandbox_breaks_is_not_blamed_on_the_file(build, secret, tmp_path):
    toolkit, wrapper = find_toolkit(), tmp_path / "nvcc"
    wrapper.write_text(f'#!/bin/sh\ncat {secret} >/dev/null && exec {toolkit.nvcc} "$@"\n')
    wrapper.chmod(0o755)
    with pytest.raises(JudgeError, match=r"Permission denied.*JUDGE_READABLE"):
        build(f"// {tmp_path}", dataclasses.replace(toolkit, nvcc=wrapper))


@pytest.mark.skipif(not wheel_nvcc(), reason="NVIDIA's wheels are not installed")
def test_the_wheels_compile_in_the_sandbox(build, monkeypatch):
    monkeypatch.setenv("JUDGE_NVCC", str(wheel_nvcc()))
    assert build("__global__ void kernel() {}").succeeded


def test_a_tool_writes_only_to_its_scratch_folder(tmp_path, secret):
    (scratch := tmp_path / "scratch").mkdir()
    command = ["/bin/sh", "-c", f"echo x > {scratch}/made; echo x > {secret}"]
    run = run_tool(command, policy=Policy(scratch, Access(children=True)))
    assert run.status and (scratch / "made").exists() and "ANSWER" in secret.read_text()


def test_a_compiler_from_a_module_finds_its_libraries(build, secret, tmp_path, monkeypatch):
    toolkit, wrapper = find_toolkit(), tmp_path / "nvcc"
    needs = f'cat "$LD_LIBRARY_PATH/{secret.name}" >/dev/null'
    wrapper.write_text(f'#!/bin/sh\n{needs} && exec {toolkit.root}/bin/nvcc "$@"\n')
    wrapper.chmod(0o755)
    monkeypatch.setenv("LD_LIBRARY_PATH", str(secret.parent))
    assert build(f"// {tmp_path}", dataclasses.replace(toolkit, nvcc=wrapper)).succeeded
