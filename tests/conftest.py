import os
import subprocess
import sys
from pathlib import Path

import pytest

from judge.runner import gpus
from judge.runner.targets import choose_backend
from judge.toolchain.native import host_compiler
from tests.fake_backend import FakeMachine, fake_gpu
from tests.support import submit

ROOT = Path(__file__).resolve().parent.parent

# The tests expect English, whatever the machine's locale is. So do the processes that they start.
os.environ["JUDGE_LANG"] = "en"

ADD_KERNEL = """\
__global__ void add(const float* A, const float* B, float* C, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) C[i] = A[i] + B[i];
}
#define ADD() add<<<(N + 255) / 256, 256>>>(A, B, C, N)
"""


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent == ROOT / "tests/course":
            item.add_marker(pytest.mark.course)
    needing = [item for item in items if item.get_closest_marker("gpu")]
    if needing and choose_backend("auto").device.kind != "cuda":
        for item in needing:
            item.add_marker(pytest.mark.skip(reason="no NVIDIA GPU on this machine"))


@pytest.fixture(autouse=True)
def own_history(tmp_path, monkeypatch):
    monkeypatch.setenv("JUDGE_STATE", str(tmp_path / "state"))


@pytest.fixture(params=["sim", pytest.param("cuda", marks=pytest.mark.gpu)])
def device(request):
    return request.param


@pytest.fixture
def machine(tmp_path):
    fake = FakeMachine(tmp_path, [fake_gpu(), fake_gpu()])
    yield fake
    fake.close()


@pytest.fixture(scope="session")
def fake_driver_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("driver")
    build = ["-shared", "-fPIC", ROOT / "tests/fake_driver.cpp", "-o", folder / "libcuda.so.1"]
    subprocess.run([host_compiler(), *build], check=True)
    return folder


@pytest.fixture
def fake_driver(fake_driver_folder, tmp_path, monkeypatch):
    """Makes this machine seem to have one NVIDIA GPU. It cannot be opened."""

    def install(architecture=80, driver=13000, init=0, mode=0):
        settings = {"ARCHITECTURE": architecture, "DRIVER": driver, "INIT": init, "MODE": mode}
        for name, value in settings.items():
            monkeypatch.setenv(f"FAKE_{name}", str(value))
        monkeypatch.setenv("LD_LIBRARY_PATH", str(fake_driver_folder))
        monkeypatch.setattr(gpus, "_device_nodes", lambda: [f"{tmp_path} {settings}"])

    return install


@pytest.fixture
def vector_add_file(tmp_path):
    """Writes a vector_add submission. `body` starts at line 8 if `before` is one line or none."""

    def write(body="ADD();", before="", name="solution.cu"):
        signature = 'extern "C" void solve(const float* A, const float* B, float* C, int N)'
        path = tmp_path / name
        path.write_text(f"{ADD_KERNEL}{before}\n{signature} {{\n{body}\n}}\n")
        return path

    return write


@pytest.fixture
def judge_body(vector_add_file):
    """Judges a vector_add submission: for correctness on the simulator, unless told otherwise."""

    def run(body="ADD();", before="", **options):
        options = {"device": "sim", "speed": False, "seed": 1, **options}
        return submit("vector_add", vector_add_file(body, before), **options)

    return run


@pytest.fixture
def command():
    """Runs the real command line in a process of its own."""

    def run(*arguments, cwd=ROOT, env=None):
        start = f"import sys; sys.path.insert(0, {str(ROOT)!r}); import judge.cli; judge.cli.main()"
        return subprocess.run(
            [sys.executable, "-c", start, *map(str, arguments)],
            cwd=cwd,
            env=env,
            capture_output=True,
            text=True,
            timeout=900,
        )

    return run
