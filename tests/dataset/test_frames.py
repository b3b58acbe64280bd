import io

import pandas as pd
import pytest

import vspace
from tests.conftest import write
from vspace.dataset import Reading
from vspace.dataset.second_file import read_matching

TEXT = "No,sky,temp,play\n1,sunny,21.5,yes\n2,Sunny,,yes\n3,?,9,no\n4,rainy,8,\n"


@pytest.mark.parametrize("options", [{}, {"dtype": str}, {"dtype": object}])
def test_a_frame_reads_like_its_file(options):
    frame = pd.read_csv(io.StringIO(TEXT), **options)
    before = frame.copy()
    assert vspace.load(frame).to_arff() == vspace.load(write("data.csv", TEXT)).to_arff()
    assert frame.equals(before)


def test_types_declare_the_attributes():
    frame = pd.DataFrame(
        {
            "size": pd.Categorical(["big", None, "small"], ["small", "medium", "big"]),
            "legs": pd.array([4, pd.NA, 2], "Int64"),
            "mass": pd.Series([0.5, 2, float("nan")], dtype="float32").array,
            "tame": pd.array([True, True, None], "boolean"),
            "flag": [0, 1, 1],
            "tags": [["a"], ["a"], None],
            "born": pd.to_datetime(["2020-01-01", None, "2021-01-01"]),
            "kind": [1.0, 0.0, None],
        },
        index=["x", "x", "y"],
    )
    data = vspace.load(frame)
    assert [a.values or a.kind for a in data.attributes] == [
        *[("small", "medium", "big"), "integer", "real"],
        *[("True", "False"), ("0", "1"), ("['a']",)],
    ]
    assert [(e.instance, e.positive) for e in data.examples()] == [
        (("big", 4, 0.5, "True", "0", "['a']"), True),
        ((None, None, 2.0, "True", "1", "['a']"), False),
    ]
    assert "'born'" in data.notes[0]


def test_a_second_frame_is_matched_by_name():
    data = vspace.load("figure.arff")
    frame = pd.DataFrame({"shape": ["circle"], "color": pd.Categorical(["red"]), "size": ["BIG"]})
    pool = read_matching(frame, data.schema, data.positive, Reading(), needs_class=False)
    assert list(pool.instances()) == [("big", "red", "circle")]


@pytest.mark.parametrize(
    ("frame", "words"),
    [
        (pd.DataFrame({"x": [1.5, float("inf")], "y": [1, 0]}), "row 2: .*finite"),
        (pd.DataFrame({"x": ["a", "b"], "y": [1.5, 0]}), "'y' is numeric"),
        (pd.DataFrame({"x": [], "y": []}), "no rows"),
        (pd.DataFrame(), "no columns"),
        (pd.Series([1]), "Series"),
        ([["a", "yes"]], "list"),
    ],
)
def test_what_cannot_be_learned_from_is_refused(frame, words):
    with pytest.raises(vspace.InputError, match=words):
        vspace.load(frame)
