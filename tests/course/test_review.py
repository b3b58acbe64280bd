"""The review page, in real Chromium."""

import io
import shutil
from pathlib import Path

import pytest
from PIL import Image

import vspace as api
from tests.conftest import write
from tests.course.mock_sites import download, gradebook, key
from tests.views.conftest import browser  # noqa: F401

MARKUP = "</script><script>alert(1)</script><img src=x onerror=alert(2)><!-- $title"
ROSTER = [("doubled", "A"), ("photo", "B"), ("scan", "C"), ("=note", MARKUP), ("007", "D")]


def picture(kind):
    file = io.BytesIO()
    Image.new("RGB", (2400, 1200), "blue").save(file, kind)
    return file.getvalue()


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class") / "hw"
    api.set_assignment(folder, ROSTER)
    right = key("doubled", folder)
    files = {
        "doubled/new.txt": right,
        "doubled/old.txt": "".join(right.splitlines(True)[:9]),
        "photo.tif": picture("TIFF"),
        "scan.pdf": picture("PDF"),
        "=note/<b onclick=x>.html": MARKUP,
        "stray.svg": '<svg xmlns="http://www.w3.org/2000/svg" onload="alert(3)"/>',
        "007.txt": "".join(key("007", folder).splitlines(True)[:9]),
    }
    api.grade_assignment(folder, download(folder.with_name("in.zip"), files), marks=10)
    return folder


@pytest.fixture
def opened(browser, graded):  # noqa: F811
    """Opens the page in a new tab. An error, a dialog or a request for more fails the test."""
    shutil.copytree(graded, "hw")
    context, problems = browser.new_context(), []

    def open_page():
        page = context.new_page()
        page.on("pageerror", problems.append)
        page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda r: r.is_navigation_request() or problems.append(r.url))
        page.goto(Path("hw/marks/review.html").resolve().as_uri())
        return page

    yield open_page
    context.close()
    assert problems == []


def save(page):
    with page.expect_download() as saved:
        page.get_by_role("button", name="Save by-hand.csv").click()
    saved.value.save_as("hw/" + saved.value.suggested_filename)


def test_it_shows_the_class_and_each_file_beside_its_key(opened):
    page = opened()
    assert "Q1, step 3: 6 marks, by 1 student" in page.inner_text("#losses")
    assert "1 of 5 have a mark" in page.inner_text("#middle")
    for name in ("B (photo)", "C (scan)"):
        card = page.get_by_role("article", name=name)
        assert card.locator("img").evaluate("img => img.naturalWidth") == 1400
        assert card.locator(".key li").count() > 10
    page.set_viewport_size({"width": 390, "height": 844})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_students_text_stays_text(opened):
    page = opened()
    assert page.locator(".lines li", has_text=MARKUP).count() == 1
    assert page.locator("h3", has_text=MARKUP).count() == 1
    assert page.locator("script").count() == 2 and page.locator("svg, [onclick]").count() == 0


def test_settling_by_keyboard_reaches_the_gradebook(opened, vspace):
    page = opened()
    page.keyboard.press("j")
    page.keyboard.press("2")
    page.keyboard.type("m7,5")
    page.keyboard.press("Tab")
    page.keyboard.type('=Très "bien", 1')
    page.get_by_label(f"Mark for {MARKUP}").fill("0")
    page.get_by_label("Comment for D (007)").fill("Two\nlines")
    page.reload()
    assert "3 of 4 settled" in page.get_by_role("status").inner_text()
    save(page)
    assert vspace("grade hw").code == 0
    assert {id: (row["mark"], row["comment"]) for id, row in gradebook().items()} == {
        "doubled": ("4", ""),
        "photo": ("7.5", '\'=Très "bien", 1'),
        "scan": ("", ""),
        "'=note": ("0", ""),
        "007": ("4", "Two lines"),
    }
    page.reload()
    assert page.get_by_role("status").inner_text() == "3 of 4 settled."


def test_saving_keeps_what_the_file_had_and_what_another_tab_has(opened, vspace):
    write("hw/by-hand.csv", "id,mark,comment,marker\nscan,3,Typed in the file,Jo\n")
    vspace("grade hw")
    first, second = opened(), opened()
    second.get_by_label("Mark for B (photo)").fill("6")
    first.get_by_text("2 of 4 settled").wait_for()
    save(first)
    lines = Path("hw/by-hand.csv").read_text().splitlines()
    assert lines == ["id,mark,comment,marker", "photo,6,,", "scan,3,Typed in the file,Jo"]


def test_a_draft_outlives_regrading_but_yields_to_the_file(opened, vspace):
    page = opened()
    for name in ("B (photo)", "C (scan)"):
        page.get_by_label(f"Mark for {name}").fill("6")
    write("hw/by-hand.csv", "id,mark\nscan,9\n")
    vspace("grade hw")
    page.reload()
    assert page.get_by_label("Mark for B (photo)").input_value() == "6"
    assert page.get_by_label("Mark for C (scan)").input_value() == "9"
    assert "since you typed it: 6" in page.get_by_role("article", name="C (scan)").inner_text()


def test_a_mark_that_is_too_high_is_not_saved(opened):
    page = opened()
    page.get_by_label("Mark for B (photo)").fill("11")
    page.get_by_role("button", name="Save by-hand.csv").click()
    assert "Not saved: the mark of B (photo)" in page.get_by_role("status").inner_text()


def test_each_doubt_is_marked_and_takes_one_key(opened, vspace):
    shutil.rmtree("hw")
    api.set_assignment("hw", [("101", "")], ask="trace=6,count=1,classify=3")
    lines = Path("hw/keys/101.answer.txt").read_text().split("\n")[3:]
    doubtful = ["Vielleicht eher G2 = {<?, ?, ?>} oder so", "Q2: six or seven"]
    lines = [doubtful[1] if line.startswith("Q2") else line for line in lines]
    lines.insert(5, doubtful[0])
    vspace("grade hw --marks 10", write("101.txt", "\r\n".join(lines)))
    page = opened()
    assert page.locator("mark").all_text_contents() == doubtful
    page.keyboard.press("1")
    page.reload()
    assert page.get_by_label("Mark for 101").input_value() == ""
    page.keyboard.press("2")
    picked = page.locator("[aria-pressed=true]").all_text_contents()
    assert "only a remark" in picked[0] and "wrong" in picked[1]
    assert page.get_by_label("Mark for 101").input_value() == "9"


def test_in_text_typed_on_the_site_one_paragraph_is_marked(opened, vspace):
    shutil.rmtree("hw")
    api.set_assignment("hw", [("101", "")], ask="final,count")
    lines = Path("hw/keys/101.answer.txt").read_text().splitlines()[3:-1]
    doubtful = "<p>Q2: six or seven</p>"
    vspace("grade hw", write("101.html", "".join(f"<p>{line}</p>" for line in lines) + doubtful))
    assert opened().locator("mark").all_text_contents() == [doubtful]
