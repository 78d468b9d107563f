import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from judge.sandbox.paths import PACKAGE, python_paths
from judge.sim.build import core_library
from judge.toolchain import mcc
from judge.toolchain.compiler_sandbox import compiler_paths
from judge.toolchain.musa_names import musa_headers
from judge.toolchain.nvcc import find_toolkit

DOUBLES = Path(__file__).parent / "doubles"
ROOT = PACKAGE.parent


@pytest.fixture(autouse=True)
def no_sdk(monkeypatch):
    """Hides a real SDK, so that these tests are the same on a machine that has one."""
    for name in ("MUSA_HOME", "MUSA_PATH", "MUSA_INSTALL_PATH"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(mcc, "_USUAL_PLACES", ("/nonexistent/musa",))
    folders = os.environ["PATH"].split(":")
    monkeypatch.setenv("PATH", ":".join(f for f in folders if not Path(f, "mcc").exists()))


@pytest.fixture(scope="session")
def make_sdk(tmp_path_factory):
    """Lays out the doubles as an SDK is laid out, and returns its root."""
    toolkit, built = find_toolkit(), tmp_path_factory.mktemp("musart")
    shutil.copy(core_library(toolkit.include), built / "libengine.so")
    compiling = [toolkit.host_compiler, "-shared", "-fPIC", f"-I{toolkit.include}"]
    linking = [f"-L{built}", "-lengine", "-Wl,-rpath,$ORIGIN", "-Wl,-Bsymbolic"]
    output = ["-o", built / "libmusart.so"]
    subprocess.run([*compiling, DOUBLES / "musart.cpp", *linking, *output], check=True)

    def make(root, version=None, targets=("mp_21", "mp_22", "mp_31")):
        shutil.copytree(built, root / "lib")
        shutil.copytree(musa_headers(toolkit), root / "include")
        shutil.copytree(PACKAGE / "sim/ptx", root / "judge/sim/ptx")
        shutil.copy(PACKAGE / "errors.py", root / "judge")
        (root / "bin").mkdir()
        script = shutil.copy(DOUBLES / "mcc.py", root / "bin")
        python = Path(sys.executable).resolve()
        (root / "bin/mcc").write_text(f'#!/bin/sh\nexec "{python}" -IS "{script}" "{root}" "$@"\n')
        (root / "bin/mcc").chmod(0o755)
        compilers = {"nvcc": str(toolkit.nvcc), "g++": toolkit.host_compiler}
        settings = {"version": version, "targets": targets, **compilers}
        (root / "double.json").write_text(json.dumps(settings))
        return root

    return make


@pytest.fixture(scope="session")
def sdk_root(make_sdk, tmp_path_factory):
    return make_sdk(tmp_path_factory.mktemp("sdk") / "musa")


@pytest.fixture
def gpu(sdk_root, monkeypatch):
    """An SDK and an S4000. The double of mcc reads more than the real one: Python, and nvcc."""
    monkeypatch.setenv("MUSA_HOME", str(sdk_root))
    needed = [*compiler_paths(find_toolkit()), *python_paths(), Path(sys.executable).resolve()]
    monkeypatch.setenv("JUDGE_READABLE", ":".join(map(str, needed)))


@pytest.fixture
def sdk_alone(gpu, monkeypatch):
    monkeypatch.setenv("MUSA_DOUBLE", "no_card")


@pytest.fixture
def small_problem(tmp_path):
    """vector_add, with limits that a simulated GPU can reach."""
    folder = shutil.copytree(ROOT / "problems/vector_add", tmp_path / "problems/vector_add")
    definition = folder / "problem.yaml"
    text = definition.read_text().replace("25_000_000", "100_000").replace("2**20", "2**15")
    definition.write_text(text)
    accepted = tmp_path / "solutions/vector_add/accepted"
    accepted.mkdir(parents=True)
    shutil.copy(ROOT / "solutions/vector_add/accepted/baseline.cu", accepted)
    return folder
