"""From HTML, LaTeX or a program's printout to plain text. A table's cells end up between tabs.

An HTML parser would take <big,red,?> for a tag, so only known tags count here.
"""

import html
import re
import unicodedata

from vspace.traces.reading.latex import from_latex, is_latex

_BLOCKS = "tr|table|caption|br|hr|p|div|pre|blockquote|ul|ol|li|h[1-6]|section"
_TAGS = (
    f"{_BLOCKS}|td|th|thead|tbody|colgroup|col|!doctype|html|body|meta|"
    "span|font|strong|em|b|i|u|a|img|code|tt|sub|sup|mark|o:p"
)
_TAG = re.compile(rf"(?i)<(/?)({_TAGS})(?:\s+html|\s[^<>=]*+=[^<>]*+)?\s*+/?>")
_IS_HTML = re.compile(rf"(?i)</(?:{_TAGS})>|<br\s?/?>|&(?:lt|gt|nbsp|#\d+);")
_UNSEEN = re.compile(
    r"(?i)<(?:(head|style|script|del|s|strike)|(span) [^<>]*line-through[^<>]*+)>"
    r"[^<]*+(?:<(?!/?(?:\1|\2)\b)[^<]*+)*+</(?:\1|\2)>"
)
_PYTHON_WRAPPING = re.compile(
    r"(?=[nafbu,])(?:"  # Only for speed.
    r"\bnp\.(?:str_|int\d++|float\d++)\(([^()\n]*+)\)"  # np.str_('big')
    r"|\b(?:np\.)?(?:array|frozenset)(?=\()|,\s++dtype=[^()]{1,20}(?=\))"
    r"|(?<=[\[(, ])[bu](?='))"
)
_PLAIN_SIGNS = {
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


def plain_text(text: str) -> str:
    if _IS_HTML.search(text):
        text = _from_html(text)
    if is_latex(text):
        text = from_latex(text)
    text = re.sub(r"~~[^~\n]*+~~", "", text)  # Struck out, in Markdown.
    text = re.sub(r"\?(?=\?)", "? ", _PYTHON_WRAPPING.sub(r"\1", text))
    if text.isascii():
        return text
    return unicodedata.normalize("NFKC", text).translate(str.maketrans(_PLAIN_SIGNS))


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
    pieces: list[str] = []
    text, position, in_row = _UNSEEN.sub("", text), 0, False
    spans = _Spans()
    for tag in _TAG.finditer(text):
        between, is_closing, name = text[position : tag.start()], tag[1], tag[2].lower()
        pieces.append(re.sub("[\n\t]", " ", between) if in_row else between)
        position = tag.end()
        if name == "tr":
            in_row = not is_closing
            spans.row, spans.column = spans.row + in_row, 0
        if name in ("td", "th"):
            pieces.append("\t" if is_closing else "\t" * spans.skipped_before(tag[0]))
        elif re.fullmatch(_BLOCKS, name) and in_row and name != "tr":
            pieces.append(" ")
        elif re.fullmatch(_BLOCKS, name):
            pieces.append("\r- " if name == "li" and not is_closing else "\r")
    lines = ("".join(pieces) + text[position:]).split("\n")
    # In a row of a Markdown table, <br> stands inside a cell.
    text = "\n".join(line.replace("\r", " " if line[:1] == "|" else "\n") for line in lines)
    return html.unescape(re.sub(r"\n(?: *+\n)++", "\n", text).strip("\n"))
