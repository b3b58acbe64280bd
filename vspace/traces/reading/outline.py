"""Finding the hypotheses in a text, whatever stands around them.

What is left is an outline, such as "G2 = {◊, ◊}", with one sign for each find.
"""

import re
from functools import lru_cache, partial
from typing import NamedTuple

from vspace.text import QUOTED, cells
from vspace.traces.reading.tables import spelled_out, with_empty_columns
from vspace.traces.reading.tuples import HYPOTHESIS, ROW, SIGNS, Find, read_groups, read_tuple
from vspace.traces.reading.vocabulary import ANY, INTERVAL, NOTHING, Vocabulary

WRAP = "\v"
"""A line end that parts nothing. It is kept so that lines can be counted."""

# Our own lines are matched whole, which is quick and safe for any values.
_OWN_CELL = rf"""(?:{QUOTED}|[^ \n,'"]++)"""
OWN_ROW = rf"^Instance: (?P<row>{_OWN_CELL}(?:,{_OWN_CELL})++)$(?!\n ?,)"
_OWN_MEMBER = rf"""\[(?:[^\[\]'"\n]++|{QUOTED})*+\]|⟨(?:[^⟨⟩'"\n]++|{QUOTED})*+⟩"""
_OWN_BOUNDARY = (
    r"^(?P<name>[SGh])[₀-₉]*+ = (?P<bracket>(?<!h = )(?<!h. = )(?<!h.. = )[\[{]|)"
    rf"(?P<members>(?:(?:{_OWN_MEMBER})(?:, )?)*+)(?=[\]}}]?$)"
)
_OPEN, _CLOSE = r"[\[{(<⟨]", r"[\]})>⟩]"
_NO_SIGNS = str.maketrans(SIGNS + WRAP, "•••\n")
_NOISE = re.compile(
    r"[*`]++|__|\\(?=[^\w\s])"  # Markdown, which is harmless now that the values are out.
    r"""|(?<!\w)['"]([A-Za-z][\w :]{0,30})['"](?!\w)"""  # The key of a dictionary.
    rf"|\b\w++\((?:\w++=)?([{SIGNS}])\)"  # Hypothesis(values=◊)
)
_AND = re.compile(r"= ?\w++ ?(?:∧|&|and|AND) ?\w++ ?=")
_FLAT_SET = rf"[\[{{][{SIGNS},\s]*+[\]}}]"
_TWO_SETS = re.compile(rf"\(\s*+((?:{_FLAT_SET}|{HYPOTHESIS}),\s*+{_FLAT_SET})\s*+\)")  # (S, G)
_STEP_LAST = re.compile(  # A dictionary with its keys sorted.
    r"\{((?:[^{}]|\{[^{}]*+\})*?),(\s*+)((?:step|iteration|example|row): \d++)\}"
)
_WRAPPED = re.compile(r"(?m)^.*+(?<=[a-z,])\n(?=[a-z]++[ ,.])")


class Outline(NamedTuple):
    text: str
    finds: list[str]


def bracketed(odd_values: str = "") -> str:
    """A pattern for what stands between two brackets, and holds none but those in a value."""
    plain = r"""[^\[\]{}()<>⟨⟩'"]"""
    return rf"{_OPEN}((?:{odd_values}(?<!\w)(?:{QUOTED})|<(?=\.\.)|(?<=\.\.)<|{plain})++){_CLOSE}"


def _unbracketed(vocabulary: Vocabulary) -> str:
    """A pattern for enough values and markers in a row, with one kind of gap between them."""
    words = sorted(vocabulary.words | ANY | NOTHING, key=lambda word: (-len(word), word))
    known = "|".join(re.escape(word) for word in words if word)
    gaps = [r" *+,\s*+", " ", " ++", r" *+[|\t] *+"]
    if vocabulary.has_numbers:  # Numbers side by side could be anything.
        known, gaps = f"{known}|{INTERVAL}", gaps[:1]
    elif vocabulary.width < 3:  # Two cells of a table may be S and G.
        gaps = gaps[:-1]
    word = rf"""(?:'(?:{known})'|"(?:{known})"|{known})(?![\w'*])"""
    runs = (rf"(?:{gap}{word}){{{max(1, vocabulary.width - 1)},}}+" for gap in gaps)
    return rf"(?<![\w'*]){word}(?:{'|'.join(runs)})"


class Outliner:
    """Remembers what it has read, as a class's answers and a long G repeat themselves."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._names = "".join("".join(vocabulary.names).split()) if vocabulary.width > 1 else ""
        self._members: dict[str, str] = {}
        self._read = lru_cache(maxsize=20_000)(partial(read_tuple, vocabulary=vocabulary))
        self._group = group = bracketed(vocabulary.odd_values)
        kinds = rf"(?P<tuple>{group})"
        if vocabulary.is_nested:
            groups = rf"{_OPEN}[a-z ]*+(?:[\s,]*+{group})++\s*+{_CLOSE}"
            kinds = rf"(?P<tuple>[\[<⟨][?#Ø, ]++[\]>⟩])|(?P<groups>{groups})"
        self._pattern = rf"(?i:(?P<words>{_unbracketed(vocabulary)})|{kinds})"

    def outline(self, text: str, is_own: bool) -> Outline:
        own = f"{OWN_ROW}|{_OWN_BOUNDARY}|" if is_own else ""
        pattern = re.compile(own + self._pattern, re.MULTILINE)
        parts: list[str] = []
        finds: list[str] = []
        done = position = 0
        has_and = _AND.search(text)
        while match := pattern.search(text, position):
            find = (has_and and self._conjunctions(match[0])) or self._find(match)
            # A run of words may hold a hypothesis further on. Trying all of a long one is slow.
            is_long = match.lastgroup == "words" and len(match[0]) > 30 * (
                self._vocabulary.width + 2
            )
            position = match.end() if find or is_long else match.start() + 1
            if find:
                before = text[done : match.start()].translate(_NO_SIGNS)
                parts += before, find.signs, WRAP * match[0].count("\n")
                finds += find.texts
                done = match.end()
        outline = "".join(parts) + text[done:].translate(_NO_SIGNS)
        return Outline(outline if is_own else self._tidied(outline), finds)

    def _conjunctions(self, text: str) -> Find | None:
        """Where ∧ joins constraints, a comma parts members: {a=x ∧ b=y, c=z}."""
        parts = text[1:-1].split(",") if text[0] == "{" and "=" in text else []
        finds = [find for part in parts if (find := self._read(part, "<"))]
        if len(finds) != len(parts) or len(parts) < 2:
            return None
        signs = ", ".join(find.signs for find in finds)
        return Find(f"{{{signs}}}", [h for find in finds for h in find.texts])

    def _find(self, match: re.Match[str]) -> Find | None:
        kind, text = match.lastgroup, match[0]
        if kind == "words":
            return self._read(text, "")
        if kind == "tuple":
            return self._read(text[1:-1], text[0])
        if kind == "row":
            return Find(f"Instance: {ROW}", [f"[{','.join(cells(match[kind]))}]"])
        if kind == "members":
            written = re.findall(_OWN_MEMBER, match[kind])
            members = [self._members.setdefault(h, h) for h in written]
            return Find(f"{match['name']} = {match['bracket']}{HYPOTHESIS * len(members)}", members)
        lead, *rest = re.split(self._group, text[1:-1])
        if len(rest) == 2 and "{" not in text[1:]:
            return None  # A set of one, as in [[?,?]].
        return read_groups(lead.lstrip(), rest[::2], self._vocabulary)

    def _tidied(self, outline: str) -> str:
        outline = _NOISE.sub(r"\1\2", outline)
        if re.search(r"\b[SG][\W_]?\d*+\W? ?[=:]", outline):  # Then g1 and g2 only name members.
            outline = re.sub(rf"\b[sg]_?\d++ ?[=:] ?(?={HYPOTHESIS})", "", outline)
        outline = _STEP_LAST.sub(r"\3, \1\2", _TWO_SETS.sub(r"\1", outline))
        lines = ("" if self._is_names(line) else line for line in outline.split("\n"))
        return _WRAPPED.sub(_unwrapped, "\n".join(with_empty_columns(list(spelled_out(lines)))))

    def _is_names(self, line: str) -> bool:
        """Whether it only heads the columns of some hypotheses, as in a DataFrame."""
        return bool(self._names) and "".join(line.split()).casefold() == self._names


def _unwrapped(line: re.Match[str]) -> str:
    """A line of many words that ends inside a sentence goes on in the next."""
    return line[0][:-1] + WRAP if line[0].count(" ") > 4 else line[0]
