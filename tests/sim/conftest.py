import pytest

from tests.sim.harness import Program


@pytest.fixture(scope="module")
def build_cuda():
    """`build_cuda(path or source text, gpu=None, on_gpu=False)` gives a `harness.Program`."""
    programs = {}

    def build(source, **options):
        key = source, repr(options)
        if key not in programs:
            programs[key] = Program(source, **options)
        return programs[key]

    yield build
    for program in programs.values():
        program.close()
