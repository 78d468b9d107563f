import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from judge import Result

ROOT = Path(__file__).parents[2]
WRONG = "solutions/softmax/wrong_answer/max_starts_at_zero.cu"


def test_json_is_one_object_with_the_promised_fields(command):
    done = command("submit", "problems/softmax", "solutions/softmax/accepted/fused.cu", "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["schema"], result["problem"]) == (0, 1, "softmax")
    assert (result["verdict"], result["score"], result["max_score"]) == ("accepted", 20, 20)
    assert result["cases"] >= 200
    assert result["counterexample"] is None
    assert result["speed"]["tier"] == "fused"
    assert result["speed"]["modelled"] == (result["device"]["kind"] == "sim")
    assert Result.from_dict(result).to_dict() == result


def test_a_wrong_answer_is_shrunk_explained_and_plain_when_piped(command):
    done = command("test", "softmax", WRONG, "--seed", "4182")
    assert done.returncode == 1
    assert done.stdout.startswith("softmax: wrong answer")
    for expected in ("N = 1\n", "expected 1   got nan", "start at 0?", "--seed 4182"):
        assert expected in done.stdout
    assert "\x1b" not in done.stdout + done.stderr


def test_a_counterexample_with_nan_is_strict_json_and_reads_back(command):
    text = command("test", "softmax", WRONG, "--json").stdout
    result = json.loads(text, parse_constant=pytest.fail)
    assert result["counterexample"]["mismatch"]["got"] == "nan"
    assert Result.from_dict(result).to_dict() == result


def test_with_no_file_it_judges_the_solution_then_an_edited_starter(command, tmp_path):
    folder = Path(shutil.copytree(ROOT / "problems/vector_add", tmp_path / "vector_add"))
    untouched = command("test", folder)
    assert untouched.returncode == 1
    assert "starter.cu" in untouched.stdout
    assert "still untouched" in untouched.stdout
    answers = ROOT / "solutions/vector_add/accepted"
    for name, answer in (("starter.mu", "grid_stride.mu"), ("solution.cu", "baseline.cu")):
        shutil.copy(answers / answer, folder / name)
        result = json.loads(command("test", folder, "--json").stdout)
        assert (Path(result["file"]).name, result["verdict"]) == (name, "accepted")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["sofmax"], "did you mean softmax?"),
        (["1"], "judge list shows them all"),
        ([], "Name a problem"),
        (["softmax", "absent.cu"], "no file absent.cu"),
        (["softmax", "."], "is a folder"),
        (["softmax", "huge.cu"], "1 MiB"),
        (["softmax", "binary.cu"], "not a text file"),
        (["softmax", "notes.txt"], "must end in .cu"),
        (["huge.cu"], "name the problem first"),
    ],
)
def test_bad_usage_is_one_sentence_and_status_2(command, tmp_path, arguments, said):
    (tmp_path / "huge.cu").write_text("//" + "x" * (1 << 20))
    (tmp_path / "binary.cu").write_bytes(b"\x7fELF\0\1\2\3")
    (tmp_path / "notes.txt").write_text("text")
    done = command("submit", *arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert said in done.stderr


@pytest.mark.parametrize("variable", ["JUDGE_NVCC", "CXX"])
def test_a_missing_compiler_is_undecided(command, variable):
    done = command("submit", "softmax", WRONG, "--json", env={**os.environ, variable: "/absent"})
    result = json.loads(done.stdout)
    assert (done.returncode, result["verdict"], done.stderr) == (3, "judge_error", "")
    assert "/absent" in result["findings"][0]["message"]


def processes_in(folder):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if (process / "cwd").readlink().is_relative_to(folder):
                found.append((process / "cwd").readlink().relative_to(folder).parts[0])
        except OSError:
            continue
    return found


@pytest.mark.parametrize("stage", ["judge-build", "judge-run"])
def test_ctrl_c_leaves_no_process_and_no_file(vector_add_file, tmp_path, stage):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    unique = f"// {tmp_path} {time.time()}" if stage == "judge-build" else ""
    file = vector_add_file("volatile int go = 1; while (go) {}", unique)
    running = subprocess.Popen(
        [sys.executable, "-m", "judge", "submit", "vector_add", file, "--device", "sim"],
        cwd=ROOT,
        env={**os.environ, "TMPDIR": str(scratch)},
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    while {name[: len(stage)] for name in processes_in(scratch)} != {stage}:
        if stage == "judge-build" and any(n.startswith(stage) for n in processes_in(scratch)):
            break
        assert running.poll() is None
        time.sleep(0.01)
    running.send_signal(signal.SIGINT)
    assert "Traceback" not in running.communicate(timeout=120)[1]
    assert (running.returncode, processes_in(scratch), list(scratch.iterdir())) == (130, [], [])


@pytest.mark.parametrize(
    ("typed", "offered"), [("profile softm", "plain,softmax"), ("submit softmax so", "file,so")]
)
def test_a_shell_completes_problems_and_files(command, typed, offered):
    asked = {"COMP_WORDS": f"judge {typed}", "COMP_CWORD": str(len(typed.split()))}
    done = command(env={**os.environ, **asked, "_JUDGE_COMPLETE": "bash_complete"})
    assert done.stdout.split() == [offered]
