import pytest

from judge.toolchain.build import compile_source
from judge.toolchain.nvcc import find_toolkit
from judge.toolchain.source import Source


@pytest.fixture
def build(tmp_path):
    def compile_text(text, name="solution.cu", architecture=80, **options):
        (tmp_path / name).write_text(f"{text}\n")
        return compile_source(Source.load(tmp_path / name), find_toolkit(), architecture, **options)

    return compile_text
