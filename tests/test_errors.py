"""Errors have fields, and a message is worded once."""

import pickle

import pytest

import vspace as api
from tests.conftest import write
from vspace.errors import error_at, naming_flags, option

FLAGS = {"header": ["--header", "--no-header"], "nominal": ["--nominal"], "values": ["--values"]}
OPTIONS = {
    "name": (["nominal"], "`nominal`", "--nominal"),
    "on": (["header", True], "`header=True`", "--header"),
    "off": (["header", False], "`header=False`", "--no-header"),
    "list": (["nominal", [1, 3]], "`nominal=[1, 3]`", "--nominal 1,3"),
    "names": (["nominal", ["a b"]], "`nominal=['a b']`", "--nominal 'a b'"),
    "dict": (["values", {"a": ["x", "y"]}], "`values={'a': ['x', 'y']}`", "--values a=x,y"),
}


@pytest.mark.parametrize(("given", "in_python", "typed"), OPTIONS.values(), ids=OPTIONS)
def test_an_option_is_named_as_its_user_writes_it(given, in_python, typed):
    with naming_flags(FLAGS):
        assert option(*given) == typed
    assert option(*given) == in_python


def test_an_error_says_where():
    with pytest.raises(api.InputError) as caught:
        api.load(write("d.csv", 'a,c\nx,yes\n"y,no\n'))
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert (error.source, error.line) == ("d.csv", 3)
        assert str(error) == f"d.csv, line 3: {error.problem}"


def test_a_place_is_added_to_an_error_that_had_none():
    assert str(error_at("f", None, api.InputError("bad.", line=2))) == "f, line 2: bad."


def test_a_users_text_is_never_rewritten(vspace):
    data = write("d.csv", "a,c\nx,yes\ny,no\n")
    assert vspace("classify -t", data, ["z `ignore` z"]).refused("'z `ignore` z'")
