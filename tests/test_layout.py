import ast
from graphlib import TopologicalSorter
from pathlib import Path

import eigenfaces

PACKAGE = Path(eigenfaces.__file__).parent


def test_imports_go_one_way():
    """Even those that are made only inside a function, or only for type checking."""
    files = {
        ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts): path
        for path in PACKAGE.rglob("*.py")
    }
    imports = {
        module: {
            name
            for node in ast.walk(ast.parse(path.read_text("utf-8")))
            if isinstance(node, ast.ImportFrom)
            for name in (node.module, *(f"{node.module}.{each.name}" for each in node.names))
            if name in files
        }
        for module, path in files.items()
    }
    order = list(TopologicalSorter(imports).static_order())  # It refuses a circle.
    assert order.index("eigenfaces.kl") < order.index("eigenfaces.recogniser")
