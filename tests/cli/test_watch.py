import os
import pty
import select
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_watch_opens_with_the_statement_judges_a_save_and_takes_keys(tmp_path):
    folder = Path(shutil.copytree(ROOT / "problems/vector_add", tmp_path / "vector_add"))
    screen, terminal = pty.openpty()
    watching = subprocess.Popen(
        [sys.executable, "-m", "judge", "watch", "--device", "sim"],
        cwd=folder,
        env={**os.environ, "PYTHONPATH": str(ROOT), "NO_COLOR": "1"},
        **dict.fromkeys(("stdin", "stdout", "stderr"), terminal),
    )
    os.close(terminal)

    def until_prompt(key=b""):
        os.write(screen, key)
        seen = b""
        while b"q: quit" not in seen:
            assert select.select([screen], [], [], 900)[0], seen
            seen += os.read(screen, 4096)
        return seen.decode()

    try:
        opening = until_prompt()
        assert "C[i] = A[i] + B[i]" in opening and "wrong answer" not in opening
        assert "Not accepted yet" in until_prompt(b"n")
        assert "Hint 1 of 2" in until_prompt(b"h")
        shutil.copy(ROOT / "solutions/vector_add/accepted/baseline.cu", tmp_path / "saved")
        (tmp_path / "saved").replace(folder / "solution.cu")
        assert "n: next problem" in until_prompt()
        os.write(screen, b"q")
        assert watching.wait(60) == 0
    finally:
        watching.kill()
        os.close(screen)
