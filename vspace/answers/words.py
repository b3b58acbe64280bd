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
_WORD = re.compile(rf"[{UNSPACED}]|{LETTER}++\*?")
_LONGEST_WORD = 40


class Word(NamedTuple):
    meaning: str
    """One of the keys in words.toml, or "unknown"."""
    text: str
    number: int | None = None
    """The number that an ordinal stands for."""


@dataclass(eq=False)
class _Phrases:
    """The known phrases that begin with the same words."""

    meaning: str | None = None
    number: int | None = None
    longer: dict[str, "_Phrases"] = field(default_factory=dict)


_UNKNOWN = _Phrases()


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
    longest = start + 1, _UNKNOWN
    candidates: tuple[_Phrases, ...] = (_known(),)
    end = start
    while end < len(words) and (found := _followed_by(candidates, words[end])):
        candidates, whole = found
        end += 1
        longest = (end, whole) if whole else longest
    return longest


@lru_cache(maxsize=20_000)
def _followed_by(
    phrases: tuple[_Phrases, ...], word: str
) -> tuple[tuple[_Phrases, ...], _Phrases | None] | None:
    """The phrases that go on with this word, and the best one that ends with it."""
    entries = [word, *(word[:length] + "*" for length in range(len(word), 2, -1))]
    longer = tuple(p.longer[entry] for p in phrases for entry in entries if entry in p.longer)
    return (longer, next((p for p in longer if p.meaning), None)) if longer else None


def _split(prose: str) -> list[str]:
    words = _WORD.findall(prose.casefold().replace("ı", "i"))
    words = [word[:_LONGEST_WORD] for word in words]
    return words if prose.isascii() else list(map(_without_accents, words))


def _without_accents(word: str) -> str:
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
