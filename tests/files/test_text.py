"""Text files as editors and spreadsheets save them."""

import zipfile
from pathlib import Path

import pytest

from judge import UsageError
from judge.classroom.intake.archives import unpack
from judge.classroom.intake.roster import read_roster
from judge.files.text import ambiguous_name, decode, read_text

CODE = "__global__ void add(float* x, int n) {\n  x[threadIdx.x] += n;\n}\n" * 30
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le"]
CHINESE = ["李玥", "王芳", "欧阳娜娜", "谢伟 李玥", "向量加法"]
WESTERN = ["José", "Zoë Müller", "François", "João Conceição", "été", "5 µs", "\u201cx\u201d"]


def files_with(words):
    return [f"id,name\ns1,{words}\n", f"title: {words}\n", f"// {words}\n{CODE}", CODE + words]


@pytest.mark.parametrize(
    ("words", "legacy"),
    [*((words, "gbk") for words in CHINESE), *((words, "cp1252") for words in WESTERN)],
)
def test_a_few_words_decide_the_encoding_of_a_short_or_long_file(words, legacy):
    for text in files_with(words):
        for encoding in (legacy, *UNICODE):
            assert decode(text.encode(encoding)) == text, encoding


@pytest.mark.parametrize("text", ["", "a", "BM,x\n", "~{ a+b- ~}\x1b[0m\f", "# coding: gbk\né"])
def test_utf8_is_never_taken_for_something_else(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize("name", ["谢伟", "李玥", "郑爽"])
def test_a_name_that_is_known_not_to_be_unicode_is_read_alone(name):
    assert decode(f"{name}_1/a.cu".encode("gbk"), unicode=False) == f"{name}_1/a.cu"


def test_only_names_that_can_be_read_two_ways_are_ambiguous():
    assert ambiguous_name("id,name\ns1,谢伟\n".encode("gbk")) == "谢伟"
    for name in ("José", "Conceição", "谢伟", "Иван", "Łódź", "Çağrı"):  # noqa: RUF001
        assert ambiguous_name(f"id,name\ns1,{name}\n".encode()) is None


@pytest.mark.parametrize("encoding", UNICODE)
def test_line_ends_and_padding_are_removed(tmp_path, encoding):
    (file := tmp_path / "a.cu").write_bytes("// é\r\nint a;\r\n\x1a\0\0".encode(encoding))
    assert read_text(file) == "// é\nint a;\n"


def test_a_binary_file_is_refused(tmp_path):
    (file := tmp_path / "a.cu").write_bytes(Path("/bin/sh").read_bytes()[:50_000])
    with pytest.raises(UsageError, match="not a text file"):
        read_text(file)


def test_chinese_names_in_a_gbk_zip_are_read(tmp_path):
    with zipfile.ZipFile(archive := tmp_path / "class.zip", "w") as opened:
        for placeholder in ("AAAA", "BBBB"):
            opened.writestr(f"{placeholder}/solution.cu", "")
    stored = archive.read_bytes().replace(b"AAAA", "李玥".encode("gbk"))
    archive.write_bytes(stored.replace(b"BBBB", "谢伟".encode("gbk")))
    unpack(archive, tmp_path / "out", 1000)
    assert {folder.name for folder in (tmp_path / "out").iterdir()} == {"李玥", "谢伟"}


def test_a_roster_that_can_be_read_two_ways_is_refused_with_the_cause(tmp_path):
    (roster := tmp_path / "roster.csv").write_bytes("id,name\ns1,谢伟\n".encode("gbk"))
    with pytest.raises(UsageError, match="GBK, with the name 谢伟"):
        read_roster(roster)
