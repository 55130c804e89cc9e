"""Imports point one way."""

import ast
from pathlib import Path

import byline

PACKAGE = Path(byline.__file__).parent
# Each may import only those on the lines above its own.
LAYERS = """
    errors storing progress
    posts caching
    text
    sources model
    suggestions
    bios headlines
    orders training
    writer
    evaluation insights batch
    server
    cli __init__
    __main__
"""


def test_no_module_imports_from_its_own_layer_or_a_higher_one():
    heights = {name: height for height, line in enumerate(LAYERS.splitlines()) for name in line.split()}
    upward = set()
    for path in PACKAGE.rglob("*.py"):
        own = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.partition(".")[0] == "byline":
                names = node.module.split(".")[1:2] or [each.name for each in node.names]
                upward |= {(path.name, name) for name in names if name != own and heights[name] >= heights[own]}
    assert upward == set()
