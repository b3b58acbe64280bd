"""How the parts of a document are written in plain text, whatever its format."""

import re
import unicodedata
from collections.abc import Iterable

PICTURE = "picture-not-read"
"""Stands where the document has a picture, so that the gap is not taken for an empty answer."""

# The Symbol font keeps its signs at the codes of other characters.
_SYMBOL_FONT = {
    0x2D: "-", 0x46: "Φ", 0x66: "φ", 0x6A: "ϕ", 0xA3: "≤", 0xA5: "∞", 0xAE: "→", 0xB3: "≥",
    0xB7: "•", 0xB9: "≠", 0xC6: "∅", 0xC8: "∪", 0xCE: "∈", 0xD9: "∧", 0xDA: "∨", 0xDE: "⇒",
    0xE1: "⟨", 0xF1: "⟩",
    **{ord(same): same for same in " !#%&()*+,./0123456789:;<=>?[]_{|}"},
}  # fmt: skip
_PLAINER = str.maketrans({"\xad": "", "\u200b": "", "\ufeff": "", "\u2329": "⟨", "\u232a": "⟩"})
# Ligatures, and the italic and bold letters of equations.
_STYLED_LETTER = re.compile("[\ufb00-\ufb06\u210e\U0001d400-\U0001d7ff]")


def in_symbol_font(character: str) -> str:
    """The sign that the Symbol font shows for this character."""
    code = ord(character)
    if 0xFF < code < 0xF000:
        return character
    return _SYMBOL_FONT.get(code & 0xFF, "\ufffd")


def table(rows: Iterable[Iterable[str]]) -> str:
    """Rows such as `| a | b |`. A table that only frames or arranges text gives that text."""
    cells = [[cell.strip() for cell in row] for row in rows]
    holds_table = any(re.search(r"^\| .* \|$", cell, re.M) for row in cells for cell in row)
    if holds_table or all(len(row) < 2 for row in cells):
        return "".join(cell + "\n" for row in cells for cell in row)
    return "".join("| " + " | ".join(map(_on_one_line, row)) + " |\n" for row in cells)


def _on_one_line(cell: str) -> str:
    lines = (line.strip() for line in cell.replace("|", "\\|").splitlines())
    return "<br>".join(line for line in lines if line)


def tidy(text: str) -> str:
    """The text without the characters that only typesetting needs."""
    text = _STYLED_LETTER.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return text.translate(_PLAINER)
