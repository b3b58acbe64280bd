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

from vspace.answers.words import LETTER, meanings
from vspace.course.task import VERDICTS
from vspace.errors import InputError
from vspace.text import cited

_PART = re.compile(
    r"(?im)(?:^|(?<=[\s,;]))[*_]*\(?([a-c])(?:[).:=]| [-–](?= \w))[:*_]*"
    r"|^[|\s]?[ *]*([a-c])[ *]*(?:\t|[|–-]\s)"
)
_LONGEST_SUM = 5000
_SECOND_THOUGHTS = frozenset(["correction", "wrong"])


class Said(NamedTuple):
    value: Any
    is_all: bool = True
    """False if the answer says more, such as a reason, which might make a wrong answer right."""
    is_taken_back: bool = False
    """Whether what it says besides may withdraw the answer, so that even a right one is unsure."""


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


def has_second_thoughts(text: str, *others: str) -> bool:
    """Whether a word may correct the answer. `others` are more meanings from the reader's words."""
    found = {word.meaning for word in meanings(text[:_LONGEST_SUM])}
    return not found.isdisjoint([*_SECOND_THOUGHTS, *others])


def split_reason(answer: str, values: Iterable[str] = ()) -> tuple[str, str]:
    """The answer and its reason, which ends with its line: the next line may be another answer.

    None of the data's values starts a reason, not even "car", which is French for "because".
    """
    taken = words_in(" ".join(values))
    because = "|".join(word for word in known("because") if _folded(word) not in taken)
    reason = re.compile(rf"(?i)[,;(]? ?(?<!{LETTER})(?:{because})(?!{LETTER}).*")
    return reason.sub("", answer), " ".join(reason.findall(answer))


def _plain(answer: str) -> str:
    """Folded, and without markup and the punctuation at its ends."""
    answer = re.sub(r"^[-•] (?=\S)|[$`]", "", _folded(answer).strip().replace("’", "'"))
    return answer.strip(" \t\n*_,;.:。|")


def number_in(answer: str, nouns: Sequence[str] = ()) -> Said:
    """A whole number, as in "6 hypotheses", "5,120", "2^13" or "1 + 4 * 3^5 = 973".

    `nouns` are more words that may stand beside it.
    """
    text, reason = split_reason(answer[:_LONGEST_SUM])
    if remark := re.search(rf"(?<=\S) \({LETTER}[^()]*+\)\W*$", text):
        text, reason = text[: remark.start()], reason + remark[0]
    text = re.sub(r"(?<=\d) ?[x×·] ?(?=\d)", "*", _plain(text))
    text = re.sub(r"(?<=\d)\*\*(?=\d)", "^", text)
    text = _with_digits(text)
    text = re.sub(_any_of([*known("filler"), *nouns]) + "|[|:{}]", " ", text)
    sides = [side for side in (side.strip(" \t\n*") for side in text.split("=")) if side]
    # The result counts, even where the working beside it has a slip.
    results = [side for side in sides if re.fullmatch(r"[\d.,\s]+", side)]
    values = {_value(side) for side in results or sides[-1:]}
    if len(answer) > _LONGEST_SUM or words_in(text) or len(values) != 1 or None in values:
        raise InputError(f"{cited(answer)} cannot be read as one whole number.")
    # A PDF file gives a raised 5 as a plain one, so the sum 4 * 35 may mean 4 * 3^5.
    may_lack_a_power = sides[-1] not in results and re.search(r"\d\d", text) and "^" not in text
    value = values.pop() or 0
    # A reason counts the parts, so a greater number in it may be the real total.
    is_outdone = any(int(n) > value for n in re.findall(r"\b\d{1,99}", _with_digits(reason)))
    is_qualified = remark and has_second_thoughts(remark[0], "not", "if", "add", "remove")
    is_taken_back = bool(is_outdone or is_qualified) or has_second_thoughts(reason)
    return Said(value, not (reason or may_lack_a_power), is_taken_back)


def _with_digits(text: str) -> str:
    text = re.sub(r"\b(?:vs|h)_?\d+", "vs", _folded(text))  # In VS4, the 4 is a step.
    return re.sub(r"[^\W\d_]+", lambda word: number_words().get(word[0], word[0]), text)


@cache
def number_words() -> dict[str, str]:
    """Each entry is a word and its number, as in "two 2"."""
    return dict(_folded(entry).split() for entry in known("numbers"))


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
    verdicts = {_folded(word): verdict for verdict in VERDICTS for word in known(verdict)}
    verdicts |= {_folded(name): verdict for name, verdict in classes.items()}
    verdicts |= {verdict: verdict for verdict in VERDICTS}
    values = r"[\s,'\"]{1,6}".join(map(re.escape, instance))
    repeated = rf"(?i)^[-•\s|<(\[⟨'\"]*{values}[>)\]⟩'\"]*\s*(?:[-=]?>|[:,=→|]|[-–](?= ))?"
    text, reason = split_reason(re.sub(repeated, "", answer), classes)
    verdict, filler = _any_of(verdicts), _any_of([*known("filler"), class_attribute])
    rest = r"(?:[*_]*(?: ?[,(:.]| [-–—]) ?(\w.*))?"
    found = re.fullmatch(rf"(?:{filler}[ :=]*)*?({verdict}){rest}", _plain(text))
    # "Positive (all six agree)" is a verdict, but "positive (or unknown)" is none.
    others = re.findall(verdict, found[2] or "") if found else []
    if not found or any(verdicts[word] != verdicts[found[1]] for word in others):
        raise InputError(f"{cited(answer)} cannot be read as positive, negative or unknown.")
    said, remark = verdicts[found[1]], found[2] or ""
    # "No, we cannot tell" answers another question, and "positive, but ..." is only half meant.
    is_a_yes_or_no = not found[1].startswith(("pos", "neg", "+", "-"))
    is_hedged = has_second_thoughts(remark, "if", "because") or bool(remark and is_a_yes_or_no)
    is_hedged |= bool(re.search(_any_of(known("unknown")), _folded(reason).replace("?", "")))
    is_taken_back = has_second_thoughts(remark + reason) or (is_hedged and said != "unknown")
    return Said(said, not (remark or reason), is_taken_back)
