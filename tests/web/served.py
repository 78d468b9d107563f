"""`judge serve` in a process of its own, and a browser to use it."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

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


def launch(playwright):
    return playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)


def write(page, text):
    """Replace the editor's text, as a paste does."""
    page.locator(".cm-content").click()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(text)
