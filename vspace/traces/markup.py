"""Reading, stage 1: from HTML, LaTeX or a program's printout to plain text.

A table's cells end up between tabs. There is no HTML parser here, as it would take <big,red,?>
for a tag, and no LaTeX parser, as pylatexenc needs 10 ms for a page.
"""

import html
import re
import unicodedata

_TAGS = (
    "!doctype|html|body|meta|span|font|strong|em|b|i|u|a|img|code|tt|sub|sup|mark|colgroup|col|"
    "thead|tbody|td|th|tr|table|caption|br|hr|p|div|pre|blockquote|ul|ol|li|h[1-6]|section|o:p"
)
_BLOCKS = re.compile("tr|table|caption|br|hr|p|div|pre|blockquote|ul|ol|li|h[1-6]|section")
_TAG = re.compile(rf"<(/?)({_TAGS})(?:\s+html|\s[^<>=]*+=[^<>]*+)?\s*+/?>", re.IGNORECASE)
_IS_HTML = re.compile(rf"</(?:{_TAGS})>|<br\s?/?>|&(?:lt|gt|nbsp|#\d+);", re.IGNORECASE)
_UNSEEN_HTML = re.compile(
    r"(?is)<(head|style|script|del|s|strike)>[^<]*+(?:<(?!/?\1>)[^<]*+)*+</\1>"
)

_IS_LATEX = re.compile(r"\\(?:langle|begin|emptyset|varnothing|phi|left|text|math)|\\\{|\$[SGh]")
_ARGUMENT = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_UNSEEN_LATEX = re.compile(
    rf"\\(?:begin\{{(?:tabular|longtable|array)[x*]?\}}(?:\[\w\])?(?:{_ARGUMENT})*+"
    rf"|multi(?:column|row)(?:{_ARGUMENT}){{2}}"
    rf"|(?:begin|end|label|c?line|[vh]space\*?|(?:text|row|cell)?color|sout|x?cancel|unichar){_ARGUMENT})"
)
_LATEX_TOKEN = re.compile(r"(?s)\\char(\d{1,3})(?:\{\})?|(\\[a-zA-Z]++\*?|\\.|[_^])( ?\{)?|[{}&$~]")
_LATEX_SIGNS = {
    **dict.fromkeys(["langle", "textless", "lt"], "<"),
    **dict.fromkeys(["rangle", "textgreater", "gt"], ">"),
    **dict.fromkeys(["emptyset", "varnothing", "empty", "phi", "varphi", "Phi", "O", "o"], "Ø"),
    **dict.fromkeys(["to", "rightarrow", "Rightarrow", "implies", "mapsto"], "→"),
    **dict.fromkeys([",", ";", ":", " ", "quad", "qquad"], " "),
    **dict.fromkeys(["ast", "star"], "*"),
    **dict.fromkeys(["mid", "textbar"], "|"),
    **dict.fromkeys(["dots", "ldots", "cdots"], "..."),
    **{sign: sign for sign in "{}#$%&_|*<>\n"},
    **{"lbrace": "{", "rbrace": "}", "cup": "∪", "setminus": "\\", "bot": "⊥", "item": "- "},
    **{"textquotesingle": "'", "textasciigrave": "`", "textbackslash": "\\", "\\": "\n"},
}
_ACCENTS = dict(zip("'`^\"~c", "\u0301\u0300\u0302\u0308\u0303\u0327", strict=True))

_PYTHON_NOISE = re.compile(
    r"\b(?:np\.\w++|array|list|tuple|frozenset)(?=\([\[{(])|,\s++dtype=[^()]{1,20}(?=\))"
    r"|\bnp\.\w++\(([^()\n]*+)\)|(?<=[\[(, ])[bu](?=')"
)
_TYPOGRAPHY = str.maketrans("‘’“”‹›〈〉《》〔〕【】、−", "''\"\"<><><>[][],-", "\u200b\u2060\ufeff")


def plain_text(text: str) -> str:
    if _IS_HTML.search(text):
        text = _from_html(text)
    if _IS_LATEX.search(text):
        text = _from_latex(text)
    text = re.sub(r"~~[^~\n]*+~~", "", text)  # Struck out.
    text = _PYTHON_NOISE.sub(r"\1", text)
    return text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)


def _from_html(text: str) -> str:
    pieces: list[str] = []
    text, position, in_row = _UNSEEN_HTML.sub("", text), 0, False
    for tag in _TAG.finditer(text):
        between, name = text[position : tag.start()], tag[2].lower()
        position = tag.end()
        pieces.append(between.replace("\n", " ").replace("\t", " ") if in_row else between)
        in_row = not tag[1] if name == "tr" else in_row
        if name in ("td", "th"):
            pieces.append("" if tag[1] else "\t")
        elif name == "li" and not tag[1]:
            pieces.append(" " if in_row else "\n- ")
        elif _BLOCKS.fullmatch(name):
            pieces.append(" " if in_row and name != "tr" else "\r")
    lines = ("".join(pieces) + text[position:]).split("\n")
    # In a Markdown table, <br> stands inside a cell.
    text = "\n".join(s.replace("\r", " " if s.startswith("|") else "\n") for s in lines)
    return html.unescape(re.sub(r"\n(?: *+\n)++", "\n", text).strip("\n"))


def _from_latex(text: str) -> str:
    preamble, begin, body = text.rpartition(r"\begin{document}")
    if begin:
        body = "\n" * preamble.count("\n") + body
    body = re.sub(r"(?m)(?:^|(?<=[\s$}]))% .*|^%.*", "", body)
    body = re.sub(
        r"(?s)\\begin\{(?:tabular|longtable)(?:(?!\\(?:begin|end)\{[tl]).)*+", _by_rows, body
    )
    body = re.sub(r"\\\\(?:\[\w{1,6}\])? *+\n|\\\\\[\w{1,6}\]", "\n", _UNSEEN_LATEX.sub("", body))
    body = re.sub(r"\\(['`^\"~]|c(?=\{))(?:\{(\w)\}|(\w))", _accented, body)
    body = re.sub(r"& *+(?==)|(?<==) *+&|(?<=-)\{\}|\{(?=[\[\],<>?]\})(.)\}", r"\1", body)
    closers: list[str] = []

    def plain(token: re.Match[str]) -> str:
        code, command, argument = token.groups()
        if code:
            return chr(int(code))
        if command:
            sign = _LATEX_SIGNS.get(command[1:], "")
            opens_set = argument and len(command) == 2 and not command[1].isalpha()
            closers.extend(["}" if opens_set else ""] if argument else [])
            return "_" if command == "_" and not argument else sign + ("{" if opens_set else "")
        if token[0] == "{":  # People forget the backslash, and mean a set.
            closers.append("}")
        elif token[0] == "}" and closers:
            return closers.pop()
        return {"&": "\t", "$": "", "~": " "}.get(token[0], token[0])

    return _LATEX_TOKEN.sub(plain, body)


def _by_rows(table: re.Match[str]) -> str:
    """One row a line, and as many lines as before."""
    rows = re.split(r"(?<=\\\\) *+\n?", table[0])
    return "".join(
        " ".join(row.removesuffix("\\\\").split()) + "\n" * (1 + row.count("\n")) for row in rows
    )


def _accented(match: re.Match[str]) -> str:
    return (match[2] or match[3]) + _ACCENTS[match[1]]
