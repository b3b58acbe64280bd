"""Pruned rules, and rules as a model."""

import json
import random
import zlib
from collections import Counter
from pathlib import Path
from unittest import mock

import pytest

import vspace as api
from tests.benchmark_rules import LINES, tic_tac_toe
from tests.conftest import ROOT, weka_sample, workload, write
from vspace.languages import LANGUAGES
from vspace.languages.constraints import Category


def patients(name="d.csv", rows=1500, noise=0.1, seed=1):
    """Three classes that follow from two rules, with some labels wrong and some values missing."""
    rng, lines = random.Random(seed), ["age,fever,ward,care"]
    for _ in range(rows):
        age, fever = rng.randrange(18, 90), round(rng.uniform(36, 41), 1)
        ward = rng.choice(["east", "west", "north", "?"])
        care = "urgent" if age >= 70 and fever > 39 else "watch" if ward == "east" else "home"
        if rng.random() < noise:
            care = rng.choice(["urgent", "watch", "home"])
        lines.append(f"{age},{fever},{ward},{care}")
    return write(name, "\n".join(lines))


def test_a_planted_concept_is_found_through_noise(vspace):
    truth = api.load(patients("truth.csv", noise=0, seed=2), predicting=True)
    model = api.RuleModel.train(api.load(patients(), predicting=True))
    assert len(model.rules) == 3
    assert [model.predict(x) for x in truth.instances()] == list(truth.labels())
    lines = vspace("rules --prune -t d.csv").lines
    assert lines == str(model).splitlines()
    assert lines[0].startswith("if age >= 70 and fever > 39.05 then care is urgent (")
    assert lines[-1].startswith("otherwise care is ")


@pytest.mark.parametrize("name", ["distinct 2000", "distinct 300"])
def test_noise_earns_no_rule(vspace, name):
    done = vspace("rules --prune -t", workload(*name.split()))
    assert len(done.lines) == 1 and done.lines[0].startswith("always ") and "noisy" in done.err


def test_a_rare_class_between_close_thresholds(vspace):
    rows = "".join(f"{k},{'hit' if 3100 <= k < 3130 else 'miss'}\n" for k in range(4000, 2000, -1))
    assert vspace("rules --prune --numeric n -t", write("d.csv", "n,c\n" + rows)).lines[0] == (
        "if 3100 <= n <= 3129 then c is hit (30 rows, 0 errors)"
    )


def test_tic_tac_toe(vspace):
    found = vspace("rules --prune --format json -t", write("d.arff", tic_tac_toe())).json
    squares = [tuple(int(name[1]) for name in rule["hypothesis"]) for rule in found["rules"]]
    assert sorted(squares) == sorted([(), *LINES])
    assert {rule["errors"] for rule in found["rules"]} == {0}


@pytest.mark.parametrize(
    ("name", "percent", "rules"),
    [("vote", 95.4, 4), ("breast-cancer", 71.0, 3), ("soybean", 92.2, 29), ("iris", 95.3, 3)],
)
def test_against_what_jrip_gets(name, percent, rules):
    data = api.load(weka_sample(f"{name}.arff"), predicting=True)
    figures = api.evaluate_rules(data, folds=10)["cross_validation"]
    assert 100 * figures["correct"] / figures["total"] > percent - 2
    assert len(api.RuleModel.train(data).rules) <= 1.25 * rules


@pytest.mark.parametrize("language", LANGUAGES)
def test_covers_and_errors_are_those_of_the_saved_model(vspace, language):
    rng = random.Random(1)
    rows = [rng.choices("pqr", k=4) for _ in range(200)]
    labels = ["ab"[("p" in x[::2]) != (rng.random() < 0.1)] if x[1] != "r" else "c" for x in rows]
    lines = [",".join([*x, label]) for x, label in zip(rows, labels, strict=True)]
    write("d.csv", "\n".join(["s,t,u,v,kind", *lines]))
    rules = vspace("rules --prune -t d.csv -d m.json --format json --language", language).json
    answers = vspace("classify -l m.json -T d.csv --format json").json
    covers = Counter(answer["rule"] for answer in answers)
    errors = Counter(a["rule"] for a, y in zip(answers, labels, strict=True) if a["class"] != y)
    assert [(rule["covers"], rule["errors"]) for rule in rules["rules"]] == [
        (covers[k + 1], errors[k + 1]) for k in range(len(rules["rules"]))
    ]
    assert len(rules["rules"]) > 1 or language == "unbiased"


def test_groups_and_sets_of_values_are_conditions(vspace):
    rows = [f"{s},{'yes' if s in 'abc' else 'no'}" for s in "abcdefgh" * 8]
    write("d.csv", "\n".join(["suit,c", *rows]))
    write("t.toml", '[suit]\nlow = ["a", "b", "c"]')
    assert vspace("rules --prune -t d.csv --taxonomy t.toml").lines == [
        "if suit in low then c is yes (24 rows, 0 errors)",
        "otherwise c is no (40 rows, 0 errors)",
    ]


def test_cross_validation_learns_each_fold_anew(vspace):
    from vspace.evaluation.folds import stratified_folds

    data, right = api.load(patients(rows=150, noise=0.3), predicting=True), 0
    for training, test in stratified_folds(list(data.labels()), 4, seed=7):
        model, held = api.RuleModel.train(data.take(training)), data.take(test)
        right += sum(
            model.predict(x) == y for x, y in zip(held.instances(), held.labels(), strict=True)
        )
    figures = vspace("rules --prune -t d.csv -x 4 -s 7 --format json").json["evaluation"]
    assert figures["cross_validation"]["correct"] == right != figures["training"]["correct"]
    assert figures == api.evaluate_rules(data, folds=4, seed=7)
    assert "=== Stratified cross-validation ===" in vspace("rules --prune -t d.csv -x 4").lines
    assert vspace("rules --prune -t d.csv -x 151").refused("-x 151")


def test_one_class_against_the_rest_and_a_test_file(vspace):
    patients(), patients("t.csv", rows=100, noise=0, seed=2)
    found = vspace("rules --prune -t d.csv -T t.csv --positive urgent --format json").json
    assert [rule["class"] for rule in found["rules"]] == ["urgent", "not urgent"]
    assert found["evaluation"]["test"]["correct"] == 100
    write("t.csv", "age,fever,ward,care\n80,40,attic,urgent\n20,37,west,gone\n")
    figures = vspace("rules --prune -t d.csv -T t.csv --format json").json["evaluation"]["test"]
    assert (figures["correct"], figures["incorrect"]) == (1, 1)


def test_exact_rules_are_saved_and_cross_validated_too(vspace):
    plain = vspace("rules -t disjunction.arff").lines
    assert vspace("rules -t disjunction.arff -d m.json -x 2").lines[:2] == plain
    assert vspace("classify -l m.json big,red,square medium,red,circle").lines == [
        "big,red,square: positive: rule 2, size=big and color=red (1 row, 0 errors)",
        "medium,red,circle: negative: the default, as no rule covers it (3 rows, 0 errors)",
    ]
    assert vspace("rules -t", patients()).refused("--positive", "--prune")


def test_version_2_files_open():
    model = api.load_model(ROOT / "tests/models/version-2.json")
    instances = [(70, 39.1, "east"), (69, 39.1, "east"), (None, 40, None)]
    assert [model.predict(x) for x in instances] == ["urgent", "watch", "home"]


def test_only_rules_need_version_2(vspace):
    for command, version in (("train", 1), ("rules", 2)):
        vspace(command, "-t figure.arff -d m.json")
        assert json.loads(Path("m.json").read_text())["version"] == version


@pytest.mark.parametrize(
    "command", ["train", "count", "list", "query", "draw -o m.svg", "classify a -t figure.arff"]
)
def test_other_commands_refuse_rules(vspace, command):
    vspace("rules -t figure.arff -d m.json")
    assert vspace(command, "-l m.json").refused("holds rules", "classify")


@pytest.mark.parametrize(
    "change",
    [
        {"class": "lost"},
        {"counts": {"home": "many"}},
        {"counts": {"home": -1}},
        {"hypothesis": {"ward": "east"}},
        {"hypothesis": 3},
    ],
    ids=["class", "word as count", "negative count", "no default", "number as hypothesis"],
)
def test_edited_rules_are_refused(change):
    content = json.loads((ROOT / "tests/models/version-2.json").read_text())
    content["rules"][-1] |= change
    head = {key: content.pop(key) for key in ("format", "version", "crc32")}
    head["crc32"] = zlib.crc32(json.dumps(content, sort_keys=True).encode())
    with pytest.raises(api.InputError, match="damaged"):
        api.load_model(write("m.json", json.dumps(head | content)))


def test_out_of_time(vspace):
    done = vspace("rules --prune --max-seconds 0 --format json -t", patients())
    assert not done.json["complete"] and "partial" in done.err
    assert vspace("rules --prune --max-seconds 0 -x 3 -t d.csv").refused("--max-seconds", code=3)


def test_a_rule_for_each_row_costs_no_pass_over_the_rows():
    data = api.load(workload("distinct", 1000))
    with mock.patch.object(Category, "admits", autospec=True, side_effect=Category.admits) as asked:
        found = api.learn_rules(api.Conjunctions(data.attributes), data.examples())
    assert len(found.rules) > 400 and asked.call_count < 20 * len(data)


@pytest.mark.parametrize(
    "typed", ["<big, red, square>", "⟨big, red, square⟩", "[big,red,square]", "(big, red, square)"]
)
def test_classify_takes_an_instance_in_brackets(vspace, typed):
    command = "classify -t figure2.arff --notation mitchell"
    assert vspace(command, [typed]).lines == vspace(command, "big,red,square").lines
    assert "⟨?, red, ?⟩" in vspace(command, [typed]).out
    assert vspace("rules -t figure2.arff --notation mitchell").out.startswith("⟨?, red, ?⟩")
