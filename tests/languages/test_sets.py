"""--language sets, in what the invariants do not reach: the command, files and notation."""

import json
import random
import tracemalloc
from pathlib import Path

import pytest

import vspace as api
from tests.conftest import weka_sample, workload, write
from vspace.languages.sets import Sets
from vspace.text import taken_apart


def test_the_disjunction_has_an_answer(vspace):
    data = "-t disjunction.arff --language sets"
    assert vspace("train -v --no-trace", data).lines == [
        "S = [[small|big,red,circle]]",
        "G = [[small|big,red|green,square|circle]]",
    ]
    counts = vspace("count --format json", data).json
    assert (counts["semantic_hypotheses"], counts["version_space"]) == (1 + 7**3, 4)
    assert vspace("list --boundary S --format json", data).json == [
        {"size": "small|big", "color": "red", "shape": "circle"}
    ]
    (answer,) = vspace("classify medium,red,circle --format json", data).json
    assert "size is medium (not small or big)" in answer["reason"]


def test_a_count_too_large_to_list(vspace):
    """One positive and no negative: each other value is in or out."""
    header = Path(weka_sample("soybean.arff")).read_text().split("@DATA")[0]
    attributes = api.load(write("d.arff", header + "@data\n"), positive="charcoal-rot").attributes
    space = api.VersionSpace(Sets(attributes))
    space.learn_one([a.values[0] for a in attributes], True)
    assert space.count() == 2 ** sum(len(a.values) - 1 for a in attributes)
    assert space.query()[1:] == (space.count() // 2, space.count(), True)


@pytest.mark.parametrize("prune", [True, False], ids=["pruned", "exact"])
def test_rules_hold_no_cell_for_each_row_and_value(prune):
    data = api.load(workload("many_values", 300))
    cells = len(data) * sum(len(a.values) for a in data.attributes)
    tracemalloc.start()
    try:
        api.RuleModel.train(data, "sets", limits=api.Limits(max_seconds=0.1), prune=prune)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 4 * cells  # A pointer for each cell would take 8 bytes.


def test_too_many_values_are_refused():
    values = tuple(map(str, range(8000)))
    space = api.VersionSpace(Sets([api.Attribute("code", values)]))
    space.learn_many(api.Example((value,), value == "0") for value in values)
    with pytest.raises(api.LimitError, match="'code', which has 8,000 values"):
        space.count()


def test_values_that_look_like_notation():
    values = ("a|b", "a", "b", "?", "#", "x, y", "it's|", "{")
    language = Sets([api.Attribute("v", values)])
    assert language.show(language.generalize(None, ("a|b",))[0]) == "['a|b']"
    for h in language.hypotheses():
        assert language.parse(taken_apart(language.show(h))) == h
        assert language.from_json(language.to_json(h)) == h


def test_any_order_and_the_whole_set_read_back():
    language = Sets(api.load("figure.arff").attributes)
    for text in ("[big | Small,red|green|blue,?]", "⟨{small, big}, ?, ?⟩"):
        assert language.show(language.parse(taken_apart(text))) == "[small|big,?,?]"


def test_a_value_new_to_a_test_file_satisfies_only_the_question_mark(vspace):
    write("d.csv", "a,b,c\np,x,yes\nq,y,yes\nr,x,no\n")
    write("t.csv", "a,b,c\nnew,x,yes\np,new,yes\n")
    answers = vspace("classify -t d.csv -T t.csv --language sets --format json").json
    assert [answer["verdict"] for answer in answers] == ["negative", "positive"]


@pytest.mark.parametrize("language", ["sets", "unbiased"])
def test_later_files_may_bring_new_values(vspace, language):
    for seed in range(25):
        rng = random.Random(seed)
        rows = ["p,p,yes", "q,p,no", "p,q,yes"]
        for values in ("pq", "pq", "pr", "rs", "ps"):
            a, b = rng.choice(values), rng.choice(values)
            b = "?" if a != "q" and b != "s" and rng.random() < 0.2 else b
            rows.append(f"{a},{b},{'no' if a == 'q' or b == 's' else 'yes'}")
        for name, some in (("all", rows), ("1", rows[:4]), ("2", rows[4:6]), ("3", rows[6:])):
            write(f"{name}.csv", "\n".join(["a,b,c", *some]))
        assert vspace("train -t 1.csv -v -d m.json --language", language).code == 0
        assert vspace("train -l m.json -t 2.csv -v -d m.json").code == 0
        for command in ("train -v --no-trace", "count"):
            whole = vspace(command, "-t all.csv --language", language)
            assert vspace(command, "-l m.json -t 3.csv").lines == whole.lines


def test_a_model_lists_the_values_that_a_question_mark_stood_for(vspace):
    write("d.csv", "a,b,c\np,x,yes\nq,?,yes\n")
    assert (
        vspace("train -t d.csv -v --no-trace -d m.json --language sets").lines[0] == "S = [[?,?]]"
    )
    assert json.loads(Path("m.json").read_text())["spaces"]["yes"]["S"] == [{"a": "p|q"}]
