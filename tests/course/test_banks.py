"""Question banks, read back by other people's parsers and marked by the sites' rules."""

import html
import re
import sys
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
import qti2latex
from lxml.html import fromstring
from moodle_xml_parser.parser import parse_file

import vspace as api
from tests.conftest import DATA, write
from tests.course.homework import WORLDS, imbalance, instances, like, rows_in, verdict
from vspace.grading.mistakes import MISTAKES

ASK = "trace=4,final,count,list,classify=3,query"


def examples_in(text):
    rows = ([td.text for td in tr] for tr in fromstring(text).findall(".//tbody/tr"))
    return [api.Example(tuple(row[1:-1]), "positive" in row[-1]) for row in rows]


def share(ticked, right):
    """On both sites, each wrong tick cancels a right one."""
    return max(0, len(ticked & right) - len(ticked - right)) / len(right)


def assert_ticks(world, choices, right, members):
    """A student who ticks the true members earns all, and one who ticks all earns nothing."""
    true = world.texts(members)
    ticked = {c for c in choices if any(row in true for row in rows_in(world, c))}
    assert len(ticked) == len(true)
    assert share(ticked or {c for c in choices if "empty" in c}, right) == 1
    assert share(set(choices), right) == 0


def cloze_questions(path):
    return parse_file(path)["cloze"]


def right_in(gap):
    return {option.answer for option in gap.options if option.score == 100}


@pytest.mark.parametrize("name", WORLDS)
def test_moodle_against_brute_force(name):
    world, options = WORLDS[name]()
    assert api.write_quiz("q.xml", "moodle", variants=3, like=like(world), ask=ASK, **options) == 3
    questions = cloze_questions("q.xml")
    assert len({str(examples_in(q.text_pre_parse)) for q in questions}) == 3
    for question in questions:
        examples = examples_in(question.text_pre_parse)
        *run, count, members, a, b, c, query = question.gaps
        ends = [*range(1, len(examples) + 1), len(examples)]
        boundaries = [hs for n in ends for hs in world.boundaries(world.consistent(examples[:n]))]
        space = world.consistent(examples)
        for gap, true in zip([*run, members], [*boundaries, space], strict=True):
            assert gap.sub_type == "MULTIRESPONSE" and "%" not in gap.raw_content
            assert_ticks(world, [o.answer for o in gap.options], right_in(gap), true)
            assert all(option.feedback for option in gap.options if not option.score)
        for same in (run[::2], run[1::2]):  # So that no step gives another away.
            assert len({tuple(option.answer for option in gap.options) for gap in same}) == 1
        assert (count.sub_type, right_in(count)) == ("NUMERICAL", {f"{len(space)}:0"})
        asked = re.findall(r"<div>(⟨.*?⟩):", question.text_pre_parse)
        assert [right_in(gap) for gap in (a, b, c)] == [
            {verdict(world, space, *rows_in(world, x))} for x in asked
        ]
        best = min(imbalance(world, space, x) for x in instances(world))
        for option in query.options:
            is_best = imbalance(world, space, *rows_in(world, option.answer)) == best
            assert (option.score == 100) == is_best
        points = [
            sum(g.sub_grade for g in gaps) for gaps in (run[:-2], run[-2:], [a, b, c], [query])
        ]
        assert [p / count.sub_grade for p in points] == [4, 1, 3, 1]


def test_a_moodle_bank_has_one_category_and_explains_mistakes(vspace):
    assert vspace("generate --quiz moodle -o q --title", ["Week 3/4"]).lines == ["q.xml"]
    category, *questions = ElementTree.parse("q.xml").getroot()
    assert category.findtext("category/text") == "$course$/top/vspace/Week 3//4"
    assert [question.get("type") for question in questions] == ["cloze"] * 20
    assert all("Step 5" in question.findtext("generalfeedback/text") for question in questions)
    first = cloze_questions("q.xml")[0]
    assert all(right_in(gap) == {"none: it is empty"} for gap in first.gaps[-2:])
    named = [name for name, words in MISTAKES.items() if words in first.text_pre_parse]
    assert {"no-collapse", "diagonal", "never-prunes"} <= set(named)
    assert vspace("generate --quiz moodle -o q").refused("--force")


ODD = ["<b>a~b#c", "x", "{1:SA:=y}", "p\\", "]]>&amp;", "*q*_r_`s`", "$t$ [u](v)"]


@pytest.fixture
def odd():
    cells = (f'"{value}",{n % 2},{"yes" if n == 0 else "no"}\n' for n, value in enumerate(ODD))
    return write("odd.csv", "x,y,c\n" + "".join(cells))


def shown(markup):
    return fromstring(f"<div>{markup}</div>").text_content()


def test_odd_values_survive_moodles_import(vspace, odd):
    """By the rules of Moodle's importer, which the parser above does not all follow."""
    assert vspace("generate --quiz moodle -o q --nominal y --exercise", odd).code == 0
    text = ElementTree.parse("q.xml").findtext("question/questiontext/text")
    gaps = re.findall(r"\{\d+:[A-Z]+:(.*?)(?<!\\)\}", text)
    assert len(gaps) == 2 * len(ODD) == text.count("{")
    assert [example.instance[0] for example in examples_in(text)] == ODD
    answers = [re.split(r"(?<!\\)#", answer)[0] for gap in gaps for answer in gap.split("~")]
    choices = {shown(html.unescape(answer.lstrip("=")).replace("\\#", "#")) for answer in answers}
    assert all(c == "none: it is empty" or re.fullmatch("⟨.*⟩", c) for c in choices)
    assert "⟨<b>a~b#c, 0⟩" in choices


def canvas_groups(path):
    with zipfile.ZipFile(path) as packed:
        assert "imsmanifest.xml" in packed.namelist()
        (name,) = (n for n in packed.namelist() if re.search(r"/text2qti_\w+\.xml", n))
        root = ElementTree.fromstring(packed.read(name))
    groups = root.findall(".//{*}section/{*}section")
    assert {group.findtext(".//{*}selection_number") for group in groups} == {"1"}
    return [(int(g.findtext(".//{*}points_per_item")), g.findall("{*}item")) for g in groups]


def choices_of(item):
    """The texts of all choices, and those of the right ones."""
    choices = {id: shown(text) for id, text in qti2latex.get_choices(item)}
    scoring = item.find(".//{*}respcondition[@continue='No']/{*}conditionvar")
    right = scoring.findall("{*}varequal") + scoring.findall("{*}and/{*}varequal")
    return list(choices.values()), {choices[element.text] for element in right}


def numbers_of(item):
    low, high = (float(item.findtext(f".//{{*}}{tag}")) for tag in ("vargte", "varlte"))
    return [n for n in range(200) if low <= n <= high]


def test_canvas_against_brute_force(vspace):
    world = WORLDS["conjunctions"]()[0]
    command = "generate --quiz canvas --variants 3 --ask trace=5,count,list,classify=3 -o"
    assert vspace(command, "q").lines == ["q.zip"]
    groups = canvas_groups("q.zip")
    assert [(points, len(items)) for points, items in groups] == [(2, 3)] * 10
    for place, (_, items) in enumerate(groups):
        for item in items:
            stem = qti2latex.get_item_stem(item)
            space = world.consistent(examples_in(stem)[: place + 1])
            assert "Step 1" in item.findtext("{*}itemfeedback[@ident='general_fb']//{*}mattext")
            if place == 5:
                assert numbers_of(item) == [len(space)]
                continue
            choices, right = choices_of(item)
            if place < 5:
                for name, members in zip("SG", world.boundaries(space), strict=True):
                    own = [choice for choice in choices if choice.startswith(name)]
                    assert_ticks(world, own, right & set(own), members)
            elif place == 6:
                assert_ticks(world, choices, right, space)
            else:
                x = rows_in(world, shown(stem).rpartition("this part:")[2])
                assert right == {verdict(world, space, *x)}
    assert vspace(command, "r --title q").code == 0
    assert Path("r.zip").read_bytes() == Path("q.zip").read_bytes()


def test_canvas_takes_a_count_of_0_and_an_empty_G():
    api.write_quiz("q.zip", "canvas", exercise=api.load(DATA / "figure3.arff"), ask="final,count")
    (_, [final]), (_, [count]) = canvas_groups("q.zip")
    assert choices_of(final)[1] == {"S: none: it is empty", "G: none: it is empty"}
    assert numbers_of(count) == [0]


def test_odd_values_survive_markdown(vspace, odd):
    assert vspace("generate --quiz canvas -o q --nominal y --exercise", odd).code == 0
    item = canvas_groups("q.zip")[0][1][0]
    assert [e.instance[0] for e in examples_in(qti2latex.get_item_stem(item))] == ODD
    assert choices_of(item)[1] == {"S: ⟨<b>a~b#c, 0⟩", "G: ⟨?, ?⟩"}


def test_canvas_names_its_extra(vspace, monkeypatch):
    monkeypatch.setitem(sys.modules, "text2qti.config", None)
    assert vspace("generate --quiz canvas --variants 1 -o q").refused("'.[canvas]'")
