import pytest

from judge.i18n import CHINESE, _, ngettext, recorded, reworded, speaking
from judge.translation.units import Unit, malformed
from tools.messages import sheets


def test_every_text_of_the_judge_is_translated():
    faults = [fault for sheet in sheets(CHINESE) for fault in sheet.faults()]
    assert not faults, "\n".join(["Run python -m tools.messages, and translate:", *faults[:40]])


@pytest.mark.parametrize(
    ("english", "wrong", "right"),
    [
        ("{count:,} {count:byte|bytes}", "{count} 字节", "{count:,} 字节"),
        ("Made {path}.", "已创建 {path。", "已创建 {path}。"),
        ("Write `C`.", "写入 C。", "写入 `C`。"),
        ("Up to 1024 threads, in 2D.", "最多 10240 个线程。", "二维，最多 1024 个线程。"),
        ("<b>Late</b>", "<b>迟交", "<b>迟交</b>"),
        ("One step.", "- 一步。", "一步。"),
    ],
)
def test_a_malformed_translation_is_found(english, wrong, right):
    unit = Unit(english, "", has_placeholders="{" in english)
    assert malformed(unit, wrong)
    assert not malformed(unit, right)


def test_a_space_stands_only_beside_latin_letters():
    with speaking(CHINESE):
        assert _("{others} and {last}", others="共享内存", last="CUB") == "共享内存和 CUB"
        assert ngettext("{count} day", "{count} days", 1) == "1 天"


def test_a_stored_text_is_english_until_it_is_shown():
    with speaking(CHINESE):
        stored = recorded("Regrade request about {problem} answered", problem="relu")
        assert stored == "Regrade request about relu answered"
        assert reworded(stored) == "已回复关于 relu 的复核申请"
        assert reworded("What a person typed") == "What a person typed"
