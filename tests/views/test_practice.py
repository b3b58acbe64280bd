"""Practice in real Chromium, played from answer keys and judged against the library."""

import cProfile
import random
import re

import pytest

import vspace as api
from tests.conftest import DATA, write
from tests.views.conftest import SIZES, open_in_frame, step, texts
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
# What Check says of each of these hypotheses, if it is the only member of the boundary.
JUDGE = """([name, hypotheses, number]) => {
  const { cells, options } = run.practice;
  const chosen = (text, i) => cells[i].menus[0].options.filter((n) => options[n].text === text);
  return hypotheses.map((h) => faultsIn(name, [h.flatMap(chosen)], number)[0]?.text ?? "");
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
    assert "not maximally general" in page.text_content("#feedback")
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
            for h, said in zip(members, page.evaluate(JUDGE, [side, written, number]), strict=True):
                assert "[" not in said  # It names no hypothesis.
                if h in right:
                    assert said == (f"Something is missing from {side}." if right[1:] else "")
                elif wrong[h]:
                    assert f"{wrong[h][-1].sign} row {wrong[h][-1].row} " in said
                else:
                    assert "is not maximally" in said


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
    fault = "Member 2 of G covers negative row 2 (small,red,square)."
    assert texts(page, "[role=status] .fault") == [fault]
    for _ in range(3):
        activate("Hint")
    page.goto(page.url.partition("#")[0])
    assert "G has 2" in page.text_content("#hints") and texts(page, ".fault") == [fault]
    assert (step(page), page.get_by_label("color, member 2 of G").input_value()) == (2, "red")
    choose("color, member 2 of G", "?")
    choose("shape, member 2 of G", "circle")
    activate("Check")
    assert page.text_content("#result") == "Right."
    for _ in range(2):
        page.keyboard.press("ArrowRight")
        activate("Show answer")
    assert "1 of 4 steps right at the first try" in page.text_content("#result")
    activate("Start again")
    activate("Yes, start again")
    assert (step(page), page.get_by_label("size, member 1 of S").input_value()) == (1, "#")


@pytest.mark.parametrize("size", ["hall", "small phone", "phone sideways"])
def test_the_form_fits_and_keeps_values_as_text(opened, size):
    page = opened("--practice -t", awkward_file(), size=size)
    page.get_by_label("<b>, member 1 of S").select_option("</script>")
    page.click("#check")
    assert "misses positive row 1 (</script>,a&b)" in page.text_content("#feedback")
    seen = page.evaluate(MEASURE)
    assert seen["width"] == SIZES[size]["width"] and seen["smallest"] >= 12


def test_only_show_answer_names_a_new_member(opened):
    page = opened("--practice -t enjoysport.arff --step 3")
    page.get_by_label("Sky, member 1 of G").select_option("Sunny")
    page.click("#check")
    assert texts(page, ".fault") == ["Something is missing from G."]
    for _ in range(4):
        page.click("#hint")
    new = ["[Sunny,?,?,?,?,?]", "[?,Warm,?,?,?,?]", "[?,?,?,?,?,Same]"]
    assert "Forecast is Change (not Same)" in page.text_content("#hints")
    assert [h for h in new if h in page.inner_text("#side") + page.text_content("#picture")] == []
    page.click("#reveal")
    assert texts(page, "#G .new") == new


def test_a_member_entered_twice_and_a_message_that_is_out_of_date(opened):
    page = opened("--practice -t figure.arff --step 2")
    members = ["[big,?,?]", "[big,?,?]", "[?,?,circle]"]
    fill(page, "G", members, api.load("figure.arff").attributes)
    page.click("#check")
    assert texts(page, ".fault") == ["Member 2 of G is the same as member 1."]
    page.get_by_label("Remove member 2 of G").click()
    assert page.locator(".fault, .wrong").count() == 0
    page.click("#check")
    assert page.text_content("#result") == "Right."


@pytest.mark.parametrize("hears", [True, False], ids=["awake", "asleep"])
def test_a_second_tab_loses_nothing(opened, hears):
    first = opened("--practice -t figure.arff")
    second = first.context.new_page()
    if not hears:
        second.add_init_script("addEventListener('storage', (e) => e.stopImmediatePropagation())")
    second.goto(first.url)
    for _ in range(2):
        first.click("#reveal")
        first.click("#next")
    first.click("#hint")
    second.wait_for_function("Object.values(localStorage).some((v) => '3' in JSON.parse(v))")
    if not hears:
        second.click("#hint")
    second.wait_for_selector("#result:text('This is the answer')")
    first.reload()
    assert (step(first), first.locator("#hints p").count()) == (3, 1)


def test_nothing_on_the_page_depends_on_later_examples(opened):
    rows = list(api.load("figure.arff").examples())
    language, pictures = api.Conjunctions(api.load("figure.arff").attributes), []
    other_concept = [*rows[:2], api.Example(("big", "blue", "square"), True, 3)]
    for examples in (rows, other_concept):
        write("x.html", api.render(language, examples, "html", practice=True))
        page = opened()
        for _ in range(3):
            pictures.append(page.inner_html("#picture"))
            page.click("#reveal")
            page.click("#next", force=True)
    assert pictures[:3] == pictures[3:]
    page = opened("--practice -t rectangles.arff")
    menu = page.get_by_label("x lower bound, member 1 of S")
    assert menu.locator("option").all_text_contents() == ["?", ">= 4", ">= 5", "#"]


def test_the_form_explains_itself_and_follows_the_options_file(opened, vspace):
    vspace("generate -o quiz --seed 3 -t cards.arff --taxonomy cards.toml --examples 4")
    assert ".options" in vspace("draw -o x.html --practice -t quiz.arff").err
    shown = opened().inner_text("#help")
    assert "picture is J, Q or K" in shown and "? means" in shown and "# means" in shown
    shown = opened("--practice -t rectangles.arff").inner_text("#S-0")
    assert shown.index("lower bound") < shown.index("upper bound")


def test_inside_another_page(opened):
    frame = open_in_frame(opened("--practice -t figure.arff"))
    fill(frame, "S", ["[big,red,circle]"], api.load("figure.arff").attributes)
    frame.click("#check")
    assert frame.text_content("#result") == "Right."
    frame.click("#restart")
    frame.click("#forget")
    assert frame.is_visible("#question")


def test_practice_costs_about_as_much_as_the_plain_page(vspace):
    rng = random.Random(1)
    rows = [[round(rng.random(), 3) for _ in range(6)] for _ in range(30)]
    lines = [",".join(map(str, row)) + (",yes" if row[0] < 0.6 else ",no") for row in rows]
    data = write("d.csv", "\n".join(["a,b,c,d,e,f,class", *lines]))

    def calls(*options):
        with cProfile.Profile() as profile:
            assert vspace("draw -o x.html -t", data, *options).code == 0
        return sum(entry.callcount for entry in profile.getstats())

    calls()  # The first run imports the modules.
    assert calls("--practice") < 2 * calls()


def test_practice_needs_a_page_and_examples(vspace):
    assert vspace("draw -t figure.arff -o x.svg --practice").refused("--practice", "html")
    empty = write("d.arff", "@attribute a {p,q}\n@attribute c {yes,no}\n@data\n")
    assert vspace("draw -o x.html --practice -t", empty).refused("--practice", "examples")
