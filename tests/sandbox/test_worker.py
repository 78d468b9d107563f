"""Each guard is tried twice: in the sandbox, and as a control with the sandbox off."""

import functools
import os
import signal
import socket
import subprocess
import threading
import time
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

from judge.grading.correctness.faults import describe_death
from judge.problem.case import expand
from judge.problem.case_spec import CaseSpec
from judge.problem.catalogue import find_problem
from judge.problem.reference import Reference
from judge.runner import process
from judge.runner.backend import WorkerOptions
from judge.runner.runner import Runner, shared_bytes_for
from judge.runner.targets import choose_targets
from judge.sandbox import landlock
from judge.sandbox.footprint import MOST_TASKS, WRITTEN_BYTES
from judge.sandbox.paths import PACKAGE
from judge.sandbox.policy import FILE_BYTES, Access
from judge.sim.protocol import SimOptions
from judge.toolchain.source import Source

NEVER = threading.Event()


@functools.cache
def prepared(device):
    target = choose_targets(device).main
    program = target.build(Source.load(Path(__file__).with_name("attempts.cu")), NEVER)
    assert program.build.succeeded, program.build.diagnostics
    problem = find_problem("vector_add")
    case = expand(Reference(problem), CaseSpec.of({"N": 100}, problem.patterns[0], 1))
    return target.backend, program, case


def run(what, at, access=None, device="sim"):
    backend, program, case = prepared(device)
    real = process.WorkerProcess

    def attempting(options, memory, environment, usual):
        told = {**environment, "ATTEMPT": what, "AT": str(at)}
        return real(options, memory, told, usual | (access or Access()))

    runner = Runner(backend, WorkerOptions(shared_bytes_for(1 << 16), NEVER))
    with mock.patch.object(process, "WorkerProcess", attempting):
        runner.start()
    try:
        outcome = runner.run(program, case, SimOptions())
        if not outcome.death:
            assert np.allclose(outcome.arrays["C"], case.expected["C"].value, equal_nan=True)
        return outcome
    finally:
        runner.close()


def succeeds(*arguments, **options):
    return {"done": True, "refused": False}[run(*arguments, **options).printed.split()[-1]]


@pytest.fixture
def guarded(monkeypatch):
    def check(*arguments, **options):
        prepared(options.get("device", "sim"))
        assert not succeeds(*arguments, **options)
        with monkeypatch.context() as no_sandbox:
            no_sandbox.setenv("JUDGE_CONFINE", "off")
            assert succeeds(*arguments, **options), "the control failed, so this proves nothing"

    return check


@pytest.fixture(params=["newest", 1])
def abi(request, monkeypatch):
    """On the oldest Landlock, seccomp has to cover the rest."""
    if request.param == 1:
        monkeypatch.setattr(landlock, "abi", lambda: 1)


@pytest.fixture
def bystander():
    with subprocess.Popen(["sleep", "60"]) as process:
        yield process.pid
        process.kill()


@pytest.mark.parametrize("what", ["read", "write", "truncate", "empty", "remove", "link", "chmod"])
def test_a_private_file_is_out_of_reach(guarded, secret, what, abi):
    guarded(what, secret)


def test_on_each_device_files_and_processes_are_out_of_reach(guarded, secret, bystander, device):
    guarded("read", secret, device=device)
    guarded("read", f"/proc/{bystander}/cmdline", device=device)
    guarded("run", "true", device=device)


@pytest.mark.parametrize("what", ["write", "truncate", "empty", "chmod"])
def test_a_readable_file_cannot_be_changed(guarded, secret, what, abi):
    access = Access((secret.parent,))
    assert succeeds("read", secret, access)
    guarded(what, secret, access)


@pytest.mark.parametrize(
    "name", ["problems/vector_add/reference.py", "solutions/vector_add/accepted/baseline.cu"]
)
def test_answers_stay_hidden_inside_a_readable_folder(guarded, name):
    checkout = Access((PACKAGE.parent,))
    assert succeeds("read", PACKAGE.parent / "pyproject.toml", checkout)
    guarded("read", PACKAGE.parent / name, checkout)


def test_the_home_folder_is_hidden_even_on_the_library_path(guarded, secret, monkeypatch):
    prepared("sim")
    monkeypatch.setenv("HOME", str(secret.parent))
    monkeypatch.setenv("LD_LIBRARY_PATH", f"{secret.parent}::{secret.parent.parent}")
    guarded("read", secret)


def test_the_build_cache_is_closed(guarded):
    build = prepared("sim")[1].build
    guarded("read", build.library)
    guarded("list", build.folder.parent)


def test_the_scratch_folder_is_open(abi):
    assert succeeds("write", "notes.txt")


def test_the_environment_is_not_passed_on(monkeypatch):
    monkeypatch.setenv("COURSE_TOKEN", "secret")
    assert not succeeds("getenv", "COURSE_TOKEN")
    assert succeeds("getenv", "PATH")


@pytest.mark.parametrize("name", ["environ", "cmdline", "maps"])
def test_another_process_cannot_be_read(guarded, bystander, name):
    guarded("read", f"/proc/{bystander}/{name}")
    assert succeeds("read", f"/proc/self/{name}")


@pytest.mark.parametrize("what", ["signal", "limit"])
def test_another_process_cannot_be_disturbed(guarded, bystander, what, abi):
    guarded(what, bystander)


def test_another_process_cannot_be_traced(guarded, bystander):
    yama = Path("/proc/sys/kernel/yama/ptrace_scope")
    if os.getuid() and yama.exists() and int(yama.read_text()):
        pytest.skip("Yama refuses the control too")
    guarded("trace", bystander)


def test_a_tcp_listener_cannot_be_reached(guarded, device, abi):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        guarded("tcp", listener.getsockname()[1], device=device)


def test_a_udp_listener_cannot_be_reached(guarded):
    with socket.socket(type=socket.SOCK_DGRAM) as listener:
        listener.bind(("127.0.0.1", 0))
        guarded("udp", listener.getsockname()[1])


def test_a_unix_listener_cannot_be_reached(guarded, tmp_path_factory):
    path = tmp_path_factory.mktemp("s") / "s"
    with socket.create_server(str(path), family=socket.AF_UNIX):
        guarded("unix", path)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def test_no_child_starts_unless_allowed():
    assert not succeeds("leave", "")


def test_an_allowed_child_is_sandboxed_too(guarded, secret):
    assert succeeds("run", "echo hi > note && cat note", Access(children=True))
    guarded("run", f"cat {secret}", Access(children=True))


def test_an_allowed_child_does_not_outlive_the_worker(monkeypatch):
    child = int(run("leave", "", Access(children=True)).printed.split()[1])
    deadline = time.monotonic() + 10
    while is_running(child):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    monkeypatch.setenv("JUDGE_CONFINE", "off")
    control = int(run("leave", "").printed.split()[1])
    assert os.getsid(control) == control and is_running(control)
    os.kill(control, signal.SIGKILL)


def test_a_file_cannot_grow_past_the_cap(guarded):
    assert succeeds("grow", FILE_BYTES)
    guarded("grow", FILE_BYTES + 1)


@pytest.mark.parametrize(
    ("what", "amount", "kind"),
    [
        ("threads", MOST_TASKS, "task_limit"),
        ("children", MOST_TASKS, "task_limit"),
        ("fill", (WRITTEN_BYTES >> 20) + 1, "disk_limit"),
    ],
)
def test_a_worker_that_passes_a_cap_is_ended(what, amount, kind):
    death = run(what, amount, Access(children=what == "children")).death
    failure = describe_death(death, prepared("sim")[1].build, on_gpu=False)
    assert (failure.verdict, failure.findings[0].kind) == ("runtime_error", kind)
