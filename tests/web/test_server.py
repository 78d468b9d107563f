"""Who may use the server, and what it does with bad requests."""

import json
import shutil
import socket
from pathlib import Path

import pytest

from judge.errors import UsageError
from judge.web.local import LocalSite
from judge.web.server import listen
from tests.web.served import ROOT, Client, Server, solution

CODE = "/problems/histogram/code/cuda/"


def test_it_listens_on_loopback_only():
    with listen(0) as listener:
        host, port = listener.getsockname()
        assert (host, listener.family) == ("127.0.0.1", socket.AF_INET)
        with pytest.raises(UsageError, match=f"port {port}: it is in use"):
            listen(port)


@pytest.mark.parametrize("path", ["/", "/?key=", "/?key=guess", "/?key=%E4%B8%AD", "/setup/", CODE])
def test_nothing_opens_without_the_secret(server, path):
    stranger = Client(server)
    answer = stranger.ask(path, Cookie=f"judge-key-{server.port}=guess")
    assert answer.status == 403
    assert server.link.partition("key=")[2] not in answer.text + str(answer.headers)


def test_the_link_for_the_browsers_command_line_works_once(tmp_path):
    site = LocalSite(tmp_path)
    ticket = site.ticket
    assert [site.admits(given) for given in (ticket, ticket, "", site.key)] == [
        True,
        False,
        False,
        True,
    ]


@pytest.mark.parametrize("folder", ["", "a\0b", "file/inside", "~no-such-user/course"])
def test_a_bad_folder_makes_no_workspace(tmp_path, folder):
    (tmp_path / "file").touch()
    site = LocalSite(tmp_path)
    with pytest.raises(UsageError):
        site.make_workspace(folder)
    assert site.desk is None


def test_another_host_name_is_refused(client, server):
    assert client.ask("/", Host=f"localhost:{server.port}").status == 200
    assert client.ask("/", Host=f"judge.example:{server.port}").status == 400


def test_a_change_needs_the_token_and_this_origin(client, server):
    edit = {"text": "changed", "revision": client.ask(CODE).data["revision"]}
    assert client.ask(CODE, edit, X_CSRFToken="").status == 403
    assert client.ask(CODE, edit, Origin=f"http://127.0.0.1:{server.port + 1}").status == 403
    assert not server.file("histogram").exists()
    assert client.ask(CODE, edit, Origin=server.address).status == 200
    assert server.file("histogram").read_text() == "changed"


def test_pages_forbid_inline_scripts_and_frames_and_hide_the_key(client, server):
    for path in ("/", "/nowhere", "/problems/sort/"):
        answer = client.ask(path)
        policy = answer.headers["Content-Security-Policy"].split("; ")
        assert {"default-src 'none'", "script-src 'self'", "frame-ancestors 'none'"} <= set(policy)
        assert "<course>" not in answer.text  # the workspace's name
    assert "&lt;course&gt;" in answer.text
    assert client.cookies[f"judge-key-{server.port}"]["httponly"]


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("/problems/nothing/", None, 404),
        ("/problems/../", None, 404),
        ("/problems/merge/images/reference.py", None, 404),
        ("/problems/merge/images/../../problems.yaml", None, 404),
        ("/problems/merge/?language=rust", None, 400),
        ("/problems/block_reverse/?language=triton", None, 400),
        ("/problems/merge/history/99999999999999999999999/", None, 404),
        ("/problems/merge/history/compare/?old=../../x", None, 404),
        ("/problems/merge/history/restore/", "version=", 404),
        ("/problems/merge/history/restore/", None, 405),
        ("/problems/merge/tasks/gone/", None, 404),
        ("/problems/merge/tasks/", {"kind": "dance"}, 400),
        ("/problems/merge/tasks/", {"kind": "run", "values": "1," * 60_000}, 400),
        ("/problems/merge/tasks/", {"kind": "trace", "attempt": 10**30}, 404),
        ("/problems/merge/code/cuda/", "[" * 100_000, 400),
        ("/problems/merge/code/cuda/", {"text": "\ud800", "revision": ""}, 400),
        ("/problems/merge/code/cuda/", {"text": "x" * (2 << 20), "revision": ""}, 400),
        ("/problems/merge/code/cuda/backups/", {"text": "", "reason": "../x"}, 400),
    ],
    ids=lambda value: ascii(value)[:50],
)
def test_a_bad_request_gets_a_plain_refusal(client, path, body, status):
    assert client.ask(path, body).status == status


def test_every_problem_has_its_pages(client):
    for folder in (ROOT / "problems").iterdir():
        for tab in ("", "viewer/"):
            assert client.ask(f"/problems/{folder.name}/{tab}").status == 200, folder.name


def test_the_viewer_says_what_it_cannot_draw(client, server):
    server.file("dot_product").write_text(solution("dot_product/accepted/baseline.cu"))
    cut = client.task("dot_product", kind="trace", values="N = 100000")
    assert len(cut["scene"]["accesses"]) == 8192
    assert "only its start is drawn" in cut["html"]
    assert "up to 1 MiB" in client.task("dot_product", kind="trace", values="N = 140000")["error"]
    assert "no trace" in client.task("dot_product", kind="trace", language="triton")["error"]


def test_an_attempt_from_the_command_line_can_be_restored(client, server, command, monkeypatch):
    monkeypatch.delenv("JUDGE_STATE")
    file = server.file("top_k")
    file.write_text("not C++")
    assert command("test", "top_k", cwd=server.folder).returncode == 1
    file.write_text("later")
    listed = client.ask("/problems/top_k/history/").text
    number = listed.partition('name="version" value="')[2].partition('"')[0]
    assert "Compile error" in client.ask(f"/problems/top_k/history/{number}/").text
    assert client.ask("/problems/top_k/history/restore/", f"version={number}").status == 302
    kept = Path(server.folder, ".judge/backups/top_k").iterdir()
    assert (file.read_text(), [backup.read_text() for backup in kept]) == ("not C++", ["later"])


def test_the_history_of_release_0_1_0_opens(tmp_path):
    stored = ROOT / "tests/releases/0.1.0"
    shutil.copytree(stored / "state", tmp_path / ".judge")
    shutil.copytree(stored / "course/problems/row_max", tmp_path / "problems/row_max")
    (tmp_path / "problems.yaml").write_text("format: 1\nproblems: {row_max: {}}\n")
    attempts = json.loads((stored / "history.json").read_text())["attempts"]
    server = Server(tmp_path)
    try:
        client = Client(server).sign_in()
        base = "/problems/row_max/"
        assert all("coalesced" in client.ask(page).text for page in ("/", base, f"{base}history/"))
        for attempt in attempts:
            assert "was not kept" in client.ask(f"{base}history/{attempt['id']}/").text
            assert client.ask(f"{base}history/restore/", f"version={attempt['id']}").status == 400
    finally:
        server.stop()
