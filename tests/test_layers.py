"""Imports point down the layers, and nothing loads before it is asked for."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest

from tools.notebooks import ROOT

# Top first. A part may import itself and the parts of lower lines.
LAYERS = [
    {"report"},
    {"reading"},
    {"widgets", "exercises", "clips"},
    {"plots"},
    {"analyses"},
    {"pca"},
    {"solvers"},
    {"tables"},
    {"numerics"},
    {
        "steps",
        "prepare",
        "display",
        "names",
        "palette",
        "progress",
        "wording",
        "datasets",
    },
]
DEPTH = {part: depth for depth, parts in enumerate(LAYERS) for part in parts}
SOURCES = [
    path.relative_to(ROOT)
    for path in sorted((ROOT / "pca_helpers").rglob("*.py*"))
    if path.suffix in (".py", ".pyi")
    and path.with_suffix("").parts[-2:] != ("pca_helpers", "__init__")
]


def imported_names(source, package):
    """The full name of all that the source imports, anywhere in it."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{base}.{alias.name}" for alias in node.names)


def imported_parts(source, package):
    for top, *rest in (name.split(".") for name in imported_names(source, package)):
        if top == "pca_helpers":
            yield rest[0] if rest else top


def forbidden_imports(source, package, part):
    return {
        other
        for other in imported_parts(source, package)
        if other != part and DEPTH.get(other, -1) <= DEPTH.get(part, len(LAYERS))
    }


def test_imports_point_down():
    faults = []
    for path in SOURCES:
        part = path.with_suffix("").parts[1]
        if part not in DEPTH:
            faults.append(f"{path} is in no layer: add it to LAYERS")
        source = (ROOT / path).read_text(encoding="utf-8")
        for other in forbidden_imports(source, ".".join(path.parent.parts), part):
            faults.append(f"{path} imports {other}, which is not below it")
    assert faults == []


def test_no_modules_import_each_other_in_a_circle():
    paths = {
        ".".join(path.with_suffix("").parts).removesuffix(".__init__"): path
        for path in SOURCES
    }
    imports = TopologicalSorter()
    for module, path in paths.items():
        source = (ROOT / path).read_text(encoding="utf-8")
        for name in imported_names(source, ".".join(path.parent.parts)):
            imports.add(module, name if name in paths else name.rpartition(".")[0])
    assert set(imports.static_order()) >= {"pca_helpers.pca", "pca_helpers.steps"}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("from ..steps import center\nfrom . import svd\nimport numpy", set()),
        ("from ..pca import PCA", {"pca"}),
        ("def f():\n    from .. import plots", {"plots"}),
        ("import pca_helpers.report.cli", {"report"}),
        ("from pca_helpers import PCA", {"PCA"}),
        ("import pca_helpers as ph", {"pca_helpers"}),
        ("from ..analyses.results import Result", {"analyses"}),
    ],
)
def test_an_import_upwards_is_found(source, expected):
    assert forbidden_imports(source, "pca_helpers.solvers", "solvers") == expected


@pytest.mark.parametrize(
    ("statement", "unwanted"),
    [
        ("import pca_helpers", "numpy pandas matplotlib sklearn scipy"),
        ("from pca_helpers import steps", "pandas matplotlib sklearn"),
        ("from pca_helpers import datasets", "matplotlib sklearn"),
        ("from pca_helpers import PCA", "matplotlib dask jinja2"),
        ("from pca_helpers.widgets import turn_line", "matplotlib"),
        # One thread makes these while another imports Matplotlib to draw.
        (
            "import pca_helpers as ph\n"
            "iris = ph.datasets.load_iris()\n"
            "report = ph.analyze(iris.data.assign(kind=iris.labels))\n"
            "report._advice, report._explorer, report.model",
            "matplotlib",
        ),
    ],
)
def test_nothing_loads_unasked(statement, unwanted):
    program = f"{statement}\nimport sys\nprint(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert set(loaded.split()) & set(unwanted.split()) == set()
