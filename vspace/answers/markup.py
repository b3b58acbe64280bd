"""From HTML, LaTeX, Markdown, CSV or a program's printout to plain lines.

The cells of a table end up between tabs or bars. An HTML parser would take <big,red,?> for a tag,
so only known tags count here.
"""

import csv
import html
import re
import unicodedata
from typing import NamedTuple

from vspace.answers.documents.plain import PICTURE
from vspace.answers.latex import BREAK, JOIN, from_latex, is_latex, line_ends

_BLOCKS = "tr|table|caption|br|hr|p|div|pre|blockquote|ul|ol|li|h[1-6]|section"
_TAGS = (
    f"{_BLOCKS}|td|th|thead|tbody|colgroup|col|!doctype|html|body|meta|"
    "span|font|strong|em|b|i|u|a|img|code|tt|sub|sup|mark|o:p"
)
_TAG = re.compile(rf"(?i)<(/?)({_TAGS})(?:\s+html|\s[^<>=]*+=[^<>]*+)?\s*+/?>")
_IS_HTML = re.compile(rf"(?i)</(?:{_TAGS})>|<br\s?/?>|<img |&(?:lt|gt|nbsp|#\d+);")
_UNSEEN = re.compile(
    r"(?i)<(?:(head|style|script|del|s|strike)(?:\s[^<>=]*+=[^<>]*+)?"
    r"|(span)\s[^<>]{0,200}line-through[^<>]*+)>"
    r"[^<]*+(?:<(?!/?(?:\1|\2)\b)[^<]*+)*+</(?:\1|\2)>"
)
_STRUCK_OUT = re.compile(r"~~[^~\n]*+~~|.\u0336")
_PYTHON = re.compile(
    r"(?=[nafbuHIO,])(?:"  # Only for speed.
    r"\bnp\.(?:str_|int\d++|float\d++)\(([^()\n]*+)\)"  # np.str_('big')
    r"|\b(?:np\.)?(?:array|frozenset|Hyp\w{0,9})(?=[(\[{][^\d])|,\s++dtype=[^()]{1,20}(?=\))"
    r"|(?<=[\[(, ])[bu](?='))"
    r"|(?m:^(?:In |Out)\[\d*+\]:)"  # A notebook's prompt
)
_PROLOG = r"_(?:G?\d++)?(?=[,\])>])"
"""A variable, which stands for any value."""
_PLAIN_SIGNS = str.maketrans(
    {
        **dict.fromkeys("‘’", "'"),
        **dict.fromkeys("“”〃", '"'),
        **dict.fromkeys("‹〈《\uf0e1", "<"),
        **dict.fromkeys("›〉》\uf0f1", ">"),
        **dict.fromkeys("│┃║", "|"),
        **dict.fromkeys("\u200b\u2060\ufeff\ufe0f", ""),
        "\uf0c6": "Ø",  # Word's Symbol font, like the two angles above.
        "、": ",",
        "−": "-",
    }
)


class Line(NamedTuple):
    number: int
    """Where it stands in the source."""
    text: str


def plain_lines(text: str) -> list[Line]:
    text = _from_csv(text.replace(JOIN, " "))
    if _IS_HTML.search(text):
        text = _from_html(text)
    if is_latex(text):
        text = from_latex(text)
    if "~~" in text or "\u0336" in text:
        text = _STRUCK_OUT.sub("", text)
    text = _PYTHON.sub(lambda found: found[1] or line_ends(found), text)
    if "_" in text and re.search(rf"[a-z], ?{_PROLOG}", text):
        text = re.sub(rf"(?<=[\[(<, ]){_PROLOG}", "?", text)
    text = re.sub(r"\?(?=\?)", "? ", text).replace("set()", "{}")
    if not text.isascii():  # In short pieces, as Unicode sorts a run of accents very slowly.
        text = re.sub(r".?[^\0-\x7f]{1,50}", _normalized, text).translate(_PLAIN_SIGNS)
    return _numbered(text)


def _normalized(piece: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", piece[0])


def _numbered(text: str) -> list[Line]:
    lines, number = [], 1
    for source_line in text.split("\n"):
        for line in source_line.split(BREAK):
            indent = line[: len(line) - len(line.lstrip())]
            lines.append(Line(number + indent.count(JOIN), line.replace(JOIN, " ")))
            number += line.count(JOIN)
        number += 1
    return lines


def _from_csv(text: str) -> str:
    """With tabs, if the text from some heading on is a table with commas or semicolons."""
    heading = re.search(r'(?m)^[\w "#.]*+([,;])[\w "#.,;]++$', text[:2000])
    if heading is None:
        return text
    lines = text[heading.start() :].splitlines(keepends=True)
    try:
        rows = list(csv.reader(lines, delimiter=heading[1], skipinitialspace=True))
    except csv.Error:
        return text
    if sum(map(any, rows)) < 2 or {len(row) for row in rows if any(row)} != {len(rows[0])}:
        return text
    table = "".join("\t".join(row).replace("\n", JOIN) + "\n" for row in rows)
    return text[: heading.start()] + table


class _Spans:
    """A cell that spans several rows leaves a blank in the later ones."""

    def __init__(self) -> None:
        self.row = self.column = 0
        self._free_from: dict[int, int] = {}

    def skipped_before(self, cell_tag: str) -> int:
        start = self.column
        while self._free_from.get(self.column, 0) > self.row:
            self.column += 1
        if rows := re.search(r"(?i)rowspan=\W?(\d{1,3})", cell_tag):
            self._free_from[self.column] = self.row + int(rows[1])
        self.column += 1
        return self.column - 1 - start


def _from_html(text: str) -> str:
    text = re.sub(r"(?m)^\|.*", lambda row: re.sub(r"(?i)<br ?/?>", " ", row[0]), text)
    text = _UNSEEN.sub(line_ends, text)
    pieces: list[str] = []
    spans, position, in_row = _Spans(), 0, False
    for tag in _TAG.finditer(text):
        between, is_closing, name = text[position : tag.start()], tag[1], tag[2].lower()
        pieces.append(between.replace("\n", JOIN).replace("\t", " ") if in_row else between)
        pieces.append(line_ends(tag))
        position = tag.end()
        if name == "tr":
            in_row = not is_closing
            spans.row, spans.column = spans.row + in_row, 0
        if name in ("td", "th"):
            pieces.append("\t" if is_closing else "\t" * spans.skipped_before(tag[0]))
        elif name == "sub" and not is_closing:
            pieces.append("_")
        elif name == "img":
            pieces.append(f" {PICTURE} ")
        elif re.fullmatch(_BLOCKS, name) and in_row and name != "tr":
            pieces.append(" ")
        elif re.fullmatch(_BLOCKS, name):
            pieces.append(BREAK + "- " * (name == "li" and not is_closing))
    return html.unescape("".join(pieces) + text[position:])
