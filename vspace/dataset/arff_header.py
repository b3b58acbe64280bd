"""Weka's token rule, and the declarations of an ARFF file read by it."""

import re
from collections.abc import Iterator

from vspace.core.examples import Attribute, Kind
from vspace.dataset.table import MAX_ATTRIBUTES, Column, Table
from vspace.errors import InputError, error_at
from vspace.files import require_decoded
from vspace.text import NUMBER, QUOTED, cited, is_quoted, loses_backslash, suggestion, unquote

WORD = r"""[^\0- ,{}%'"][^\0- ,{}%]*+"""
_TOKEN = re.compile(rf"""{QUOTED}|{WORD}|[{{}},'"]|%.*""")
_KINDS: dict[str, Kind] = {"numeric": "real", "real": "real", "integer": "integer"}
_UNUSABLE = ("string", "date", "relational")
_KEEL_KEYWORDS = ("@input", "@inputs", "@output", "@outputs")


def tokens(line: str, commas: bool = False) -> list[str]:
    """Blanks and commas both separate, and % starts a comment. Quoted tokens keep their quotes."""
    found = _TOKEN.findall(line)
    if found and found[-1][0] == "%":
        found.pop()
    if "'" in found or '"' in found:
        raise InputError("a quote is never closed. Write \\' for an apostrophe inside quotes.")
    require_decoded("".join(found))
    return found if commas else [token for token in found if token != ","]


class Header:
    """Reads lines up to and including @data, and gives the table its columns."""

    def __init__(self, table: Table, lines: Iterator[str]) -> None:
        self.table = table
        self.line = 0
        self.first_row = ""
        """What follows @data on its line."""
        self._lines = lines
        self._has_weights = False
        self._declared_at: dict[str, int] = {}
        self._phrases: list[tuple[Column, list[str]]] = []

    def read(self) -> None:
        while (text := self._next_line()) is not None:
            try:
                if self._is_data_keyword(text.strip()):
                    return
            except InputError as error:
                raise error_at(self.table.source, self.line, error) from None
        missing = "@data" if self.table.columns else "@attribute"
        problem = f"the file ends with no {missing} line. Add it, or if this is CSV, name it .csv."
        raise error_at(self.table.source, max(self.line, 1), problem)

    def check_phrases(self) -> None:
        """{a, b c} has three values in Weka. Believe that only if the rows use b or c."""
        for column, words in self._phrases:
            if set(words).isdisjoint(column.seen()):
                name, phrase = column.attribute.name, cited(" ".join(words))
                raise error_at(
                    self.table.source,
                    self._declared_at[name],
                    f"is {phrase} one value of attribute {cited(name)}, or several? "
                    "Put quotes around it, or commas between them.",
                )

    def _next_line(self) -> str | None:
        text = next(self._lines, None)
        self.line += text is not None
        return text

    def _is_data_keyword(self, text: str) -> bool:
        """Take in one line of the header."""
        found = re.match(r"(@\w*)(.*)", text.lstrip(","))
        if not found:
            if self.table.columns and not text.startswith("#") and tokens(text):
                raise InputError(
                    f"expected @attribute or @data, not {cited(text)}. "
                    "Put @data above the rows, and % before a comment."
                )
            return False
        keyword, rest = found[1].lower(), found[2]
        if keyword == "@relation":
            self.table.relation = " ".join(map(unquote, tokens(rest))) or self.table.relation
        elif keyword == "@attribute":
            self._declare(tokens(rest, commas=True))
        elif keyword == "@data":
            if not self.table.columns:
                raise InputError("@data comes before any @attribute. Declare the attributes first.")
            self.first_row = rest
            if self._has_weights:
                self.table.note("ignored the attributes' weights, which no hypothesis depends on.")
        elif keyword not in _KEEL_KEYWORDS:
            known = ["@relation", "@attribute", "@data"]
            raise InputError(f"{cited(found[1])} is not a keyword. {suggestion(keyword, known)}")
        return keyword == "@data"

    def _declare(self, words: list[str]) -> None:
        while words[1:2] == [","]:
            del words[1]
        if len(words) < 2 or words[0] in ("{", "}", ","):
            raise InputError("@attribute needs a name and a type, as in @attribute sky {sun,rain}.")
        name, kind = self._text(words[0]), re.split(r"[\[(;]", words[1])[0].lower()
        if name in self._declared_at:
            first = self._declared_at[name]
            raise InputError(f"attribute {cited(name)} is already on line {first}. Rename one.")
        if len(self._declared_at) == MAX_ATTRIBUTES:
            raise InputError(f"the file is past the limit of {MAX_ATTRIBUTES:,} attributes.")
        self._declared_at[name] = self.line
        column = Column(Attribute(name), len(self.table.columns) + 1)
        if kind != "{":
            self._pop_weight(words)
        if kind == "{":
            column.attribute = Attribute(name, self._values(column, words[2:]))
        elif kind in _KINDS and "{" not in words:
            column.attribute = Attribute(name, kind=_KINDS[kind])
        elif kind in _UNUSABLE and "{" not in words:
            column.unusable = f"is of type {kind}"
            if kind == "relational":
                self._skip_to_end(name)
        else:
            raise InputError(
                f"attribute {cited(name)} has the unknown type {cited(words[1])}. Use numeric, "
                "integer or a list such as {true,false}, and quote a name that holds a blank."
            )
        self.table.columns.append(column)

    def _text(self, token: str) -> str:
        text = unquote(token)
        if loses_backslash(token):
            self.table.note(
                f"line {self.line}: read {cited(token[1:-1])} as {cited(text)}, as Weka does. "
                "Write \\\\ for a backslash, and other characters as they are."
            )
        return text

    def _pop_weight(self, words: list[str]) -> None:
        """Newer versions of Weka may end a declaration with a weight, such as {0.5}."""
        if words[-3::2] == ["{", "}"] and NUMBER.fullmatch(words[-2]):
            del words[-3:]
            self._has_weights = True

    def _values(self, column: Column, words: list[str]) -> tuple[str, ...]:
        name = cited(column.attribute.name)
        listed = self._up_to_brace(name, words)
        if "," in listed:
            self._phrases += [(column, words) for words in _unquoted_phrases(listed)]
        values = [self._text(word) for word in listed if word not in (",", "?", "\n")]
        if "?" in listed:
            self.table.note(f"a bare ? is missing, not a value of {name}. Write '?' for the value.")
        if not values:
            raise InputError(f"attribute {name} declares no values. List them between the braces.")
        return tuple(dict.fromkeys(values))

    def _up_to_brace(self, name: str, words: list[str]) -> list[str]:
        """The tokens of a list of values, which may run over several lines."""
        start, listed = self.line, list[str]()
        while "}" not in words:
            listed += [*words, "\n"]
            text = self._next_line()
            if text is None or text.lstrip().startswith("@"):
                self.line = start
                raise InputError(
                    f"the values of attribute {name} have no closing }}. "
                    "Add it, and quote any value that holds %."
                )
            words = tokens(text, commas=True)
        end = words.index("}")
        listed += words[:end]
        after = words[end + 1 :]
        self._pop_weight(after)
        if "{" in listed or set(after) - {";", ","}:
            raise InputError(
                f"attribute {name} has more than one list of values. End the line at the "
                "first }, and quote any value that holds a brace."
            )
        return listed

    def _skip_to_end(self, name: str) -> None:
        depth = 1
        while depth and (text := self._next_line()) is not None:
            words = [word.lower() for word in tokens(text)]
            depth += (words[2:3] == ["relational"]) - (words[:1] == ["@end"])
        if depth:
            raise InputError(f"relational attribute {cited(name)} has no @end. Add it.")


def _unquoted_phrases(listed: list[str]) -> Iterator[list[str]]:
    """The runs of bare words that only blanks separate."""
    run: list[str] = []
    for word in [*listed, ","]:
        if word in (",", "\n") or is_quoted(word):
            if len(run) > 1:
                yield run
            run = []
        else:
            run.append(word)
