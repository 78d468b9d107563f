"""A course on PostgreSQL, with workers behind RabbitMQ, and with sign-in by OIDC."""

import json
import re
import shutil
import signal
import tempfile
from pathlib import Path
from urllib.parse import urljoin

import pytest

from judge.sandbox.isolation import SWITCH
from tests.course.hosted import ROOT, Visitor, end, free_port, gate, run_judge, start_judge, until
from tests.course.services import POSTGRESQL, RABBITMQ, Broker, Database, Provider

psycopg, kombu = pytest.importorskip("psycopg"), pytest.importorskip("kombu")

HW1 = "release: now\nmissing: zero\nproblems: {row_max: 10}\n"
RIGHT = "row_max/accepted/baseline.cu"


@pytest.fixture(scope="module")
def broker(tmp_path_factory):
    assert RABBITMQ, "install rabbitmq-server"
    service = Broker(tmp_path_factory.mktemp("broker"))
    try:
        yield service.start()
    finally:
        service.kill()


@pytest.fixture(scope="module")
def database():
    assert POSTGRESQL, "install postgresql"
    with tempfile.TemporaryDirectory() as folder:  # its user cannot enter pytest's own
        service = Database(Path(folder))
        try:
            yield service.start()
        finally:
            service.kill(signal.SIGINT)


class Cluster:
    def __init__(self, course, broker, database):
        self.course, self.broker, self.database, self.workers = course, broker, database, []
        self.closed = gate(course)
        self.prof, *self.students = course.start().join("prof", "ann", "bob", "cy")

    def add_worker(self, jobs=1, **options):
        with self.course.log.with_suffix(".workers").open("a") as log:
            environment = {"JUDGE_BROKER": self.broker.url("worker")}
            arguments = "course", "worker", "--jobs", jobs
            self.workers.append(
                start_judge(*arguments, environment=environment, stderr=log, **options)
            )
        assert "takes" in self.workers[-1].stdout.readline()
        return self.workers[-1]

    def query(self, statement):
        with psycopg.connect(self.database) as connection:
            return connection.execute(statement).fetchall()

    def hand_in_and_wait_for(self, running):
        self.sent = [student.hand_in(RIGHT) for student in self.students]
        count = "SELECT count(*) FROM course_job WHERE state = 'running'"
        until(lambda: self.query(count) == [(running,)])

    def check_one_result_each(self):
        self.closed.unlink()
        assert {self.prof.result(number)["verdict"] for number in self.sent} == {"accepted"}
        results = "SELECT submission_id FROM course_job WHERE state = 'done' ORDER BY 1"
        assert self.query(results) == [(number,) for number in self.sent]
        changes = "SELECT count(*) FROM course_logentry WHERE what = 'Grade'"
        assert self.query(changes) == [(len(self.sent),)]
        assert self.prof.totals() == {"ann": "10", "bob": "10", "cy": "10", "dee": "0"}


@pytest.fixture
def cluster(new_course, broker, database):
    url = database.create(f"course{free_port()}")
    made = Cluster(
        new_course(database=url, broker=broker.url("server")).create(hw1=HW1), broker, url
    )
    yield made
    made.closed.unlink(missing_ok=True)
    for worker in made.workers:
        end(worker, signal.SIGKILL)
    printed = made.course.log.read_text() + made.course.log.with_suffix(".workers").read_text()
    assert "-pw" not in printed


def test_kill_a_worker(cluster):
    first = cluster.add_worker(jobs=2)
    cluster.hand_in_and_wait_for(running=2)
    cluster.add_worker()
    end(first, signal.SIGKILL)
    cluster.check_one_result_each()


def test_kill_the_server(cluster):
    cluster.add_worker(jobs=2)
    cluster.hand_in_and_wait_for(running=2)
    cluster.course.stop(signal.SIGKILL)
    cluster.course.start()
    cluster.check_one_result_each()


def test_kill_the_broker(cluster):
    cluster.add_worker()
    cluster.sent = [student.hand_in(RIGHT) for student in cluster.students[:2]]
    until(lambda: cluster.prof.state(1)["state"] == "running")
    cluster.broker.kill()
    cluster.sent.append(cluster.students[2].hand_in(RIGHT))
    assert "Cannot use the broker" in (page := cluster.prof.get("/queue/").text)
    assert "-pw" not in page
    cluster.broker.start()
    cluster.check_one_result_each()


def test_a_job_that_keeps_killing_workers_ends_undecided(cluster):
    ann, bob, _ = cluster.students
    number, kills = ann.hand_in(RIGHT), 0
    job = "SELECT state, failures FROM course_job"
    while True:
        worker = cluster.add_worker()
        until(lambda kills=kills: cluster.query(job)[0] in [("running", kills), ("done", kills)])
        if ann.state(number)["result"]:
            break
        end(worker, signal.SIGKILL)
        kills += 1
    assert (kills, ann.result(number)["verdict"]) == (3, "judge_error")
    assert cluster.prof.totals()["ann"] == ""
    assert "It failed 3 times" in cluster.prof.get("/queue/").text
    cluster.closed.unlink()
    assert bob.result(bob.hand_in(RIGHT))["verdict"] == "accepted"
    assert cluster.prof.post("/assignments/hw1/rejudge/", scope="undecided", why="Mended.").ok
    until(lambda: cluster.prof.post("/rejudges/1/", apply="").ok)
    assert cluster.prof.totals()["ann"] == "10"


def test_a_worker_takes_only_jobs_that_it_can_judge(cluster, tmp_path):
    cluster.closed.unlink()
    unconfined = {"JUDGE_BROKER": cluster.broker.url("worker"), SWITCH: "off"}
    assert "takes no jobs" in run_judge("course", "worker", environment=unconfined).stderr
    other = shutil.copytree(ROOT / "judge", tmp_path / "other/judge")
    for name in ("problems", "solutions", "problems.yaml"):
        (other.parent / name).symlink_to(ROOT / name)
    with (other / "grading/pipeline.py").open("a") as file:
        file.write("\nCHANGED = True\n")
    cluster.add_worker(package=other.parent)
    cluster.course.write("assignments/gpu.yaml", "release: now\ndevice: musa\nproblems: [relu]\n")
    until(lambda: cluster.prof.get("/assignments/gpu/").ok)
    for_a_gpu = cluster.prof.hand_in("relu/accepted/baseline.cu")
    number = cluster.students[0].hand_in(RIGHT)
    page = until(lambda: "Takes no jobs" in (text := cluster.prof.get("/queue/").text) and text)
    assert page.count("No worker can run these") == 2
    assert cluster.prof.state(number)["state"] == "waiting"
    cluster.add_worker()
    assert cluster.prof.result(number)["verdict"] == "accepted"
    assert cluster.prof.get("/queue/").text.count("No worker can run these") == 1
    assert cluster.prof.state(for_a_gpu)["state"] == "waiting"


def test_a_workers_credentials_only_read_jobs_and_write_results(cluster):
    cluster.closed.unlink()
    worker = cluster.add_worker()
    looks = f"""
        printf("%d", !!fopen("/proc/{worker.pid}/environ", "r"));
        printf("%d", !!fopen("{cluster.course.folder}/server.yaml", "r"));
        for (char** each = environ; *each; ++each) printf(" %s", *each);
    """
    solve = 'extern "C" void solve(const float*, float*, int, int)'
    sent = cluster.prof.send(
        "row_max", f"#include <cstdio>\n#include <unistd.h>\n{solve} {{{looks}}}"
    )
    printed = cluster.prof.result(sent.json()["id"])["counterexample"]["printed"]
    assert printed.startswith("00 ") and "TMPDIR=" in printed and "amqp" not in printed
    for forbidden in (
        lambda channel: kombu.Producer(channel).publish("a job", exchange="judge.jobs"),
        lambda channel: kombu.Producer(channel).publish("a job", exchange=""),
        lambda channel: channel.basic_get("judge.server"),
    ):
        options = {"transport_options": {"confirm_publish": True}}
        connection = kombu.Connection(cluster.broker.url("worker"), **options)
        with connection, pytest.raises(connection.channel_errors, match="ACCESS_REFUSED"):
            forbidden(connection.channel())


def test_a_backup_moves_a_course_to_postgresql_and_back(new_course, database, tmp_path):
    course = new_course().create(hw1=HW1).start()
    [ann] = course.join("ann")
    ann.result(ann.hand_in(RIGHT))
    for number, settings in enumerate([{"database": database.create("moved")}, {}], 2):
        out = tmp_path / f"out{number}"
        assert run_judge("course", "export", course.folder, "--out", out).returncode == 0
        ann.course = course = new_course(**settings)
        restored = run_judge("course", "restore", out / "backup.zip", course.folder)
        assert restored.returncode == 0, restored.stderr
        course.start()
        assert ann.hand_in(RIGHT) == number
        assert {ann.result(each)["verdict"] for each in range(1, number + 1)} == {"accepted"}
    assert (tmp_path / "out2/log.csv").read_text() == (tmp_path / "out3/log.csv").read_text()
    assert "ann,Ann <b>Lee</b>,A,10" in (tmp_path / "out3/gradebook.csv").read_text()


def test_sign_in_by_oidc(new_course, tmp_path):
    (folder := tmp_path / "provider").mkdir()
    provider = Provider(folder)
    oidc = {"issuer": f"http://127.0.0.1:{provider.port}", "client_id": "judge"}
    course = (
        new_course(oidc=json.dumps({**oidc, "client_secret": "oidc-pw"})).create(hw1=HW1).start()
    )
    assert Visitor(course).get("/sign-in/sso/").status_code == 502

    def sign_in(name, then="/account/"):
        session = Visitor(course).session
        page = session.get(f"{course.url}/sign-in/sso/", params={"next": then})
        for step in ("login", "consent"):
            form = urljoin(page.url, re.search(r'action="([^"]+)"', page.text)[1])
            page = session.post(form, {"prompt": step, "login": name, "password": "any"})
        return page

    try:
        provider.start(f"{course.url}/sign-in/sso/callback/")
        assert "ann, student" in sign_in("Ann@Example.edu").text
        assert sign_in("bob@example.edu", "http://127.0.0.1:1/").url == f"{course.url}/"
        assert "Nobody on the roster" in sign_in("ann@elsewhere.example").text
        assert "not verified" in sign_in("unverified.ann@example.edu").text
        forged = Visitor(course).get("/sign-in/sso/callback/", params={"code": "x", "state": "y"})
        assert forged.status_code == 403
    finally:
        provider.kill()
