"""From LaTeX to plain text.

pylatexenc would need 10 ms for a page, which is twice what a whole answer may take.
"""

import re

BREAK = "\r"
"""A new line that the source does not have, such as the one that \\\\ makes."""
JOIN = "\v"
"""A line end of the source that starts no new line. It stays so that lines can be counted."""

_IS_LATEX = re.compile(
    r"\\(?:langle|begin|end\{|emptyset|varnothing|phi|left|text|math|cancel|sout|\{)|\$[SGh]"
)
_ARGUMENT = r"\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\})*+\}"
_MACRO = re.compile(rf"\\(?:(?:re)?newcommand|def)\*?\{{?(\\[a-zA-Z]++)\}}?(\[1\])?({_ARGUMENT})")
_MOST_MACROS, _LONGEST_MACRO = 20, 80
_TABLE = re.compile(r"(?s)\\begin\{(?:tabular|longtable)(?:(?!\\(?:begin|end)\{[tl]).)*+")
_UNSEEN = re.compile(
    rf"\\begin\{{(?:tabular|longtable|array)[x*]?\}}(?:\[\w\])?(?:{_ARGUMENT})*+"
    rf"|\\multi(?:column|row)(?:{_ARGUMENT}){{2}}"
    rf"|\\(?:begin|end|label|cline|[vh]space\*?|\w{{0,4}}color|sout|st|[xb]?cancel|unichar){_ARGUMENT}"
)
_TOKEN = re.compile(r"(?s)\\char(\d{1,3})(?:\{\})?|(\\[a-zA-Z]++\*?|\\.|[_^])( ?\{)?|[{}&$~]")
_COMMANDS_BY_SIGN = {
    "<": "langle textless lt",
    ">": "rangle textgreater gt",
    "{": "lbrace",
    "}": "rbrace",
    "Ø": "emptyset varnothing empty phi varphi Phi bot O o",
    "→": "to rightarrow Rightarrow implies mapsto",
    "∪": "cup",
    "∨": "vee lor",
    "≤": "le leq leqslant",
    "≥": "ge geq geqslant",
    "×": "times",
    "∈": "in",
    "≠": "ne neq notin neg lnot",
    "∧": "wedge land",
    " ": ", ; : quad qquad",
    "*": "ast star",
    "|": "mid textbar",
    "...": "dots ldots cdots",
    "'": "textquotesingle",
    "`": "textasciigrave",
    "\\": "setminus textbackslash",
    BREAK: "\\ newline",
    "- ": "item",
}
_SIGNS = {name: sign for sign, names in _COMMANDS_BY_SIGN.items() for name in names.split()}
_SIGNS |= {sign: sign for sign in "{}#$%&_|*<> \n"}
_ACCENTS = dict(zip("'`^\"~c", "\u0301\u0300\u0302\u0308\u0303\u0327", strict=True))


def is_latex(text: str) -> bool:
    return _IS_LATEX.search(text) is not None


def from_latex(text: str) -> str:
    # In a row of a Markdown table, \\ only parts the lines of a cell.
    text = re.sub(r"(?m)^\|.*", lambda row: row[0].replace("\\\\", " "), text)
    preamble, _, body = text.rpartition(r"\begin{document}")
    body = "\n" * preamble.count("\n") + _expanded(_MACRO.sub(line_ends, body), text)
    body = re.sub(r"(?m)(?<=[\s$}])% .*|^%.*", "", body)
    body = _UNSEEN.sub(line_ends, _TABLE.sub(_by_rows, body))
    body = re.sub(r"\\\\(?:\[\w{1,6}\])?(?: *+(\n))?", lambda m: m[1] or BREAK, body)
    body = re.sub(r"\\(['`^\"~]|c(?=\{))\{?(\w)\}?", lambda m: m[2] + _ACCENTS[m[1]], body)
    # What only aligns or protects a sign: S &= and {[}.
    body = re.sub(r"& *+(?==)|(?<==) *+&|(?<=-)\{\}|\{([\[\],<>?])\}", r"\1", body)
    return _without_commands(body)


def _expanded(body: str, text: str) -> str:
    """With the document's own macros put in, if they are short and have at most one argument."""
    macros = {m[1]: m for m in _MACRO.finditer(text) if len(m[3]) < _LONGEST_MACRO}
    macros.pop(r"\unichar", None)
    if not 0 < len(macros) <= _MOST_MACROS:
        return body

    def meaning(use: re.Match[str]) -> str:
        _, has_argument, value = macros[use[1]].groups()
        value = value.replace("\n", " ")
        argument = use[2] or ""
        if has_argument:
            return value[1:-1].replace("#1", argument[1:-1], 1)
        return value[1:-1] + (argument if argument != "{}" else "")

    uses = re.compile(rf"({'|'.join(map(re.escape, macros))})(?![a-zA-Z])({_ARGUMENT})?")
    return uses.sub(meaning, uses.sub(meaning, body))  # One may stand in another's argument.


def _by_rows(table: re.Match[str]) -> str:
    """One row on each line. Inside a \\makecell, \\\\ starts no new row."""
    inner = rf"(?s)\\(?:makecell|shortstack)(?:\[\w*\])?{_ARGUMENT}"
    text = re.sub(inner, lambda cell: cell[0].replace("\\\\", " "), table[0])
    return text.replace("\n", JOIN).replace("\\\\", BREAK).replace("\t", " ")


def line_ends(dropped: re.Match[str]) -> str:
    """What is left of some text that is dropped."""
    return JOIN * (dropped[0].count("\n") + dropped[0].count(JOIN))


def _without_commands(body: str) -> str:
    """Braces around an argument go. Others stay, as people forget the backslash in a set."""
    closers: list[str] = []

    def plain(token: re.Match[str]) -> str:
        code, command, brace = token.groups()
        if code:
            return chr(int(code))
        if command == "_" and not brace:
            return "_"
        if command:
            is_argument = command[-1].isalpha() or command[-1] in "*_^"
            closers.extend(["" if is_argument else "}"] if brace else [])
            sign = "_" if command == "_" else _SIGNS.get(command[1:], "")
            return sign + ("{" if brace and not is_argument else "")
        if token[0] == "{":
            closers.append("}")
        elif token[0] == "}" and closers:
            return closers.pop()
        return {"&": "\t", "$": "", "~": " "}.get(token[0], token[0])

    return _TOKEN.sub(plain, body)
