"""Finding the hypotheses and the examples in a text, by the data's own values."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from vspace.answers.vocabulary import ANY_MARKERS, INTERVAL, NO_MARKERS, Vocabulary, plain
from vspace.text import QUOTED, cells, is_quoted, quote, unquote

# The lines of our own traces are matched whole, which is quick, and safe for any values.
_OWN_CELL = rf"""(?:{QUOTED}|[^ \n,'"]++)"""
OWN_ROW = rf"^Instance: (?P<own_row>{_OWN_CELL}(?:,{_OWN_CELL})++)$(?!\n ?,)"
_OWN_MEMBER = rf"""\[(?:[^\[\]'"\n]++|{QUOTED})*+\]|⟨(?:[^⟨⟩'"\n]++|{QUOTED})*+⟩"""
_OWN_BOUNDARY = (
    r"^(?:[SG] = [\[{]|h = )"
    rf"(?P<own_members>(?:(?:{_OWN_MEMBER})(?:, )?)++)(?=[\]}}]?$)"
)
_OPEN, _CLOSE = r"[\[{(<⟨]", r"[\]})>⟩]"
_SHORT_QUOTE = r"""'(?:[^'\\\n]|\\.|''){0,200}+'|"(?:[^"\\\n]|\\.){0,200}+\""""
_NUMBER = r"-?[0-9]{1,20}+(?:\.[0-9]{1,20}+)?"
_AND = r"\)? *+(?:[∧^]|&&?|\band\b) *+\(?"
_LONGEST_CELL = 200


class Found(NamedTuple):
    members: tuple[str, ...]
    """As a trace would write them. A near miss is here too, so that it cannot be overlooked."""
    has_class: bool = False
    """Whether it is an example, with its class among the cells."""


def bracketed(width: int, odd_values: str = "") -> str:
    """A pattern for what stands between two brackets, and holds none but those in a value."""
    piece = rf"""{odd_values}(?<!\w)(?:{_SHORT_QUOTE})|<(?=\.\.)|(?<=\.\.)<|[^\[\]{{}}()<>⟨⟩'"]++"""
    if odd_values:  # Such a value may begin anywhere.
        return rf"{_OPEN}((?:{piece.removesuffix('++')}){{1,{100 * width}}}+){_CLOSE}"
    return rf"{_OPEN}((?:{piece}){{1,{8 * width + 16}}}+){_CLOSE}"


class Finder:
    """It remembers what it has read, because the answers of a class repeat each other."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._tuple = lru_cache(maxsize=20_000)(self._read_tuple)
        odd = [word for word in vocabulary.words if re.search(r"""[\[\]{}()<>'",; ]""", word)]
        self._odd_values = _any_of(odd) + "|" if odd else ""
        self._group = bracketed(vocabulary.width, self._odd_values)
        known = _any_of(
            [*vocabulary.words, *map(quote, vocabulary.words), *ANY_MARKERS, *NO_MARKERS]
        )
        known += f"|{INTERVAL}" * vocabulary.has_numbers
        self._word = rf"""(?:'(?:{known})'|"(?:{known})"|{known})(?![\w'*])"""
        self._places = {name.casefold(): i for i, name in enumerate(vocabulary.names)}
        names = _any_of(name for name in vocabulary.names if name not in ("S", "G", "h"))
        self._constraint = (
            rf"""(?:({_NUMBER}) *+(<=?|≤) *+)?(?<!\w)['"]?({names or "(?!)"})['"]?(?!\w)"""
            rf"(?: *+(==?|:|[<>]=?|[≤≥]) *+({self._word})"
            rf"| *+(?:[∈=:]|[a-z]{{1,9}}+) *+\[({_NUMBER}, *{_NUMBER})\])?"
        )
        self._unread_constraint = (
            rf"""(?i)\b(?:{names or "(?!)"})['"]? *+[=:] *+[^,;:=\n]+?(?:[,;]|{_AND}) *+['"]?$"""
        )
        forms = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in self._forms())
        self._pattern = rf"(?! |\B[a-z])(?i:{forms})"  # It is slow to try inside every word.

    def _forms(self) -> Iterator[tuple[str, str]]:
        vocabulary = self._vocabulary
        if vocabulary.has_groups:
            yield "tuple", r"[\[<⟨][?#Ø, ]++[\]>⟩]"
            yield "groups", rf"{_OPEN}[a-z ]*+(?:[\s,]*+{self._group})++\s*+{_CLOSE}"
        else:
            yield "named", rf"{self._constraint}(?:(?:{_AND}| *+[,;\n]\s*+){self._constraint})*+"
        if vocabulary.is_numeric and vocabulary.width > 1:
            pair, more = rf"[\[(] *+{_NUMBER} *+, *+{_NUMBER} *+[\])]", vocabulary.width - 1
            yield "product", rf"{pair}(?: *+[x×] *+{pair}){{{more}}}"
            yield "pairs", rf"{_OPEN} *+{pair}(?:[ ,;-]*+{pair}){{{more}}} *+{_CLOSE}"
        # Text copied from a PDF file may have h and i for TeX's angle brackets.
        yield (
            "copied",
            rf"(?<!\w)h(?:[^,={{}}]{{1,40}}+,){{{vocabulary.width - 1}}}[^,={{}}]{{1,40}}?i(?!\w)",
        )
        # Numbers side by side could be anything, and two cells of a table may be S and G.
        gaps = [r" *+,\s*+", " ", " ++", r" *+[|\t] *+"]
        gaps = gaps[: 1 if vocabulary.has_numbers else 3 if vocabulary.width < 3 else 4]
        runs = (rf"(?:{gap}{self._word}){{{max(1, vocabulary.width - 1)},}}+" for gap in gaps)
        yield "words", rf"(?<![\w'*]){self._word}(?:{'|'.join(runs)})"
        if not vocabulary.has_groups:
            yield "tuple", self._group

    def find(self, text: str, is_own: bool) -> Iterator[tuple[int, int, Found]]:
        """Each find, with its start and its end."""
        own = f"{OWN_ROW}|{_OWN_BOUNDARY}|" if is_own else ""
        pattern = re.compile(own + self._pattern, re.MULTILINE)
        has_and = bool(re.search(rf"(?i)= ?\w++{_AND}\w++ ?=", text))
        position = 0
        while match := pattern.search(text, position):
            kind = match.lastgroup or ""
            if found := self._read(kind, match, has_and):
                yield *match.span(kind), found
            # A later part of it may be a hypothesis. Trying every part of a long one is slow.
            is_long = len(match[0]) > 30 * (self._vocabulary.width + 2) and kind in (
                "words",
                "named",
            )
            position = match.end() if found or is_long else match.start() + 1

    def _read(self, kind: str, match: re.Match[str], has_and: bool) -> Found | None:
        text = match[kind]
        if kind == "tuple":
            return self._tuple(text[1:-1], text[0])
        if kind == "copied":
            spelled = self._vocabulary.spelled(self._split(text[1:-1], ","))
            is_copied = (
                text[0] == "h" and len(spelled) > 1 and not self._vocabulary.misfits(spelled)
            )
            return Found((_text(spelled),)) if is_copied else None
        if kind == "words":
            return self._tuple(text, "")
        if kind == "own_row":
            return Found((_text(cells(text)),), has_class=True)
        if kind == "own_members":
            return Found(tuple(re.findall(_OWN_MEMBER, text)))
        if kind == "named":
            before = match.string[max(0, match.start() - 80) : match.start()]
            if re.search(self._unread_constraint, before):  # It is the rest of a hypothesis.
                return _near_miss([text])
            return self._named(text, before[-3:].strip()[-1:], has_and)
        if kind == "groups":
            return self._groups(text)
        numbers = re.findall(_NUMBER, text)  # Pairs in a bracket may be sides, or corners.
        return Found((_text(_sides(numbers) if kind == "product" else numbers),))

    def _read_tuple(self, text: str, bracket: str) -> Found | None:
        """What one run of words is. `bracket` is the one that opens it, if any."""
        vocabulary, width = self._vocabulary, self._vocabulary.width
        if bracket and re.search("[=:]", text) and re.match(f"(?i) *+{self._constraint}", text):
            return None
        words = self._words(text)
        if not bracket and len(words) == width + 1 and re.match(r"\d++  ", text):
            words = words if vocabulary.row_numbers(words) else words[1:]  # A DataFrame's index.
        if list(map(plain, words)) == vocabulary.labels and not vocabulary.row_numbers(words):
            return None
        instance = vocabulary.without_class(words)
        if instance and 2 * vocabulary.misfits(vocabulary.spelled(instance)) < width:
            if vocabulary.row_numbers(instance) or not _has_any(instance):
                is_numbered = len(words) > width + 1 and not bracket  # The number is a heading.
                row = _text([quote(unquote(word)) for word in words])
                return None if is_numbered else Found((row,), has_class=True)
            words = list(instance)  # Some programs keep the class in their hypothesis.
        if len(words) == 1 < width:
            return _lone_marker(words[0], bracket)
        if bracket:
            return self._in_brackets(words, bracket)
        if "  " in text and len(words) > width + 1:
            return None  # Several columns of a table, each to be found alone.
        several = [vocabulary.spelled(words[i : i + width]) for i in range(0, len(words), width)]
        if vocabulary.is_numeric and len(several) > 1:
            return self._in_brackets(words, "(")
        if not any(map(vocabulary.misfits, several)):
            return Found(tuple(map(_text, several)))
        return Found((_text(vocabulary.spelled(words)),)) if "?" in words else None

    def _in_brackets(self, words: Sequence[str], bracket: str) -> Found | None:
        vocabulary, width = self._vocabulary, self._vocabulary.width
        spelled = vocabulary.spelled(words)
        if not words:
            return None
        if len(words) > width and set(spelled) in ({"?"}, {"#"}):
            spelled = spelled[:width]  # A program's banner may be that of other data.
        if vocabulary.is_numeric and len(words) == 2 * width > 2:
            spelled = _sides(spelled)
        is_prose = any(len(word.split()) > 2 and not vocabulary.is_known(word) for word in words)
        is_near_miss = len(words) > 1 and (
            _has_any(words) or (bracket in "<⟨" and len(words) == width)
        )
        if vocabulary.misfits(spelled) and words[0][:1] == "h" and words[-1][-1:] == "i":
            return None  # Copied from a PDF file.
        fits = 2 * vocabulary.misfits(spelled) < width
        return Found((_text(spelled),)) if fits or (is_near_miss and not is_prose) else None

    def _words(self, text: str) -> list[str]:
        """The cells: between commas, or else as numpy and C print them."""
        lengths = (self._vocabulary.width, self._vocabulary.width + 1)
        words = by_commas = self._split(text, ",;" if self._vocabulary.is_numeric else ",")
        for gap in (";", r"\s", r",;\s", "|"):
            if len(words) in lengths:
                return words
            words = self._split(text, gap)
        if len(words) in lengths:
            return words
        words = self._split(text, r",;\s")
        return words if all(map(self._vocabulary.is_known, words)) else by_commas

    def _split(self, text: str, gap: str) -> list[str]:
        words = re.findall(rf"(?i)(?:{self._odd_values}{_SHORT_QUOTE}|[^{gap}])++", text)
        return [self._bare(word.strip()[:_LONGEST_CELL]) for word in words if word.strip(" \t\n|")]

    def _bare(self, word: str) -> str:
        """The cell without padding, Markdown, or a blank or line end that cut it."""
        if is_quoted(word) and unquote(word) not in self._vocabulary.words:
            return word[0] + " ".join(word[1:-1].split()) + word[-1]
        unmarked = re.sub(r"\\(?=[_|<>*])|`|\*\*", "", word).strip("\\")
        spellings = (word, "".join(word.split()), unmarked, unmarked.strip("*_ "))
        found = next(filter(self._vocabulary.is_known, spellings), unmarked)
        return " ".join(found.split()) if "\n" in found else found

    def _groups(self, text: str) -> Found | None:
        """A hypothesis that is made of groups, such as a pair."""
        lead, *rest = re.split(self._group, text[1:-1])
        groups = [self._split(group, ",") for group in rest[::2]]
        is_a_set_of_one = len(groups) == 1 and "{" not in text[1:]
        if is_a_set_of_one or not all(any(map(self._vocabulary.is_known, g)) for g in groups):
            return None
        spelled = ("{" + ",".join(self._vocabulary.spelled(group)) + "}" for group in groups)
        return Found((f"[{lead.lstrip()}{','.join(spelled)}]",))

    def _named(self, text: str, bracket: str, has_and: bool) -> Found | None:
        """From sky=sunny ∧ wind=strong, from 4<=x<=6, or from a dictionary.

        A comma may part two constraints or two members. It parts members where ∧ is in use.
        """
        width, found = self._vocabulary.width, self._constrained(text)
        parts = re.split(r"[,;\n]\s*+(?![^\[]*\])", text)
        is_whole = all(len(h) == width and (not has_and or "?" in h.values()) for h in found)
        if not (is_whole or len(parts) == 1 or ":" in text or (bracket and bracket in "(<⟨")):
            if not has_and:
                return _near_miss(parts)
            found = [named for part in parts for named in self._constrained(part)]
        return Found(tuple(map(self._filled, found))) if found else None

    def _constrained(self, text: str) -> list[dict[int, str]]:
        """The cell for each named attribute. Saying a thing again starts a new hypothesis."""
        found: list[dict[int, dict[str, str]]] = [{}]
        for low, below, name, sign, value, pair in re.findall(f"(?i){self._constraint}", text):
            said = {"low": low + "<" * (below == "<")} if low else {}
            if pair:
                said["low"], said["high"] = re.findall(_NUMBER, pair)
            elif sign[:1] in (">", "≥"):
                said["low"] = value + "<" * (sign == ">")
            elif sign[:1] in ("<", "≤"):
                said["high"] = "<" * (sign == "<") + value
            elif sign:
                said["value"] = value
            if not said:
                return []
            place = self._places.get(name.casefold(), 0)
            if said.keys() & found[-1].get(place, {}).keys():
                found.append({})
            found[-1].setdefault(place, {}).update(said)
        return [{place: _cell(**said) for place, said in named.items()} for named in found]

    def _filled(self, named: dict[int, str]) -> str:
        cells = [named.get(place, "?") for place in range(self._vocabulary.width)]
        return _text(self._vocabulary.spelled(cells))


def _near_miss(parts: Sequence[str]) -> Found:
    """It is no hypothesis, so a boundary that holds it gets no verdict."""
    return Found((_text([*(quote(part[:_LONGEST_CELL]) for part in parts[:9]), "..."]),))


def _cell(low: str = "", value: str = "", high: str = "") -> str:
    return f"{low}..{high}{value and ' and ' + value}" if low or high else value


def _sides(numbers: Sequence[str]) -> list[str]:
    """From Mitchell's (a, b, c, d) to a..b and c..d."""
    if set(numbers) == {"#"}:
        return list(numbers[::2])
    sides = (f"{low}..{high}" for low, high in zip(numbers[::2], numbers[1::2], strict=True))
    return ["?" if side == "?..?" else side.strip("?") for side in sides]


def _lone_marker(word: str, bracket: str) -> Found | None:
    """<?> is a whole hypothesis, and {Ø} is an empty set."""
    marker = unquote(word).casefold()
    if marker in ("?", "*") and bracket != "(":
        return Found(("[?]",))
    if marker in NO_MARKERS - {"0", "empty"} or (marker == "0" and bracket in "<⟨{"):
        return Found(() if bracket in "[{" else ("[#]",))
    return None


def _any_of(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(set(words) - {""}, key=lambda w: (-len(w), w))))


def _has_any(words: Sequence[str]) -> bool:
    return not {"?", "*", "any"}.isdisjoint(map(plain, words))


def _text(cells: Sequence[str]) -> str:
    return f"[{','.join(cells)}]"
