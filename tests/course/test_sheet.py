"""The sheet in real Chromium: as a form, and on paper."""

import re
from pathlib import Path

import pypdfium2
import pytest

from tests.conftest import write
from tests.views.conftest import browser as browser
from vspace.course.assignment import open_assignment
from vspace.grading.verdict import Asked

ALL = "trace,final,find-s,count,sizes,list,classify,query"


@pytest.fixture
def opened(browser, vspace):
    """Generates a homework, and opens a page of it. An error or a request fails the test."""
    context, problems = browser.new_context(offline=True), []
    write("r.csv", "id,name\n101,Student A\n102,Student B\n103,Student C\n")

    def open_page(options="", name="sheets/101.html"):
        if options:
            done = vspace("generate -o hw", options)
            assert done.code == 0, done.err
        page = context.new_page()
        page.on("pageerror", problems.append)
        page.on("request", lambda r: r.is_navigation_request() or problems.append(r.url))
        page.goto(Path("hw", name).resolve().as_uri())
        return page

    yield open_page
    context.close()
    assert problems == []


def box(page, label):
    return page.locator(f'[name="{label}"]')


def key_of(id):
    text = Path(f"hw/keys/{id}.answer.txt").read_text()
    return dict(re.findall(r"(?m)^(Q\w+:|[SGh]\d* =) (.+)", text))


def fill(page, answers):
    for label, text in answers.items():
        if box(page, label).count() > 1:
            page.check(f'[name="{label}"][value="{text}"]')
        else:
            box(page, label).fill(text)


def saved(page, press=None):
    with page.expect_download() as download:
        page.keyboard.press(press) if press else page.get_by_role("button").click()
    return download.value.suggested_filename, Path(download.value.path()).read_text()


def marks(text):
    assignment = open_assignment("hw")
    return assignment.mark(assignment.task_of(assignment.students[0]), "f", text, Asked())


def warnings(page):
    page.get_by_role("button").focus()
    return [text for text in page.locator(".warning").all_text_contents() if text]


def printed(page, paper="A4"):
    document = pypdfium2.PdfDocument(page.pdf(format=paper))
    return [" ".join(sheet.get_textpage().get_text_range().split()) for sheet in document]


@pytest.mark.parametrize(
    "options",
    [
        f"--exercise enjoysport.arff --ask {ALL}",
        f"--exercise cards.arff --notation mitchell --ask {ALL.removesuffix(',query')}",
        "--exercise figure3.arff --ask trace,count,list",
        "--exercise rectangles.arff --ask trace,count,list,classify,query",
        "--exercise rectangles-real.arff --ask trace,find-s,classify",
        "--exercise pairs.arff --ask trace,sizes,classify",
        "--exercise disjunction.arff --language sets --ask trace,list",
        "--exercise figure.arff --language unbiased --ask final,count,query",
        "--exercise odd.csv --ask trace,list,classify",
    ],
    ids=lambda options: options.split()[1] + "-" + options.split()[2].strip("-"),
)
def test_the_right_answers_raise_no_warning_and_save_the_model_answer(opened, options):
    write(
        "odd.csv",
        'age,note,c\n<=30,light blue,yes\n>40,"a,b",no\n<=30,</script>,yes\n31..40,Q1,no\n',
    )
    page = opened(f"--roster r.csv {options}")
    fill(page, key_of(101))
    assert warnings(page) == []
    name, text = saved(page)
    assert (name, text) == ("101.txt", Path("hw/keys/101.answer.txt").read_text())
    assert {mark.verdict for mark in marks(text)} == {"right"}


def test_by_keyboard_alone_and_then_renamed(opened, vspace):
    page = opened("--roster r.csv --ask trace=6,count,classify=3")
    for text in key_of(101).values():
        page.keyboard.press("Tab")
        if text in ("positive", "negative", "unknown"):
            page.keyboard.press("Space")
            for _ in range(["positive", "negative", "unknown"].index(text)):
                page.keyboard.press("ArrowRight")
        else:
            page.keyboard.insert_text(text.strip("{}").replace("], ", "]\n"))
    page.keyboard.press("Tab")
    write("in/final version (2).txt", saved(page, "Enter")[1])
    assert vspace("grade hw in").code == 0
    assert "101,Student A,100,graded" in Path("hw/marks/gradebook.csv").read_text()


def test_an_empty_or_half_filled_sheet_is_marked_without_doubt(opened):
    page = opened("--roster r.csv --exercise enjoysport.arff --ask trace,find-s,count,classify")
    assert [(m.earned, m.verdict) for m in marks(saved(page)[1])] == [(0, "blank")] * 4
    key = key_of(101)
    fill(page, {label: key[label] for label in ("G2 =", "S4 =", "h3 =", "Q4b:")})
    assert [round(m.earned, 2) for m in marks(saved(page)[1])] == [6.25, 6.25, 0, 8.33]


def test_the_draft_survives_a_reload_and_a_second_tab(opened):
    page = opened("--roster r.csv --exercise enjoysport.arff --ask count,list,classify")
    second, other = opened(), opened(name="sheets/102.html")
    fill(page, {"Q1:": "6", "Q3b:": "unknown"})
    fill(second, {"Q2:": "<Suny>"})
    page.reload()
    assert "Q1: 6\n\nQ2: <Suny>\n\nQ3a:\nQ3b: unknown\n" in saved(page)[1]
    assert len(warnings(page)) == 1
    other.reload()
    assert box(other, "Q1:").input_value() == ""


def test_it_warns_of_spelling_and_never_of_a_wrong_answer(opened):
    page = opened("--exercise figure2.arff --ask final,count,query", "sheets/all.html")
    fill(page, {"S =": "(BIG, green, *)", "G =": "{}", "Q2:": "999", "Q3:": "small red circle"})
    assert warnings(page) == []
    fill(
        page,
        {"S =": "<big, rde, ?>", "G =": "<big, ?>", "Q2:": "many", "Q3:": "<red, big, circle>"},
    )
    assert warnings(page) == [
        '"rde" is not a value of color.',
        "A hypothesis has 3 places.",
        "Write a whole number.",
        '"red" is not a value of size.',
    ]
    assert saved(page)[0] == "all.txt"
    box(page, "student").fill("s 17")
    name, text = saved(page)
    assert (name, open_assignment("hw").signer_of(text)) == ("s 17.txt", "s 17")


def test_it_warns_of_a_pair_that_grade_could_not_read(opened):
    page = opened("--exercise pairs.arff --ask final", "sheets/all.html")
    fill(page, {"S =": "<big, ?, ?, ?, red, ?>", "G =": "<(big, ?, ?), (?, red, ?)>"})
    assert warnings(page) == ["Put each object of a pair in brackets of its own."]


def test_sheets_differ_only_in_their_names_and_examples(vspace):
    """So no sheet holds a key, or betrays the size of an answer."""
    write("r.csv", "id\n" + "".join(f"{n}\n" for n in range(1000, 1012)))
    assert vspace("generate --roster r.csv -o hw --ask", ALL).code == 0
    own = (
        r"small|medium|big|red|blue|green|square|circle|triangle|positive|negative|10\d\d|[b-w]{10}"
    )
    assert len({re.sub(own, "", p.read_text()) for p in Path("hw/sheets").glob("*.html")}) == 1


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--exercise cards.arff", "picture is J, Q or K"),
        ("--exercise rectangles.arff", "4..6 admits 4, 5 and 6"),
        ("--exercise rectangles-real.arff", "A &lt; leaves that end out"),
        ("--exercise pairs.arff", "unordered pair"),
        ("--exercise figure.arff --language sets", "small|medium"),
        ("--exercise figure.arff --language unbiased", "[all but {big,red,circle}]"),
        ("--exercise figure.arff --ask program,count", "data.csv"),
    ],
    ids=["groups", "integers", "reals", "pairs", "sets", "unbiased", "program"],
)
def test_it_says_what_the_key_relies_on(vspace, options, words):
    assert vspace("generate -o hw", options).code == 0
    sheet = Path("hw/sheets/all.html").read_text()
    assert words in sheet and "empty set as {}" in sheet and "ID.txt" in sheet


def test_the_teachers_words_stay_text_and_fit_a_phone(opened):
    words = "<img src=x onerror=alert(1)> مرحبا"
    write("r.csv", f"id,name\n101,{words}\n"), write("i.txt", words + "\n" + "x" * 200)
    options = f"--exercise enjoysport.arff --instructions i.txt --ask {ALL} --title </title>"
    page = opened(f"--roster r.csv {options}")
    page.set_viewport_size({"width": 320, "height": 568})
    assert page.inner_text("body").count(words) == 2 and page.title() == "</title>"
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    assert box(page, "G1 =").bounding_box()["width"] > 260


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_the_class_prints_a_student_to_a_page(opened, paper):
    pages = printed(opened("--roster r.csv --ask trace=6,count,classify=3", "class.html"), paper)
    assert [re.findall(r"Student \w", text) for text in pages] == [[f"Student {n}"] for n in "ABC"]
    assert "Save" not in pages[0] and "101.txt" in pages[0]


def test_each_printed_page_has_the_name_and_the_headings(opened):
    write("long.csv", "x,y,c\n" + "a,b,yes\nc,d,no\n" * 12)
    pages = printed(opened("--roster r.csv --exercise long.csv --title Long"))
    assert len(pages) > 1
    assert all("Long" in text and "Student A" in text for text in pages)
    assert all("Example S G" in text for text in pages if "a, b:" in text)


def test_a_sheet_that_asks_only_for_a_program_has_no_exercise(vspace):
    for name, ask in (("alone", "program"), ("both", "count,program")):
        assert vspace("generate --ask", ask, "-o", name).code == 0
        has_examples = "<h2>Examples</h2>" in Path(name, "sheets/all.html").read_text()
        assert has_examples == (name == "both")
