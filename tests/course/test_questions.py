"""Each kind's key against brute force, and the marks that replies earn."""

import html
import random
import re
from pathlib import Path

import pytest

import vspace as api
from tests.answers.making import by_libreoffice, html_page
from tests.conftest import DATA, write
from tests.course.homework import WORLDS, imbalance, instances, like, rows_in, verdict
from vspace.answers.documents import read_answer
from vspace.answers.documents.plain import PICTURE
from vspace.course.assignment import EVERYBODY, open_assignment
from vspace.course.roster import Student
from vspace.grading.verdict import Asked
from vspace.verification.marking import ProgramMark


@pytest.mark.parametrize("name", WORLDS)
def test_every_key_agrees_with_brute_force(name):
    world, options = WORLDS[name]()
    ask = "trace,final,count,sizes,list,classify,query" + ",find-s" * (name != "pairs")
    api.set_assignment("hw", [(str(n), "") for n in range(6)], like=like(world), ask=ask, **options)
    assignment, X = open_assignment("hw"), instances(world)
    for student in assignment.students:
        text = Path(f"hw/keys/{student.id}.answer.txt").read_text()
        key = dict(re.findall(r"(?m)^(\w+)(?::| =) (.*)", text))
        examples = list(api.load(f"hw/sheets/{student.id}.arff").examples())
        before = None
        for n in range(1, len(examples) + 1):
            space = world.consistent(examples[:n])
            S, G = map(world.texts, world.boundaries(space))
            assert (rows_in(world, key[f"S{n}"]), rows_in(world, key[f"G{n}"])) == (S, G) != before
            before = S, G
            if "h1" in key:
                covering = world.consistent([e for e in examples[:n] if e.positive])
                assert rows_in(world, key[f"h{n}"]) == world.texts(world.boundaries(covering)[0])
        assert (rows_in(world, key["S"]), rows_in(world, key["G"])) == (S, G)
        assert int(key["Q3"]) == len(space) > 1
        assert int(key["Q4a"]) == len({min(world.ways(x)) for x in X})
        assert int(key["Q4c"]) == len(world.hypotheses)
        assert rows_in(world, key["Q5"]) == world.texts(space)

        sheet = html.unescape(Path(f"hw/sheets/{student.id}.html").read_text())
        for part in "abc":
            (x,) = rows_in(world, re.search(rf'aria-label="Q6{part}: (.*?)"', sheet)[1])
            assert key[f"Q6{part}"] == verdict(world, space, x)

        task, best = assignment.task_of(student), min(imbalance(world, space, x) for x in X)
        assert [m.verdict for m in assignment.mark(task, "f", text, Asked())] == ["right"] * len(
            ask.split(",")
        )
        for x in X:
            mark = assignment.mark(task, "f", f"Q7: <{', '.join(x)}>", Asked())[6]
            assert (mark.earned == mark.out_of) == (imbalance(world, space, x) == best)


@pytest.mark.parametrize("seed", [1, 2])
def test_exercises_are_worth_asking_and_of_like_difficulty(seed):
    api.set_assignment("hw", [(str(n), "") for n in range(30)], seed, ask="trace,count,classify")
    keys = [path.read_text() for path in Path("hw/keys").glob("*.txt")]
    assert len({path.read_text() for path in Path("hw/sheets").glob("*.arff")}) == 30
    verdicts = [tuple(re.findall(r"Q3.: (\w+)", key)) for key in keys]
    assert {frozenset(some) for some in verdicts} == {
        frozenset(["positive", "negative", "unknown"])
    }
    assert len(set(verdicts)) > 3
    counts = {int(re.search(r"Q2: (\d+)", key)[1]) for key in keys}
    assert 1 < min(counts) < max(counts) <= 2 * min(counts)
    work = [key.count("[") for key in keys]
    assert max(work) <= 1.5 * min(work)


def test_a_count_is_more_than_the_members_of_S_and_G():
    api.set_assignment("hw", [(str(n), "") for n in range(10)], ask="final,count")
    for path in Path("hw/keys").glob("*.txt"):
        assert int(path.read_text().split()[-1]) > path.read_text().count("[")


@pytest.mark.parametrize("name", ["rectangles", "rectangles-real"])
def test_a_class_on_numbers(name):
    ask = "count,list" if name == "rectangles" else "classify"
    data = api.load(DATA / f"{name}.arff")
    api.set_assignment("hw", [(str(n), "") for n in range(20)], like=data, examples=7, ask=ask)
    assert len({path.read_text() for path in Path("hw/sheets").glob("*.arff")}) == 20
    for path in Path("hw/keys").glob("*.trace"):
        assert len(set(re.findall(r"S = .*\nG = .*", path.read_text()))) == 8


S = "<Sunny, Warm, ?, Strong, ?, ?>"
SKY, AIR, WIND = "<Sunny, ?, ?, ?, ?, ?>", "<?, Warm, ?, ?, ?, ?>", "<?, ?, ?, Strong, ?, ?>"
TOP, SAME = "<?, ?, ?, ?, ?, ?>", "<?, ?, ?, ?, ?, Same>"
BETWEEN = ["<Sunny, ?, ?, Strong, ?, ?>", "<Sunny, Warm, ?, ?, ?, ?>", "<?, Warm, ?, Strong, ?, ?>"]
STEPS = [
    ("<Sunny, Warm, Normal, Strong, Warm, Same>", TOP),
    ("<Sunny, Warm, ?, Strong, Warm, Same>", TOP),
    ("<Sunny, Warm, ?, Strong, Warm, Same>", f"{SKY}, {AIR}, {SAME}"),
    (S, f"{SKY}, {AIR}"),
]


def trace(steps=STEPS, line="S{0} = {{{1}}}\nG{0} = {{{2}}}\n"):
    return "".join(line.format(n, *step) for n, step in enumerate(steps, 1))


TRACE, LOSES_AIR = trace(), trace([*STEPS[:3], (S, SKY)])
"""Mitchell's EnjoySport, and the same with a slip in the last G."""


class Homework:
    def __init__(self, ask):
        api.set_assignment("hw", exercise=api.load(DATA / "enjoysport.arff"), ask=ask)
        self.assignment = open_assignment("hw")
        self.task = self.assignment.task_of(EVERYBODY)
        self.signature = f"Student: 7\nSheet: {self.task.code}\n"
        self.verdicts = [self.task.verdict(x) for x in self.task.unseen]

    def marks(self, text, program=None):
        return self.assignment.mark(self.task, "f", text, Asked(), program)

    def shares(self, text, program=None):
        marks = self.marks(text, program)
        return [None if m.earned is None else round(m.earned / m.out_of + 0.001, 2) for m in marks]


def test_mitchells_published_numbers():
    assert Homework("count,sizes").shares("Q1: 6\nQ2a: 96\nQ2b: 5120\nQ2c: 973") == [1, 1]


@pytest.mark.parametrize(
    ("reply", "share"),
    [
        *[(text, 1) for text in ("6", "6.", "**6**", "six", "|VS| = 6", "\n\n6 hypotheses", "2*3")],
        ("The version space contains 6 hypotheses.", 1),
        ("1 + 3 + 2 = 6", 1),
        ("6, because 3 lie between S and G", 1),
        *[(text, 0) for text in ("5", "60", "6,000", "2^6", "", "2 * 3 = 5")],
        *[
            (text, None)
            for text in ("5 or 6", "not 6", "at least 6", "6?", "6.5", "-6", "6\n7", "kuusi")
        ],
        ("|VS4| = 3 + 3", 1),
        ("~~5~~ 6", 1),
        ("How many hypotheses are in the version space\nafter the last example?\nAnswer: 6", 1),
        ("3 because three lie between. With S and G, that makes 6.", None),
        ("6 because I counted them.\nEdit: it is 5", None),
        *[(text, 1) for text in ("sechs", "6 (S, G and three between)")],
        ("6, because G has two, so 7 in total", None),
        ("6 because of S and G. Correction: 5", None),
        ("6 (not counting S and G)", None),
        ("2 * 31", None),
        ("9^99999^99999", None),
    ],
)
def test_a_number(reply, share):
    assert Homework("count").shares(f"Q1: {reply}") == [share]


@pytest.mark.parametrize(
    ("reply", "share"),
    [
        ("Q1: 96, 5120, 973", 1),
        ("Q1\n(a) 3*2^5 = 96\n(b) 5,120\n(c) 1 + 4 × 3⁵", 1),
        ("1c) 973\n1a) 96\n1b) 5120", 1),
        ("the last is 973\nQ1a: 96\nQ1b: 5120", None),
        ("Q1c. 973\nQ1a. 96\nQ1b. 5120", 1),
        ("Q1a: 96, Q1b: 5120, Q1c: 973", 1),
        ("Q1\ninstances: 96\nsyntactic: 5120\nsemantic: 973", 1),
        ("Q1\ninstances: 96\nsemantic: 973\nsyntactic: 5120", None),
        ("Q1a: 96\nQ1b:\nQ1c: 5120", 0.33),
        ("Q1: 96, 973", None),
        ("Q1 a 96\nQ1-b: 5 120\nQ1(c) 973", 1),
        ("Q1\n| a | 96 |\n|---|---|\n| b | 5120 |\n| c | 973 |", 1),
        ("Q1\n(i) 96\n(ii) 5120\n(iii) 972", 0.67),
        ("<p>Q1a: 3*2<sup>5</sup></p><p>Q1b: 5120</p><p>Q1c: 973</p>", 1),
        ("Q1a: 96 because 3 * 32\nthe others are 5120 and 973", None),
        ("Q1a: 96\nQ1a: 97", None),
    ],
    ids=str,
)
def test_parts(reply, share):
    assert Homework("sizes").shares(reply) == [share]


def test_verdicts_in_other_words():
    hw = Homework("classify")
    for words in (
        ["Yes", "no", "don't know"],
        ["+", "-", "?"],
        ["Positive (all six agree)", "EnjoySport = No", "Unknown - they disagree"],
        ["It is positive.", "Negative, because of G", "undecided"],
    ):
        said = [
            dict(zip(["positive", "negative", "unknown"], words, strict=True))[v]
            for v in hw.verdicts
        ]
        assert hw.shares("a) {}\nb) {}\nc) {}".format(*said)) == [1]
    lines = [f"<{', '.join(x)}> -> {v}" for x, v in zip(hw.task.unseen, hw.verdicts, strict=True)]
    assert hw.shares("\n".join(lines)) == [1]
    assert hw.shares("\n".join(reversed(lines))) == [None]
    assert hw.shares("a) not positive\nb) negative\nc) unknown") == [None]
    assert hw.shares("positive, positive, positive") == [0.33]
    assert hw.shares("a) positive (or unknown)\nb) unknown\nc) negative") == [None]
    assert hw.shares("a) no, because we cannot tell\nb) no\nc) no") == [None]


@pytest.mark.parametrize(
    ("verdict", "reply"),
    [
        ("negative", "no, we cannot classify it"),
        ("negative", "nein, kann man nicht sagen"),
        ("positive", "positive, but only for half of them"),
        ("positive", "positive, because of S. Sorry, I meant the opposite"),
    ],
)
def test_a_right_verdict_that_is_taken_back_goes_to_review(verdict, reply):
    hw = Homework("classify")
    said = [reply if right == verdict else right for right in hw.verdicts]
    assert hw.shares("a) {}\nb) {}\nc) {}".format(*said)) == [None]


@pytest.mark.parametrize(
    ("reply", "share"),
    [
        ("I would ask about {}.", 1),
        ("Preguntaría por {} (3 de 6)", 1),
        ("Do not ask {}", None),
        ("{}, because it splits. Better: <Rainy, Cold, High, Light, Cool, Change>", None),
    ],
)
def test_a_query_among_words(reply, share):
    text = reply.format("<Sunny, Warm, Normal, Light, Warm, Same>")
    assert Homework("query").shares(text) == [share]


@pytest.mark.parametrize(
    ("heading", "count", "verdicts"),
    [
        ("Aufgabe {}", "Der Versionsraum enthält {} Hypothesen.", "positiv negativ unbekannt"),
        ("{}. Aufgabe", "Es gibt {}.", "ja nein unklar"),
        ("Pregunta {}.", "Hay {} hipotesis", "positivo negativo desconocido"),
        ("Question {} :", "il y a {} hypothèses", "Positif NÉGATIF inconnu"),
        ("Soru {}", "{} hipotez vardır", "pozitif negatif belirsiz"),
        ("Вопрос {}", "{} гипотез", "положительный отрицательный неизвестно"),
        ("第{}题", "共有{}个假设。", "正例 反例 未知"),
        ("문제 {}", "{}개", "양성 음성 ?"),
    ],
    ids=[
        "German",
        "German by number",
        "Spanish",
        "French",
        "Turkish",
        "Russian",
        "Chinese",
        "Korean",
    ],
)
def test_other_languages(heading, count, verdicts):
    hw = Homework("trace,count,classify")
    words = dict(zip(["positive", "negative", "unknown"], verdicts.split(), strict=True))
    for number, order, shares in ((6, 1, [1, 1, 1]), (5, -1, [1, 0, 0.33])):
        parts = "a) {}\nb) {}\nc) {}".format(*(words[v] for v in hw.verdicts[::order]))
        answers = enumerate([TRACE, count.format(number), parts], 1)
        assert hw.shares("".join(f"{heading.format(n)}\n{a}\n" for n, a in answers)) == shares


@pytest.mark.parametrize("is_signed", [True, False], ids=["signed", "unsigned"])
def test_an_answer_pasted_into_the_course_site(is_signed):
    hw = Homework("trace,count,query")
    text = hw.signature * is_signed + f"Q1:\n{LOSES_AIR}Q2: 5\nQ3: many"
    page = "<html>\n" + "".join(f"<p>{html.escape(line)}</p>" for line in text.splitlines())
    assert hw.shares(page) == [0.88, 0, None]
    assert hw.marks(page)[2].doubt.line == 2
    assert hw.assignment.signer_of(page) == ("7" if is_signed else None)


def test_the_heading_of_a_text_entry_on_canvas_is_no_answer():
    hw, student = Homework("list,count"), Student("7", "Bo Chen")
    page = f"<h1>Week 2: Bo Chen</h1><p>Q1: {html.escape(S)}</p>"
    assert hw.assignment.mark(hw.task, "f", page, Asked(), None, student)[1].verdict == "blank"


def test_an_answer_in_word_with_automatic_numbers():
    run = "<br>".join(html.escape(LOSES_AIR).splitlines())
    answers = [run, "96; 5120; 1 + 4 × 3<sup>5</sup>", "There are <b>4</b> hypotheses."]
    write("a.html", html_page(f"<h1>Homework 2</h1><ol><li>{'<li>'.join(answers)}</ol>"))
    by_libreoffice(Path.cwd(), [Path("a.html").resolve()], "docx")
    assert Homework("trace,sizes,count").shares(read_answer("a.docx")) == [0.88, 1, 1]


@pytest.mark.parametrize(
    ("text", "shares"),
    [
        pytest.param(f"Q1:\nQ2:\n{TRACE}", [None, 1, None], id="one run under two headings"),
        pytest.param(f"Q2:\nS = {S}\nG = {SKY}, {AIR}", [0, 1, 0], id="only the end"),
        pytest.param(
            f"Q3: {', '.join(BETWEEN)}\nS = {S}\nG = {SKY}, {AIR}",
            [None, None, 1],
            id="the end in a list",
        ),
        pytest.param(
            f"Q1:\nQ2:\nQ3: between: {', '.join(BETWEEN)}", [None] * 3, id="a part of a list"
        ),
        pytest.param(
            f"Q1:\n{trace(STEPS[:2])}Q2:\nQ3: {S}\n{TRACE[TRACE.index('S3') :]}and so on",
            [None] * 3,
            id="a run that goes on below",
        ),
    ],
)
def test_what_a_reply_lacks_may_stand_elsewhere(text, shares):
    assert Homework("trace,final,list").shares(text) == shares


@pytest.mark.parametrize(
    ("members", "share"),
    [
        ([S, SKY, AIR, *BETWEEN], 1),
        ([S, SKY, AIR], 0.5),
        ([S, SKY, AIR, *BETWEEN, WIND], 0.83),
        ([S, S, S, S, S, S], 0.17),
        ([S, "<Suny, ?, ?, ?, ?, ?>"], None),
    ],
    ids=["right", "only the boundaries", "one too many", "one six times", "a typo"],
)
@pytest.mark.parametrize("layout", ["line", "numbered"])
def test_a_list(members, share, layout):
    numbered = "".join(f"\n{n}. {h}" for n, h in enumerate(members, 1))
    text = f"VS = {{{', '.join(members)}}}" if layout == "line" else numbered
    assert Homework("list").shares(f"Q1: {text}") == [share]


def test_what_follows_from_the_students_own_end_earns_its_marks():
    hw = Homework("trace,final,count,list,classify,query")
    own = [S, SKY, *BETWEEN[:2]]
    verdicts = [
        v if x[0] == "Sunny" else "negative"
        for x, v in zip(hw.task.unseen, hw.verdicts, strict=True)
    ]
    answers = (
        f"Q2:\nS = {{{S}}}\nG = {{{SKY}}}\nQ3: 4\nQ4: {', '.join(own)}\nQ5: {', '.join(verdicts)}\n"
        "Q6: <Sunny, Cold, Normal, Strong, Warm, Same>"
    )
    assert hw.shares(f"Q1:\n{LOSES_AIR}{answers}") == [0.88, 1, 1, 1, 1, 1]
    assert "follows" in " ".join(hw.marks(f"Q1:\n{LOSES_AIR}{answers}")[2].feedback)
    assert hw.shares(f"Q1:\n{LOSES_AIR}Q2:\nQ3: 6\nQ4:\nQ5:\nQ6:")[2] == 1
    assert hw.shares(f"Q1:\n{LOSES_AIR}Q2:\nQ3: 5\nQ4:\nQ5:\nQ6:")[2] == 0
    with_a_right_run = hw.shares(f"Q1:\n{TRACE}Q2:\n" + answers[answers.index("Q3") :])
    assert with_a_right_run[:4] + with_a_right_run[5:] == [1, 0, 0, 0.67, 0]


def test_nothing_follows_from_a_run_that_stops_early_or_is_in_doubt():
    hw = Homework("trace,count")
    assert hw.shares(f"Q1:\n{trace(STEPS[:2])}Q2: 32") == [0.5, 0]
    assert hw.shares(f"Q1:\n{LOSES_AIR.replace('Normal', 'Nrmal')}Q2: 4") == [None, None]
    assert hw.shares(f"Q1:\n{LOSES_AIR.replace('Normal', 'Nrmal')}Q2: 6") == [None, 1]


def test_own_spaces_against_brute_force():
    world, rng = WORLDS["conjunctions"]()[0], random.Random(1)
    api.set_assignment("hw", exercise=api.load(DATA / "figure2.arff"), ask="final,count,query")
    assignment, X = open_assignment("hw"), instances(world)
    task = assignment.task_of(EVERYBODY)
    right = world.consistent(task.examples)
    for _ in range(25):
        s = rng.choice([h for h in world.hypotheses[1:] if world.extent(h) < 12])
        G = rng.sample([h for h in world.hypotheses if world.above(h, s)], 2)
        own = [
            h for h in world.hypotheses if world.above(h, s) and any(world.above(g, h) for g in G)
        ]
        written = [", ".join(f"<{', '.join(row)}>" for row in world.texts(hs)) for hs in ([s], G)]
        count, x = len(own) + rng.randint(0, 1), rng.choice(X)
        text = "Q1: S = {{{}}}\nG = {{{}}}\nQ2: {}\nQ3: <{}>".format(*written, count, ", ".join(x))
        _, counted, queried = (
            m.earned == m.out_of for m in assignment.mark(task, "f", text, Asked())
        )
        assert counted == (count in (len(own), len(right)))
        assert queried == any(
            imbalance(world, space, x) == min(imbalance(world, space, y) for y in X) < len(space)
            for space in (own, right)
        )


HEADINGS = [
    *("Q{}:", "Q{}.", "q{})", "Question {}:", "## Question {}\n", "**Question {} (2 marks):**"),
    *("Aufgabe {}\n", "Answer {} -", "{})", "{}.", "({})", "{}:"),
]
RUNS = {
    "labels": "S{0} = {{{1}}}\nG{0} = {{{2}}}\n",
    "steps with points": "{0}. S = {{{1}}}, G = {{{2}}}\n",
    "steps with brackets": "{0}) S = {{{1}}}, G = {{{2}}}\n",
    "step headings": "Step {0}\nS: {1}\nG: {2}\n",
}


@pytest.mark.parametrize("line", RUNS.values(), ids=RUNS)
def test_headings_as_people_type_them(line):
    hw = Homework("trace,count,list")
    answers = ["\n" + trace([*STEPS[:3], (S, SKY)], line), " 5\n", f" {S}, {SKY}, {AIR}\n"]
    for heading in HEADINGS:
        text = "".join(heading.format(n) + answer for n, answer in enumerate(answers, 1))
        assert hw.shares("Name: Student A\nHomework 2\n\n" + text) == [0.88, 0, 0.5], heading


@pytest.mark.parametrize(
    ("text", "shares"),
    [
        pytest.param(TRACE, [1, 0, 0], id="only the run"),
        pytest.param(f"{TRACE}Q3: {S}", [1, 0, 0.17], id="one left out"),
        pytest.param(f"Q3: {S}\nQ2: 6\nQ1:\n{TRACE}", [1, 1, 0.17], id="in another order"),
        pytest.param(f"Question 1\n{TRACE}2) 6\n3) {S}", [1, 1, 0.17], id="two styles"),
        pytest.param(f"Q1\n{TRACE}Q2\nQ3\n", [1, 0, 0], id="empty under a heading"),
        pytest.param((DATA / "enjoysport.trace").read_text(), [1, 0, 0], id="Weka's trace"),
        pytest.param(
            f"Q1\r\n{TRACE}| Question\u00a02 | 6 |\r\nQ3：{S}", [1, 1, 0.17], id="from Word"
        ),
        pytest.param("Concept learning\rQ2: 6\r", [0, 1, 0], id="under a title"),
        pytest.param("Q2: 6", [0, 1, 0], id="only a short answer"),
        pytest.param(f"{TRACE}There are six.", [1, None, None], id="an answer in prose"),
        pytest.param(f"{TRACE}6", [1, None, None], id="an answer with no heading"),
        pytest.param(f"Q1\n{TRACE}{PICTURE}\nQ2\nQ3", [1, None, None], id="a picture"),
        pytest.param(f"6\nQ1:\n{TRACE}", [1, None, None], id="an answer above"),
        pytest.param(f"Q1:\n{TRACE}Q2: 5\nQ2: 6\nQ3:", [1, None, None], id="two answers"),
        pytest.param(f"Q1:\nQ2:\nQ3:\n{TRACE}6", [None] * 3, id="all headings first"),
        pytest.param(f"Q1:\n{TRACE}Q2: {S}\nQ3: 6", [1, None, None], id="swapped"),
        pytest.param(" \n", [None] * 3, id="no text"),
    ],
)
def test_a_question_is_blank_only_if_its_answer_is_nowhere(text, shares):
    assert Homework("trace,count,list").shares(text) == shares


def test_no_layout_gives_a_false_mark():
    """Right answers, with headings mixed, mangled or left out, earn all or go to review."""
    hw, rng = Homework("trace,count,list,query,final,classify"), random.Random(1)
    reviewed = 0
    for _ in range(120):
        answers = [
            "\n" + trace(line=rng.choice(list(RUNS.values()))),
            rng.choice([" 6", "\n6.", " there are 6"]),
            rng.choice(
                [
                    " " + ", ".join([S, SKY, AIR, *BETWEEN]),
                    "".join(f"\n{n}) {h}" for n, h in enumerate([S, SKY, AIR, *BETWEEN], 1)),
                ]
            ),
            " <Sunny, Warm, Normal, Light, Warm, Same>",
            f"\nS = {{{S}}}\nG = {{{SKY}, {AIR}}}",
            rng.choice(["\n1. {}\n2. {}\n3. {}", " a) {} b) {} c) {}"]).format(*hw.verdicts),
        ]
        given = [n for n in range(1, 7) if rng.random() < 0.75] or [1]
        usual, odd = rng.choice(HEADINGS), [*HEADINGS, "", "", "", "Nr {} >", "Part {}", "II."]
        text = "\n".join(
            (rng.choice(odd) if rng.random() < 0.2 else usual).format(n) + answers[n - 1]
            for n in given
        )
        shares = hw.shares(text)
        assert all(share in (None, n in given) for n, share in enumerate(shares, 1)), text
        reviewed += None in shares
    assert reviewed < 80


def test_a_doubt_points_at_its_line_in_the_whole_text():
    hw = Homework("count,trace")
    count, run = hw.marks(f"Name: A\n\nQ1: 5 or 6\n\nQ2:\n{TRACE.replace('Normal', 'Nrmal')}")
    assert (count.doubt.line, count.doubt.quote) == (3, "5 or 6")
    assert "line 6" in run.feedback[0]


def test_every_way_to_leave_boxes_empty_gets_a_mark():
    hw, lines = Homework("trace,count"), TRACE.splitlines()
    for filled in range(0, 2 ** len(lines), 3):
        kept = [line for n, line in enumerate(lines) if filled >> n & 1]
        text = f"{hw.signature}\nQ1:\n" + "\n".join(kept) + "\n\nQ2:\n"
        assert hw.shares(text) == [round(len(kept) / 8 + 0.001, 2), 0], text


@pytest.mark.parametrize("nothing", ["Ø", "{}", "#", "none", "<0, 0, 0>"])
def test_a_box_may_say_in_any_way_that_S_covers_nothing_yet(nothing):
    api.set_assignment("hw", ask="trace,find-s", negative_first=True)
    assignment, key = open_assignment("hw"), Path("hw/keys/all.answer.txt").read_text()
    text, count = re.subn(r"\{?\[#,#,#\]\}?", nothing, key)
    marks = assignment.mark(assignment.task_of(EVERYBODY), "f", text, Asked())
    assert count and [mark.verdict for mark in marks] == ["right", "right"]


def test_a_value_is_never_taken_for_a_word_of_the_answer():
    write("d.csv", "x,y,c\ncar,since,car\nbus,total,bus\n")
    api.set_assignment("hw", exercise=api.load("d.csv", positive="car"), ask="query")
    assignment = open_assignment("hw")
    text = "Q1: x=car, y=total, because one of the three covers it"
    assert assignment.mark(assignment.task_of(EVERYBODY), "f", text, Asked())[0].verdict == "right"


def test_a_file_from_another_sheet_gets_no_mark():
    hw = Homework("trace,count")
    assert hw.shares(f"Student: 7\nSheet: bbbbbbbbbb\nQ1:\n{TRACE}Q2: 6") == [None, None]
    assert hw.assignment.signer_of("\ufeff" + hw.signature.replace("\n", "\r\n\r\n")) == "7"


def test_feedback_has_the_right_run_from_the_first_wrong_step():
    feedback = (
        Homework("trace").marks(trace([*STEPS[:2], (STEPS[2][0], SKY), (S, SKY)]))[0].feedback
    )
    assert [line.split()[0] for line in feedback[-4:]] == ["S3", "G3", "S4", "G4"]
    assert feedback[-5] == "The right answer, from step 3 on:"


def test_a_program_is_one_more_question():
    hw = Homework("program=3,count")
    assert hw.shares("6", ProgramMark(0.5, "half", [])) == [0.5, 1]
    assert hw.shares("", ProgramMark(1, "right", [])) == [1, 0]
    assert hw.shares("Q2: 6") == [0, 1]
    assert hw.shares("Q2: 5", ProgramMark(None, "not run", [])) == [None, 0]
    assert [mark.out_of for mark in hw.marks("6")] == [75, 25]


def test_grade_gives_each_question_a_column(vspace):
    write("r.csv", "id,name\n101,Student A\n102,Student B\n")
    assert vspace("generate --roster r.csv --ask trace=6,count=1,classify=3 -o hw").code == 0
    write("in/renamed.txt", Path("hw/keys/101.answer.txt").read_text())
    write("in/102.txt", re.sub(r"Q2: \d+", "Q2:", Path("hw/keys/102.answer.txt").read_text()))
    assert vspace("grade hw in").code == 0
    _, first, second = Path("hw/marks/gradebook.csv").read_text().splitlines()
    assert first.startswith("101,Student A,100,graded") and ",60,10,30" in first
    assert second.startswith("102,Student B,90,graded") and ",60,0,30" in second
