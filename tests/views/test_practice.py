"""Practice in real Chromium, played from answer keys and judged against the library."""

import random
import re

import pytest

import vspace as api
from tests.conftest import DATA, write
from tests.views.conftest import SIZES, step, texts
from tests.views.test_page import MEASURE
from tests.views.test_views import awkward_file

EXERCISES = {
    "nominal": ("", "--negative-first"),
    "collapsed": ("", "--outcome collapsed"),
    "integer": ("", "-t rectangles.arff --outcome open"),
    "real": ("", "-t rectangles-real.arff --outcome open --negative-first"),
    "taxonomy": ("--taxonomy cards.toml", "-t cards.arff --examples 4"),
    "pairs": ("--language pairs", "-t pairs.arff --outcome open --examples 4"),
    "sets": ("--language sets", "--outcome open --negative-first --examples 4"),
}
# Fills in the whole form as a student's clicks would. Each cell is the texts to choose or tick.
FILL = """([name, members]) => {
  while (byId(`${name}-0`)) byId(`${name}-0`).querySelector(".buttons").lastChild.click();
  members.forEach((cells, index) => {
    byId(`add-${name}`).click();
    byId(`${name}-${index}`).querySelectorAll(".cell").forEach((cell, i) => {
      cell.querySelectorAll("select").forEach((select, k) => {
        select.value = cells[i][k];
        if (select.selectedIndex < 0) throw Error(`no option ${cells[i][k]}`);
        select.dispatchEvent(new Event("change"));
      });
      for (const box of cell.querySelectorAll("input")) {
        const wanted = cells[i].includes("?") || cells[i].includes(box.parentNode.textContent);
        if (box.checked !== wanted) box.click();
      }
    });
  });
}"""
JUDGE = """([name, members, number]) => {
  const { choices, texts } = run.practice.form;
  const option = (text, i) => choices[i].options.find((n) => texts[n] === text);
  const faults = faultsIn(name, members.map((cells) => cells.map(option)), number);
  return faults.map((fault) => [fault.index ?? -1, fault.text]);
}"""


def chosen(cell, attribute):
    """From a cell of a trace to the options that say the same."""
    if not attribute.is_numeric:
        return cell.split("|")
    if cell in ("?", "#", ".."):
        return ["known" if cell == ".." else cell, "?"]
    low, high = cell.split("..") if ".." in cell else (cell, cell)
    lower = f"> {low[:-1]}" if low.endswith("<") else f">= {low}"
    upper = f"< {high[1:]}" if high.startswith("<") else f"<= {high}"
    return [lower if low else "?", upper if high else "?"]


def cells_of(member):
    return re.sub(r"[][{}]", "", member).split(",")


def fill(page, name, members, attributes):
    page.evaluate(FILL, [name, [list(map(chosen, cells_of(m), attributes)) for m in members]])


def key_of(trace):
    lines = [line[5:-1] for line in trace if line[:4] in ("S = ", "G = ")]
    members = [line.split(", ") if line else [] for line in lines]
    return list(zip(members[::2], members[1::2], strict=True))


def turned(member):
    return re.sub(r"(\{.*\}),(\{.*\})", r"\2,\1", member)


def play(page, key, attributes):
    """Gives each answer in another order than the key's, once the unchanged one is refused."""
    for number, (S, G) in enumerate(key[1:], 1):
        assert step(page) == number
        page.click("#check")
        if key[number] != key[number - 1]:
            assert page.locator(".fault").count() > 0
            for name, members in (("S", S), ("G", G)):
                fill(page, name, map(turned, reversed(members)), attributes)
            page.click("#check")
        assert page.text_content("#result").startswith("Right."), texts(page, ".fault")
        page.keyboard.press("Space")
    assert "Finished" in page.text_content("#result")


@pytest.mark.parametrize("kind", EXERCISES)
def test_a_generated_exercise(opened, vspace, kind):
    language, request = EXERCISES[kind]
    assert vspace("generate -o quiz --seed 3", language, request).code == 0
    key = key_of(vspace("train -v -t quiz.arff", language).lines)
    play(opened("--practice -t quiz.arff", language), key, api.load("quiz.arff").attributes)


def test_missing_values_and_a_saved_model(opened, vspace):
    header = "@attribute x real\n@attribute a {p,q}\n@attribute c {yes,no}\n@data\n"
    vspace("train -d m.json -t", write("a.arff", header + "2,p,yes\n4,p,yes\n"))
    data = ["-l m.json -t", write("b.arff", header + "?,?,no\n3,p,yes\n7,p,no\n1,?,yes\n")]
    key = key_of(vspace("train -v", *data).lines)
    assert key[1][1] == ["[..,?]", "[?,p]"]
    play(opened("--practice", *data), key, api.load("b.arff").attributes)


def test_the_unbiased_learner(opened):
    page = opened("--practice -t figure.arff --language unbiased")
    for example in api.load("figure.arff").examples():
        page.click("#check")
        assert f"{example.sign} row {example.row}" in page.text_content("#feedback")
        row = page.locator("#S-0" if example.positive else "#G-0")
        row.get_by_label(",".join(example.instance)).set_checked(example.positive)
        page.click("#check")
        assert page.text_content("#result").startswith("Right.")
        page.click("#next", force=True)


class AtMost(api.Language):
    """A language of one's own, with no form: a hypothesis is how many of the sizes it covers."""

    attributes, bottom, top = (api.Attribute("size", tuple("SML")),), 0, 3

    def covers(self, h, x):
        return "SML".index(x[0]) < h

    def more_general(self, a, b):
        return a >= b

    def generalize(self, s, x):
        return ["SML".index(x[0]) + 1]

    def specialize(self, g, x):
        return ["SML".index(x[0])]

    def show(self, h):
        return f"first {h}"

    def hypotheses(self):
        return range(4)


def test_a_language_of_ones_own(opened):
    write("x.html", api.render(AtMost(), [api.Example(("L",), False, 1)], "html", practice=True))
    page = opened()
    page.get_by_label("hypothesis, member 1 of G").select_option("first 1")
    page.click("#check")
    assert "not maximally general: first 2 is above it" in page.text_content("#feedback")
    page.get_by_label("hypothesis, member 1 of G").select_option("first 2")
    page.click("#check")
    assert page.text_content("#result").startswith("Right.")


@pytest.mark.parametrize("name", ["figure4", "cards", "pairs"])
def test_any_member_gets_the_true_verdict(opened, name):
    data = api.load(f"{name}.arff")
    examples = list(data.examples())
    if name == "pairs":
        language = api.Pairs(data.attributes)
        examples.append(api.Example(("big", "red", "circle", "big", "blue", "circle"), False, 3))
    else:
        taxonomy = api.read_taxonomy(DATA / "cards.toml") if name == "cards" else None
        language = api.Conjunctions(data.attributes, taxonomy)
    steps = list(api.candidate_elimination(language, examples))
    everything = list(language.hypotheses())
    write("x.html", api.render(language, examples, "html", practice=True))
    page, rng = opened(), random.Random(1)
    for number, (_, S, G) in enumerate(steps[1:], 1):
        wrong = {
            h: [e for e in examples[:number] if language.covers(h, e.instance) != e.positive]
            for h in everything
        }
        members = rng.sample(everything, 60) + [h for h in everything if not wrong[h]]
        for side, right in (("S", S), ("G", G)):
            written = [cells_of(turned(language.show(h))) for h in members]
            faults = page.evaluate(JUDGE, [side, written, number])
            said = dict(faults)
            assert [i for i, _ in faults].count(-1) == len(set(right) - set(members))
            for i, h in enumerate(members):
                if h in right:
                    assert i not in said
                elif wrong[h]:
                    assert f"{wrong[h][-1].sign} row {wrong[h][-1].row} " in said[i]
                else:
                    assert "is not maximally" in said[i]


def test_by_keyboard_with_a_wrong_answer_a_hint_and_a_reload(opened):
    page = opened("--practice -t figure.arff")

    def press(name):
        """Tabs to the control that a screen reader calls so."""
        for _ in range(60):
            if page.evaluate("(e = document.activeElement).ariaLabel ?? e.textContent") == name:
                return
            page.keyboard.press("Tab")
        raise AssertionError(f"{name} cannot be reached")

    def activate(name):
        press(name)
        page.keyboard.press("Enter")

    def choose(name, value):
        press(name)
        page.keyboard.press("Home")
        for _ in range(
            page.evaluate("v => [...document.activeElement].map((o) => o.text).indexOf(v)", value)
        ):
            page.keyboard.press("ArrowDown")

    page.keyboard.press("End")
    assert step(page) == 1 and "[big,red,circle]" not in texts(page, ".node.specific text")
    for attribute, value in {"size": "big", "color": "red", "shape": "circle"}.items():
        choose(f"{attribute}, member 1 of S", value)
    activate("Check")
    assert page.text_content("#result") == "Right."
    page.keyboard.press("Space")
    assert page.evaluate("document.activeElement.id") == "ask" and page.is_hidden("#story")
    choose("size, member 1 of G", "big")
    activate("Add to G")
    choose("color, member 2 of G", "red")
    activate("Check")
    assert texts(page, "[role=status] .fault") == [
        "Member 2 of G is extra. It covers negative row 2 (small,red,square).",
        "[?,?,circle] is missing from G. It fits every example so far, "
        "and nothing more general does.",
    ]
    for _ in range(3):
        activate("Hint")
    assert "G has 2" in page.text_content("#feedback")
    page.goto(page.url.partition("#")[0])
    assert (step(page), page.get_by_label("color, member 2 of G").input_value()) == (2, "red")
    choose("color, member 2 of G", "?")
    choose("shape, member 2 of G", "circle")
    activate("Check")
    assert page.text_content("#result") == "Right."
    for _ in range(2):
        page.keyboard.press("ArrowRight")
        activate("Show answer")
    assert "1 of 4 steps right at the first try" in page.text_content("#result")
    page.on("dialog", lambda dialog: dialog.accept())
    activate("Start again")
    assert (step(page), page.get_by_label("size, member 1 of S").input_value()) == (1, "#")


@pytest.mark.parametrize("size", SIZES)
def test_the_form_fits_and_keeps_values_as_text(opened, size):
    page = opened("--practice -t", awkward_file(), size=size)
    page.get_by_label("<b>, member 1 of S").select_option("</script>")
    page.click("#check")
    assert "[</script>,a&b] is missing from S" in page.text_content("#feedback")
    seen = page.evaluate(MEASURE)
    assert seen["width"] == SIZES[size]["width"] and seen["smallest"] >= 12


def test_practice_needs_a_page_and_examples(vspace):
    assert vspace("draw -t figure.arff -o x.svg --practice").refused("--practice", "html")
    empty = write("d.arff", "@attribute a {p,q}\n@attribute c {yes,no}\n@data\n")
    assert vspace("draw -o x.html --practice -t", empty).refused("--practice", "examples")
