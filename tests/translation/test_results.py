import dataclasses
import io
import json
import re
from pathlib import Path

from judge.grading.compile.musa import in_musa_names
from judge.i18n import CHINESE, speaking
from judge.report.terminal import show_result
from judge.result import Kind, Result, error
from judge.translation.findings import translated
from tests.support import submit

ROOT = Path(__file__).parents[2]


def shown(result):
    with speaking(CHINESE):
        show_result(result, page := io.StringIO())
    return page.getvalue()


def test_a_result_is_made_in_english_and_shown_in_chinese():
    file = ROOT / "solutions/vector_add/memory_error/no_bounds_check.cu"
    english = submit("vector_add", file, device="sim")
    with speaking(CHINESE):
        result = submit("vector_add", file, device="sim")
    assert dataclasses.replace(result, seconds=english.seconds).to_json() == english.to_json()
    text = shown(Result.from_dict(json.loads(result.to_json())))
    assert text.startswith("vector_add: 内存错误")
    assert re.search(r"线程 \d+（线程块 0）读取了 [AB]\[\d+\]，但", text)
    assert "请用 `if (i < n)`" in text


def test_a_result_of_an_old_release_keeps_its_own_words():
    stored = json.loads((ROOT / "tests/releases/0.1.0/results/race.json").read_text())
    text = shown(Result.from_dict(stored))
    assert "数据竞争" in text
    assert stored["findings"][0]["message"] in text


def test_a_musa_finding_keeps_musas_names():
    finding = error(Kind.LEAK, "every_call")
    with speaking(CHINESE):
        assert translated(finding).advice == "每个 cudaMalloc 都要有对应的 cudaFree。"
        assert (
            translated(in_musa_names(finding)).advice == "每个 musaMalloc 都要有对应的 musaFree。"
        )


def test_advice_that_was_withdrawn_does_not_return_in_chinese():
    with speaking(CHINESE):
        finding = translated(dataclasses.replace(error(Kind.LEAK, "every_call"), advice=None))
    assert (finding.advice, "释放" in finding.message) == (None, True)


def test_a_problems_own_message_is_translated():
    advice = "When the maximum rises from old to new, multiply both by exp(old - new)."
    finding = error(Kind.CAUSE, "known_mistake", message="Not listed", advice=advice)
    with speaking(CHINESE):
        assert translated(finding, "attention").advice.startswith("最大值从 old 增大到 new")
