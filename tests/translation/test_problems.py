import io
import shutil

import polib
import pytest
from click.testing import CliRunner
from rich.cells import cell_len

from judge.authoring.scaffold import new_problem
from judge.classroom.handout.problem_copy import format_files
from judge.cli import judge
from judge.course.judging.tickets import problem_files
from judge.i18n import CHINESE, speaking
from judge.problem.catalogue import built_in_root, find_problem
from judge.problem.loading import load_problem
from judge.report.statement import statement
from judge.report.terminal import show_markdown
from judge.toolchain.port import port_prose
from judge.translation.markdown import paragraphs, translate_markdown
from judge.translation.problem_texts import texts_in

MARKDOWN = """\
# Title

One paragraph
on two lines.

- 1 <= rows <= 10
- An item
  that goes on

| Tier | How |
|---|---|
| pass | With `a \\| b` |

$$
x \\text{ and } y
$$

```text
a diagram
```

```
an example
```

![A caption](a.svg)
"""


def in_chinese(folder, language="cuda"):
    with speaking(CHINESE):
        return statement(load_problem(folder), language)


def translate(folder, *options):
    return CliRunner().invoke(judge, ["translate", str(folder), *options])


def fill(folder):
    file = polib.pofile(folder / "zh_CN.po")
    for entry in file:
        entry.msgstr = f"译文：{entry.msgid}"
    file.save()


@pytest.fixture
def own(tmp_path):
    """An instructor's problem, translated."""
    folder = new_problem("row_max", tmp_path / "course")
    assert "missing: " in translate(folder).stdout
    fill(folder)
    return folder


def test_markdown_is_translated_by_paragraph():
    assert paragraphs(MARKDOWN) == [
        *("Title", "One paragraph on two lines.", "An item that goes on"),
        *("Tier", "How", "With `a | b`", "a diagram\n", "A caption"),
    ]
    assert translate_markdown(MARKDOWN, str) == MARKDOWN
    loud = translate_markdown(MARKDOWN, str.upper)
    for part in ("- AN ITEM THAT", "| pass | WITH `A \\| B` |", "A DIAGRAM\n```", "an example"):
        assert part in loud


def test_a_changed_sentence_falls_back_and_is_listed_but_new_line_breaks_are_not(own):
    spec = own / "spec.md"
    sentence = paragraphs(spec.read_text())[1]
    first_word = sentence.split()[0]
    spec.write_text(spec.read_text().replace(f"\n\n{first_word} ", f"\n\n{first_word}\n", 1))
    assert translate(own, "--check").exit_code == 0
    assert f"译文：{sentence}" in in_chinese(own)

    spec.write_text(spec.read_text().replace(f"\n\n{first_word}\n", "\n\nQuickly\n", 1))
    listed = translate(own)
    assert listed.exit_code == 1
    assert "missing: Quickly" in listed.stdout
    assert f"outdated, because the English is gone: {first_word}" in listed.stdout
    assert "\n\nQuickly\n" in in_chinese(own)


def test_a_fuzzy_translation_is_listed_and_not_shown(own):
    file = polib.pofile(own / "zh_CN.po")
    file[0].flags.append("fuzzy")
    file.save()
    assert "marked fuzzy" in translate(own).stdout
    assert not in_chinese(own).startswith("# 译文")


def test_a_file_may_have_a_bom_and_crlf(own):
    po = own / "zh_CN.po"
    po.write_bytes(b"\xef\xbb\xbf" + po.read_bytes().replace(b"\n", b"\r\n"))
    assert translate(own, "--check").exit_code == 0
    assert in_chinese(own).startswith("# 译文")


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda text: f'{text}\nmsgid "a"\nmsgstr "b\n'.encode(), "in plain quotes"),
        (lambda text: f'{text}\nmsgid "a"\nmsgstr "b"c"\n'.encode(), "unescaped double quote"),
        (lambda text: f'msgstr "a"\n{text}'.encode(), "line 1"),
        (lambda text: text.encode("gbk"), "Save it as UTF-8"),
    ],
)
def test_a_damaged_file_is_reported_and_the_reader_gets_english(own, capsys, damage, said):
    po = own / "zh_CN.po"
    po.write_bytes(damaged := damage(po.read_text()))
    done = translate(own)
    assert (done.exit_code, po.read_bytes()) == (2, damaged)
    assert str(po) in done.stderr
    assert said in done.stderr
    assert "译文" not in in_chinese(own)
    assert said in capsys.readouterr().err


def test_an_f_string_is_recognised_with_the_words_that_fill_it(own):
    with (own / "reference.py").open("a") as file:
        file.write('\n\ndef said(up, n):\n    way = "from" if up else "to"\n')
        file.write('    return f"It copies {n} bytes {way} the host."\n')
    translate(own)
    file = polib.pofile(own / "zh_CN.po")
    file.find("It copies {n} bytes {way} the host.").msgstr = "它{way}主机拷贝了{n}字节。"
    file.find("from").msgstr = "从"
    file.save()
    with speaking(CHINESE):
        said = texts_in(own).message("It copies 12 bytes from the host.")
    assert said == "它从主机拷贝了 12 字节。"


def test_a_translation_is_handed_out_but_regrades_nobody(own):
    translated = load_problem(own)
    files = problem_files(translated)
    assert "zh_CN.po" in format_files(translated)
    (own / "zh_CN.po").unlink()
    assert (load_problem(own).digest, problem_files(translated)) == (translated.digest, files)


def test_an_old_workspace_gets_the_installed_translation_in_musas_names_too(tmp_path):
    copy = tmp_path / "vector_add"
    original = built_in_root() / "problems/vector_add"
    shutil.copytree(original, copy, ignore=shutil.ignore_patterns("*.po"))
    text = in_chinese(copy, "musa")
    assert text.startswith("# 向量加法")
    assert "不需要 `musaMalloc`" in text
    assert "## 规则" in text
    assert port_prose("调用cudaFree释放") == "调用musaFree释放"


def test_chinese_fills_the_lines_of_a_terminal(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setenv("COLUMNS", "60")
    monkeypatch.setenv("NO_COLOR", "1")
    with speaking(CHINESE):
        show_markdown(statement(find_problem("vector_add")), shown := Terminal())
    paragraph = shown.getvalue().partition("速度取决于")[2].partition("\n\n")[0]
    lines = [line.rstrip(" ") for line in paragraph.split("\n")]
    assert len(lines) > 3
    assert all(50 <= cell_len(line) <= 60 and line[0] not in "，。" for line in lines[1:-1])
    assert "\x1f" not in shown.getvalue()
