"""The step-through page, in real Chromium."""

import cProfile
import re
from pathlib import Path

import pytest

import vspace as api
from tests.conftest import weka_sample, workload, write
from tests.views.conftest import SIZES, open_in_frame, step, texts
from tests.views.test_views import awkward_file

MEASURE = """() => {
  const shown = (css) => [...document.querySelectorAll(css)].filter((e) => e.checkVisibility());
  const scale = ({ a, b } = { a: 1, b: 0 }) => Math.hypot(a, b);
  const size = (e) => parseFloat(getComputedStyle(e).fontSize) * scale(e.getScreenCTM?.());
  const overflows = (e) => e.scrollWidth > e.clientWidth || e.scrollHeight > e.clientHeight;
  const within = (inner, outer) => {
    const [a, b] = [inner.getBoundingClientRect(), outer.getBoundingClientRect()];
    return a.left >= b.left && a.right <= b.right && a.top >= b.top && a.bottom <= b.bottom;
  };
  const frame = document.getElementById("picture");
  return {
    smallest: Math.min(...shown("svg text, p, li, dt, dd, code, button, select, span").map(size)),
    overflowing: shown("html, #picture, #side, #values").filter(overflows).map((e) => e.id),
    width: document.documentElement.scrollWidth,
    spilling: shown(".node rect + text").filter((e) => !within(e, e.previousSibling)).length,
    unseen: shown(".node:has(.tag), #picture .box.specific")
      .filter((e) => !within(e, frame) || e.getBoundingClientRect().bottom > innerHeight).length,
    S: shown(".node.specific, .node.converged").length,
    G: shown(".node.general, .node.converged").length,
  };
}"""
SCROLL = "() => document.getElementById('picture').scrollLeft"


def each_step(page):
    yield page.evaluate(MEASURE)
    while page.get_attribute("#next", "aria-disabled") == "false":
        page.keyboard.press("ArrowRight")
        yield page.evaluate(MEASURE)


def test_stepping(opened):
    page, visited = opened("-t figure.arff"), []
    for key in ["ArrowLeft", "Space", "PageDown", "End", "ArrowRight", "PageUp", "Home"]:
        page.keyboard.press(key)
        visited.append((step(page), page.text_content("#size")))
    assert visited == [(0, "65"), (1, "8"), (2, "6"), (4, "1"), (4, "1"), (3, "2"), (0, "65")]
    page.fill("#slider", "2")
    assert texts(page, "dd") == ["small", "red", "square"]
    assert texts(page, "#G .new") == ["[big,?,?]", "[?,?,circle]"]
    assert texts(page, "#G .gone") == ["[?,?,?]"]
    assert "6 minimal specializations" in page.text_content("#narration")
    assert page.locator("#picture .node").count() == 65
    assert texts(page, ".node.specific text") == ["[big,red,circle]", "S"]
    assert sorted(texts(page, ".node.just text")) == ["[?,?,?]", "[?,red,?]"]
    page.keyboard.press("End")
    assert "The concept is: color=red and shape=circle" in page.text_content("#outcome")
    assert "converged" in page.text_content("#message")


def test_the_address_keeps_the_step(opened):
    page = opened("-t figure.arff --step 1")
    assert step(page) == 1
    page.click("#next", click_count=2)
    page.reload()
    assert step(page) == 3
    link = page.url
    page.goto("about:blank")
    page.go_back()
    assert step(page) == 3
    page.go_back()
    assert step(page) == 2
    other = page.context.new_page()
    for ending, expected in {"3": 3, "0": 0, "99": 4, "x": 1}.items():
        other.goto(link[:-1] + ending)
        other.wait_for_selector(f"#position:text('Step {expected} of')")


def test_space_goes_forward_and_the_focus_stays(opened):
    page = opened("-t figure.arff --step 3")
    page.click("#back")
    page.keyboard.press("Space")
    assert step(page) == 3
    page.keyboard.press("Enter")
    assert (step(page), page.evaluate("document.activeElement.id")) == (4, "next")
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Space")  # Whoever reaches Back by keyboard means to press it.
    assert step(page) == 3


@pytest.mark.parametrize(
    "data", ["lattice.arff", "enjoysport.arff", "enjoysport.arff --notation mitchell"], ids=str
)
def test_all_is_whole_and_legible_in_a_hall(opened, data):
    for seen in each_step(opened("-t", data)):
        assert seen["smallest"] >= 14
        assert (seen["overflowing"], seen["spilling"]) == ([], 0)


@pytest.mark.parametrize("size", SIZES)
def test_S_and_G_are_always_in_view_and_legible(opened, vspace, size):
    """With no scrolling, and with every member of both."""
    for data in ("enjoysport.arff", "figure.arff"):
        counts = vspace("count --steps --format json -t", data).json["steps"]
        for seen, count in zip(each_step(opened("-t", data, size=size)), counts, strict=True):
            assert (seen["S"], seen["G"], seen["unseen"]) == (count["S"], count["G"], 0)
            assert seen["smallest"] >= 12 and seen["width"] == SIZES[size]["width"]


@pytest.mark.parametrize("size", ["low projector", "phone", "phone sideways"])
def test_large_boundaries_are_in_view_in_part(opened, size):
    page = opened("--step 7 -t", workload("haussler", 6), size=size)
    seen = page.evaluate(MEASURE)
    assert (seen["S"], seen["unseen"]) == (1, 0) and seen["G"] > 0 and seen["smallest"] >= 12
    size_of_G = int(re.search(r"(\d+) members", page.text_content("#G h2"))[1])
    assert f"and {size_of_G - seen['G']} more in G" in page.text_content("#picture")


def test_a_low_screen_keeps_the_whole_version_space_and_a_phone_offers_it(opened):
    assert (
        opened("-t enjoysport.arff --step 3", size="low projector").locator(".node").count() == 28
    )
    page = opened(size="phone")
    assert "24 hypotheses lie between" in page.text_content("#picture")
    page.tap("#zoom-all")
    assert page.locator(".node").count() == 28


def swipe(page, start, across, down):
    touch = page.context.new_cdp_session(page)
    for kind, share in [("Start", 0), *(("Move", n / 5) for n in (1, 2, 3, 4, 5, 5))]:
        point = {"x": start[0] + across * share, "y": start[1] + down * share}
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": [point]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@pytest.mark.parametrize("direction", ["up", "sideways"])
def test_a_swipe_scrolls_and_leaves_follow_on(opened, direction):
    page = opened("-t figure.arff --step 2", size="phone")
    before = page.evaluate(SCROLL)
    if direction == "up":
        swipe(page, (200, 450), 0, -150)
        page.wait_for_function("scrollY > 50")
    else:
        swipe(page, (300, 450), -200, 0)
        page.wait_for_function(f"({SCROLL})() > {before} + 50")
    assert page.get_attribute("#zoom-follow", "aria-pressed") == "true"


@pytest.mark.parametrize("size", ["phone", "phone sideways"])
def test_the_controls_stay_on_a_phone(opened, size):
    page = opened("-t enjoysport.arff --step 3", size=size)
    page.locator("#narration p").last.scroll_into_view_if_needed()
    for control in ("#back", "#next", "#slider"):
        box = page.locator(control).bounding_box()
        assert box["y"] >= 0 and box["height"] >= 44


def test_the_browsers_zoom_enlarges_the_text(opened):
    """Zoom makes the window smaller in CSS pixels. So the text must not shrink with the window."""
    page, sizes = opened("-t figure.arff --step 2"), set()
    for zoom in (1, 1.25, 1.5, 2):
        page.set_viewport_size({"width": round(1920 / zoom), "height": round(1080 / zoom)})
        sizes.add(page.locator("#narration").evaluate("e => getComputedStyle(e).fontSize"))
    assert len(sizes) == 1


def test_the_concept_and_the_language_are_named(opened):
    page = opened("--positive No --language sets -t enjoysport.arff")
    assert texts(page, "hgroup > *") == [
        "Concept: EnjoySport = No",
        "enjoysport.arff, language: sets",
    ]
    assert "EnjoySport = No" in page.title()
    data = api.load("enjoysport.arff")
    write("x.html", api.render(api.Conjunctions(data.attributes), data.examples(), "html"))
    assert opened().text_content("h1") == "Concept: Yes"


@pytest.mark.parametrize("size", ["low projector", "phone"])
def test_a_collapse_comes_first_and_agrees_with_why(opened, vspace, size):
    data = ["--positive Iris-versicolor -t", weka_sample("iris.arff")]
    rows = vspace("why --format json", *data).json["conflict"]
    page = opened("--step 150", *data, size=size)
    assert f"{150 - rows[-1]} later rows were not used" in page.text_content("#message")
    assert page.locator("#message").bounding_box()["y"] < 300
    assert [int(text.split()[1][:-1]) for text in texts(page, "#outcome .detail")] == rows
    assert page.locator("#outcome").bounding_box()["y"] < page.locator("#S").bounding_box()["y"]
    assert sorted(texts(page, "#picture .halo")) == sorted(f"row {row}" for row in rows)
    S = page.locator("#picture .box.specific").bounding_box()
    ring = page.locator("#picture .current").bounding_box()
    assert S["x"] < ring["x"] + ring["width"] / 2 < S["x"] + S["width"]


def test_a_collapse_against_a_saved_model(opened, vspace):
    header = "@attribute a {p,q}\n@attribute c {yes,no}\n@data\n"
    vspace("train -d m.json -t", write("a.arff", header + "p,yes\n"))
    page = opened("--step 1 -l m.json -t", write("b.arff", header + "p,no\nq,no\n"))
    assert "saved model" in page.text_content("#outcome")
    assert "1 later row was not used" in page.text_content("#message")


def test_inside_another_page(opened):
    frame = open_in_frame(opened("-t figure.arff"))
    frame.click("#next", click_count=2)
    assert (step(frame), frame.evaluate(MEASURE)["unseen"]) == (2, 0)


def test_pan_and_zoom(opened):
    page = opened("-t figure.arff")
    before = page.evaluate(SCROLL)
    page.mouse.move(400, 400)
    page.mouse.down()
    page.mouse.move(300, 400)
    page.mouse.up()
    assert page.evaluate(SCROLL) == before + 100
    width = page.locator("#picture > svg").bounding_box()["width"]
    page.click("#zoom-in")
    page.keyboard.press("Space")
    assert step(page) == 1
    assert page.locator("#picture > svg").bounding_box()["width"] == pytest.approx(
        1.25 * width, 0.01
    )
    page.click("#zoom-all")
    assert page.evaluate(MEASURE)["overflowing"] == []


def test_a_long_run_leads_to_what_changes(opened, vspace):
    data = ["--positive diaporthe-stem-canker -t", weka_sample("soybean.arff")]
    page = opened(*data)
    assert Path("x.html").stat().st_size < 1_500_000
    counts = vspace("count --steps --format json", *data).json["steps"]
    sizes = [count["version_space"] for count in counts]
    changes = [n for n in range(1, len(sizes)) if sizes[n] != sizes[n - 1]]
    assert (len(changes), page.text_content("#tally")) == (59, "59 changes")
    for number in changes[:41]:
        page.keyboard.press("Shift+ArrowRight")
        assert (step(page), page.text_content("#size")) == (number, f"{sizes[number]:,}")
    page.click("#next-change")
    page.click("#back-change")
    assert step(page) == changes[40]
    for kind in ("new", "gone"):
        first = page.locator(f"#G .{kind}").first
        assert first.bounding_box()["y"] < 600 and "?" not in first.text_content()
    shown = page.locator("#G .new").count()
    page.get_by_role("button", name="more new").click()
    assert page.locator("#G .new").count() > shown
    assert opened(size="phone").evaluate(MEASURE)["width"] == 390


def test_a_plot_has_a_choice_of_axes(opened):
    page = opened("--positive Iris-setosa --step 60 -t", weka_sample("iris.arff"))
    assert [page.input_value(axis) for axis in ("#across", "#up")] == ["petallength", "petalwidth"]
    page.focus("#across")
    page.select_option("#across", "sepalwidth")
    for key in ("ArrowUp", "ArrowRight", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
    assert (step(page), page.input_value("#across")) == (61, "sepallength")
    assert "sepallength" in texts(page, "#picture text")
    box = page.locator("#picture .box.specific").bounding_box()
    points = page.locator("#picture .positive")
    across = points.evaluate_all("all => all.map((e) => e.getBoundingClientRect().x + 4.5)")
    assert (len(across), page.locator("#picture .negative").count()) == (50, 11)
    assert [min(across), max(across)] == pytest.approx([box["x"], box["x"] + box["width"]], abs=2)


def test_the_current_example_is_marked_and_sentences_have_no_intervals(opened):
    page = opened("-t rectangles-real.arff")
    for number in range(1, 9):
        page.keyboard.press("Space")
        ring, point = (
            page.locator(f"#picture {selector}").bounding_box()
            for selector in (".current", f"[data-step='{number}']")
        )
        for start, length in (("x", "width"), ("y", "height")):
            middles = [box[start] + box[length] / 2 for box in (ring, point)]
            assert middles[0] == pytest.approx(middles[1], abs=1)
        assert ".." not in page.inner_text("main")
    assert "[2 < x < 9 and 1 < y < 8]" in texts(page, "#G .new")


@pytest.mark.parametrize("language", ["sets", "unbiased"])
def test_other_languages(opened, vspace, language):
    data = f"-t enjoysport.arff --language {language}"
    page = opened(data)
    assert {seen["width"] for seen in each_step(page)} == {1280}
    size = vspace("count --format json", data).json["version_space"]
    shown = page.text_content("#size")
    assert shown in (f"{size:,}", "2^92") or float(shown[6:]) == pytest.approx(size, 0.01)


def test_values_stay_text_in_the_dark(opened):
    page = opened("--step 1 -t", awkward_file(), color_scheme="dark")
    assert (texts(page, "dt"), texts(page, "dd")) == (["<b>", "a&b"], ["</script>", "a&b"])
    background = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert max(map(int, re.findall(r"\d+", background))) < 64


def nearer_negatives(count):
    rows = "".join(f"{count - i},no\n" for i in range(count))
    return write("d.arff", f"@attribute x integer\n@attribute c {{yes,no}}\n@data\n0,yes\n{rows}")


def test_the_cost_is_in_proportion_to_the_run(vspace):
    def cost(count):
        with cProfile.Profile() as profile:
            assert vspace("draw -o x.html -t", nearer_negatives(count)).code == 0
        return sum(entry.callcount for entry in profile.getstats()), Path("x.html").stat().st_size

    for small, large in zip(cost(250), cost(1000), strict=True):
        assert large < 6 * small


def test_limits(vspace):
    draw = "draw -o x.html -t"
    assert vspace(draw, nearer_negatives(5000)).refused("5,000 steps", ".svg")
    assert vspace(draw, nearer_negatives(200), "--practice").refused("--practice", "200 steps")
    assert vspace(draw, "d.arff --max-seconds 0").refused("--max-seconds", code=3)
    assert not Path("x.html").exists()
