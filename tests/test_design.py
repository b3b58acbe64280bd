"""The tests of the design that docs/architecture.md states."""

import ast
import re
from unittest import mock

import arff
import pytest

import vspace as api
from tests.conftest import DATA, ROOT
from vspace.core import learner

LAYERS = re.findall(r"^\| `(\w+)/`", (ROOT / "docs/architecture.md").read_text(), re.M)
MODULES = {
    path.relative_to(ROOT / "vspace"): ast.parse(path.read_text())
    for path in (ROOT / "vspace").glob("*/**/*.py")
}


def nodes(module, kind):
    return [node for node in ast.walk(module) if isinstance(node, kind)]


def imports(module):
    return [n.module for n in nodes(module, ast.ImportFrom) if n.module.startswith("vspace.")]


def test_imports_point_one_way():
    assert sorted(LAYERS) == sorted({path.parts[0] for path in MODULES})
    for path, module in MODULES.items():
        allowed = LAYERS[: LAYERS.index(path.parts[0]) + 1]
        assert [name for name in imports(module) if name.split(".")[1] not in allowed] == [], path


def test_only_the_registry_knows_the_languages():
    for path, module in MODULES.items():
        known = {name for name in imports(module) if name.startswith("vspace.languages.")}
        assert path.parts[0] == "languages" or known <= {"vspace.languages.taxonomy"}, path


def test_state_has_one_owner():
    for path, module in MODULES.items():
        own = {n.attr for n in nodes(module, ast.Attribute) if ast.unparse(n.value) == "self"}
        own |= {n.name for n in nodes(module, ast.FunctionDef)}
        private = {n.attr for n in nodes(module, ast.Attribute) if re.match("_[a-z]", n.attr)}
        assert private - own <= {"_replace", "_asdict", "_fields"}, path


def test_library_errors_name_parameters_and_the_command_names_flags(vspace):
    with pytest.raises(api.InputError, match=r"^`ignore`: "):
        api.load("figure.arff", ignore=["colour"])
    assert vspace("train -t figure.arff --ignore `ignore`").refused("--ignore: ", "'`ignore`'")
    assert vspace("train -t rectangles.arff -c x").refused("with -c,", "--nominal 1.")


@pytest.mark.parametrize("name", ["figure", "figure4", "enjoysport", "rectangles"])
def test_the_code_that_people_read_is_the_code_that_runs(vspace, name):
    with (
        mock.patch.object(learner, "specialized", wraps=learner.specialized) as textbook,
        mock.patch.object(arff, "load", wraps=arff.load) as liac,
    ):
        trace = vspace(f"train -v -t {name}.arff").out
    assert trace == (DATA / f"{name}.trace").read_text()
    negatives = sum(not example.positive for example in api.load(f"{name}.arff").examples())
    assert (textbook.call_count, liac.call_count) == (negatives, 1)
