"""The rules of the design that docs/architecture.md states."""

import ast
import graphlib
import re
from unittest import mock

import pytest

import vspace as api
from tests.conftest import DATA, ROOT
from vspace.core import learner

TABLE = (ROOT / "docs/architecture.md").read_text().split("## ")[2]
LAYERS = [
    name
    for cell in re.findall(r"^\| (`.*?) \|", TABLE, re.M)
    for name in re.findall(r"`(\w+)", cell)
]
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        path.read_text()
    )
    for path in (ROOT / "vspace").rglob("*.py")
    if path.parent.name != "vspace" or not path.name.startswith("__")
}


def nodes(module, kind):
    return [node for node in ast.walk(module) if isinstance(node, kind)]


def imports(module):
    """The modules of ours that it imports, inside functions too."""
    names = [(n.module, alias.name) for n in nodes(module, ast.ImportFrom) for alias in n.names]
    found = (f"{of}.{name}" if f"{of}.{name}" in MODULES else of for of, name in names)
    return {name for name in found if name in MODULES}


def layer(name):
    return LAYERS.index(name.split(".")[1])


def test_imports_point_one_way():
    assert sorted(LAYERS) == sorted({name.split(".")[1] for name in MODULES})
    for name, module in MODULES.items():
        assert [other for other in imports(module) if layer(other) > layer(name)] == [], name


def test_there_is_no_import_cycle():
    graph = {name: imports(module) - {name} for name, module in MODULES.items()}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(MODULES)


def test_only_the_registry_imports_a_language():
    for name, module in MODULES.items():
        known = {other for other in imports(module) if other.startswith("vspace.languages.")}
        assert name.startswith("vspace.languages") or known <= {"vspace.languages.taxonomy"}, name


def test_state_has_one_owner():
    for name, module in MODULES.items():
        own = {n.attr for n in nodes(module, ast.Attribute) if ast.unparse(n.value) == "self"}
        own |= {n.name for n in nodes(module, ast.FunctionDef)}
        private = {n.attr for n in nodes(module, ast.Attribute) if re.match("_[a-z]", n.attr)}
        pythons_own = {
            "_replace",
            "_asdict",
            "_make",
            "_fields",
            "_field_defaults",
            "_getframe",
            "_exit",
        }
        assert private - own <= pythons_own, name


def test_library_errors_name_parameters_and_the_command_names_flags(vspace):
    with pytest.raises(api.InputError, match=r"^`ignore`: "):
        api.load("figure.arff", ignore=["colour"])
    assert vspace("train -t figure.arff --ignore `ignore`").refused("--ignore: ", "'`ignore`'")
    assert vspace("train -t rectangles.arff -c x").refused("with -c,", "--nominal 1.")


@pytest.mark.parametrize("name", ["figure", "figure4", "enjoysport", "rectangles"])
def test_the_code_that_people_read_is_the_code_that_runs(vspace, name):
    with mock.patch.object(learner, "specialized", wraps=learner.specialized) as textbook:
        trace = vspace(f"train -v -t {name}.arff").out
    assert trace == (DATA / f"{name}.trace").read_text()
    negatives = sum(not example.positive for example in api.load(f"{name}.arff").examples())
    assert textbook.call_count == negatives
