"""Each stage of the reader, by itself."""

import tomllib

import pytest

import vspace as api
from tests.conftest import ROOT
from vspace.answers.choices import Chooser, readings
from vspace.answers.claims import Claim, Parser
from vspace.answers.markup import plain_lines
from vspace.answers.naming import Naming
from vspace.answers.numbering import END, Numbering
from vspace.answers.reader import Reader
from vspace.answers.tables import without_tables
from vspace.answers.tokens import Scanner, with_sets
from vspace.answers.vocabulary import Vocabulary
from vspace.answers.words import meanings

DATA = api.load("figure.arff")
VOCABULARY = Vocabulary.of(api.Conjunctions(DATA.attributes), list(DATA.examples()))
WORDS = tomllib.loads((ROOT / "vspace/answers/words.toml").read_text())
LANGUAGES = [
    "English", "Spanish", "Portuguese", "French", "German", "Italian",
    "Russian", "Turkish", "Indonesian", "Chinese", "Japanese", "Korean",
]  # fmt: skip


def tokens(text):
    return with_sets(without_tables(Scanner(VOCABULARY).tokens(plain_lines(text))))


def statements(text):
    return Parser(VOCABULARY).statements(tokens(text))


def claims(said):
    return [c for c in said if isinstance(c, Claim) and c.verb != "words"]


def test_markup_goes_and_line_numbers_stay():
    lines = plain_lines("<p>one <del>two\nthree</del></p>\n<p>S<sub>2</sub> &lt;big&gt;</p>")
    found = [(line.number, line.text.strip()) for line in lines if line.text.strip()]
    assert found == [(1, "one"), (3, "S_2 <big>")]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("meaning", ["same", "remove", "not", "wrong", "correction", "example"])
def test_each_language_has_words_for_what_matters(language, meaning):
    assert WORDS[language][meaning].strip()


@pytest.mark.parametrize("language", WORDS)
def test_no_other_language_takes_a_word_away(language):
    for meaning, entries in WORDS[language].items():
        for entry in entries.split(","):
            assert [word.meaning for word in meanings(entry.strip(" \n*"))] == [meaning], entry


def test_the_longest_phrase_wins_and_unknown_words_count_once():
    found = [word.meaning for word in meanings("zqa zqb ändert sich NICHT nicht")]
    assert found == ["unknown", "same", "not"]


@pytest.mark.parametrize(
    "text", ["<Big, *, Circle>", "['big', '?', 'circle']", "(b, all, c)", "size=big ∧ shape=circle"]
)
def test_a_hypothesis_is_one_token(text):
    value, _ = tokens(text)
    assert (value.kind, value.members) == ("value", ("[big,?,circle]",))


def test_too_many_places_stay_one_member():
    assert len(tokens("<big,?,?,?,?,circle>")[0].members) == 1


@pytest.mark.parametrize(
    ("text", "verb", "is_firm"),
    [
        ("G = {<big,?,?>}", "is", True),
        ("zqa G = {<big,?,?>}", "is", False),
        ("Is G = {<big,?,?>}?", "is", False),
        ("G bleibt unverändert.", "same", True),
        ("G loses <big,?,?>.", "remove", True),
        ("G zqa", "unclear", False),
    ],
)
def test_a_phrase_makes_one_claim(text, verb, is_firm):
    (claim,) = claims(statements(text))
    assert (claim.name, claim.verb, claim.is_firm) == ("G", verb, is_firm)


def test_a_table_says_what_sentences_would():
    table = claims(statements("| Step | S | G |\n| 1 | <big,red,circle> | <?,?,?> |"))
    assert [(c.name, c.members) for c in table] == [
        ("S", ("[big,red,circle]",)),
        ("G", ("[?,?,?]",)),
    ]


def test_hypotheses_with_no_label_are_named_by_their_generality():
    naming = Naming(statements("[[?,?,circle]]\n[[?,red,circle]]"), VOCABULARY, Chooser())
    assert naming.learner(None, False, False) == "candidate-elimination"
    assert [claim.name for claim in claims(naming.statements())] == ["G", "S"]


@pytest.mark.parametrize("first", [0, 1], ids=["from 0", "from 1"])
def test_steps_may_be_counted_from_zero_or_one(first):
    steps = [f"Step {k + first}: S = <big,red,circle>, G = <big,?,?>" for k in range(4)]
    text = "\n".join([*steps, "Finally S = <?,red,circle>, G = <?,red,circle>"])
    placed = Numbering(VOCABULARY, "SG").placement(statements(text), False, Chooser())
    assert [step for _, step in placed] == [1, 2, 3, 4, END]


def test_every_combination_of_choices_is_read_once():
    def read(chooser):
        first = chooser.choose(1, {"a": "a", "b": "b"})
        return first + (chooser.choose(2, {"x": "x", "y": "y"}) if first == "b" else "")

    assert [reading.result for reading in readings(read)] == ["a", "bx", "by"]


def test_a_later_claim_wins_only_if_it_is_firm():
    def Gs(words):
        text = f"S = <?,red,circle>\nG = {{<big,?,?>}}\n{words} G = {{<?,red,?>}}"
        return [r.result[0].final.members["G"] for r in Reader([VOCABULARY]).readings(text)]

    assert Gs("So") == [("[?,red,?]",)]
    assert Gs("zqa") == [("[big,?,?]",), ("[?,red,?]",)]
