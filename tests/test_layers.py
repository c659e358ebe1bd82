import ast
from pathlib import Path

import synthgen

ROOT = Path(synthgen.__file__).parent
LAYERS = ["cli", "api", "evaluation", "engine", "recipe", "strategies", "formats", "imaging"]


def depth(name):
    return LAYERS.index(name) if name in LAYERS else len(LAYERS)


def test_imports_go_one_way():
    upward = [
        f"{path.relative_to(ROOT)} imports {node.module}"
        for path in ROOT.rglob("*.py")
        if path.parent != ROOT or not path.name.startswith("__")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("synthgen.")
        if depth(node.module.split(".")[1]) < depth(path.relative_to(ROOT).parts[0])
    ]
    assert upward == []
