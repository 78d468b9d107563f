import json
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.web.served import Client, Server, solution

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A folder that holds the unpacked wheel."""
    pytest.importorskip("hatchling")
    tmp_path = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    return tmp_path / "site"


def test_the_wheel_judges_on_its_own_and_holds_only_the_model_answers(site):
    names = (str(path.relative_to(site)) for path in site.rglob("*") if path.is_file())
    solutions = [name for name in names if "solution" in name and "/catalogue/" in name]
    for needed in ("catalogue/problems/strided_op/harness.py", "authoring/template/starter.cu"):
        assert (site / "judge" / needed).is_file()
    assert solutions
    assert "judge/catalogue/solutions/softmax/explanation.md" in solutions
    assert all(re.search(r"/(accepted/\w+\.cu|explanation\.[\w.]+)$", name) for name in solutions)
    assert "judge/catalogue/solutions/vector_add/explanation.zh_CN.po" in solutions
    for needed in ("catalogue/problems/vector_add/zh_CN.po", "i18n/zh_CN/problems.po"):
        assert (site / "judge" / needed).is_file()

    file = ROOT / "solutions/softmax/accepted/fused.cu"
    done = subprocess.run(
        [sys.executable, "-m", "judge", "submit", "softmax", file, "--json"],
        cwd=site,
        env={name: value for name, value in os.environ.items() if name != "PYTHONPATH"},
        capture_output=True,
        text=True,
    )
    assert json.loads(done.stdout)["speed"]["tier"] == "fused"


def test_the_wheel_serves_the_web_app_outside_the_checkout(site, tmp_path):
    server = Server(tmp_path, package=site)
    try:
        client = Client(server).sign_in()
        prefix = re.search(r"/static/\w+", client.ask("/setup/").text)[0]
        assert client.ask("/setup/", "folder=.").status == 302
        static = ROOT / "judge/web/static"
        for file in (path for path in static.rglob("*") if path.is_file()):
            assert client.ask(f"{prefix}/{file.relative_to(static)}").text == file.read_text()
        assert client.ask("/problems/vector_add/images/threads.svg").status == 200
        server.file("vector_add").write_text(solution("vector_add/accepted/baseline.cu"))
        assert len(client.task("vector_add", kind="trace")["scene"]["accesses"]) == 3
    finally:
        server.stop()
