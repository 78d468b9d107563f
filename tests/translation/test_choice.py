import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from judge.cli import judge
from judge.i18n.choice import from_environment

VARIABLES = ("JUDGE_LANG", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")


@pytest.mark.parametrize(
    ("variables", "language"),
    [
        *(({"JUDGE_LANG": n}, "zh_CN") for n in ("zh_CN", "zh", "zh-Hans", "zh_CN.UTF-8", "zh_SG")),
        ({}, "en"),
        ({"LANG": "zh_CN.UTF-8"}, "zh_CN"),
        ({"LANG": "zh_TW.UTF-8"}, "en"),
        ({"LANG": "fr_FR.UTF-8", "LANGUAGE": "fr:zh_CN:en"}, "zh_CN"),
        ({"LANG": "zh_CN.UTF-8", "LC_MESSAGES": "en_US.UTF-8"}, "en"),
        ({"LANGUAGE": "zh_CN", "LC_ALL": "C"}, "en"),
        ({"LC_ALL": "zh_CN.UTF-8", "JUDGE_LANG": "en"}, "en"),
        ({"LC_ALL": "zh_CN.UTF-8", "JUDGE_LANG": ""}, "zh_CN"),
    ],
)
def test_the_language_comes_from_judge_lang_or_else_the_locale(monkeypatch, variables, language):
    for name in VARIABLES:
        monkeypatch.delenv(name, raising=False)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert from_environment() == language


def run(*arguments, language="zh"):
    return CliRunner().invoke(judge, arguments, env={"JUDGE_LANG": language})


def test_an_unknown_language_is_refused():
    done = run("list", language="klingon")
    assert done.exit_code == 2
    assert "JUDGE_LANG is 'klingon'" in done.stderr


def test_json_and_the_instructors_commands_stay_english():
    assert "入门" in run("list").stdout
    assert run("list", "--json").stdout == run("list", "--json", language="en").stdout
    assert "没有题目 nonesuch" in run("show", "nonesuch").stderr
    assert "There is no problem nonesuch" in run("verify", "nonesuch").stderr
    assert "显示题面" in run("--help").stdout
    assert "只检查解法的答案" in run("test", "--help").stdout


def test_english_loads_no_catalogue():
    script = (
        "import sys; from judge.cli import judge; "
        "judge(['show', 'relu'], standalone_mode=False); sys.exit('polib' in sys.modules)"
    )
    for language, loaded in (("en", 0), ("zh", 1)):
        environment = {**os.environ, "JUDGE_LANG": language}
        done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True)
        assert (done.returncode, done.stderr) == (loaded, b"")
