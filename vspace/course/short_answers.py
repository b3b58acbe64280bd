"""What a short answer says: a number, or a verdict.

Nothing here sees the key. A word that is not known may cost a review, and never a mark.
"""

import math
import re
import tomllib
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from vspace.answers.words import LETTER
from vspace.course.task import VERDICTS
from vspace.errors import InputError
from vspace.text import cited

NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"

_PART = re.compile(
    r"(?im)(?:^|(?<=[\s,;]))[*_]*\(?([a-c])[).:=][:*_]*|^[|\s]?[ *]*([a-c])[ *]*(?:\t|[|–-]\s)"
)
_LONGEST_SUM = 5000


class Said(NamedTuple):
    value: Any
    is_all: bool = True
    """False if the answer says more, such as a reason, which may change its meaning."""


@cache
def known(meaning: str) -> list[str]:
    """The words and phrases of every language that have this meaning."""
    languages = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    entries = (entry for words in languages.values() for entry in words.get(meaning, "").split(","))
    return [entry.strip() for entry in entries if entry]


def words_in(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", _folded(text))


def _folded(text: str) -> str:
    """In lower case, and without accents."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))


def _any_of(phrases: Iterable[str]) -> str:
    """A pattern for whole words in a folded text."""
    patterns = (
        rf"(?<!{LETTER})" * bool(re.match(LETTER, phrase))
        + re.escape(phrase)
        + rf"(?!{LETTER})" * bool(re.match(LETTER, phrase[-1]))
        for phrase in sorted({_folded(p) for p in phrases if p}, key=lambda p: (-len(p), p))
    )
    return f"(?:{'|'.join(patterns)})"


def parts_of(reply: str, count: int) -> list[str]:
    """The answers to a, b and c: by their letters, or else in their order."""
    reply = re.sub(r"(?m)^[ |]*[-=_*][-=_*|:]{2,}[ |]*$", "", reply).strip()  # Ruled lines
    if count == 1:
        return [reply]
    before, *lettered = (piece for piece in _PART.split(reply) if piece is not None)
    letters = [letter.lower() for letter in lettered[::2]]
    if letters and len(set(letters)) == len(letters) and not re.search(r"\w", before):
        given = dict(zip(letters, lettered[1::2], strict=True))
        return [given.get(letter, "").strip(" \t\n|") for letter in "abc"[:count]]
    for separator in () if letters else (r"[\n;]", r",(?!\d{3}\b)|/| and ", r"\s"):
        items = [item.strip() for item in re.split(separator, reply) if item.strip()]
        if len(items) == count:
            numbered = enumerate(items, 1)
            return [re.sub(rf"^\(?(?:{n}|{'i' * n})[.)] ", "", item) for n, item in numbered]
    raise InputError("it is not clear which answer belongs to a, to b and to c.")


def without_reason(answer: str, values: Iterable[str] = ()) -> Said:
    """A reason ends with its line, as the next line may correct the answer, or be another.

    None of the data's values starts a reason, not even "car", which is French for "because".
    """
    taken = words_in(" ".join(values))
    because = "|".join(word for word in known("because") if _folded(word) not in taken)
    text = re.sub(rf"(?i)[,;(]? ?(?<!{LETTER})(?:{because})(?!{LETTER}).*", "", answer)
    return Said(text, text == answer)


def _plain(answer: str) -> str:
    """Folded, and without markup and the punctuation at its ends."""
    answer = re.sub(r"^[-•] (?=\S)|[$`]", "", _folded(answer).strip().replace("’", "'"))
    return answer.strip(" \t\n*_,;.:。|")


def number_in(answer: str, nouns: Sequence[str] = ()) -> Said:
    """A whole number, as in "6 hypotheses", "5,120", "2^13" or "1 + 4 * 3^5 = 973".

    `nouns` are more words that may stand beside it.
    """
    text, is_all = without_reason(answer[:_LONGEST_SUM])
    text = re.sub(r"(?<=\d) ?[x×·] ?(?=\d)", "*", _plain(text))
    text = re.sub(r"(?<=\d)\*\*(?=\d)", "^", text)
    for number, word in enumerate(NUMBER_WORDS.split()):
        text = re.sub(rf"\b{word}\b", str(number), text)
    text = re.sub(r"\b(?:vs|h)_?\d+", "vs", text)  # In VS4, the 4 is a step.
    text = re.sub(_any_of([*known("filler"), *nouns]) + "|[|:{}]", " ", text)
    sides = [side for side in (side.strip(" \t\n*") for side in text.split("=")) if side]
    # The result counts, even where the working beside it has a slip.
    results = [side for side in sides if re.fullmatch(r"[\d.,\s]+", side)]
    values = {_value(side) for side in results or sides[-1:]}
    if len(answer) > _LONGEST_SUM or words_in(text) or len(values) != 1 or None in values:
        raise InputError(f"{cited(answer)} cannot be read as one whole number.")
    # A PDF file gives a raised 5 as a plain one, so the sum 4 * 35 may mean 4 * 3^5.
    may_lack_a_power = sides[-1] not in results and re.search(r"\d\d", text) and "^" not in text
    return Said(values.pop(), is_all and not may_lack_a_power)


def _value(text: str) -> int | None:
    """Of a sum of products of powers."""
    if re.fullmatch(r"[1-9]\d{0,2}([., ]\d{3})+", text):
        text = re.sub(r"\D", "", text)
    power = r"\d{1,4300}|\d{1,3} ?\^ ?\d{1,5}"
    text = re.sub(r"^(\d+)\.0$", r"\1", text)
    terms = [[factor.strip() for factor in term.split("*")] for term in text.split("+")]
    if sum(map(len, terms)) > 50 or not all(re.fullmatch(power, f) for t in terms for f in t):
        return None
    return sum(math.prod(map(_power, term)) for term in terms)


def _power(text: str) -> int:
    base, _, exponent = text.partition("^")
    return int(int(base) ** int(exponent or 1))


def verdict_in(
    answer: str, instance: Sequence[str], class_attribute: str, classes: Mapping[str, str]
) -> Said:
    """Positive, negative or unknown. The answer may repeat the instance, and use class names."""
    meanings = {_folded(word): verdict for verdict in VERDICTS for word in known(verdict)}
    meanings |= {_folded(name): verdict for name, verdict in classes.items()}
    meanings |= {verdict: verdict for verdict in VERDICTS}
    values = r"[\s,'\"]{1,6}".join(map(re.escape, instance))
    repeated = rf"(?i)^[-•\s|<(\[⟨'\"]*{values}[>)\]⟩'\"]*\s*(?:[-=]?>|[:,=→|]|[-–](?= ))?"
    text, is_all = without_reason(re.sub(repeated, "", answer), classes)
    verdict, filler = _any_of(meanings), _any_of([*known("filler"), class_attribute])
    remark = r"(?:[*_]*(?: ?[,(:.]| [-–—]) ?(\w.*))?"
    found = re.fullmatch(rf"(?:{filler}[ :=]*)*?({verdict}){remark}", _plain(text))
    # "Positive (all six agree)" is a verdict, but "positive (or unknown)" is none.
    others = re.findall(verdict, found[2] or "") if found else []
    if not found or any(meanings[word] != meanings[found[1]] for word in others):
        raise InputError(f"{cited(answer)} cannot be read as positive, negative or unknown.")
    return Said(meanings[found[1]], is_all and not found[2])
