import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from judge import JudgeError
from judge.files.cache import MANIFEST, cached, content_key, leased, size_in_use


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("JUDGE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def files(folder):
    return [path.name for path in folder.iterdir() if path.name != MANIFEST]


def test_concurrent_runs_build_once_and_see_the_whole_entry(root):
    builds = []

    def fill(draft):
        builds.append(draft)
        (draft / "first").touch()
        time.sleep(0.1)
        (draft / "second").touch()

    with ThreadPoolExecutor(8) as pool:
        counts = list(pool.map(lambda _: len(files(cached("s", "k", fill))), range(8)))
    assert (len(builds), counts) == (1, [2] * 8)
    assert len(list((root / "s").iterdir())) == 1


def test_an_interrupted_build_leaves_nothing(root):
    def fill(draft):
        (draft / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cached("s", "k", fill)
    assert not list((root / "s").iterdir())


def test_the_draft_of_a_killed_run_is_discarded(root):
    folder = cached("s", "k", lambda draft: (draft / "stale").touch())
    folder.rename(folder.with_suffix(".draft"))
    assert not files(cached("s", "k", lambda _: None))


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


def store(name, size=900_000):
    return leased("s", name, lambda draft: (draft / "x").write_bytes(b"x" * size))


def aged(path, days):
    os.utime(path, (time.time() - days * 86400,) * 2)
    return path


@pytest.mark.parametrize("name", ["x", MANIFEST])
@pytest.mark.parametrize(
    "damage",
    [
        Path.unlink,
        lambda file: os.truncate(file, 5),
        lambda file: file.write_bytes(bytes(file.stat().st_size)),
    ],
    ids=["missing", "truncated", "zeroed"],
)
def test_a_damaged_entry_is_built_again(name, damage):
    held = store("a")
    damage(held.folder / name)
    assert (store("a").folder / "x").read_bytes() == b"x" * 900_000


def test_the_least_recently_used_are_removed_until_the_rest_fit(monkeypatch):
    folders = [aged(store(name).folder, 9 - at) for at, name in enumerate("abcd")]
    store("a")
    monkeypatch.setenv("JUDGE_CACHE_MB", "4")
    store("e")
    assert [folder.exists() for folder in folders] == [True, False, False, True]


def test_one_long_lived_process_stays_within_the_limit_and_keeps_what_it_uses(monkeypatch):
    monkeypatch.setenv("JUDGE_CACHE_MB", "1")
    in_use, own = store("in use", 1000), cached("s", "own", lambda _: None)
    descriptors = len(os.listdir("/proc/self/fd"))
    for number in range(100):
        store(str(number), 30_000)
        assert size_in_use() <= 1e6
    assert in_use.intact() and own.exists()
    assert len(os.listdir("/proc/self/fd")) <= descriptors


def test_trimming_removes_old_drafts_but_not_the_users_files(root, monkeypatch):
    monkeypatch.setenv("JUDGE_CACHE_MB", "0")
    folders = [root / "s" / f"{'0' * 32}.draft", root / "s/notes", root / "photos" / ("0" * 32)]
    for folder in folders:
        folder.mkdir(parents=True)
        aged(folder, 9)
    store("b")
    assert [folder.exists() for folder in folders] == [False, True, True]


def test_an_entry_stays_while_another_process_uses_it(monkeypatch):
    folder = store("a").folder
    monkeypatch.setenv("JUDGE_CACHE_MB", "0")
    script = (
        "from judge.files.cache import leased\n"
        "lease = leased('s', 'a', None); print(lease.folder, flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": Path(__file__).parents[2]}
    with subprocess.Popen([sys.executable, "-c", script], text=True, **pipes) as other:
        assert other.stdout.readline().strip() == str(folder)
        store("b")
        assert folder.exists()
        other.communicate("\n")
    store("c")
    assert not folder.exists()


def test_a_limit_that_is_no_number_is_named(monkeypatch):
    monkeypatch.setenv("JUDGE_CACHE_MB", "2GB")
    with pytest.raises(JudgeError, match="JUDGE_CACHE_MB must be a whole number"):
        store("a")
