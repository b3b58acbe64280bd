"""Reading, stage 2a: finding the hypotheses in a text, whatever stands around them.

What is left is an outline, such as "G2 = {◊, ◊}", with one sign for each find.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from vspace._util.notation import QUOTED, cells, is_quoted, quote, unquote
from vspace.traces.vocabulary import ANY, INTERVAL, NOTHING, Vocabulary, key

HYPOTHESIS, ROW, MALFORMED = SIGNS = "◊▤◈"
WRAP = "\v"
"""Stands for a line end inside a find, so that lines can still be counted."""

OWN_START = re.compile(r"(?m)^Initializing .*\n[Sh]₀? = [\[{]?[\[⟨]\{?[#Ø]")
OWN_MEMBER = re.compile(rf"""\[(?:[^\[\]'"\n]++|{QUOTED})*+\]|⟨(?:[^⟨⟩'"\n]++|{QUOTED})*+⟩""")
_OWN_CELL = rf"""(?:{QUOTED}|[^ \n,'"]++)"""
OWN_ROW = rf"^Instance: (?P<row>{_OWN_CELL}(?:,{_OWN_CELL})++)$(?!\n ?,)"
_OWN_SET = rf"(?:{OWN_MEMBER.pattern})(?:, (?:{OWN_MEMBER.pattern}))*+"
_OWN_LINE = (
    rf"{OWN_ROW}|^(?P<label>[SG][₀-₉]*+ = [\[{{]|h[₀-₉]*+ = )(?P<set>(?:{_OWN_SET})?)(?=[\]}}]?$)"
)

_OPEN, _CLOSE = r"[\[{(<⟨]", r"[\]})>⟩]"
_UNSIGNED = str.maketrans(SIGNS + WRAP, "•••\n")


class Outline(NamedTuple):
    text: str
    finds: list[str]
    """What each sign stands for, as a trace would write it. A row has its class."""


def group_pattern(odd_values: str = "") -> str:
    """Anything between two brackets that holds no others, but those in a value."""
    plain = r"""[^\[\]{}()<>⟨⟩'"]"""
    inside = rf"""{odd_values}(?<!\w)(?:{QUOTED})|<(?=\.\.)|(?<=\.\.)<|{plain}"""
    return rf"{_OPEN}(?P<group>(?:{inside})++){_CLOSE}"


class Outliner:
    """Remembers what it has read, as a class's answers and a long G repeat themselves."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._seen: dict[str, str] = {}
        self._read = lru_cache(maxsize=20_000)(self._read_anew)
        words = sorted(vocabulary.words | ANY | NOTHING - {"all"}, key=lambda w: (-len(w), w))
        odd = "".join(re.escape(w) + "|" for w in words if re.search(r"""[\[\]{}()<>'",; ]""", w))
        self._odd = odd
        known = "|".join(
            [*map(re.escape, filter(None, words)), *[INTERVAL][: vocabulary.has_numbers]]
        )
        word = rf"""(?:'(?:{known})'|"(?:{known})"|{known})(?![\w'])"""
        more = max(1, vocabulary.width - 1)
        gaps = [r" *+,\s*+"] if vocabulary.has_numbers else [r" *+,\s*+", " ", " ++"]
        gaps += [r" *+[|\t] *+"] if len(gaps) > 1 and vocabulary.width > 2 else []
        runs = "|".join(rf"(?:{gap}{word}){{{more},}}+" for gap in gaps)
        group = group_pattern(odd)
        if vocabulary.is_nested:
            inner = group.replace("?P<group>", "?:")
            group = rf"{_OPEN}(?P<nest>[a-z ]*+(?:[\s,]*+{inner})++\s*+){_CLOSE}|[\[<⟨](?P<group>[?#Ø, ]++)[\]>⟩]"
        self._pattern = rf"(?i:(?<![\w'])(?P<run>{word}(?:{runs}))|{group})"

    def outline(self, text: str, is_own: bool) -> Outline:
        pattern = re.compile(f"{_OWN_LINE}|{self._pattern}" if is_own else self._pattern, re.M)
        parts: list[str] = []
        finds: list[str] = []
        done = position = 0
        while match := pattern.search(text, position):
            signs, found = self._finds(match)
            position = match.end() if signs else match.start() + 1
            if signs:
                parts += text[done : match.start()].translate(_UNSIGNED), signs
                parts.append(WRAP * match[0].count("\n"))
                finds += found
                done = match.end()
        return Outline("".join(parts) + text[done:].translate(_UNSIGNED), finds)

    def _finds(self, match: re.Match[str]) -> tuple[str, Sequence[str]]:
        kind = str(match.lastgroup)
        if kind == "row":
            return f"Instance: {ROW}", [f"[{','.join(cells(match[kind]))}]"]
        if kind == "set":  # G can have 100,000 members.
            members = [self._seen.setdefault(h, h) for h in OWN_MEMBER.findall(match[kind])]
            return match["label"][0] + " = " + match["label"][-1].strip() + HYPOTHESIS * len(
                members
            ), members
        if kind == "nest":
            return self._nest(match[kind])
        return self._read(match[kind], match[0][0] if kind == "group" else "")

    def _read_anew(self, text: str, bracket: str) -> tuple[str, Sequence[str]]:
        vocabulary, words = self._vocabulary, self._words(text)
        width = vocabulary.width
        if (
            list(map(key, words)) == vocabulary.labels
            and len(words) > 2
            and not vocabulary.numbers_of(words)
        ):
            return " ", []  # The class column.
        if (instance := vocabulary.without_class(words)) and vocabulary.fits(
            vocabulary.spelled(instance)
        ):
            if vocabulary.numbers_of(instance) or not ANY.intersection(map(key, instance)):
                return ROW, [_text([quote(unquote(word)) for word in words])]
            words = list(instance)
        if not bracket and "  " in text and len(words) > width + 1:
            return "", []  # Several columns of a table.
        if len(words) == 1 and width > 1:
            return _lone_marker(words[0], bracket)
        pieces = [vocabulary.spelled(words[i : i + width]) for i in range(0, len(words), width)]
        if pieces and all(map(vocabulary.fits, pieces)):
            return ", ".join(HYPOTHESIS for _ in pieces), list(map(_text, pieces))
        has_marker = not ANY.isdisjoint(map(key, words))
        mostly_known = 2 * sum(map(vocabulary.is_known, words)) > len(words)
        if len(words) > 1 and (has_marker or (bracket and mostly_known)):
            if all(len(word.split()) < 3 or vocabulary.is_known(word) for word in words):
                return MALFORMED, [_text(vocabulary.spelled(words))]
        return "", []

    def _words(self, text: str) -> list[str]:
        """The cells: between commas, or else as numpy and C print them."""
        width, found = self._vocabulary.width, []
        for gap in (",", ";", r"\s", r",;\s"):
            words = re.findall(rf"(?i)(?:{self._odd}{QUOTED}|[^{gap}])++", text.replace("\t", " "))
            found.append([self._bare(word.strip()) for word in words if word.strip(" \n|")])
            if len(found[-1]) in (width, width + 1) and (width > 1 or gap == ","):
                break
        fitting = found[-1] if len(found[-1]) in (width, width + 1) else None
        spaced = found[-1] if all(map(self._vocabulary.is_known, found[-1])) else None
        return self._by_name(found[0]) or fitting or spaced or found[0]

    def _bare(self, word: str) -> str:
        """The cell without padding, Markdown, or a line end that cut it."""
        if is_quoted(word) and unquote(word) not in self._vocabulary.words:
            return word[0] + " ".join(word[1:-1].split()) + word[-1]
        plain = re.sub(r"\\(?=[_|<>*])|`|\*\*", "", word).strip("\\")
        spellings = (word, word.replace("\n", ""), plain, plain.strip("*_ "))
        return re.sub(r"\s*\n\s*", " ", next(filter(self._vocabulary.is_known, spellings), plain))

    def _by_name(self, words: Sequence[str]) -> list[str] | None:
        """From sky=sunny, or a dictionary's 'sky': 'sunny'."""
        places = ["?"] * self._vocabulary.width
        for word in words:
            name, *value = re.split(r"\s*+[=:]\s*+", word, maxsplit=1)
            place = self._vocabulary.names.get(key(name.strip()))
            if place is None or not value or places[place] != "?":
                return None
            places[place] = value[0]
        return places if words else None

    def _nest(self, text: str) -> tuple[str, Sequence[str]]:
        groups = []
        for group in re.finditer(group_pattern(self._odd), text):
            words = re.findall(rf"(?:{QUOTED}|[^,])++", group["group"])
            words = [self._bare(word.strip()) for word in words]
            if len(words) < min(2, self._vocabulary.width // 2) or not any(
                map(self._vocabulary.is_known, words)
            ):
                return "", []
            groups.append("{" + ",".join(self._vocabulary.spelled(words)) + "}")
        if len(groups) == 1 and "{" not in text:
            return "", []  # A set of one, as in [[?,?]].
        lead = re.split(_OPEN, text, maxsplit=1)[0].lstrip()
        return HYPOTHESIS, [f"[{lead}{','.join(groups)}]"]


def _lone_marker(word: str, bracket: str) -> tuple[str, Sequence[str]]:
    """<?> is the whole hypothesis, and {Ø} is an empty set."""
    marker = unquote(word).casefold()
    if marker in ("?", "*") and bracket != "(":
        return HYPOTHESIS, ["[?]"]
    if marker in NOTHING - {"0", "empty"} or (marker == "0" and bracket in "<⟨{"):
        return ("{}", []) if bracket in "[{" else (HYPOTHESIS, ["[#]"])
    return "", []


def _text(words: Sequence[str]) -> str:
    return f"[{','.join(words)}]"
