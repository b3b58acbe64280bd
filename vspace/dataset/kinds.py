"""Deciding whether a column is nominal or numeric, and making it so."""

import re
from collections.abc import Collection
from dataclasses import replace

from vspace._util.errors import InputError
from vspace._util.notation import NUMBER, exact
from vspace._util.prose import cited, series
from vspace.core.attributes import MAX_INTEGER, Attribute, Value, folded
from vspace.dataset.csv_header import is_number
from vspace.dataset.table import Column, Table

_NO_NUMBER = {"na", "n/a", "nan", "null", "none", "#n/a", "-"}
_INFINITIES = {"inf", "+inf", "-inf", "infinity", "+infinity", "-infinity"}
_ROW_NUMBER_NAME = r"(?i)row|id|index|#|(s[lr]?\W*)?no\W*|nr|num(ber)?|example|instance|unnamed: 0"
_MANY = 20
_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]+)?")


def text_of(value: Value) -> str:
    return exact(value) if isinstance(value, int | float) else str(value)


def make_nominal(
    table: Table, column: Column, match_case: bool, known: Attribute | None = None
) -> None:
    """The domain is the known values, then those seen, each spelled as at first."""
    known = known or Attribute(column.attribute.name)
    new: dict[str, str] = {}
    respelled = ""

    def spell(value: Value) -> str:
        nonlocal respelled
        text = text_of(value)
        spelled = known.spellings.find(text, match_case)
        if spelled is None:
            spelled = new.setdefault(text if match_case else folded(text), text)
        if spelled != text:
            respelled = f"{cited(text)} as {cited(spelled)}"
        return spelled

    table.recode(column, spell)
    column.attribute = Attribute(known.name, (*known.values, *new.values()))
    if respelled:
        table.note(f"in {cited(known.name)}, read {respelled}. `match_case` keeps them apart.")


def make_numeric(table: Table, column: Column) -> None:
    """Integer if every value is whole, and real otherwise."""
    real = Attribute(column.attribute.name, kind="real")
    texts = [text_of(value) for value in column.seen()]
    commas = [text for text in texts if "," in text]
    has_points, grouped = any("." in text for text in texts), all(map(_THOUSANDS.fullmatch, commas))

    def number(value: Value) -> Value:
        text = text_of(value)
        if "," in text and has_points != grouped:
            raise InputError(
                f"the comma in {cited(text)}, attribute {cited(real.name)}, may mark decimals or "
                "thousands. Write the number without it, or use `nominal`."
            )
        return (
            None
            if text.casefold() in _NO_NUMBER
            else real.read(text.replace(",", "" if has_points else "."))
        )

    table.recode(column, number)
    if absent := [cited(text) for text in texts if text.casefold() in _NO_NUMBER]:
        table.note(f"in {cited(real.name)}, read {series(absent)} as missing. `nominal` keeps it.")
    column.attribute = real
    numbers = [value for value in column.values if isinstance(value, float)]
    if all(value.is_integer() and abs(value) < MAX_INTEGER for value in numbers):
        column.values = [int(v) if isinstance(v, float) else v for v in column.values]
        column.attribute = replace(real, kind="integer")


def is_row_number(table: Table, column: Column) -> bool:
    """Whether the column only counts the rows."""
    if len(column.values) <= len(table) or not len(table):
        return False
    texts = [text_of(value).removesuffix(".") for value in column]
    if not all(re.fullmatch("[0-9]{1,9}", text) for text in texts):
        return False
    if table.named and re.fullmatch(_ROW_NUMBER_NAME, column.attribute.name):
        return len(set(texts)) == len(texts)
    start = int(texts[0])
    counts = list(map(int, texts)) == list(range(start, start + len(texts)))
    return counts and start in (0, 1) and len(texts) > 2


def guess_kinds(table: Table, decided: Collection[Column], label: Column, match_case: bool) -> None:
    """A column of numbers is nominal unless one has a fraction."""
    whole, real = [], []
    is_measured = any(has_fraction(text_of(value)) for value in label.seen())
    if label.attribute.is_numeric and label not in decided and not is_measured:
        make_nominal(table, label, match_case)
    for column in table.columns:
        if column in decided or column.unusable or column.attribute.is_declared:
            continue
        name = cited(column.attribute.name)
        texts = [str(value) for value in column.seen() if str(value).casefold() not in _NO_NUMBER]
        words = [t for t in texts if not _looks_numeric(t)]
        fractions = any(map(has_fraction, texts))
        if fractions and not words:
            make_numeric(table, column)
            real.append(name)
            continue
        make_nominal(table, column, match_case)
        if not column.attribute.values:
            column.unusable = "has no values"
        elif fractions and 2 * len(words) < len(texts):
            table.note(
                f"{name} is nominal, as it holds {cited(words[0])}. `numeric` needs numbers."
            )
        elif len(set(texts)) == len(table) >= _MANY and column is not label:
            table.note(f"{name} differs in every row, like an identifier. `ignore` leaves it out.")
        elif not words and column is not label and set(texts) - {"0", "1"}:
            whole.append(name)
        if dotted := sorted({word + "." for word in words} & set(words)):
            table.note(f"{cited(dotted[0])} in {name} is kept apart from {cited(dotted[0][:-1])}.")
        if broken := [text for text in words if "\n" in text]:
            table.note(f"{cited(broken[0])} in {name} runs over several lines. Check its quotes.")
    if whole:
        table.note(f"read the whole numbers in {series(whole)} as nominal. `numeric` orders them.")
    if real:
        table.note(f"read {series(real)} as numeric, for the fractions. `nominal` overrules that.")


def _looks_numeric(text: str) -> bool:
    return is_number(text) or bool(_THOUSANDS.fullmatch(text)) or text.casefold() in _INFINITIES


def has_fraction(text: str) -> bool:
    text = text.replace(",", "" if "." in text else ".")
    return bool(NUMBER.fullmatch(text)) and float(text) % 1 > 0
