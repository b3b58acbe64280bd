"""How the parts of a document are written in plain text, whatever its format."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from vspace.errors import InputError

MAX_TABLE = 5_000_000
"""Characters in a table, whose merged and repeated cells count each time."""

PICTURE = "picture-not-read"
"""Stands where the document has a picture, so that the gap is not taken for an empty answer."""

# The Symbol font keeps its signs at the codes of other characters.
_SYMBOL_FONT = {
    0x2D: "-", 0x46: "Φ", 0x66: "φ", 0x6A: "ϕ", 0xA3: "≤", 0xA5: "∞", 0xAE: "→", 0xB3: "≥",
    0xB7: "•", 0xB9: "≠", 0xC6: "∅", 0xC8: "∪", 0xCE: "∈", 0xD9: "∧", 0xDA: "∨", 0xDE: "⇒",
    0xE1: "⟨", 0xF1: "⟩",
    **{ord(same): same for same in " !#%&()*+,./0123456789:;<=>?[]_{|}"},
}  # fmt: skip
_WINGDINGS = {0x20: " ", 0xDF: "←", 0xE0: "→", 0xE8: "⇒", 0xF0: "⇒", 0xFB: "✗", 0xFC: "✓"}
_SIGN_FONTS = {"symbol": _SYMBOL_FONT, "wingdings": _WINGDINGS}
_ROMAN = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_PLAINER = str.maketrans({"\xad": "", "\u200b": "", "\ufeff": "", "\u2329": "⟨", "\u232a": "⟩"})
# Ligatures, and the italic and bold letters of equations.
_STYLED_LETTER = re.compile("[\ufb00-\ufb06\u210e\U0001d400-\U0001d7ff]")
# Stand around raised text until `tidy`, so that 2^96 typed in two parts stays one power.
_UP, _DOWN = "\x0e", "\x0f"


class Style(NamedTuple):
    """What a run of text looks like, as far as that changes its meaning."""

    is_gone: bool = False
    """Struck out, deleted or hidden."""
    is_raised: bool = False
    font: str = ""

    def shown(self, text: str) -> str:
        """A subscript needs no sign: S with a small 1 is S1."""
        if self.is_gone:
            return ""
        if signs := _SIGN_FONTS.get(self.font.strip("'").lower()):
            text = "".join(_sign(character, signs) for character in text)
        return raised(text) if self.is_raised else text


def _sign(character: str, signs: dict[int, str]) -> str:
    code = ord(character)
    return character if 0xFF < code < 0xF000 else signs.get(code & 0xFF, "\ufffd")


def raised(text: str) -> str:
    return _UP + text + _DOWN if text.strip() else text


def numeral(number: int, kind: str) -> str:
    """The number of a list item, where `kind` is how the first item is written: 1, a or i."""
    if kind in ("a", "A") and 0 < number <= 26:
        return chr(ord(kind) + number - 1)
    if kind in ("i", "I") and 0 < number < 40:
        roman = "x" * (number // 10) + _ROMAN[number % 10]
        return roman if kind == "i" else roman.upper()
    return str(number)


def table(rows: Iterable[Sequence[str | None]]) -> str:
    """Rows such as `| a | b |`. A table that only frames or arranges text gives that text.

    None stands for a cell that is merged with the one above it.
    """
    cells: list[list[str]] = []
    size = 0
    for row in rows:
        # A merged cell counts again for each new step, but not within one step.
        above = dict(enumerate(cells[-1])) if cells and row and row[0] is not None else {}
        cells.append([above.get(i, "") if c is None else c.strip() for i, c in enumerate(row)])
        if (size := size + sum(map(len, cells[-1])) + len(row)) > MAX_TABLE:
            raise InputError(f"it has a table past the limit of {MAX_TABLE:,} characters.")
    cells = [row for row in cells if any(row)]
    if any(has_table(cell) for row in cells for cell in row) or all(len(r) < 2 for r in cells):
        return "".join(cell + "\n" for row in cells for cell in row)
    return "".join("| " + " | ".join(map(_on_one_line, row)) + " |\n" for row in cells) + "\n"


def has_table(text: str) -> bool:
    return re.search(r"^\| .* \|$", text, re.M) is not None


def _on_one_line(cell: str) -> str:
    lines = (line.strip() for line in cell.replace("|", "\\|").split("\n"))
    return "<br>".join(line for line in lines if line)


def tidy(text: str) -> str:
    """The text without the characters that only typesetting needs."""
    # RTF and PDF give a character past U+FFFF as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = _STYLED_LETTER.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return text.replace(_DOWN + _UP, "").replace(_UP, "^").replace(_DOWN, "").translate(_PLAINER)
