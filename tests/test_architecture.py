import ast
import graphlib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# Each may import those after it.
LAYERS = [
    *("cli", "course", "web", "classroom", "learning", "jobs", "report", "authoring"),
    *("translation", "programs", "profiling"),
    *("grading", "runner", "sim", "toolchain", "problem", "sandbox", "files", "result"),
    *("i18n", "errors"),
]


def import_graph(root):
    """For each module, the project's modules that it imports anywhere, even only for types."""
    files = {
        ".".join(file.relative_to(root).with_suffix("").parts).removesuffix(".__init__"): file
        for file in root.glob("judge/**/*.py")
    }
    graph = {}
    for module, file in files.items():
        graph[module] = set()
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import):
                graph[module] |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{file} has a relative import"
                named = (f"{node.module}.{alias.name}" for alias in node.names)
                graph[module] |= {name if name in files else node.module for name in named}
        # `judge` itself holds the version, and loads the public names only when they are used.
        graph[module] &= files.keys() - {"judge"}
    return graph


def check_for_circles(graph):
    graphlib.TopologicalSorter(graph).prepare()


def test_packages_import_only_those_below_them():
    def layer(module):
        return LAYERS.index(module.split(".")[1])

    graph = import_graph(ROOT)
    inside = graph.keys() - {"judge", "judge.__main__"}
    assert not [(m, other) for m in inside for other in graph[m] if layer(other) < layer(m)]


def test_no_imports_form_a_circle():
    check_for_circles(import_graph(ROOT))


def test_a_circle_inside_a_package_would_be_found(tmp_path):
    (package := tmp_path / "judge/grading").mkdir(parents=True)
    (package / "a.py").write_text("from judge.grading import b")
    (package / "b.py").write_text("def late():\n    from judge.grading.a import name")
    with pytest.raises(graphlib.CycleError):
        check_for_circles(import_graph(tmp_path))
