"""RabbitMQ, PostgreSQL and an OIDC provider, each on loopback and with its data in a folder."""

import contextlib
import glob
import json
import os
import re
import shutil
import signal
import socket
import subprocess
from pathlib import Path

from tests.course.hosted import ROOT, free_port, until

RABBITMQ = shutil.which("rabbitmq-server", path="/usr/lib/rabbitmq/bin")
POSTGRESQL = max(glob.glob("/usr/lib/postgresql/*/bin"), default=None)


def is_listening(port):
    with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


class Service:
    def __init__(self, folder):
        self.folder, self.port, self._processes = folder, free_port(), []

    def _start(self, command, port, **options):
        with (self.folder / "output.log").open("a") as log:
            started = subprocess.Popen(
                command, stdout=log, stderr=log, cwd=self.folder, start_new_session=True, **options
            )
        self._processes.append(started)
        until(lambda: started.poll() is not None or is_listening(port))
        assert started.returncode is None, (self.folder / "output.log").read_text()

    def kill(self, how=signal.SIGKILL):
        while self._processes:
            os.killpg((process := self._processes.pop()).pid, how)
            process.wait()


class Broker(Service):
    """Its two users have the permissions that the manual gives them."""

    def start(self):
        manual = (ROOT / "docs/course.md").read_text()
        rights = re.findall(r"set_permissions -p judge (\w+) '(.*)' '(.*)' '(.*)'", manual)
        keys = "user", "configure", "write", "read"
        definitions = {
            "vhosts": [{"name": "judge"}],
            "users": [{"name": name, "password": f"{name}-pw", "tags": ""} for name, *_ in rights],
            "permissions": [dict(zip(keys, each, strict=True), vhost="judge") for each in rights],
        }
        (self.folder / "users.json").write_text(json.dumps(definitions))
        (self.folder / "rabbitmq.conf").write_text(f"load_definitions = {self.folder}/users.json\n")
        mapper = free_port()
        settings = {
            "NODENAME": f"judge{self.port}@localhost",
            "NODE_IP_ADDRESS": "127.0.0.1",
            "NODE_PORT": self.port,
            "DIST_PORT": free_port(),
            "SERVER_ADDITIONAL_ERL_ARGS": "-kernel inet_dist_use_interface {127,0,0,1}",
            "CONFIG_FILE": self.folder / "rabbitmq.conf",
            **{name: self.folder / name for name in ("MNESIA_BASE", "LOG_BASE")},
            **{name: self.folder / name for name in ("ENABLED_PLUGINS_FILE", "CONF_ENV_FILE")},
        }
        environment = {f"RABBITMQ_{name}": str(value) for name, value in settings.items()}
        environment |= {"HOME": str(self.folder), "PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
        environment |= {"ERL_EPMD_PORT": str(mapper), "ERL_EPMD_ADDRESS": "127.0.0.1"}
        self._start(["epmd"], mapper, env=environment)  # or Erlang would leave one running
        self._start([RABBITMQ], self.port, env=environment)
        return self

    def url(self, user):
        return f"amqp://{user}:{user}-pw@127.0.0.1:{self.port}/judge"


class Database(Service):
    """PostgreSQL refuses to run as root."""

    def start(self):
        user = {"user": "postgres"} if os.geteuid() == 0 else {}
        if user:
            shutil.chown(self.folder, "postgres")
        data = self.folder / "data"
        if not data.exists():
            create = [
                f"{POSTGRESQL}/initdb",
                data,
                "-U",
                "judge",
                "-A",
                "trust",
                "-E",
                "UTF8",
                "-N",
            ]
            subprocess.run(create, check=True, capture_output=True, cwd=self.folder, **user)
        listen = ["-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        self._start([f"{POSTGRESQL}/postgres", "-D", data, *listen], self.port, **user)
        until(lambda: self._client("pg_isready").returncode == 0)
        return self

    def create(self, name):
        self._client("createdb", name).check_returncode()
        return f"postgresql://judge:database-pw@127.0.0.1:{self.port}/{name}"

    def _client(self, program, *arguments):
        where = ["-h", "127.0.0.1", "-p", str(self.port), "-U", "judge"]
        return subprocess.run([f"{POSTGRESQL}/{program}", *where, *arguments], capture_output=True)


class Provider(Service):
    """npm's oidc-provider. Any name signs in, with any password."""

    def start(self, callback):
        shutil.copy(Path(__file__).with_name("provider.mjs"), self.folder)
        install = ["npm", "install", "--no-audit", "--no-fund", "--prefix", ".", "oidc-provider@9"]
        subprocess.run(install, cwd=self.folder, check=True, capture_output=True)
        self._start(["node", "provider.mjs", str(self.port), callback], self.port)
        return self
