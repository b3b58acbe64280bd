"""What the words of an answer mean, as far as words.toml knows them."""

import re
import tomllib
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
"""Chinese, Japanese and Korean join words without blanks, so each character counts as a word."""

LETTER = rf"[^\W\d_{UNSPACED}]"
_LONGEST_WORD = 40


class Word(NamedTuple):
    meaning: str
    """One of the keys in words.toml, or "unknown"."""
    text: str
    number: int | None = None
    """The number that an ordinal stands for."""


@dataclass
class _Phrases:
    """The known phrases that begin with the same words."""

    meaning: str | None = None
    number: int | None = None
    longer: dict[str, "_Phrases"] = field(default_factory=dict)


@lru_cache(maxsize=8192)
def meanings(prose: str) -> tuple[Word, ...]:
    """The words and phrases of some prose. Unknown words that stand together count as one."""
    words = _split(prose)
    found: list[Word] = []
    start = 0
    while start < len(words):
        end, phrase = _longest_phrase(words, start)
        if not phrase.meaning and found and found[-1].meaning == "unknown":
            found.pop()
        found.append(Word(phrase.meaning or "unknown", " ".join(words[start:end]), phrase.number))
        start = end
    return tuple(found)


def _longest_phrase(words: Sequence[str], start: int) -> tuple[int, _Phrases]:
    longest = start + 1, _Phrases()
    candidates, end = [_known()], start
    while candidates and end < len(words):
        entries = _entries(words[end])
        candidates = [c.longer[entry] for c in candidates for entry in entries if entry in c.longer]
        end += 1
        longest = next(((end, phrase) for phrase in candidates if phrase.meaning), longest)
    return longest


@lru_cache(maxsize=8192)
def _entries(word: str) -> list[str]:
    """What may stand for the word in the file: the word itself, or else its longest stem."""
    return [word, *(word[:length] + "*" for length in range(len(word), 2, -1))]


def _split(prose: str) -> list[str]:
    words = re.findall(rf"[{UNSPACED}]|{LETTER}++\*?", prose.casefold().replace("ı", "i"))
    return [_without_accents(word[:_LONGEST_WORD]) for word in words]


def _without_accents(word: str) -> str:
    if word.isascii():
        return word
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word))


@cache
def _known() -> _Phrases:
    everything = _Phrases()
    text = Path(__file__).with_name("words.toml").read_text(encoding="utf-8")
    for language in tomllib.loads(text).values():
        for meaning, entries in language.items():
            for number, entry in enumerate(entries.split(","), 1):
                phrase = everything
                for word in _split(entry):
                    phrase = phrase.longer.setdefault(word, _Phrases())
                if phrase.meaning is None:
                    phrase.meaning = meaning
                    phrase.number = number if meaning == "ordinals" else None
    return everything
