"""How values, numbers and lists are spelled, in files, traces and messages alike."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

EMPTY_MARKERS = frozenset("#Øø∅Φφϕ")
"""What people write for the constraint that nothing satisfies."""

SINGLE_QUOTED = r"'(?:[^'\\]|\\.|'')*+'"
QUOTED = SINGLE_QUOTED + r'''|"(?:[^"\\]|\\.)*+"'''
NUMBER = re.compile(r"[+-]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?")

# Control characters, line and direction overrides, undecoded bytes and non-characters.
_UNPRINTABLE = "\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff"
_SEPARATING = frozenset(" ,'\"%\\{}[]")
_ESCAPES = {"\n": "n", "\r": "r", "\t": "t", "'": "'", '"': '"', "%": "%", "\\": "\\"}
_UNESCAPES = {code: character for character, code in _ESCAPES.items()}
_UNESCAPES |= {"a": "\a", "b": "\b", "f": "\f", "v": "\v"}
# Weka reads no \u. Here it stands only for what `quote` writes with it.
_ESCAPE = r"\\([0-3][0-7]{0,2}|[4-7][0-7]?|u(?:202[89A-E]|206[6-9]|FFF[EF])|.)"


def _escape(match: re.Match[str]) -> str:
    character = match[0]
    if character in _ESCAPES:
        return "\\" + _ESCAPES[character]
    return f"\\{ord(character):03o}" if ord(character) < 256 else f"\\u{ord(character):04X}"


def _unescape(match: re.Match[str]) -> str:
    code = match[1]
    if code is None:
        return "'"
    if code[0] in "01234567":
        return chr(int(code, 8))
    return chr(int(code[1:], 16)) if len(code) > 1 else _UNESCAPES.get(code, code)


def printable(text: str) -> str:
    """The text with every character that could steer a terminal spelled as an escape."""
    return text if text.isprintable() else re.sub(f"[{_UNPRINTABLE}]", _escape, text)


def spreadsheet_safe(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, and some also split cells at ;."""
    return re.sub(r"(^|;)(?=[\s\"]*[=+\-@])", r"\1'", printable(text))


@lru_cache(maxsize=4096)
def quote(value: str) -> str:
    """The value as Weka writes it; also quoted where it would read as a marker or a bracket."""
    is_plain = value == printable(value).strip() and _SEPARATING.isdisjoint(value)
    is_marker = value in ("", "?") or value in EMPTY_MARKERS
    return value if is_plain and not is_marker else single_quoted(value)


def single_quoted(value: str) -> str:
    return "'" + printable(re.sub(r"""['"%\\]""", _escape, value)) + "'"


def is_quoted(token: str) -> bool:
    return len(token) > 1 and token[0] in "'\"" and token[0] == token[-1]


def unquote(token: str) -> str:
    if not is_quoted(token):
        return token
    doubled = "|''" if token[0] == "'" else ""
    return re.sub(_ESCAPE + doubled, _unescape, token[1:-1])


def loses_backslash(token: str) -> bool:
    """Whether a backslash in quotes starts no escape, so that Weka drops it."""
    codes = re.findall(_ESCAPE, token) if "\\" in token and is_quoted(token) else []
    return any(len(c) == 1 and c not in _UNESCAPES and c not in "01234567" for c in codes)


def exact(number: float) -> str:
    """The shortest spelling that reads back as the same number."""
    return repr(number + 0).removesuffix(".0")


def rounded(number: float, decimals: int) -> str:
    """The number as Weka prints it: rounded half away from zero, with no trailing zeros."""
    if not math.isfinite(number):
        return "NaN" if math.isnan(number) else "Infinity" if number > 0 else "-Infinity"
    scaled = abs(number) * 10.0**decimals
    if scaled >= 2.0**63:
        return _scientific(number)
    whole, fraction = divmod(int(scaled + 0.5), 10**decimals)
    text = f"{whole}.{fraction:0{decimals}}".rstrip("0").rstrip(".")
    return "-" + text if number < 0 and text != "0" else text


def _scientific(number: float) -> str:
    spellings = (f"{number:.{digits}e}" for digits in range(1, 17))
    return next(text for text in spellings if float(text) == number).replace("e+", "E")


def cell(value: str | float | None) -> str:
    """One value of a row, as Weka prints it."""
    if value is None:
        return "?"
    return quote(value) if isinstance(value, str) else rounded(value, 6)


def equation(name: str, value: str) -> str:
    """Such as color=red. The value is as `quote` gives it, and gets quotes if it is like >=200."""
    is_confusing = not is_quoted(value) and any(sign in value for sign in "<=>")
    return f"{printable(name)}={single_quoted(value) if is_confusing else value}"


def in_mitchells_notation(hypothesis: str) -> str:
    """From [Sunny,?,#] to ⟨Sunny, ?, Ø⟩."""
    signs = {"[": "⟨", "]": "⟩", ",": ", ", "#": "Ø"}
    parts = re.findall(rf"{QUOTED}|[^\[\]{{}},|' ]+|, ?|.", hypothesis)
    return "".join(signs.get(part, part) for part in parts)


def cells(row: str) -> list[str]:
    """The values of a row as Weka prints it, still quoted, and without the row's weight."""
    row = re.sub(r",\s*+\{[-+.\deE]++\}$", "", row)
    return [text.strip() for text in re.findall(rf"{QUOTED}|[^,\s][^,]*", row)]


def markdown_cells(line: str) -> list[str]:
    """The cells of a row such as | a | b |. The outer bars are optional, and \\| is a plain bar."""
    inside = re.sub(r"^\||(?<!\\)\|$", "", line.strip())
    return [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", inside)]


Written = tuple[str | tuple[str, ...], ...]
"""What stands between a hypothesis's brackets: cells with their quotes, and groups of cells."""

_BRACKETS = ("[]", "⟨⟩", "〈〉", "<>", "()")


@lru_cache(maxsize=4096)  # A class's answers repeat a few hypotheses.
def taken_apart(text: str) -> Written:
    """From [all but {a,b}] to ("all but", ("a", "b")). It reads either notation."""
    text = text.strip()
    if text[:1] + text[-1:] in _BRACKETS:
        text = text[1:-1]
    items = re.findall(rf"\{{(?:{QUOTED}|[^{{}}])*+\}}|(?:{QUOTED}|[^,{{])++|\{{", text)
    return tuple(
        _group_cells(item[1:-1]) if item[0] + item[-1] == "{}" else _written_cell(item)
        for item in items
        if item.strip()
    )


def _group_cells(group: str) -> tuple[str, ...]:
    return tuple(map(_written_cell, re.findall(rf"(?:{QUOTED}|[^,])++", group)))


def _written_cell(text: str) -> str:
    return "#" if text.strip() in EMPTY_MARKERS else text.strip()


def alternatives(text: str) -> list[str]:
    """From small|big to its two values, still quoted."""
    return [value.strip() for value in re.findall(rf"(?:{QUOTED}|[^|])++", text)]


def is_filled_with(marker: str, written: Written, width: int) -> bool:
    """Whether it is the marker alone, or once for each attribute."""
    return written in ((marker,), (marker,) * width)


def plural(count: int, noun: str, nouns: str = "") -> str:
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def series(items: Iterable[object], joiner: str = "and", most: int | None = 12) -> str:
    """Such as "a, b and c", or "a, b and 40 more"."""
    words = [str(item) for item in items]
    if most and len(words) > most + 1:
        words[most:] = [f"{len(words) - most:,} more"]
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)


def row_list(rows: Sequence[int], most: int | None = 12) -> str:
    return f"{'row' if len(rows) == 1 else 'rows'} {series(rows, most=most)}"


def cited(text: str) -> str:
    """A user's text, short and safe enough to stand in a message."""
    return "'" + printable(text if len(text) <= 60 else text[:57] + "...") + "'"


def suggestion(text: str, known: Sequence[str]) -> str:
    """The nearest of the known words, or else a list of them."""
    from difflib import get_close_matches

    by_folded = {word[:60].casefold(): word for word in known}
    nearest = get_close_matches(text[:60].casefold(), by_folded, n=1)
    if nearest:
        return f"Did you mean {cited(by_folded[nearest[0]])}?"
    return f"Choose from {series(map(cited, known), 'or')}."
