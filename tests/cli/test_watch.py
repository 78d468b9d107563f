import os
import pty
import re
import select
import subprocess
import sys
import termios
from pathlib import Path

from judge.learning.workspace import create_workspace
from judge.problem.catalogue import Catalogue

ROOT = Path(__file__).parents[2]
CLEAR, ROWS, COLUMNS = "\x1b[2J", 40, 80
TRACK = """\
problems: {relu: {}, vector_add: {}, host_vector_add: {}}
tracks: {mine: {title: Mine, problems: [vector_add, host_vector_add]}}
"""


def test_watch_follows_a_track_within_the_terminal_judges_a_save_and_takes_keys(tmp_path):
    create_workspace(tmp_path, Catalogue.load(ROOT))
    (tmp_path / "problems.yaml").write_text(TRACK)
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (ROWS, COLUMNS))
    inherited = {k: v for k, v in os.environ.items() if k not in ("LINES", "COLUMNS")}
    watching = subprocess.Popen(
        [sys.executable, "-m", "judge", "watch", "--track=mine", "--lang=musa", "--device=sim"],
        cwd=tmp_path,
        env={**inherited, "PYTHONPATH": str(ROOT), "NO_COLOR": "1"},
        **dict.fromkeys(("stdin", "stdout", "stderr"), terminal),
    )
    os.close(terminal)

    def until_prompt(key=b""):
        os.write(screen, key)
        seen = b""
        while b"q: quit" not in seen:
            assert select.select([screen], [], [], 900)[0], seen
            seen += os.read(screen, 4096)
        rows = re.sub(r"\x1b\[[\d;?]*\w", "", seen.decode().split(CLEAR)[-1]).splitlines()
        assert len(rows) < ROWS and max(map(len, rows)) <= COLUMNS
        return "\n".join(rows)

    try:
        opening = until_prompt()
        assert "C[i] = A[i] + B[i]" in opening and "## " not in opening
        assert "-- 1 to 36 of" in opening
        assert "-- 2 to 37 of" in until_prompt(b"\x1b[B")
        assert "-- 37 to 72 of" in until_prompt(b" ")
        assert "Not accepted yet" in until_prompt(b"n")
        assert "Not accepted yet" in until_prompt(b"e")
        assert "Hint 1 of" in until_prompt(b"h")
        solved = (ROOT / "solutions/vector_add/accepted/baseline.cu").read_text()
        (tmp_path / "saved").write_text(solved.replace("cuda", "musa"))
        (tmp_path / "saved").replace(tmp_path / "problems/vector_add/solution.mu")
        assert "n: next problem" in until_prompt()
        assert "Step 1: baseline.cu" in until_prompt(b"e")
        assert "cases passed" in until_prompt(b"r")
        following = until_prompt(b"n") + until_prompt(b" ") + until_prompt(b" ")
        assert "host_vector_add/solution.mu" in following and "musaMemcpy" in following
        os.write(screen, b"q")
        assert watching.wait(60) == 0
    finally:
        watching.kill()
        os.close(screen)
