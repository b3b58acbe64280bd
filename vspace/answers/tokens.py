"""From plain lines to tokens: values, labels, numbers, signs and words.

A value is one hypothesis, a list of them, or a set in brackets.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from vspace.answers.hypotheses import Finder, Found
from vspace.answers.markup import Line
from vspace.answers.members import cells_of
from vspace.answers.vocabulary import Vocabulary
from vspace.answers.words import LETTER, UNSPACED, meanings
from vspace.traces.runs import doubt


class Token(NamedTuple):
    kind: str
    """A key of `_KINDS`, a meaning from words.toml, "unknown", "value" or "row"."""
    line: int
    text: str = ""
    number: int | None = None
    members: tuple[str, ...] = ()
    is_set: bool = False
    """Whether brackets close the value."""


_LABEL = (
    rf"(?<!{LETTER})(?<![\d.])(?<!\w')"
    rf"(?:[SG](?:(?!{LETTER})|(?=final|init))"
    rf"|(?<!_)[sghH](?=[\d_\[(]| *+[=:])|(?<=_)[sg](?!{LETTER}))"
)
_INDEX = r"[_^]?(\d{1,6})(?!\d)|[_^]?[\[({] ?(\d{1,6}) ?[\])}]| (\d{1,6})(?= ?[=:])"
_WORD = rf"(?:{LETTER}++|[{UNSPACED}]++)"
_FIND_S = r"(?i:find[-_ ]?s)\b(?! *+=)"
_NO = r"(?i:n(?:[or]\b|°)[. :]*+(?=\d))"  # As in "example No. 3".
_MESSAGE = (
    r"(?i:version ?space converged(?:\s++to\s++a\s++single\s++hypothesis|(?=\.?$))"
    r"|language is insufficient(?:\s++to\s++describe\s++the\s++concept)?)"
)
_EMPTY = rf"(?<!{LETTER})(?:[ØøΦφ]|phi)(?!{LETTER})"
_KINDS = {
    "newline": r"\n",
    "cell": r"[\t|]",
    "part": r"^[ #*]*+(?i:(?:part )?\(?[a-f]\)|part [a-f]\b)(?![^\s.:*])",
    "item": r"^[ #*]*+[(\[]?\d{1,6}[.)\]](?![^\s*])",
    "bullet": r"^ *+[-*•◦▪–] |^ ++",
    "quote": r"^ *+>++ (?=\S)",
    "gap": "  ++",
    "message": _MESSAGE,
    "find_s": _FIND_S,
    "label": rf"{_LABEL}(?:{_INDEX})?",
    "indexed": r"(?<!\w)[xXdDeE]_?\d{1,6}(?!\w)",
    "skip": rf"{_NO}|(?i:(?<!\w)(?:(?:{LETTER}\.){{2,}}|ex\.)|-set\b)",
    "empty": f"[∅⌀]|{_EMPTY}",
    "number": r"\d{1,6}(?:st|nd|rd|th)?(?!\d|\.\d)|\(\d{1,6}\)",
    "words": rf"{_WORD}(?:[ _'-]?(?!{_LABEL}|{_FIND_S}|{_EMPTY}|{_NO}){_WORD})*+",
    "arrow": r"[-=]{1,3}>|[→⇒⟶⟹↦]",
    "equals": r":?==?|<-|[←≡]",
    "colon": ":",
    "fragment": r"\? *+,|, *+\?|\.\.\.",
    "unread": r"(?<=[\[{]) *+[*?#_@^~%&][ *?#_@^~%&]*+(?=[\]},])",  # Not an empty set.
    "open": r"[\[{(<⟨]{1,20}",
    "close": r"[\]})>⟩]",
    "comma": ",",
    "stop": r"[.;!?](?![^\s*])|[。;]",
    "sign": r"[+-]ve\b",
    "plus": "[+∪∨]",
    "minus": r'[-–—∖]++|\\(?= |\{)|(?<!\S)"(?!\S)',
    "remove": "[✗✘✕×❌]",
    "add": "[✓✔✅]",
    "unknown": r"[≠∉¬∧]|[\d.]++",
}
_ANY_KIND = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _KINDS.items())
# No token starts at a blank between two words, and it is slow to try every kind there.
_TOKEN = re.compile(rf"(?!(?<=\S) \S)(?:{_ANY_KIND})", re.MULTILINE)
_MOST_TOKENS, _TOKENS_FOR_A_HYPOTHESIS = 100_000, 50
_TOO_LONG = f"by here the text has over {_MOST_TOKENS:,} words and signs, and few hypotheses."
_BLANKS = frozenset(["newline", "gap", "bullet"])
_JOINTS = frozenset(["comma", "and", "plus", "gap"])


class Scanner:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._finder = Finder(vocabulary)
        names = r"[ \t|]++".join(map(re.escape, vocabulary.names))
        self._names = re.compile(rf"(?i)[ \t|]*+{names}[ \t|]*+" if vocabulary.width > 1 else "")

    def tokens(self, lines: Sequence[Line], is_own: bool = False) -> list[Token]:
        """Each hypothesis is still a value of its own. `with_sets` puts them together."""
        # A line of the attributes' names only heads the hypotheses below it, as in a DataFrame.
        text = "\n".join("" if self._names.fullmatch(line.text) else line.text for line in lines)
        tokens: list[Token] = []
        index = done = 0
        most = _MOST_TOKENS
        ends = [(len(text), len(text), None)]
        for start, end, found in [*self._finder.find(text, is_own), *ends]:
            for match in _TOKEN.finditer(text, done, start):
                tokens += _tokens(match, lines[index].number)
                index += match[0].count("\n")
                if len(tokens) > most:
                    raise doubt(lines[index].number, _TOO_LONG)
            if found:
                most += _TOKENS_FOR_A_HYPOTHESIS
                tokens += _found(found, text[start:end], lines[index].number)
            index, done = index + text.count("\n", start, end), end
        return tokens


def _found(found: Found, text: str, line: int) -> list[Token]:
    kind = "row" if found.has_class else "value"
    token = Token(kind, line, text[:1], members=found.members, is_set=not found.members)
    # Where each value had a cell of its own, the cells to the right must keep their columns.
    has_cells = len(found.members) == 1 and text[0] not in "[{(<⟨"
    cells = len(cells_of(found.members[0])) - 1 if has_cells else 0
    is_in_columns = cells and text.count("\t") + text.count("|") == cells
    return [token, *[Token("cell", line)] * (cells if is_in_columns else 0)]


def _tokens(match: re.Match[str], line: int) -> list[Token]:
    kind, text = match.lastgroup or "", match[0]
    if kind == "words":
        return [Token(meaning, line, word, number) for meaning, word, number in meanings(text)]
    if kind == "label":
        digits = re.search(r"\d++", text)
        return [Token(kind, line, text[0], int(digits[0]) if digits else None)]
    if kind in ("number", "item", "indexed"):
        number = Token("item" if kind == "item" else "number", line, "", _number_in(text))
        return [Token("example", line, "x"), number] if kind == "indexed" else [number]
    if kind == "open":
        return [Token(kind, line, bracket) for bracket in text]
    if kind == "unread":
        return [Token("unknown", line, text)]
    return [] if kind in ("skip", "quote") else [Token(kind.replace("_", "-"), line, text)]


def _number_in(text: str) -> int:
    return int("".join(character for character in text if character.isdecimal()))


def with_sets(tokens: Sequence[Token]) -> list[Token]:
    """The tokens, with each list and each set of hypotheses as one value."""
    done: list[Token] = []
    opened: list[int] = []  # Where the brackets stand that have held only hypotheses so far.
    for token in tokens:
        if token.text in (">", "⟩") and opened and done[opened[-1]].text in "{[":
            continue  # It ends a member that has lost its opening bracket, and not the set.
        if token.kind == "close" and opened:
            start = opened.pop()
            done[start:] = _closed(done[start], done[start + 1 :], token)
            continue
        if token.kind == "open":
            opened.append(len(done))
        elif opened and not _may_be_in_a_set(token):
            opened.clear()
        done.append(token)
    return _with_lists(done)


def damaged_lines(tokens: Sequence[Token]) -> list[int]:
    """The lines that hold, beside a value or an =, a piece of a hypothesis or a lone bracket."""
    opened, damaged = [], set()
    for token in tokens:
        if token.kind == "open":
            opened.append(token.line)
        elif token.kind == "close" and opened:
            opened.pop()
        elif token.kind in ("close", "fragment") and token.text != "...":
            damaged.add(token.line)
    return sorted(damaged.union(opened) & {t.line for t in tokens if t.kind in ("value", "equals")})


def _may_be_in_a_set(token: Token) -> bool:
    is_joint = token.kind in _JOINTS or token.kind in _BLANKS or token.text == ";"
    return is_joint or token.kind in ("value", "row", "cell")


def _closed(opening: Token, inside: list[Token], closing: Token) -> list[Token]:
    values = [token for token in inside if token.kind == "value"]
    if any(token.kind == "row" for token in inside):
        return inside
    if opening.text == "(" and len(values) == 2 and values[1].is_set:  # Python's (S, G).
        return [values[0], Token("newline", values[1].line), values[1]]
    if not values and (opening.text == "(" or any(t.kind not in _BLANKS for t in inside)):
        return [opening, *inside, closing]
    members = tuple(member for value in values for member in value.members)
    is_one = opening.text == "(" and len(values) == 1
    return values if is_one else [Token("value", opening.line, opening.text, None, members, True)]


def _with_lists(tokens: Sequence[Token]) -> list[Token]:
    """Hypotheses with only commas and the like between them make one list."""
    done: list[Token] = []
    index = 0
    for place, token in enumerate(tokens):
        if place < index:  # It is part of the list before it.
            continue
        if token.kind == "value" and not token.is_set:
            index = place + 1
            members = list(token.members)
            while (following := _next_in_list(tokens, index)) is not None:
                members += tokens[following].members
                index = following + 1
            token = token._replace(members=tuple(members))
        done.append(token)
    return done


def _next_in_list(tokens: Sequence[Token], start: int) -> int | None:
    has_comma = False  # Only then does a list go on in the next line.
    for index in range(start, min(start + 6, len(tokens))):
        token = tokens[index]
        if token.kind == "value":
            return None if token.is_set else index
        has_comma = has_comma or token.kind in ("comma", "and")
        if not (token.kind in (*_JOINTS, "cell") or (has_comma and token.kind in _BLANKS)):
            break
    return None
