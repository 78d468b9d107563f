import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from judge import JudgeError
from judge.files.cache import cached, content_key, size_in_use


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("JUDGE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_concurrent_runs_build_once_and_see_the_whole_entry(root):
    builds = []

    def fill(draft):
        builds.append(draft)
        (draft / "first").touch()
        time.sleep(0.1)
        (draft / "second").touch()

    with ThreadPoolExecutor(8) as pool:
        counts = list(pool.map(lambda _: len(list(cached("s", "k", fill).iterdir())), range(8)))
    assert (len(builds), counts) == (1, [2] * 8)
    assert [path.name for path in (root / "s").iterdir()] == ["k"]


def test_an_interrupted_build_leaves_nothing(root):
    def fill(draft):
        (draft / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cached("s", "k", fill)
    assert not list((root / "s").iterdir())


def test_the_draft_of_a_killed_run_is_discarded(root):
    (root / "s/k.draft").mkdir(parents=True)
    (root / "s/k.draft/stale").touch()
    assert not list(cached("s", "k", lambda _: None).iterdir())


def test_an_unwritable_cache_says_what_to_set(root):
    root.touch()
    with pytest.raises(JudgeError, match="JUDGE_CACHE"):
        cached("s", "k", lambda _: None)


def test_keys_tell_boundaries_apart():
    assert content_key(["ab", "c"]) != content_key(["a", "bc"])


def test_a_key_does_not_depend_on_the_locale():
    script = "from judge.files.cache import content_key; print(content_key(['\\u91ca']))"
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    printed = subprocess.check_output([sys.executable, "-c", script], env=ascii_only, text=True)
    assert printed.strip() == content_key(["释"])


def store(name):
    return cached("s", content_key([name]), lambda draft: (draft / "x").write_bytes(bytes(900_000)))


def aged(path, days):
    os.utime(path, (time.time() - days * 86400,) * 2)
    return path


def test_the_least_recently_used_go_until_the_rest_fit(root, monkeypatch):
    monkeypatch.setenv("JUDGE_CACHE_MB", "3")
    entries = [aged(store(name), days) for name, days in zip("abcd", (9, 8, 7, 6), strict=True)]
    assert size_in_use() > 3e6  # the last trim was within the hour
    store("a")
    aged(root / "judge-runs", 1)
    store("e")
    assert [entry.exists() for entry in entries] == [True, False, False, True]
    assert (len(list((root / "s").iterdir())), size_in_use() < 3e6) == (3, True)


def test_trimming_takes_dead_drafts_and_spares_the_users_files_and_this_runs(root, monkeypatch):
    monkeypatch.setenv("JUDGE_CACHE_MB", "0")
    own = store("a")
    folders = [root / "s" / f"{'0' * 32}.draft", root / "s/notes", root / "photos" / ("0" * 32)]
    for folder in folders:
        folder.mkdir(parents=True)
        aged(folder, 9)
    aged(root / "judge-runs", 1)
    store("b")
    assert [folder.exists() for folder in (own, *folders)] == [True, False, True, True]


def test_what_a_long_run_has_used_stays_until_it_ends(root, monkeypatch):
    monkeypatch.setenv("JUDGE_CACHE_MB", "0")
    before, during = aged(store("a"), 5), store("b")
    script = (
        "import time; began = time.time() - 3 * 86400; time.time = lambda: began\n"
        "from judge.files.cache import cached\n"
        f"print(cached('s', '{during.name}', None), flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": Path(__file__).parents[2]}
    with subprocess.Popen([sys.executable, "-c", script], text=True, **pipes) as other:
        assert other.stdout.readline().strip() == str(during)
        aged(during, 2)
        aged(root / "judge-runs", 1)
        store("c")
        assert (before.exists(), during.exists()) == (False, True)
        other.communicate("\n")
    aged(root / "judge-runs", 1)
    store("d")
    assert not during.exists()


def test_a_limit_that_is_no_number_is_named(monkeypatch):
    monkeypatch.setenv("JUDGE_CACHE_MB", "2GB")
    with pytest.raises(JudgeError, match="JUDGE_CACHE_MB must be a whole number"):
        store("a")
