"""--slurm against a real one-node Slurm that listens on loopback only."""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

from judge.jobs import slurm
from judge.problem.catalogue import find_problem

PATH = f"{os.environ['PATH']}:/usr/sbin"
PROGRAMS = ("munged", "slurmctld", "slurmd", "sbatch")
CONFIGURATION = """\
ClusterName=judge
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket={home}/munge.socket
StateSaveLocation={home}
SlurmdSpoolDir={home}/spool
SlurmctldPidFile={home}/slurmctld.pid
SlurmdPidFile={home}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
NodeName=node NodeHostname={host} NodeAddr=127.0.0.1 CPUs=2
PartitionName=course Nodes=node Default=YES State=UP
"""


def until(condition, seconds=300):
    end = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < end
        time.sleep(0.05)
    return value


def output(*command):
    return subprocess.run(command, capture_output=True, text=True).stdout.strip()


def free_ports():
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        return a.getsockname()[1], b.getsockname()[1]


@pytest.fixture(scope="module")
def cluster():
    if missing := [name for name in PROGRAMS if not shutil.which(name, path=PATH)]:
        pytest.skip(f"no {missing[0]}; install slurmctld, slurmd, slurm-client and munge")
    if os.geteuid() != 0:
        pytest.skip("slurmd starts jobs only as root")
    # Slurm binds to the address that the host's name has.
    if socket.gethostbyname(socket.gethostname()) != "127.0.0.1":
        pytest.skip("this host's name is not 127.0.0.1, so Slurm would not stay on loopback")
    with contextlib.ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="slurm-")))
        host = socket.gethostname().partition(".")[0]
        settings = CONFIGURATION.format(host=host, home=home, ports=free_ports())
        (home / "slurm.conf").write_text(settings)
        (home / "munge.key").write_bytes(os.urandom(128))
        (home / "munge.key").chmod(0o600)
        stack.enter_context(pytest.MonkeyPatch.context()).setenv("SLURM_CONF", f"{home}/slurm.conf")

        def start(name, *arguments):
            log = stack.enter_context((home / f"{name}.log").open("w"))
            command = [shutil.which(name, path=PATH), *arguments]
            daemon = stack.enter_context(subprocess.Popen(command, stdout=log, stderr=log))
            stack.callback(daemon.terminate)

        files = [f"--{kind}-file={home}/munge.{kind}" for kind in ("key", "pid", "seed")]
        start("munged", "--foreground", "--force", f"--socket={home}/munge.socket", *files)
        until((home / "munge.socket").exists, 30)
        start("slurmctld", "-D")
        start("slurmd", "-D", "-N", "node")
        until(lambda: output("sinfo", "--noheader", "--format=%t") == "idle", 60)
        yield
        output("scancel", "--partition=course")
        until(lambda: not output("squeue", "--noheader"), 60)


@pytest.fixture
def small_class(course):
    folder = shutil.copytree(find_problem("vector_add").folder, course.folder / "vector_add")
    smaller = (folder / "problem.yaml").read_text().replace("25_000_000", "2**20")
    course.write("vector_add/problem.yaml", smaller)
    for student in "abcde":
        course.hand_in(f"{student}/{student}/vector_add.cu", "vector_add/accepted/baseline.cu")
    course.hand_in("f/vector_add.cu", "vector_add/memory_error/off_by_one.cu")
    return course


@pytest.mark.usefixtures("cluster")
def test_what_a_killed_task_left_is_submitted_again(small_class):
    course, pid = small_class, small_class.folder / "pid"
    options = ["--shards", "1", "--setup", f"echo $$ > {pid}", "--sbatch", "-p course --time=10"]
    with course.start("--slurm", *options) as grader:
        until(lambda: course.stored() or grader.poll() is not None)
        os.kill(int(pid.read_text()), signal.SIGKILL)
        kept = {path: path.stat().st_mtime_ns for path in course.stored()}
        said = grader.communicate(timeout=300)[0]
    assert grader.returncode == 0, said
    assert 0 < len(kept) < 6
    assert {path: path.stat().st_mtime_ns for path in kept} == kept
    assert len(list(course.out.glob("ledger/slurm-*/task.sh"))) == 2
    assert course.column("total") == {**dict.fromkeys("abcde", "10"), "f": "0"}


@pytest.mark.usefixtures("cluster")
def test_a_second_grader_waits_for_the_array_of_a_killed_one(small_class):
    course = small_class
    with course.start("--slurm", "--shards", "2") as first:
        until(lambda: output("squeue", "--noheader") or first.poll() is not None)
        first.kill()
    course.grade("--slurm")
    assert len(list(course.out.glob("ledger/slurm-*/*.log"))) == 2
    assert course.column("total") == {**dict.fromkeys("abcde", "10"), "f": "0"}
    assert "Answers: 0 judged, 6 unchanged" in course.grade()


@pytest.mark.usefixtures("cluster")
def test_errors_from_slurm_and_from_a_task_reach_the_instructor(small_class):
    assert "nvalid partition" in small_class.grade("--slurm", "--sbatch=-p nowhere", status=2)
    said = small_class.grade("--slurm", "--setup", "echo no such module; exit 1", status=3)
    assert "No Slurm task judged anything. The first said: no such module" in said
    assert not (small_class.out / "grades.csv").exists()


def test_without_slurm_it_says_what_is_missing(course, monkeypatch):
    monkeypatch.setenv("PATH", str(course.folder))
    assert "needs sbatch" in course.grade("--slurm", status=2)


@pytest.mark.parametrize(
    ("sbatch", "variable", "cluster_name"),
    [
        ("-Mgpu", "", "gpu"),
        ("-p a --clusters gpu", "", "gpu"),
        ("-p a", "gpu", "gpu"),
        ("", "", ""),
    ],
)
def test_the_queue_is_read_wherever_the_array_went(
    course, monkeypatch, sbatch, variable, cluster_name
):
    """This Slurm has hidden partitions and several clusters. A job starts once it is seen."""
    where = f"*--clusters={cluster_name}*" if cluster_name else "*"
    queued = course.folder / "queued"
    scripts = {
        "sbatch": f"echo submitted >> {queued}",
        "scancel": "",
        "squeue": f"""echo CLUSTER: gpu; [ -e {queued} ] && [ -z "$SQUEUE_PARTITION" ] || exit 0
            case "$*" in *--all{where}) echo seen >> {course.folder}/seen; rm {queued}; echo job 1
            esac""",
    }
    for name, text in scripts.items():
        course.write(f"bin/{name}", f"#!/bin/sh\n{text}\n").chmod(0o755)
    monkeypatch.setenv("PATH", f"{course.folder}/bin:{PATH}")
    monkeypatch.setenv("SBATCH_CLUSTERS", variable)
    monkeypatch.setenv("SQUEUE_PARTITION", "other")
    monkeypatch.setattr(slurm, "ROUNDS", 1)
    course.hand_in("a/vector_add.cu", "vector_add/accepted/baseline.cu")
    course.grade("--slurm", f"--sbatch={sbatch}", status=3)
    assert (course.folder / "seen").exists() and not queued.exists()
