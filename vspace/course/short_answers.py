"""What a short answer says: a number, or a verdict.

Nothing here sees the key. A word that is not known may cost a review, and never a mark.
"""

import math
import re
from collections.abc import Mapping, Sequence

from vspace.errors import InputError
from vspace.text import cited

_LETTER = re.compile(r"(?:^|(?<=[\s,;]))[*_]*\(?([a-c])[).:=][:*_]*", re.IGNORECASE)
_REASON = re.compile(r"[,;(]? ?\b(?:because|since)\b.*", re.IGNORECASE | re.DOTALL)
_FILLING = """the a an there it this is are has have contains holds of in so answer total final
    number size count left remain remaining consistent distinct different possible classified as
    version space vs h hypothesis hypotheses members member"""
NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"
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
    for number, word in enumerate(NUMBER_WORDS.split()):
        text = re.sub(rf"\b{word}\b", str(number), text)
    text = re.sub("[⁰¹²³⁴-⁹]+", lambda found: "^" + found[0].translate(_SUPERSCRIPTS), text)
    text = re.sub(r"(?<=\d) ?(?:[x×·]|\\times|\\cdot) ?(?=\d)", "*", text)
    text = re.sub(r"(?<=\d)\*\*(?=\d)", "^", text)
    if len(answer) <= _LONGEST_SUM and set(words_in(text)) <= set(f"{_FILLING} {nouns}".split()):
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


def words_in(text: str) -> list[str]:
    return re.findall(r"[^\W\d_₀-₉]+", text.casefold())
