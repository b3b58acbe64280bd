"""Reading traces back, diff and check."""

import csv
import io
import os
import random
import shutil
import textwrap
from pathlib import Path
from xml.etree import ElementTree

import pytest

import vspace as api
from tests.brute_force import WORLDS
from tests.conftest import DATA, write
from vspace.answers.diff import reader_without_data
from vspace.answers.reader import Reader
from vspace.answers.vocabulary import Vocabulary
from vspace.text import taken_apart, unquote

KEY = DATA / "figure4.trace"
TRACE = KEY.read_text()
FIGURE = (DATA / "figure.trace").read_text()
PIECES = [
    *"ab ,'\"\\%?#Ø[]{}<>()\n\t\x1b\u00a0é.;=",
    "S = ",
    "] G = [",
    "Instance: ",
    "..",
    "\u2028",
    "\\033",
    "{2}",
]


def assert_reads_back(language, examples):
    steps = list(api.candidate_elimination(language, examples))
    text = "\n".join(api.trace_lines(language, steps))
    for reader in (Reader([Vocabulary.of(language, examples)]), reader_without_data([text])):
        ((run,), _), *others = reader.readings(text)
        assert not others
        for step, written in zip(steps, run.steps, strict=True):
            for name, true in (("S", step.S), ("G", step.G)):
                assert tuple(language.parse(taken_apart(h)) for h in written.members[name]) == true
            assert (written.message or "open") == step.status
    return zip(steps[1:], run.steps[1:], strict=True)


def test_a_printed_trace_reads_back_whatever_its_values():
    for seed in range(1500):
        rng = random.Random(seed)
        values = [
            {"".join(rng.choices(PIECES, k=rng.randint(0, 3))) for _ in range(3)}
            for _ in range(rng.randint(1, 2))
        ]
        pairs = seed % 4 == 0
        attributes = [
            api.Attribute(f"a{i}", tuple(sorted(v))) for i, v in enumerate(values * (1 + pairs))
        ]
        rows = [tuple(rng.choice(a.values) for a in attributes) for _ in range(3)]
        examples = [api.Example(x, rng.random() < 0.5, label=rng.choice(x)) for x in rows]
        language = (api.Pairs if pairs else api.Conjunctions)(attributes)
        language.notation = "mitchell" if seed % 3 == 0 else "weka"
        for step, written in assert_reads_back(language, examples):
            assert tuple(map(unquote, written.instance)) == (
                *step.example.instance,
                step.example.label,
            )


@pytest.mark.parametrize("make", WORLDS)
def test_every_language_reads_back(make):
    for seed in range(20):
        rng = random.Random(seed)
        world = make(rng)
        assert list(assert_reads_back(world.language, world.examples(rng, 5)))


def restyled(member, boundary):
    def line(text):
        if text[:4] not in ("S = ", "G = "):
            return text
        members = [member(h.split(",")) for h in reversed(text[6:-2].split("], ["))]
        return text[:4] + boundary.format(", ".join(members))

    return "\n".join(map(line, TRACE.splitlines()))


SAME = {
    "slides": "> java weka.classifiers.vspace.ConjunctiveVersionSpace -t figure4.arff -v -P\n\n"
    + "\n\n".join(textwrap.fill(line, 40, subsequent_indent="   ") for line in TRACE.splitlines()),
    "cut anywhere": "\n".join(
        line[:50] + "\n" + line[50:] if line[0] == "G" else line for line in TRACE.splitlines()
    ),
    "windows": "\ufeff" + TRACE.replace("\n", "\r\n"),
    "angles": restyled(lambda h: f"<{', '.join(h).replace('#', 'Ø')}>", "{{ {} }}"),
    "bare angles": restyled(lambda h: f"<{','.join(h)}>", "{}"),
    "braces": restyled(lambda h: f"{{{','.join(h)}}}", "[{}]"),
    "python lists": restyled(repr, "[{}]"),
    "python tuples": restyled(lambda h: repr(tuple(h)), "{{{}}}"),
    "zeros": restyled(lambda h: repr(h).replace("#", "0"), "[{}]"),
    "none": restyled(lambda h: repr(h).replace("'#'", "None"), "[{}],"),
    "a member a line": restyled(lambda h: f"{{<{', '.join(h)}>}}\n", "{}").replace("\n, ", "\n  "),
    "bullets and remarks": TRACE.replace("S =", "• S =").replace("]]\nG", "]] (no change)\nG"),
    "one line": TRACE.replace("]\nG =", "], G ="),
    "coloured": TRACE.replace("G =", "\x1b[36mG =").replace("]\n", "]\x1b[0m\n"),
    "weka": TRACE
    + "\nOptions: -P\n\n"
    + "\n".join(TRACE.splitlines()[-3:])
    + "\n\n=== Error on test data ===\n",
}


@pytest.mark.parametrize("name", SAME)
def test_the_same_trace_in_other_dress(vspace, name):
    write("b.txt", SAME[name])
    assert vspace("diff", KEY, "b.txt") == (0, "", "")
    assert vspace("check -t figure4.arff b.txt").lines == ["b.txt: ok"]
    assert vspace("diff --strict", KEY, "b.txt").code == 1


def test_diff_names_the_step_and_the_members(vspace):
    done = vspace(
        "diff",
        KEY,
        write("b", TRACE.replace("[big,red,?], [?,red,circle]]", "[big,?,?], [?,red,circle]]")),
    )
    assert (done.code, done.out.splitlines()) == (
        1,
        [
            "The traces differ at step 3 (big,red,circle,positive):",
            "  missing from the second trace's G: [big,red,?]",
            "  extra in the second trace's G: [big,?,?]",
        ],
    )


def test_no_trace_is_never_the_same(vspace):
    assert vspace("diff", write("a", "hello\n"), "a").refused("no trace")
    assert vspace("diff", KEY, write("b", TRACE[:-60])).refused("b, line 15", "missing")


def test_utf_16_from_powershell(vspace):
    write("b", TRACE.encode("utf-16"))
    assert vspace("diff", KEY, "b").code == 0
    assert vspace("diff --encoding utf-8 --encoding utf-16", KEY, "b").code == 0
    assert vspace("check -t figure4.arff --trace-encoding utf-16 b").code == 0


@pytest.mark.parametrize(
    ("old", "new", "step", "reason"),
    [
        (
            "[[big,?,?], [?,?,circle]]",
            "[[big,?,?], [?,red,?], [?,?,circle]]",
            2,
            "[?,red,?] in G covers negative row 2",
        ),
        ("[[big,?,?], ", "[[big,red,?], ", 2, "not maximally general, as [big,?,?]"),
        ("[[big,?,?], ", "[", 2, "[big,?,?] is missing from G"),
        ("[[big,?,?], ", "[[big,?,?], [big,?,?], ", 2, "2 times"),
        ("[[big,?,?], ", "[[bgi,?,?], ", 2, "Did you mean 'big'?"),
        ("S = [[big,red,circle]]", "S = [[big,red,?]]", 1, "not maximally specific"),
        ("S = [[?,red,circle]]", "S = [[big,red,circle]]", 3, "does not cover positive row 3"),
        ("[[#,#,#]]", "[[?,?,?]]", 0, "not maximally specific"),
        (FIGURE[FIGURE.index("Instance: big,blue") :], "", 4, "stops early"),
        ("Version Space converged to a single hypothesis.\n", "", 4, "is missing"),
        ("G = [[?,?,circle]]\n", "G = [[?,?,circle]]\nLanguage is insufficient\n", 3, "not so"),
        ("small,red,square", "small,red,triangle", 2, "row 2 is next"),
    ],
)
def test_check_gives_a_witness(vspace, old, new, step, reason):
    done = vspace(
        "check -t figure.arff --format json", write("t.trace", FIGURE.replace(old, new, 1))
    )
    (result,) = done.json
    assert (done.code, result["ok"], result["first_wrong_step"]) == (1, False, step)
    assert reason in result["reasons"][0]
    assert (
        vspace("diff --format json t.trace", DATA / "figure.trace").json["first_different_step"]
        == step
    )


def test_a_class_in_every_format(vspace):
    write("class/=cmd.trace", FIGURE.replace("[big,?,?], ", ""))
    write("class/b/hw.txt", FIGURE)
    write("class/c&.trace", b"\x00\x01")
    graded = vspace("check -t figure.arff class --format json")
    assert (graded.code, [(g["ok"], g["first_wrong_step"]) for g in graded.json]) == (
        1,
        [(False, 2), (True, None), (False, None)],
    )
    suite = ElementTree.fromstring(vspace("check -t figure.arff class --format junit").out)
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["3", "1", "1"]
    shutil.move("class/=cmd.trace", ".")
    rows = list(csv.reader(io.StringIO(vspace("check -t figure.arff =cmd.trace --format csv").out)))
    assert rows[1][:3] == ["'=cmd.trace", "false", "2"]


def test_golden_folder(vspace):
    Path("empty").mkdir()
    assert vspace("check empty").refused("nothing to check")
    assert vspace("examples --copy d").code == vspace("check --strict d").code == 0
    Path("d/cards.trace").unlink()
    assert vspace("check d").refused("cards.arff has no key")
    write("d/figure.trace", TRACE)
    assert vspace("check d").code == 1
    assert vspace("check --update d").code == 0
    assert [Path("d", n).read_text() for n in ("figure.trace", "cards.trace")] == [
        FIGURE,
        (DATA / "cards.trace").read_text(),
    ]


def test_several_classes(vspace):
    trace = vspace("train -v -t", write("d.csv", "a,b,kind\np,r,x\nq,r,y\nq,s,z\n")).out
    assert vspace("check", write("d.trace", trace)).code == 0
    (wrong,) = vspace(
        "check --format json", write("d.trace", trace.replace("S = [[q,r]]", "S = [[q,?]]"))
    ).json
    assert (wrong["class"], wrong["first_wrong_step"]) == ("y", 2)


BY_HAND = """S₀: {<Ø, Ø, Ø>}
S1, S2: {<big, red, circle>}
S3, S4: {<?, red, circle>}
G0: {<?, ?, ?>}
G2: {<big, ?, ?>}
    and {<?, ?, circle>}
G3: {<?, ?, circle>}
G4: {<?, red, circle>}
Final answer:
S: {<?, red, circle>}
G: {<?, red, circle>}
"""


def test_numbered_boundaries_typed_by_hand(vspace):
    assert vspace("check -t figure.arff", write("t", BY_HAND)).lines == ["t: ok"]
    kept = BY_HAND.replace("G4", "  {<big, ?, ?>}\nG4")
    assert "[big,?,?] in G does not cover" in vspace("check -t figure.arff", write("t", kept)).out
    late = BY_HAND.replace("S₀", "x").replace("G0", "G1")
    assert vspace("check -t figure.arff", write("figure.trace", late)).code == 0
    shutil.copy(DATA / "figure.arff", ".")
    assert "initial S and G" in vspace("check figure.trace").out


def test_the_options_beside_the_data_hold_with_t_too(vspace):
    vspace("generate -t cards.arff --taxonomy cards.toml -o quiz")
    write("class/a.csv", Path("quiz.trace").read_text())
    done = vspace("check -t quiz.arff class", write("class/b.txt", Path("quiz.trace").read_text()))
    assert done.lines == ["class/b.txt: ok"] and "a.csv" in done.err


def test_update_writes_keys_only(vspace):
    write("d.csv", 'a,kind\np,"x\ny"\nq,y\nr,z\n')
    assert vspace("check --header --update d.csv").lines == ["d.trace: ok"]
    assert vspace("check --update", write("d.txt", "mine")).refused("d.txt stays")
    assert Path("d.txt").read_text() == "mine"


@pytest.mark.parametrize(
    "form", ["-v", "-v --notation mitchell", "-v --no-trace", "--format markdown"]
)
def test_any_class_name_reads_back(vspace, form):
    write("d.csv", 'a,b,kind\np,r,x] G = [y\nq,r,"S = {z}, Instance: <b>"\nq,s,Class: z\n')
    write("mine", vspace("train -t d.csv", form).out)
    assert vspace("check -t d.csv mine").code == 0


def test_no_folder_is_skipped_in_silence(vspace, monkeypatch):
    write("class/right.txt", FIGURE)
    write("elsewhere/wrong.txt", TRACE)
    Path("class/linked").symlink_to("../elsewhere")
    Path("class/loop").symlink_to(".")
    assert "class/linked/wrong.txt: wrong" in vspace("check -t figure.arff class").out
    listdir = os.listdir

    def refusing(path):  # root may list any folder.
        return listdir(path) if "linked" not in path else listdir("no-such-folder")

    monkeypatch.setattr(os, "listdir", refusing)
    done = vspace("check -t figure.arff class")
    assert (done.code, "cannot look into the folder class/linked" in done.err) == (2, True)


def test_update_never_replaces_an_answer(vspace):
    shutil.copy(DATA / "figure.arff", ".")
    assert "--update" not in vspace("check figure.arff").err
    assert vspace("check --update", write("figure.trace", BY_HAND)).refused("not a key", "--force")
    assert Path("figure.trace").read_text() == BY_HAND
