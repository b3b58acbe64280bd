"""Which part of a student's text answers which question, and what a short answer says.

Nothing here sees the key. A word that is not known may cost a review, and never a mark.
"""

import math
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from vspace.errors import InputError
from vspace.text import cited

# The lines that a sheet writes first

_SIGNATURE = re.compile(
    r"^[ \t\ufeff]*Student:(?P<id>.*)\n\s*Sheet: *(?P<code>[a-z]{10})[ \t]*$", re.MULTILINE
)


class Signature(NamedTuple):
    id: str
    code: str
    """Of the exercise that the sheet had."""
    line: int


def signature_text(id: str, code: str) -> str:
    return f"Student: {id}\nSheet: {code}\n"


def signature_in(text: str) -> Signature | None:
    found = _SIGNATURE.search(text := _with_plain_line_ends(text))
    return found and Signature(found["id"].strip(), found["code"], _line_at(text, found.start()))


def without_signature(text: str) -> str:
    return _SIGNATURE.sub(lambda found: _emptied(found[0]), _with_plain_line_ends(text), count=1)


def _with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _line_at(text: str, place: int) -> int:
    return text.count("\n", 0, place) + 1


def _emptied(text: str) -> str:
    """Only its line ends, so that the other lines keep their numbers."""
    return "\n" * text.count("\n")


# From the whole text to a reply for each question

_MARKUP = r"[ \t*_#>|]{0,20}+"
_QUESTION = (
    "question|answer|ans|problem|exercise|task|frage|aufgabe|antwort|pregunta|ejercicio|exercice"
    "|questão|domanda|esercizio|vraag|q"
)
_NUMBER = r"(?P<number>\d{1,2})(?!\.?\d|,)"
_PART = r"(?:(?:\.|[ .]?\(| (?=[a-c][.):=]))?(?P<part>[a-c])\b)?"
_POINTS = r"(?: *[(\[] *[\d.]+ *(?:marks?|points?|pts|%) *[)\]])?"
_END = rf"[*_]*+(?P<end>(?: ?[.):=：]){{0,2}}){_POINTS}:?[*_]*+(?: [-–—](?= \S))?"
_NAMED = re.compile(
    rf"(?:^{_MARKUP}(?:{_QUESTION})\.? ?#?|(?<=[\s,;])q(?=\d\d?[a-c]?[:=])){_NUMBER}{_PART}{_END}",
    re.IGNORECASE | re.MULTILINE,
)
_BARE = re.compile(rf"^{_MARKUP}(?P<open>\(?){_NUMBER}{_PART}(?=[*_]*[.):]){_END}", re.MULTILINE)


class Heading(NamedTuple):
    start: int
    end: int
    number: int
    part: str
    style: str
    """Such as ")" in "2)". It is empty where the heading has a word, as in "Question 2"."""


class Split(NamedTuple):
    """One way to divide a text among the questions."""

    replies: Mapping[int, str]
    """By number, for each question that has a heading. Lines keep their numbers."""
    before: str
    """What stands above the first heading, unless it is the first question's reply."""
    repeated: Collection[int]
    """The questions that have more than one reply."""
    is_by_bare_numbers: bool


def splits(text: str, written: Sequence[int], questions: int) -> Iterator[Split]:
    """By headings such as "Q2:", and then by each numbered list that may be the questions.

    A bare "2)" may also number a step or a hypothesis, so each list is only a possibility.
    `written` has the numbers of the questions that a text can answer.
    """
    named = [h for h in _headings(_NAMED, text) if 1 <= h.number <= questions]
    yield _split(text, named)
    if not {heading.number for heading in named}.issuperset(written):
        for numbered in _lists(text, questions):
            yield _split(text, sorted([*named, *numbered]))


def has_headings(text: str) -> bool:
    return bool(_NAMED.search(text) or _BARE.search(text))


def _headings(pattern: re.Pattern[str], text: str) -> Iterator[Heading]:
    for found in pattern.finditer(text):
        style = found["open"] + found["end"].strip()[:1] if pattern is _BARE else ""
        yield Heading(*found.span(), int(found["number"]), (found["part"] or "").lower(), style)


def _lists(text: str, questions: int) -> list[list[Heading]]:
    """The numbered lists that stay within the questions' numbers. Lists may be nested."""
    lists: list[list[Heading]] = []
    for heading in _headings(_BARE, text):
        alike = [items for items in lists[-20:] if items[0].style == heading.style or heading.part]
        earlier = [
            items for items in alike if items[-1].number < heading.number + bool(heading.part)
        ]
        next_in = [items for items in earlier if items[-1].number >= heading.number - 1]
        if continued := next_in or earlier:
            continued[-1].append(heading)
        else:
            lists.append([heading])
    return [items for items in lists if items[0].number >= 1 and items[-1].number <= questions]


def _split(text: str, headings: Sequence[Heading]) -> Split:
    before = text[: headings[0].start] if headings else text
    pieces: dict[int, list[str]] = {}
    lines: dict[int, int] = {}
    answered: set[tuple[int, str]] = set()
    repeated = set()
    line = before.count("\n")
    for heading, following in pairwise([*headings, None]):
        assert heading
        number, body = heading.number, text[heading.end : following.start if following else None]
        letter = f" {heading.part}) " if heading.part and body.strip() else ""
        gap = "\n" * (line - lines.get(number, 0))
        pieces.setdefault(number, []).extend([gap, letter, body])
        lines[number] = line = line + body.count("\n")
        if body.strip():
            if (number, heading.part) in answered:
                repeated.add(number)
            answered.add((number, heading.part))
    replies = {number: "".join(texts) for number, texts in pieces.items()}
    return Split(replies, before, repeated, any(heading.style for heading in headings))


def without_title(text: str, titles: Collection[str]) -> str:
    """Without the first lines, where they only say whose homework it is."""
    known = [re.escape(title) for title in titles if re.search(r"\D", title) or len(title) > 3]
    labelled = r"(?:name|student|student id|id|date|course)[*_]* ?:[^\n<\[{(=]*|homework ?\d*"
    line = rf"{_MARKUP}(?:(?:{'|'.join([labelled, *known])})[ \t*_,()-]*+){{0,4}}\n"
    found = re.match(rf"(?:{line})*+", text, re.IGNORECASE)
    return _emptied(found[0]) + text[found.end() :] if found else text


# Whether a text may hold the answer to another question

_LABEL = re.compile(r"[\W\d_]*[SGh][\W\d_₀-₉]{0,8}[=:]")
_STEP = re.compile(r"[\W_]*(?:step|example|instance|initializing|\d)", re.IGNORECASE)
_MESSAGE = re.compile("Version Space converged|Language is insufficient|Checking: ")
_OF_A_RUN = """s g h ø φ ϕ all but step example instance positive negative initializing versionspace
    find unchanged"""


def is_only_a_run(reply: str, values: Collection[str], questions: int) -> bool:
    """Whether no line of it can be the answer to another question."""
    known = set(_words(" ".join([_OF_A_RUN, *values])))
    lines = [line for line in reply.splitlines() if line.strip(" \t-=_*#|`{}[]")]
    lines = [line for line in lines if not _MESSAGE.match(line)]
    return (
        not _lists(reply, questions)
        and all(_LABEL.match(line) for line in lines[-1:])
        and all(_LABEL.match(line) or _STEP.match(line) for line in lines)
        and all(known.issuperset(_words(line)) for line in lines)
    )


def is_only_a_title(text: str, values: Collection[str]) -> bool:
    """Whether it has no number, sign, value or verdict, of which an answer could be made."""
    telling = " ".join([*values, _NUMBER_WORDS, "positive negative unknown yes no"])
    return not re.search(r"[\d?+{]", text) and set(_words(telling)).isdisjoint(_words(text))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_₀-₉]+", text.casefold())


# Short answers

_LETTER = re.compile(r"(?:^|(?<=[\s,;]))[*_]*\(?([a-c])[).:=][:*_]*", re.IGNORECASE)
_REASON = re.compile(r"[,;(]? ?\b(?:because|since)\b.*", re.IGNORECASE | re.DOTALL)
_FILLING = """the a an there it this is are has have contains holds of in so answer total final
    number size count left remain remaining consistent distinct different possible classified as
    version space vs h hypothesis hypotheses members member"""
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_LONGEST_SUM = 5000


def parts_of(reply: str, count: int) -> list[str]:
    """The answers to a, b and c: by their letters, or else in their order."""
    if count == 1:
        return [reply.strip()]
    before, *lettered = _LETTER.split(reply)
    letters = [letter.lower() for letter in lettered[::2]]
    if not letters:
        items = [item for item in re.split(r"\n|;", reply) if item.strip()]
        items = items if len(items) > 1 else re.split(r",(?!\d{3}\b)", reply)
        if len(items) == count:
            return [re.sub(rf"^\s*{n}[.)] ", "", item).strip() for n, item in enumerate(items, 1)]
    elif len(set(letters)) == len(letters) and not re.search(r"\w", before):
        given = dict(zip(letters, lettered[1::2], strict=True))
        return [given.get(letter, "").strip() for letter in "abc"[:count]]
    raise InputError("it is not clear which answer belongs to a, to b and to c.")


def _plain(answer: str) -> str:
    """Without markup, the reason that follows it, and the punctuation at its end."""
    answer = re.sub(r"^[-•] (?=\S)", "", _REASON.sub("", answer).strip())
    return re.sub(r"[$`]", "", answer).strip(" \t\r\n*_,;.|")


def number_in(answer: str, nouns: str = "") -> int:
    """A whole number, as in "6 hypotheses", "5,120", "2^13" or "1 + 4 * 3^5 = 973".

    `nouns` are more words that may stand beside it.
    """
    text = _plain(answer[: _LONGEST_SUM + 1]).casefold()
    for number, word in enumerate(_NUMBER_WORDS.split()):
        text = re.sub(rf"\b{word}\b", str(number), text)
    text = re.sub("[⁰¹²³⁴-⁹]+", lambda found: "^" + found[0].translate(_SUPERSCRIPTS), text)
    text = re.sub(r"(?<=\d) ?(?:[x×·]|\\times|\\cdot) ?(?=\d)", "*", text)
    text = re.sub(r"(?<=\d)\*\*(?=\d)", "^", text)
    if len(answer) <= _LONGEST_SUM and set(_words(text)) <= set(f"{_FILLING} {nouns}".split()):
        sides = [re.sub(r"[^\W\d]+|[|:{}]", " ", side).strip(" \n*") for side in text.split("=")]
        sides = [side for side in sides if side]
        # The result counts, even where the working beside it has a slip.
        results = [side for side in sides if re.fullmatch(r"[\d.,]+", side)]
        values = {_value(side) for side in results or sides[-1:]}
        if len(values) == 1 and (value := values.pop()) is not None:
            return value
    raise InputError(f"{cited(answer)} cannot be read as one whole number.")


def _value(text: str) -> int | None:
    """Of a sum of products of powers."""
    if re.fullmatch(r"[1-9]\d{0,2}([.,\u00a0\u202f]\d{3})+", text):
        text = re.sub(r"\D", "", text)
    power = r"[0-9]{1,4300}|[0-9]{1,3} ?\^ ?[0-9]{1,5}"
    text = re.sub(r"^(\d+)\.0$", r"\1", text)
    terms = [[factor.strip() for factor in term.split("*")] for term in text.split("+")]
    if sum(map(len, terms)) > 50 or not all(re.fullmatch(power, f) for t in terms for f in t):
        return None
    return sum(math.prod(map(_power, term)) for term in terms)


def _power(text: str) -> int:
    base, _, exponent = text.partition("^")
    return int(int(base) ** int(exponent or 1))


_VERDICT_WORDS = {
    "positive": "+|pos|yes|true",
    "negative": "-|−|–|neg|no|false",
    "unknown": "?|undecided|undetermined|uncertain|unsure|ambiguous|don't know|do not know"
    "|cannot say|cannot tell|can't tell|cannot decide|cannot be classified|cannot be determined",
}


def verdict_in(answer: str, instance: Sequence[str], classes: Mapping[str, str]) -> str:
    """Positive, negative or unknown. The answer may repeat the instance, and use class names."""
    meanings = {w: verdict for verdict, words in _VERDICT_WORDS.items() for w in words.split("|")}
    meanings |= {name.casefold(): verdict for name, verdict in classes.items()}
    meanings |= {verdict: verdict for verdict in _VERDICT_WORDS}
    values = r"[\s,'\"]{1,6}".join(map(re.escape, instance))
    text = re.sub(
        rf"(?i)^[-•\s<(\[⟨'\"]*{values}[>)\]⟩'\"]*\s*(?:[-=]?>|[:,=→]|[-–](?= ))?", "", answer
    )
    text = " ".join(_plain(text).casefold().replace("’", "'").split())
    text = re.sub(rf"^(?:(?:{'|'.join(_FILLING.split())}) )*", "", text)
    if text not in meanings:
        raise InputError(f"{cited(answer)} cannot be read as positive, negative or unknown.")
    return meanings[text]
