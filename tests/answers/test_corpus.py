"""No verdict is false, whatever words stand around the hypotheses."""

import random
from functools import cache

import pytest

import vspace as api
from tests.answers.corpus import ANSWERS, verdict
from tests.answers.noise import in_no_language, with_another_G, without_a_bracket


@cache
def judged():
    verdicts = [(answer, verdict(answer.data, answer.text)) for answer in ANSWERS]
    return [(answer, found) for answer, found in verdicts if found != "unread"]


def changed_by(noise):
    """Each answer that has a verdict, with that verdict, its new text and its new verdict."""
    for answer, before in judged():
        text = noise(answer.text, answer.data, random.Random(answer.name))
        yield answer.name, before, text, verdict(answer.data, text)


@pytest.mark.parametrize("answer", ANSWERS, ids=lambda answer: answer.name)
def test_the_verdict_is_true(answer):
    assert verdict(answer.data, answer.text) in answer.allowed


def test_half_of_the_answers_are_wrong_and_most_are_judged():
    assert sum(answer.allowed[0] != "ok" for answer in ANSWERS) >= len(ANSWERS) / 2
    assert len(judged()) >= 3 / 4 * len(ANSWERS)


def test_unknown_words_can_cost_a_verdict_but_never_change_it():
    results = list(changed_by(in_no_language))
    assert [found for found in results if found[3] not in (found[1], "unread")] == []
    assert sum(after == before for _, before, _, after in results) >= 2 / 3 * len(results)


@pytest.mark.parametrize("noise", [with_another_G, without_a_bracket])
def test_a_stray_G_or_a_lost_bracket_never_changes_a_verdict(noise):
    results = changed_by(noise)
    assert [found for found in results if found[3] not in (found[1], "unread")] == []


def test_a_piece_of_an_answer_gives_a_verdict_or_a_refusal():
    for answer in ANSWERS:
        rng, lines = random.Random(answer.name), answer.text.splitlines(keepends=True)
        text = "".join(rng.sample(lines, rng.randint(1, min(len(lines), 6))))
        grade = api.check(answer.data, text, marks=rng.choice([None, 10]))
        assert grade.ok or grade.reasons, text
        assert grade.mark is None or not grade.error, text
