"""`judge serve` in a process of its own, and a browser to use it."""

import http.client
import http.cookies
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

ROOT = Path(__file__).parents[2]
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
# Chromium must not look for anything beyond this machine.
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


class Server:
    """`package` is the folder that holds the judge to run."""

    def __init__(self, folder, package=ROOT):
        self.folder, self._package, self.port = folder, package, 0
        self.start()

    def start(self):
        """After a stop, on the same port."""
        environment = {**os.environ, "PYTHONPATH": str(self._package)}
        environment.pop("JUDGE_STATE", None)
        self.process = subprocess.Popen(
            [sys.executable, "-m", "judge", "serve", "--no-browser", "--port", str(self.port)],
            cwd=self.folder,
            env=environment,
            stdout=subprocess.PIPE,
            text=True,
        )
        first_line = self.process.stdout.readline()
        found = re.search(r"(http://127\.0\.0\.1:(\d+))/\?key=\S+", first_line)
        assert found, first_line
        self.link, self.address, self.port = found[0], found[1], int(found[2])

    def stop(self, *, kill=False):
        if self.process.returncode is None:
            self.process.kill() if kill else self.process.terminate()
            self.process.communicate(timeout=30)

    def url(self, slug, page=""):
        return f"{self.address}/problems/{slug}/{page}"

    def file(self, slug, name="solution.cu"):
        return self.folder / "problems" / slug / name


class Client:
    """Plain HTTP with cookies. It follows no redirect."""

    def __init__(self, server):
        self.server, self.cookies = server, http.cookies.SimpleCookie()

    def sign_in(self):
        self.ask(self.server.link.removeprefix(self.server.address))
        self.ask("/nowhere")  # any page sets the CSRF cookie
        return self

    def ask(self, path, body=None, **headers):
        """A GET, or with a body a POST. A dict goes as JSON."""
        usual = {"Cookie": "; ".join(f"{name}={c.value}" for name, c in self.cookies.items())}
        if body is not None and "judge-csrf" in self.cookies:
            usual["X-CSRFToken"] = self.cookies["judge-csrf"].value
        if isinstance(body, dict):
            body, usual["Accept"] = json.dumps(body), "application/json"
        elif body is not None:
            usual["Content-Type"] = "application/x-www-form-urlencoded"
        usual |= {name.replace("_", "-"): value for name, value in headers.items()}
        connection = http.client.HTTPConnection("127.0.0.1", self.server.port, timeout=60)
        connection.request("GET" if body is None else "POST", path, body, usual)
        with connection.getresponse() as response:
            text, headers = response.read().decode(), response.headers
        connection.close()
        for cookie in headers.get_all("Set-Cookie", []):
            self.cookies.load(cookie)
        data = json.loads(text) if headers["Content-Type"] == "application/json" else None
        return SimpleNamespace(status=response.status, text=text, headers=headers, data=data)

    def task(self, slug, **order):
        """Start a task, and wait for its last state. A refusal is returned as it is."""
        answer = self.ask(f"/problems/{slug}/tasks/", order).data
        if url := answer.get("url"):
            while (answer := self.ask(url).data)["state"] == "running":
                pass
        return answer


def solution(name):
    return (ROOT / "solutions" / name).read_text()


def launch(playwright):
    return playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)


def write(page, text):
    """Replace the editor's text, as a paste does."""
    page.locator(".cm-content").click()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(text)


def editor_text(page):
    """For a text that is short enough to be drawn whole."""
    return "\n".join(page.locator(".cm-line").all_text_contents())


def finished(page):
    """Wait for the page's task. The first one may have to build the simulator."""
    page.wait_for_selector("#output[aria-busy=false]", state="attached", timeout=900_000)


def press(page, target):
    """Start a task with a button's name or a shortcut, and wait for its report."""
    page.evaluate("document.querySelector('#output').ariaBusy = null")
    if "+" in target:
        page.keyboard.press(target)
    else:
        page.get_by_role("button", name=target).first.click()
    finished(page)
