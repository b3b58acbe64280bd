"""A document in Rich Text Format, with every tracked change accepted.

The libraries for RTF keep struck-out and deleted text, and drop equations, so they would misread.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from vspace.answers.documents.office import word_equation
from vspace.answers.documents.plain import PICTURE, Style, table
from vspace.errors import InputError

_TOKEN = re.compile(
    r"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?|\\(?P<sign>[^'])|(?P<brace>[{}])"
    r"|(?P<text>(?:[^\\{}]++|\\'[0-9a-fA-F]{2})++)"
)
_CHARACTERS = {
    "par": "\n", "line": "\n", "sect": "\n", "page": "\n", "column": "\n", "\n": "\n", "\r": "\n",
    "tab": "\t", "emdash": "—", "endash": "–", "emspace": " ", "enspace": " ", "qmspace": " ",
    "bullet": "•", "lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”", "~": " ",
    "_": "-", "{": "{", "}": "}", "\\": "\\", "nestcell": "\n",
}  # fmt: skip
_LEFT_OUT = re.compile(
    "colortbl|stylesheet|info|(header|footer)[lrf]?|listtable|listoverridetable|nonshppict"
    "|mmathPict|nonesttables|xe|tc|annotation|fldinst"
)
_PICTURES = {"pict", "shppict", "shp", "shpgrp", "object", "do", "NeXTGraphic"}
_EQUATION = re.compile(
    r"m(oMath|oMathPara|d|e|f|num|den|m|mr|eqArr|sub|sup|nary|borderBox|\w+Pr|\w*[cC]hr|type|strike\w+)"
)
_GONE = {"strike": "struck", "striked": "struck", "deleted": "deleted", "v": "hidden"}
_CODE_PAGES = {
    77: "mac_roman", 128: "cp932", 129: "cp949", 134: "gbk", 136: "cp950", 161: "cp1253",
    162: "cp1254", 163: "cp1258", 177: "cp1255", 178: "cp1256", 186: "cp1257", 204: "cp1251",
    222: "cp874", 238: "cp1250", 2: "latin-1",
}  # fmt: skip
_MAX_DEPTH = 200


@dataclass
class _Group:
    """What holds between a pair of braces."""

    parts: list[str] = field(default_factory=list)
    """Shared with the group around it, unless this group has a `kind`."""
    settings: dict[str, str] = field(default_factory=dict)
    kind: str = ""
    gone: frozenset[str] = frozenset()
    is_raised: bool = False
    font: int = 0
    fallback_length: int = 1
    """How many characters follow a Unicode character, for programs that cannot show it."""


def read(data: bytes) -> str:
    return _Document().read(data.decode("latin-1"))


def _tokens(source: str) -> Iterator[re.Match[str]]:
    at = 0
    while token := _TOKEN.search(source, at):
        at = token.end() + (max(0, int(token["number"] or 0)) if token["word"] == "bin" else 0)
        yield token


class _Document:
    def __init__(self) -> None:
        self._groups = [_Group()]
        self._encoding, self._default_font = "cp1252", 0
        self._font_names: dict[int, str] = {}
        self._font_encodings: dict[int, str] = {}
        self._to_skip = 0
        self._done: list[str] = []
        self._rows: list[list[str | None]] = []
        self._cells: list[str] = []
        self._merged: list[bool] = [False]
        self._is_in_table = False

    def read(self, source: str) -> str:
        is_optional = False
        for token in _tokens(source):
            if token["text"]:
                self._text(token["text"])
            elif token["brace"] == "{":
                if len(self._groups) > _MAX_DEPTH:
                    break
                self._groups.append(replace(self._groups[-1], kind=self._inherited_kind()))
            elif token["brace"] == "}":
                self._close()
                if len(self._groups) == 1:
                    self._end_paragraph(is_in_table=False)
                    return "".join(self._done)
            else:
                self._control(token["word"] or token["sign"], token["number"], is_optional)
            is_optional = token["sign"] == "*"
        raise InputError("this document is damaged or cut short. Save it again.")

    def _inherited_kind(self) -> str:
        kind = self._groups[-1].kind
        return kind if kind in ("skipped", "fonttbl") else ""

    def _control(self, word: str, digits: str | None, is_optional: bool) -> None:
        group, number = self._groups[-1], int(digits or 1)
        if group.kind == "skipped":
            return
        if word in _PICTURES:
            self._write(f" {PICTURE} ", as_it_is=True)
            group.kind = "skipped"
        elif word in ("fonttbl", "footnote") or _EQUATION.fullmatch(word):
            group.kind, group.parts, group.settings = word, [], {}
        elif is_optional or _LEFT_OUT.fullmatch(word):
            group.kind = "skipped"
        elif word == "u":
            self._write(chr(number % 0x10000))
            self._to_skip = group.fallback_length
        elif word in _CHARACTERS:
            self._write(_CHARACTERS[word], as_it_is=True)
            if word == "par" and group.parts is self._groups[0].parts:
                self._end_paragraph(self._is_in_table)
        else:
            self._format(group, word, number)
            self._table(word)

    def _format(self, group: _Group, word: str, number: int) -> None:
        if word in _GONE:
            group.gone = group.gone | {_GONE[word]} if number else group.gone - {_GONE[word]}
        elif word == "plain":
            group.gone, group.is_raised, group.font = frozenset(), False, self._default_font
        elif word in ("super", "sub", "nosupersub"):
            group.is_raised = word == "super"
        elif word == "up":
            group.is_raised = number > 0
        elif word == "f":
            group.font = number
        elif word == "deff":
            group.font = self._default_font = number
        elif word == "uc":
            group.fallback_length = number
        elif word == "ansicpg" and number:
            self._encoding = f"cp{number}"
        elif word == "fcharset" and number in _CODE_PAGES:
            self._font_encodings[group.font] = _CODE_PAGES[number]

    def _table(self, word: str) -> None:
        if word in ("intbl", "pard"):
            self._is_in_table = word == "intbl"
        elif word == "trowd":
            self._merged = [False]
        elif word == "clvmrg":
            self._merged[-1] = True
        elif word == "cellx":
            self._merged.append(False)
        elif word == "cell":
            self._cells.append(self._taken())
        elif word == "row":
            merged = dict(enumerate(self._merged))
            self._rows.append([None if merged.get(i) else c for i, c in enumerate(self._cells)])
            self._cells = []

    def _text(self, source: str) -> None:
        group = self._groups[-1]
        if group.kind == "skipped":
            return
        source = source.replace("\r", "").replace("\n", "")
        source = re.sub(r"\\'(..)", lambda byte: chr(int(byte[1], 16)), source)
        source, self._to_skip = source[self._to_skip :], max(0, self._to_skip - len(source))
        if group.kind == "fonttbl":
            self._font_names.setdefault(group.font, source.strip("; "))
        elif source:
            encoding = self._font_encodings.get(group.font, self._encoding)
            self._write(source.encode("latin-1").decode(encoding, "replace"))

    def _write(self, text: str, as_it_is: bool = False) -> None:
        group = self._groups[-1]
        style = Style(bool(group.gone), group.is_raised, self._font_names.get(group.font, ""))
        if text == "\n" and "deleted" not in group.gone:
            group.parts.append(text)
        else:
            group.parts.append((Style(style.is_gone) if as_it_is else style).shown(text))

    def _close(self) -> None:
        group, outer, self._to_skip = self._groups.pop(), self._groups[-1], 0
        name, text = group.kind[1:], "".join(group.parts) if group.parts is not outer.parts else ""
        if group.kind == "footnote":
            self._write(f" ({text.strip()}) ", as_it_is=True)
        elif not _EQUATION.fullmatch(group.kind):
            return
        elif name.endswith("Pr"):
            outer.settings.update(group.settings)
        elif outer.kind.endswith("Pr"):
            outer.settings[name] = text.strip()
        elif text.strip() or name == "e":
            outer.parts.append(word_equation(name, list(filter(None, group.parts)), group.settings))

    def _end_paragraph(self, is_in_table: bool) -> None:
        if not is_in_table:
            self._done += [table(self._rows), self._taken()]
            self._rows = []

    def _taken(self) -> str:
        """The text since the last paragraph or cell."""
        parts = self._groups[0].parts
        text = "".join(parts)
        parts.clear()
        return text
