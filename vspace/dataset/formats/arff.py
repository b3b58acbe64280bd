"""ARFF, which liac-arff reads and writes.

liac-arff parses the declarations, checks each row against them and converts its values. It knows
less of the format than Weka does, so each line is first respelled: comments and weights go, commas
separate the values, and a character that it would misread becomes an escape. Its errors are then
worded for a person.
"""

import math
import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import Any

import arff

from vspace.core.examples import MAX_INTEGER, Attribute, Value
from vspace.dataset.table import MAX_ATTRIBUTES, Column, Table
from vspace.errors import InputError, error_at, option
from vspace.files import require_decoded
from vspace.text import (
    NUMBER,
    QUOTED,
    cited,
    exact,
    is_quoted,
    loses_backslash,
    plural,
    quote,
    suggestion,
    unquote,
)

_WORD = r"""[^\0- ,{}%'"][^\0- ,{}%]*+"""
_TOKEN = re.compile(rf"""{QUOTED}|{_WORD}|[{{}},'"]|%.*""")
_MISREAD = r"""[\s\0-\x1f,{}%'"\\]"""
_LONGEST_BARE = 1000  # liac-arff refuses a very long value, unless it is quoted.
_KEEL_KEYWORDS = ("@input", "@inputs", "@output", "@outputs")
_RESPELLED_TYPES = {"date": "string", "relational": "string", "integer": "real"}
"""liac-arff has no dates and no relations, and it cuts the fraction off an integer in silence."""

_SMALL_FILE = 1000
"""Up to this many cells, every row goes through liac-arff. Beyond, plain rows take a fast path."""
_CELLS_PER_BATCH = 16384  # Small enough to stay in the processor's cache.


def read_arff(table: Table, lines: Iterator[str], match_case: bool) -> None:
    table.declared = True
    file = _ArffFile(table, lines)
    try:
        document = arff.load(file.respelled(), return_type=arff.DENSE_GEN)
        table.relation = _unescaped(document["relation"])
        file.declare(document["attributes"], match_case)
        for values in document["data"]:
            file.add_row(values)
    except arff.ArffException as error:
        problem = file.explain(error)
        raise error_at(table.source, max(file.line, 1), problem) from error
    except InputError as error:
        raise error_at(table.source, file.line, error) from None
    file.finish()


def _tokens(line: str, commas: bool = False) -> list[str]:
    """Blanks and commas both separate, and % starts a comment. Quoted tokens keep their quotes."""
    found = _TOKEN.findall(line)
    if found and found[-1][0] == "%":
        found.pop()
    if "'" in found or '"' in found:
        raise InputError("a quote is never closed. Write \\' for an apostrophe inside quotes.")
    require_decoded("".join(found))
    return found if commas else [token for token in found if token != ","]


@cache
def _plain_cell() -> re.Pattern[str]:
    return re.compile(rf"[ \t]*({QUOTED}|{_WORD})[ \t]*")


def _escaped(text: str) -> str:
    """The text as liac-arff reads it right. Most texts stay as they are."""
    is_plain = text.isalnum() or not (text in ("", "?") or re.search(_MISREAD, text))
    if is_plain and len(text) <= _LONGEST_BARE:
        return text
    return '"' + re.sub(_MISREAD, lambda found: f"\\u{ord(found[0]):04x}", text) + '"'


def _unescaped(name: str) -> str:
    """liac-arff undoes the escapes in values, but not those in names."""
    first, *rest = name.split("\\u")
    return first + "".join(chr(int(part[:4], 16)) + part[4:] for part in rest)


def _pop_weight(words: list[str]) -> str | None:
    """A row or a declaration may end in a weight, such as {0.5}. liac-arff has no weights."""
    if words[-3::2] != ["{", "}"]:
        return None
    weight = words[-2]
    del words[-3:]
    return weight


class _Coder:
    """Respells the cells of one column for liac-arff, and gives a code to each value from it."""

    def __init__(self, column: Column, match_case: bool) -> None:
        self.column = column
        self.match_case = match_case
        self.declared = set(column.attribute.values)
        self._codes: dict[Value, int] = {None: 0}
        self._note = ""

    def text(self, token: str) -> str | None:
        """What the token stands for, spelled as the header spells it. None if it is missing."""
        if token == "?":
            return None
        text, attribute = unquote(token), self.column.attribute
        if text in self.declared:
            return text
        if not attribute.is_numeric:
            declared = attribute.spellings.find(text, self.match_case) or text
            if declared != text:
                remedy = f"{option('match_case')} refuses it."
                self._note = f"{cited(text)} as {cited(declared)}. {remedy}"
            return declared
        if text.casefold() == "nan":
            self._note = f"{cited(text)} as missing."
            return None
        if "_" in text or not text.isascii() or text != text.strip():
            attribute.read(text)  # Raises: Python takes 1_000 for a number, but Weka does not.
        return text

    def respelled(self, token: str) -> str:
        text = self.text(token)
        return "?" if text is None else _escaped(text)

    def code(self, value: Value) -> int:
        if value not in self._codes:
            kept = self._number(value) if isinstance(value, float) else value
            self._codes[value] = self.column.new_code(kept)
        return self._codes[value]

    def code_of_plain_cell(self, cell: str) -> int:
        """For the fast path. Anything but one valid value is an error."""
        plain = _plain_cell().fullmatch(cell)
        if not plain:
            raise InputError("a cell is not plain")
        require_decoded(cell)
        text = self.text(plain[1])
        is_value = text is None or text in self.declared or self.column.unusable
        return self.code(text if is_value else self.column.attribute.read(str(text), True))

    def _number(self, number: float) -> float:
        is_integer = self.column.attribute.kind == "integer"
        if not math.isfinite(number) or (is_integer and abs(number) >= MAX_INTEGER):
            raise arff.BadNumericalValue
        return int(number) if is_integer and number.is_integer() else number + 0.0

    def finish(self, table: Table) -> None:
        column, name = self.column, self.column.attribute.name
        if self._note:
            table.note(f"in attribute {cited(name)}, read {self._note}")
        if column.attribute.kind == "integer" and float in map(type, column.values):
            column.attribute = Attribute(name, kind="real")
            table.note(f"integer attribute {cited(name)} has fractions, so it is real.")


class _ArffFile:
    """liac-arff asks for one line at a time, so an error is about the line that was read last."""

    def __init__(self, table: Table, lines: Iterator[str]) -> None:
        self.table = table
        self.line = 0
        self._lines = lines
        self._words: list[str] = []
        """The tokens of that line."""
        self._weight = 1.0
        self._declarations: list[tuple[int, str, str]] = []
        """The line of each attribute, its name, and its type as the file has it."""
        self._phrases: list[tuple[int, list[str]]] = []
        self._has_attribute_weights = False
        self._coders: list[_Coder] = []

    def respelled(self) -> Iterator[str]:
        relation = self.table.relation
        for keyword, rest in self._keywords():
            if keyword == "@relation":
                relation = " ".join(map(unquote, _tokens(rest))) or relation
                continue
            if not self._declarations:
                yield f"@relation {_escaped(relation)}"
            if keyword == "@attribute":
                yield f"@attribute {self._declaration(_tokens(rest, commas=True))}"
            else:
                yield "@data"
                yield from self._row(rest)
                yield from self._rows()
                return

    def _next_line(self) -> str | None:
        text = next(self._lines, None)
        self.line += text is not None
        return text

    # The header

    def _keywords(self) -> Iterator[tuple[str, str]]:
        """The keyword of each line and the rest of it, without titles and comments."""
        known = ["@relation", "@attribute", "@data"]
        while (text := self._next_line()) is not None:
            text = text.strip()
            if found := re.match(r",*(@\w*)(.*)", text):
                keyword = found[1].lower()
                if keyword in known:
                    yield keyword, found[2]
                elif keyword not in _KEEL_KEYWORDS:
                    hint = suggestion(keyword, known)
                    raise InputError(f"{cited(found[1])} is not a keyword. {hint}")
            elif self._declarations and not text.startswith("#") and _tokens(text):
                raise InputError(
                    f"expected @attribute or @data, not {cited(text)}. "
                    "Put @data above the rows, and % before a comment."
                )

    def _declaration(self, words: list[str]) -> str:
        while words[1:2] == [","]:
            del words[1]
        if len(words) < 2 or words[0] in ("{", "}", ","):
            raise InputError("@attribute needs a name and a type, as in @attribute sky {sun,rain}.")
        if len(self._declarations) == MAX_ATTRIBUTES:
            raise InputError(f"the file is past the limit of {MAX_ATTRIBUTES:,} attributes.")
        name, kind = self._text(words[0]), words[1].lower()
        for mark in "[(;":  # A range may follow a numeric type.
            kind = kind.partition(mark)[0]
        self._words = words
        self._declarations.append((self.line, name, kind))
        if kind == "{":
            return f"{_escaped(name)} {{{','.join(map(_escaped, self._values(name, words[2:])))}}}"
        self._drop_attribute_weight(words)
        if "{" in words:
            raise arff.BadAttributeType
        if kind == "relational":
            self._skip_to_end(name)
        return f"{_escaped(name)} {_RESPELLED_TYPES.get(kind) or _escaped(kind)}"

    def _text(self, token: str) -> str:
        text = unquote(token)
        if loses_backslash(token):
            self.table.note(
                f"line {self.line}: read {cited(token[1:-1])} as {cited(text)}, as Weka does. "
                "Write \\\\ for a backslash, and other characters as they are."
            )
        return text

    def _drop_attribute_weight(self, words: list[str]) -> None:
        if len(words) > 2 and NUMBER.fullmatch(words[-2]) and _pop_weight(words):
            self._has_attribute_weights = True

    def _values(self, name: str, words: list[str]) -> list[str]:
        listed = self._up_to_brace(cited(name), words)
        if "," in listed:
            self._phrases += [(len(self._declarations) - 1, p) for p in _unquoted_phrases(listed)]
        if "?" in listed:
            self.table.note(
                f"a bare ? is missing, not a value of {cited(name)}. Write '?' for the value."
            )
        values = [self._text(word) for word in listed if word not in (",", "?", "\n")]
        if not values:
            raise InputError(
                f"attribute {cited(name)} declares no values. List them between the braces."
            )
        return values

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
            words = _tokens(text, commas=True)
        end = words.index("}")
        listed += words[:end]
        after = words[end + 1 :]
        self._drop_attribute_weight(after)
        if "{" in listed or set(after) - {";", ","}:
            raise InputError(
                f"attribute {name} has more than one list of values. End the line at the "
                "first }, and quote any value that holds a brace."
            )
        return listed

    def _skip_to_end(self, name: str) -> None:
        depth = 1
        while depth and (text := self._next_line()) is not None:
            words = [word.lower() for word in _tokens(text)]
            depth += (words[2:3] == ["relational"]) - (words[:1] == ["@end"])
        if depth:
            raise InputError(f"relational attribute {cited(name)} has no @end. Add it.")

    def declare(self, attributes: list[tuple[str, Any]], match_case: bool) -> None:
        """Give the table the attributes that liac-arff found."""
        for (escaped, declared), (_, _, kind) in zip(attributes, self._declarations, strict=True):
            name = _unescaped(escaped)
            column = Column(Attribute(name), len(self.table.columns) + 1)
            if isinstance(declared, list):
                column.attribute = Attribute(name, tuple(dict.fromkeys(declared)))
            elif declared == "STRING":
                column.unusable = f"is of type {kind}"
            else:
                column.attribute = Attribute(name, kind="integer" if kind == "integer" else "real")
            self.table.columns.append(column)
            self._coders.append(_Coder(column, match_case))
        if self._has_attribute_weights:
            self.table.note("ignored the attributes' weights, which no hypothesis depends on.")

    # The rows

    def _rows(self) -> Iterator[str]:
        width, fast_path = len(self._coders), None
        while batch := list(islice(self._lines, max(32, _CELLS_PER_BATCH // width))):
            if fast_path is None and (len(self.table) + len(batch)) * width > _SMALL_FILE:
                from vspace.dataset.formats.arff_fast import FastPath

                fast_path = FastPath(
                    self.table, [coder.code_of_plain_cell for coder in self._coders]
                )
            first, last = self.line + 1, self.line + len(batch)
            for line, text in fast_path.add(batch, first) if fast_path else enumerate(batch, first):
                self.line = line
                yield from self._row(text)
            self.line = last

    def _row(self, text: str) -> Iterator[str]:
        """The row that the line holds, if it holds one."""
        words = self._words = _tokens(text)
        weight = _pop_weight(words) if len(words) > 3 else None
        if weight and not (NUMBER.fullmatch(weight) and 0 <= float(weight) <= 1e100):
            raise InputError(f"{cited(weight)} is not a weight. Use a number from 0 to 1e100.")
        self._weight = float(weight or 1)
        if words[:1] == ["{"]:
            yield self._sparse_row(words)
        elif "{" in words or "}" in words:
            raise InputError("a brace stands among the values. Quote a value that holds one.")
        elif len(words) == len(self._coders):
            yield ",".join(map(_Coder.respelled, self._coders, words))
        elif words:
            yield ",".join(word if word == "?" else _escaped(word) for word in words)

    def _sparse_row(self, words: list[str]) -> str:
        """Weka needs no commas here, and liac-arff would let a second value replace the first."""
        inside = words[1:-1]
        if words[-1] != "}" or len(inside) % 2 or "{" in inside or "}" in inside:
            raise InputError("a sparse row holds pairs of index and value, as in {0 sunny, 2 no}.")
        pairs: dict[int, str] = {}
        for index, word in zip(inside[::2], inside[1::2], strict=True):
            if not re.fullmatch("[0-9]{1,9}", index) or int(index) >= len(self._coders):
                last = len(self._coders) - 1
                raise InputError(f"{cited(index)} is not an attribute index. Use 0 to {last}.")
            if int(index) in pairs:
                raise InputError(f"index {index} stands twice in the sparse row. Delete one.")
            pairs[int(index)] = self._coders[int(index)].respelled(word)
        return "{" + ",".join(f"{index} {cell}" for index, cell in pairs.items()) + "}"

    def add_row(self, values: Sequence[Value]) -> None:
        for coder, value in zip(self._coders, values, strict=True):
            code = coder.code(value)
            coder.column.codes.append(code)
        if self._weight != 1:
            self.table.weights[len(self.table)] = self._weight
        self.table.add_lines([self.line])

    def finish(self) -> None:
        """{a, b c} has three values in Weka. Believe that only if the rows use b or c."""
        for index, words in self._phrases:
            if set(words).isdisjoint(self.table.columns[index].seen()):
                line, name, _ = self._declarations[index]
                raise self.table.error(
                    line,
                    f"is {cited(' '.join(words))} one value of attribute {cited(name)}, or "
                    "several? Put quotes around it, or commas between them.",
                )
        for coder in self._coders:
            coder.finish(self.table)

    # liac-arff's errors

    def explain(self, error: Exception) -> str:
        """The cause and the remedy."""
        if isinstance(error, arff.BadDataFormat):
            return _wrong_width(self._words, len(self._coders))
        if self._coders:
            return self._wrong_value()
        if isinstance(error, arff.BadLayout):
            missing = "@data line" if self._declarations else "@attribute line above the rows"
            return f"the file has no {missing}. Add it, or if this is CSV, name it .csv."
        self.line, name, _ = self._declarations[-1]
        if isinstance(error, arff.BadAttributeName):
            first = next(line for line, other, _ in self._declarations if other == name)
            return f"attribute {cited(name)} is already on line {first}. Rename one."
        return (
            f"attribute {cited(name)} has the unknown type {cited(self._words[1])}. Use numeric, "
            "integer or a list such as {true,false}, and quote a name that holds a blank."
        )

    def _wrong_value(self) -> str:
        """liac-arff does not say which attribute the value is of."""
        words = self._words
        if words == [column.attribute.name for column in self.table.columns]:
            return "this row repeats the attribute names. Delete it."
        is_sparse = words[0] == "{"
        places = map(int, words[1:-1:2]) if is_sparse else range(len(words))
        for place, word in zip(places, words[2::2] if is_sparse else words, strict=True):
            coder = self._coders[place]
            try:
                if word != "?" and not coder.column.unusable:
                    coder.column.attribute.read(unquote(word), coder.match_case)
            except InputError as error:
                return error.problem
        return "the row does not fit the attributes. Check its values."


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


def _wrong_width(words: Sequence[str], width: int) -> str:
    text = "".join(words)
    if ";" in text and len(words) < width:
        remedy = "Separate values with commas, not semicolons."
    elif re.search("[‘’“”]", text):
        remedy = "Replace the curly quotes with straight ones."
    elif len(words) < width:
        remedy = "Write ? for a missing value, and quote a value that holds %."
    else:
        remedy = "Delete the extra ones, or quote a value that holds a blank or a comma."
    return (
        f"the row has {plural(len(words), 'value')}, "
        f"but the header declares {plural(width, 'attribute')}. {remedy}"
    )


# Writing

_TYPES = {"integer": "INTEGER", "real": "NUMERIC"}
_ROWS_PER_BATCH = 10_000


class _StandIns:
    """liac-arff misquotes '', '?', braces and more, so it writes <n> in their place."""

    def __init__(self) -> None:
        self._quoted: list[str] = []
        self.word = cache(self._word)

    def _word(self, text: str) -> str:
        if re.fullmatch(r"[\w.+-]+", text):
            return text
        self._quoted.append(quote(text))
        return f"<{len(self._quoted) - 1}>"

    def cell(self, value: Value) -> str | None:
        if value is None:
            return None
        return self.word(value) if isinstance(value, str) else exact(value)

    def restored(self, line: str) -> str:
        return re.sub(r"<(\d+)>", lambda match: self._quoted[int(match[1])], line)


def arff_lines(table: Table) -> Iterator[str]:
    attributes, weights = [column.attribute for column in table.columns], table.weights
    safe = _StandIns()
    declared = [
        (safe.word(a.name), _TYPES.get(a.kind) or [safe.word(v) for v in a.values])
        for a in attributes
    ]
    document = {"relation": safe.word(table.relation), "attributes": declared}
    header = arff.dumps(document).splitlines()
    yield from map(safe.restored, header)
    numbered = enumerate(table)
    while batch := list(islice(numbered, _ROWS_PER_BATCH)):
        data = [list(map(safe.cell, row)) for _, row in batch]
        lines = arff.dumps({**document, "data": data}).splitlines()[len(header) :]
        for (index, _), line in zip(batch, lines, strict=True):
            weight = ",{" + exact(weights[index]) + "}" if index in weights else ""
            yield safe.restored(line) + weight
