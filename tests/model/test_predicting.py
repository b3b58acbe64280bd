"""A model in an analyst's hands: files with identifiers, DataFrames and saved rules."""

import csv
import pickle

import pandas as pd
import pytest

import vspace as api
from tests.conftest import write
from vspace.sklearn import RuleClassifier, VersionSpaceClassifier

ROWS = [(color, weight) for color in ("red", "blue", "green") for weight in range(10, 40)]
FRUIT = pd.DataFrame(ROWS, columns=["color", "weight"])
RIPE = ((FRUIT.color == "red") & (FRUIT.weight > 25)).map({True: "yes", False: "no"}).rename("ripe")
LEARNERS = {"version space": api.Model.train, "rules": api.RuleModel.train}


@pytest.fixture(params=LEARNERS)
def model(request):
    return LEARNERS[request.param](api.load(FRUIT.assign(ripe=RIPE)))


@pytest.fixture
def fruit():
    return write("fruit.csv", FRUIT.assign(ripe=RIPE).to_csv(index=False))


def test_a_frame_is_matched_by_name(model):
    assert model.predict(FRUIT) == list(RIPE)
    assert model.predict(FRUIT[["weight", "color"]].assign(shop="a", ripe="?")) == list(RIPE)
    assert model.predict(FRUIT[:0]) == []
    with pytest.warns(UserWarning, match="'pink'"):
        assert model.predict(pd.DataFrame({"color": ["pink"], "weight": [30]})) == ["no"]
    with pytest.raises(api.InputError, match="'weight'"):
        model.predict(FRUIT[["color"]])


def test_one_instance_by_name_or_in_order(model):
    named = {"id": 7, "weight": 30, "Color": "red"}
    assert model.predict(named) == model.predict(["red", 30]) == "yes"
    assert model.predict(FRUIT[["weight", "color"]].iloc[20]) == "yes"
    assert model.predict({"color": float("nan"), "weight": 30}) == "no"
    assert model.predict({"color": pd.NA, "weight": None}) == "no"
    with pytest.raises(api.InputError, match="lacks 'color'"):
        model.predict({"colour": "red", "weight": 30})


def test_a_list_or_an_array_of_rows(model):
    for rows in (ROWS, FRUIT.to_numpy(), FRUIT[["weight", "color"]].to_dict("records")):
        assert model.predict(rows) == list(RIPE)


def test_a_version_space_takes_an_instance_by_name():
    space = api.VersionSpace(api.Conjunctions([api.Attribute(n, ("y", "n")) for n in "ab"]))
    space.learn_one({"b": "n", "a": "y"}, True)
    assert space.classify(["y", "n"]).verdict == "positive"
    assert space.classify(pd.Series({"b": "n", "a": "y"})).verdict == "positive"


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_frame_needs_no_loading(learner):
    frame = FRUIT.assign(ripe=RIPE)
    assert LEARNERS[learner](frame).predict(FRUIT) == list(RIPE)
    assert api.evaluate(frame) == api.evaluate(api.load(frame))
    assert [example.row for example in api.why("disjunction.arff").conflict] == [1, 2, 5]


def test_a_model_is_scored_on_labelled_rows(model, fruit):
    assert api.evaluate(model, fruit)["test"]["confusion"] == [[76, 0], [0, 14]]
    with pytest.raises(api.InputError, match="'weight' is nominal"):
        api.evaluate(model, api.load(fruit, nominal="weight"))


@pytest.mark.parametrize("kind", [VersionSpaceClassifier, RuleClassifier])
def test_an_estimator_is_saved(vspace, kind):
    with pytest.raises(api.InputError, match="after its fit"):
        api.save_model(kind(), "m.json")
    api.save_model(kind().fit(FRUIT.assign(empty=None), RIPE), "m.json")
    assert api.load_model("m.json").predict(FRUIT.assign(empty=None)) == list(RIPE)
    assert vspace("classify -l m.json red,30,? --format json").json[0]["class"] == "yes"


def test_classify_gives_the_rows_back(vspace):
    rows = [
        ["id", "shape", "size", "Color"],
        ["007", "circle", "big", "RED"],
        ["008", "square", "big", "red"],
        ["009", "square", "", "blue"],
    ]
    test = write("t.csv", "\n".join(map(",".join, rows)))
    for rule, disputed in (("unanimous", "undecided"), ("general", "positive")):
        lines = vspace("classify -t figure2.arff --format csv -T", test, "-C", rule).lines
        verdicts = ["verdict", "positive", disputed, "negative"]
        assert list(csv.reader(lines)) == [[*x, v] for x, v in zip(rows, verdicts, strict=True)]
    typed = vspace("classify -t figure2.arff --format csv big,?,square").lines
    assert typed[0] == "size,color,shape,verdict" and typed[1].endswith(",square,negative")


def test_the_verdict_of_several_classes_is_the_class(vspace):
    data, test = write("d.csv", "a,kind\np,x\nq,y\nr,z\n"), write("t.csv", "a\nq\nnew\n")
    lines = vspace("classify --format csv -t", data, "-T", test).lines
    assert lines == ["a,verdict", "q,y", "new,unclassified"]


@pytest.mark.parametrize("how", ["--prune", "--numeric weight"], ids=["pruned", "exact"])
def test_saved_rules_are_scored(vspace, fruit, how):
    test = write("t.csv", "weight,color,ripe\n30,red,yes\n12,red,yes\n30,blue,no\n")
    fresh = vspace("rules -d r.json -i -t", fruit, how, "-T", test).out.partition("on test data")[2]
    saved = vspace("rules -l r.json -i -T", test).out.partition("on test data")[2]
    # Like Weka, a model that was loaded does not know how common each class was.
    assert saved.splitlines() == [line for line in fresh.splitlines() if "elative" not in line]
    assert (
        vspace("rules -l r.json --format json -T", test).json["evaluation"]["test"]["correct"] == 2
    )
    assert vspace("classify -l r.json --format csv -T", test).lines[2] == "12,red,yes,no"
    assert vspace("rules -l r.json -t", test).refused("-T FILE")


def test_a_version_space_is_not_rules(vspace):
    vspace("train -t figure.arff -d m.json")
    assert vspace("rules -l m.json -T figure.arff").refused("vspace train")


def test_why_takes_a_dataset():
    found = api.why(api.load("disjunction.arff"))
    assert [example.row for example in found.conflict] == [1, 2, 5]


def test_why_points_real_data_to_pruned_rules(vspace):
    either = ((FRUIT.color == "red") ^ (FRUIT.weight % 2 == 0)).map({True: "yes", False: "no"})
    out = vspace("why -t", write("d.csv", FRUIT.assign(c=either).to_csv(index=False))).out
    assert "rules --prune" in out and "unbiased" not in out and "--tolerate" not in out
    assert "more (JSON lists all)" in out


def test_boundaries_show_as_the_trace_writes_them():
    space = api.Model.train(api.load("figure2.arff")).space
    assert (repr(space.S), repr(space.G)) == ("[[?,red,circle]]", "[[?,red,?], [?,?,circle]]")
    assert pickle.loads(pickle.dumps(space.G)) == tuple(space.G)
    space.learn_one(("big", "red", "square"), False)
    assert repr(space.G) == "[[?,?,circle]]"
