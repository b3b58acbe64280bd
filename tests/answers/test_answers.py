"""check on answers as people and programs write them."""

import json
import os
import random
from collections import Counter

import pytest

import vspace as api
from tests.answers.handwriting import Hand, states_of
from tests.conftest import ROOT, write
from tests.course.test_class import learner
from vspace.grading.mistakes import COMMON

ANSWERS = ROOT / "tests/answers"
EXPECTED = json.loads((ANSWERS / "expected.json").read_text())
TEA = api.load(ANSWERS / "tea.arff")
CASES = int(os.environ.get("VSPACE_CASES", 30)) * 20
WORDS = "big small red blue round flat warm cold wet dry young tall light heavy soft".split()  # noqa: SIM905


@pytest.mark.parametrize("name", EXPECTED)
def test_the_shapes_that_people_hand_in(vspace, name):
    (found,) = vspace("check --format json -t", ANSWERS / "tea.arff", ANSWERS / name).json
    assert {key: found[key] for key in EXPECTED[name]} == EXPECTED[name]
    if (found["scope"], found["learner"]) == ("steps", "candidate-elimination"):
        write("key", vspace("train -v -t", ANSWERS / "tea.arff").out)
        differs = vspace("diff --format json key", ANSWERS / name).json
        assert differs["first_different_step"] == found["first_wrong_step"]


def random_run(rng):
    words = iter(rng.sample(WORDS, len(WORDS)))
    sizes = rng.choices([2, 3], k=rng.randint(2, 5))
    attributes = [
        api.Attribute(f"a{i}", tuple(next(words) for _ in range(n))) for i, n in enumerate(sizes)
    ]
    concept = {i: rng.choice(attributes[i].values) for i in rng.sample(range(len(sizes)), 2)}
    examples = []
    for _ in range(rng.randint(3, 6)):
        x = [rng.choice(a.values) for a in attributes]
        if rng.random() < 0.5:
            x = [concept.get(i, value) for i, value in enumerate(x)]
        is_positive = all(x[i] == value for i, value in concept.items()) != (rng.random() < 0.05)
        examples.append(api.Example(tuple(x), is_positive))
    states = states_of(api.Conjunctions(attributes), examples)
    return api.Dataset.from_examples(attributes, examples), examples, states


def plant(rng, data, states):
    """Change one value of one member, or drop a member."""
    step, name = rng.randrange(1, len(states)), rng.choice("SG")
    members = [list(h) for h in states[step][name]]
    if len(members) > 1 and rng.random() < 0.5:
        members.pop()
    elif members and "#" not in members[0]:
        place = rng.randrange(len(data.attributes))
        members[0][place] = rng.choice(
            [v for v in ("?", *data.attributes[place].values) if v != members[0][place]]
        )
    else:
        return None
    states[step] = states[step] | {name: members}
    return step


def outcome(seed):
    rng = random.Random(seed)
    data, examples, states = random_run(rng)
    step = plant(rng, data, states) if seed % 2 else None
    text = Hand(rng, examples).write(states)
    grade = api.check(data, text)
    if grade.error:
        return "unread", text, grade
    return (
        "true"
        if grade.first_wrong_step == step and (grade.scope == "steps" or len(states) < 4)
        else "false",
        text,
        grade,
    )


def test_no_verdict_is_false_and_few_answers_go_unread():
    outcomes = [outcome(seed) for seed in range(CASES)]
    assert [(text, grade) for kind, text, grade in outcomes if kind == "false"][:1] == []
    assert Counter(kind for kind, _, _ in outcomes)["unread"] < CASES / 50


@pytest.mark.parametrize(
    "options",
    [
        "--no-trace",
        "--algorithm find-s",
        "--algorithm find-s --no-trace",
        "--format markdown",
        "--format latex",
        "--format explain",
    ],
)
@pytest.mark.parametrize("notation", ["weka", "mitchell"])
@pytest.mark.parametrize("data", ["figure.arff", "figure3.arff", "figure4.arff --language sets"])
def test_our_own_output_is_right(vspace, data, notation, options):
    write("own", vspace("train -v -t", data, "--notation", notation, options).out)
    assert vspace("check own -t", data).code == 0
    if options.endswith(("markdown", "latex")):
        write("key", vspace("train -v -t", data).out)
        assert vspace("diff key own").code == 0


SLIP = """S1 = <big,red,circle>, G1 = <?,?,?>
S2 = S1, G2 = <big,?,?>, <?,?,circle>, <?,red,?>
S3 = <?,red,circle>, G3 = <?,?,circle>, <?,red,?>
S4 = S3, G4 = {}
"""


@pytest.mark.parametrize(("last", "mark"), [("<?,red,?>", 7), ("<?,red,circle>", 7), ("{}", 6)])
def test_one_slip_costs_once(last, mark):
    grade = api.check(api.load("figure.arff"), SLIP.replace("{}", last), marks=8)
    assert (grade.first_wrong_step, grade.mark) == (2, mark)


def test_what_is_asked_for(vspace):
    end = write("end.txt", "S = <?,red,circle>\nG = <?,?,circle>\n")
    (found,) = vspace("check -t figure.arff --format json --marks 4 --require final", end).json
    assert (found["first_wrong_step"], found["scope"], found["mark"]) == (4, "final", 2)
    assert "only the end" in vspace("check -t figure.arff --require steps", end).out
    assert (
        "G at the end = [[?,?,circle]]  (line 2)" in vspace("check -t figure.arff --show", end).out
    )


@pytest.mark.parametrize("mistake", COMMON)
def test_a_mistake_is_named_when_it_gives_the_answer(mistake):
    exercise = api.generate(3, expose=["all"], form="csv")
    grade = api.check(exercise.data, learner(write("quiz.csv", exercise.text), mistake))
    assert (grade.ok, grade.mistake) == (False, mistake)


def test_right_boundaries_have_no_mistake(vspace):
    trace = vspace("train -v -t figure.arff").out
    grade = api.check(api.load("figure.arff"), trace[: trace.index("Version Space conv")])
    assert (grade.first_wrong_step, grade.mistake) == (4, None)


def test_a_csv_file_that_lacks_the_textbooks_values(vspace):
    write("f.csv", "size,color,class\nsmall,red,no\nbig,blue,yes\n")
    answer = (
        "S1 = <0,0>, G1 = <big,?>, <medium,?>, <?,blue>\nS2 = <big,blue>, G2 = <big,?>, <?,blue>"
    )
    assert vspace("check -t f.csv", write("mine", answer)).refused("right if", "'medium'", "ARFF")


def test_a_crash_is_reported_with_its_last_line(vspace):
    text = 'S = [[big,red,circle]]\nTraceback (most recent call last):\n  File "x"\nKeyError: 3\n'
    assert vspace("check -t figure.arff", write("out", text)).refused("crashed: KeyError: 3")


UNCLEAR = "S = {<?,red,circle>}\n\nG = {<?,red,circle>}\nzqa zqb <?,red,?>\n"


def test_a_refusal_quotes_the_line_and_says_what_each_reading_gives():
    grade = api.check(api.load("figure.arff"), UNCLEAR)
    assert "line 4: right, unless line 4 adds [?,red,?] to G" in grade.error
    assert (grade.doubt.line, grade.doubt.quote) == (4, "zqa zqb <?,red,?>")
    assert {option.verdict for option in grade.doubt.options} == {"right", "wrong at step 4"}


@pytest.mark.parametrize(
    "options", ["--marks 10", "--require final", "--require steps", "--require final --marks 10"]
)
def test_a_refusal_stays_one_whatever_is_asked(vspace, options):
    steps = SLIP.replace(", <?,red,?>", "").replace("{}", "<?,red,circle>") + "zqa <?,red,?>\n"
    done = vspace("check -t figure.arff --format json", options, write("mine", steps))
    (found,) = json.loads(done.out)
    assert (done.code, found["first_wrong_step"], found.get("mark")) == (2, None, None)


def test_show_has_the_lines_of_the_source(vspace):
    page = "<html><head>\n<title>x</title>\n</head>\n<p>S = (?,red,circle)</p>\n\n<p>G = (?,?,?)"
    shown = vspace("check -t figure.arff --show", write("mine.html", page)).out
    assert "S at the end = [[?,red,circle]]  (line 4)" in shown
    assert "G at the end = [[?,?,?]]  (line 6)" in shown


def test_a_verdict_names_what_it_did_not_judge(vspace):
    text = "S = <?,red,circle>\nG = <?,red,circle>\nThe version space is {<?,red,circle>}.\n"
    assert "holds more, on line 3" in vspace("check -t figure.arff", write("mine", text)).out
    late = "S3 = <?,red,circle>, G3 = <?,?,circle>\nS4 = S3, G4 = <?,red,circle>\n"
    assert "the steps before step 3" in vspace("check -t figure.arff", write("late", late)).out
    assert vspace("check -t figure.arff late --marks 8").code == 2


@pytest.mark.parametrize(
    "line", ["SyntaxError: invalid syntax", "Lab.java:3: error: ';' expected"], ids=["py", "java"]
)
def test_a_compile_error_is_a_crash(vspace, line):
    text = f"S = [[big,red,circle]]\n{line}\n"
    assert vspace("check -t figure.arff", write("out", text)).refused("crashed", line)


BAD_INPUT = {
    "a quoted bar": "S = ['|'x,a,b]\nG = [?,?,?]",
    "brackets": "[" * 1_900_000,
    "accents": "S = [" + "a" + "\u0301" * 200_000 + ",red,?]\nG = [?,?,?]",
    "a long value": "S = [" + "x" * 200_000 + ",red,?]\nG = [?,?,?]",
    "one row": "4. <big,green,circle>",
    "endless changes": "S = <?,red,?>\nG = <?,?,?>\n" + "Add <big,?,?> to G.\n" * 1001,
}


@pytest.mark.parametrize("name", BAD_INPUT)
def test_bad_input_gets_one_short_line(vspace, name):
    done = vspace("check -t figure.arff", write("mine", BAD_INPUT[name]))
    assert done.refused("mine") and len(done.err) < 700


def test_data_before_an_answer_is_told_its_flag(vspace):
    files = write("d.csv", "a,class\nx,yes\n"), write("mine.txt", "S = <x>")
    assert vspace("check", *files).refused("vspace check -t d.csv mine.txt")


def test_diff_says_that_it_leaves_out_the_reports(vspace):
    write("a", vspace("train -v -t figure.arff -T figure.arff").out)
    write("b", vspace("train -v -t figure.arff -T figure3.arff").out)
    done = vspace("diff a b")
    assert done.code == 0 and "only the traces were compared" in done.err
    assert "only the traces" not in vspace("diff a a").err


@pytest.mark.parametrize(
    "value", ["size=bgi; color=red; shape=circle", "size=bgi ∧ color=red", "color=rde", "@@"]
)
def test_a_set_that_is_read_only_in_part_gets_no_verdict(value):
    grade = api.check(api.load("figure.arff"), f"S = {{{value}}}\nG = {{<?,red,circle>}}")
    assert grade.error and not grade.wrong


def test_members_that_are_each_called_a_hypothesis_are_not_find_s():
    text = "Specific hypotheses:\nHypothesis 1: ?,red,circle\nGeneral hypotheses:\n"
    text += "Hypothesis 1: ?,red,?\nHypothesis 2: ?,?,circle\n"
    assert not api.check(api.load("figure2.arff"), text, require="final").wrong
