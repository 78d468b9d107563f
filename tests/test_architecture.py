import ast
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "judge"
# Each may import those after it.
LAYERS = [
    *("cli", "authoring", "classroom", "learning", "report", "profiling", "grading"),
    *("runner", "sim", "toolchain", "problem", "sandbox", "files", "result", "errors"),
]


def imported_modules(file):
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{file} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_run_one_way():
    backward = []
    for file in PACKAGE.glob("*/**/*.py"):
        own = LAYERS.index(file.relative_to(PACKAGE).parts[0])
        for module in imported_modules(file):
            package, _, rest = module.partition(".")
            layer = rest.partition(".")[0]
            if package == "judge" and layer not in ("", "__version__", *LAYERS[own:]):
                backward.append(f"{file.relative_to(PACKAGE)} imports {module}")
    assert not backward
