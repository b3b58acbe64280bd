import itertools
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils.estimator_checks import (
    check_dataframe_column_names_consistency,
    estimator_checks_generator,
)

import vspace as api
from tests.conftest import DATA
from vspace.sklearn import RuleClassifier, VersionSpaceClassifier

pytestmark = pytest.mark.filterwarnings("ignore:no hypothesis fits")

BOTH = [VersionSpaceClassifier(), RuleClassifier()]
NAMES = ["size", "color", "shape"]
ROWS = [
    list(x)
    for x in itertools.product(
        ["small", "big"], ["red", "blue", "green"], ["round", "flat", "long"]
    )
] * 3
LABELS = ["yes" if x[:2] == ["big", "red"] else "no" for x in ROWS]
FOLDS = StratifiedKFold(3, shuffle=True, random_state=1)
FORMS = {
    "list": lambda rows: rows,
    "strings": np.array,
    "objects": lambda rows: np.array(rows, dtype=object),
    "frame": lambda rows: pd.DataFrame(rows, columns=NAMES),
    "categories": lambda rows: pd.DataFrame(rows, columns=NAMES).astype("category"),
}


@pytest.mark.parametrize("estimator", BOTH, ids=repr)
def test_scikit_learns_own_checks(estimator, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")  # Without it, one check skips.
    checks = list(estimator_checks_generator(estimator))
    assert len(checks) > 40
    for fresh, check in checks:
        check(fresh)
    check_dataframe_column_names_consistency(repr(estimator), estimator)


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
@pytest.mark.parametrize("estimator", BOTH, ids=repr)
def test_string_columns(estimator, form):
    scores = cross_val_score(make_pipeline(estimator), form(ROWS), LABELS, cv=FOLDS)
    assert scores.tolist() == [1, 1, 1]
    fitted = pickle.loads(pickle.dumps(clone(estimator).fit(form(ROWS), LABELS)))
    unseen = [["big", "red", "starry"], ["big", "mauve", "flat"], ["?", "red", "flat"]]
    assert fitted.predict(form(unseen)).tolist() == ["yes", "no", "no"]


@pytest.mark.parametrize("step", [SimpleImputer(strategy="most_frequent"), OneHotEncoder()])
@pytest.mark.parametrize("estimator", BOTH, ids=repr)
def test_after_other_steps(estimator, step):
    pipeline, X = make_pipeline(step, estimator), FORMS["frame"](ROWS)
    assert cross_val_score(pipeline, X, LABELS, cv=FOLDS).tolist() == [1, 1, 1]


def test_votes_are_those_of_the_book():
    data = api.load(DATA / "enjoysport.arff")
    X, y = list(data.instances()), list(data.labels())
    unseen = [
        ["Sunny", "Warm", "Normal", "Strong", "Cool", "Change"],
        ["Rainy", "Cold", "Normal", "Light", "Warm", "Same"],
        ["Sunny", "Warm", "Normal", "Light", "Warm", "Same"],
        ["Sunny", "Cold", "Normal", "Strong", "Warm", "Same"],
    ]
    fitted = VersionSpaceClassifier().fit(X, y)
    assert fitted.classes_.tolist() == ["No", "Yes"]
    assert fitted.predict_proba(unseen)[:, 1].tolist() == [1, 0, 3 / 6, 2 / 6]
    general = VersionSpaceClassifier(rule="general").fit(X, y)
    assert general.predict(unseen).tolist() == ["Yes", "No", "Yes", "Yes"]


def test_a_collapse_is_told_and_a_search_finds_the_remedy():
    noisy = ["yes", *LABELS[1:]]
    with pytest.warns(UserWarning, match="no hypothesis fits the class 'yes'.*`tolerate`"):
        assert set(VersionSpaceClassifier().fit(ROWS, noisy).predict(ROWS)) == {"no"}
    search = GridSearchCV(VersionSpaceClassifier(), {"tolerate": [None, 1]}, cv=FOLDS)
    assert search.fit(ROWS, noisy).predict(ROWS).tolist() == LABELS


def test_columns_keep_their_kinds():
    frame = pd.DataFrame(
        {
            "age": pd.array([*range(20, 79), None], dtype="Int64"),
            "ward": pd.Categorical([1, 2, 3] * 19 + [1, 2, None]),
            "class": ["a", None] * 30,
        }
    )
    y = pd.Series([int(k >= 30 and k % 3 == 1) for k in range(60)], name="ill")
    fitted = RuleClassifier().fit(frame, y)
    assert (
        str(fitted.model_).splitlines()[0]
        == "if age >= 50 and ward=2 then ill is 1 (10 rows, 0 errors)"
    )
    mixed = RuleClassifier().fit([[k, "p"] for k in range(40)], [k > 24 for k in range(40)])
    assert mixed.predict([[7, "p"], [100, "q"]]).tolist() == [False, True]


@pytest.mark.parametrize("estimator", BOTH, ids=repr)
def test_a_fold_may_lack_values(estimator):
    X = [[color, None] for color in ["red", "pink", "blue", "green"] * 9]
    taxonomy = {"x0": {"warm": ["red", "pink", "orange"]}}
    fitted = clone(estimator).set_params(taxonomy=taxonomy).fit(X, [1, 1, 0, 0] * 9)
    assert fitted.predict([["orange", "new"], ["blue", "new"]]).tolist() == [1, 0]


def test_bad_input():
    with pytest.raises(ValueError, match="finite numbers"):
        RuleClassifier().fit([[2.5], [np.inf]], [0, 1])
    with pytest.raises(ValueError, match="one of two classes"):
        VersionSpaceClassifier(positive="maybe").fit(ROWS, LABELS)
    with pytest.raises(ValueError, match="no language 'set'"):
        RuleClassifier("set").fit(ROWS, LABELS)


def test_the_command_line_needs_neither_library():
    script = """
import sys
sys.modules.update(dict.fromkeys(["sklearn", "pandas", "numpy"]))  # Importing them now fails.
from vspace.cli.main import run
assert run("rules --prune -t enjoysport.arff -x 2 -d m.json".split()) == 0
assert run("classify -l m.json -T enjoysport.arff".split()) == 0
import vspace.sklearn
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert 'pip install ".[sklearn]"' in done.stderr.splitlines()[-1]


@pytest.mark.parametrize("kind", [RuleClassifier, VersionSpaceClassifier])
def test_a_flag_is_the_same_as_a_number_or_a_bool(kind):
    X = pd.DataFrame({"flag": [0, 1] * 50})
    assert kind().fit(X, X.flag).score(X.astype(bool), X.flag) == 1
    assert kind().fit(X.astype(bool), X.flag).score(X, X.flag) == 1
