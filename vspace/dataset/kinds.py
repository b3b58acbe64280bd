"""Deciding whether a column is nominal or numeric, and making it so."""

import re
from collections.abc import Sequence
from dataclasses import replace

from vspace.core.examples import MAX_INTEGER, Attribute, Value, folded
from vspace.dataset.identifiers import words_of
from vspace.dataset.table import Column, Table
from vspace.errors import InputError
from vspace.text import NUMBER, cited, exact, series

NO_NUMBER = {"na", "n/a", "nan", "null", "none", "#n/a", "-"}
_INFINITIES = {"inf", "+inf", "-inf", "infinity", "+infinity", "-infinity"}
_CODE_NAME = r"(.* )?(version|ver|code|zip|postcode|id)( (no|number))?"
_MOST_VERSIONS = 30
_ASCII = str.maketrans("０１２３４５６７８９．，＋－−\xa0\u202f\u2009", "0123456789.,+--   ")
_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}(([ '’][0-9]{3})+([.,][0-9]+)?|(\.[0-9]{3})+,[0-9]+)")
_UNIT = re.compile(r"(?<![^+-])[$€£¥₹] ?| ?[$€£¥₹%]$")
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
    written = list(map(text_of, column.seen()))
    unit = _unit([text for text in written if text.casefold() not in NO_NUMBER])
    texts = [_ungrouped(_without(unit, text)) for text in written]
    commas = [text for text in texts if "," in text]
    has_points, grouped = any("." in text for text in texts), all(map(_THOUSANDS.fullmatch, commas))

    def number(value: Value) -> Value:
        text = _ungrouped(_without(unit, text_of(value)))
        if "," in text and has_points != grouped:
            raise InputError(
                f"the comma in {cited(text)}, attribute {cited(real.name)}, may mark decimals or "
                "thousands. Write the number without it, or use `nominal`."
            )
        return (
            None
            if text.casefold() in NO_NUMBER
            else real.read(text.replace(",", "" if has_points else "."))
        )

    table.recode(column, number)
    if absent := [cited(text) for text in texts if text.casefold() in NO_NUMBER]:
        table.note(f"in {cited(real.name)}, read {series(absent)} as missing. `nominal` keeps it.")
    column.attribute = real
    numbers = [value for value in column.values if isinstance(value, float)]
    if all(value.is_integer() and abs(value) < MAX_INTEGER for value in numbers):
        column.values = [int(v) if isinstance(v, float) else v for v in column.values]
        column.attribute = replace(real, kind="integer")


def settle_kinds(
    table: Table,
    numeric: list[Column],
    nominal: list[Column],
    label: Column,
    match_case: bool,
    predicting: bool,
) -> None:
    """Make the columns what the user says they are, and guess where nobody says."""
    for column in numeric + nominal:
        if column.unusable or (column in numeric and column in nominal):
            problem = column.unusable or "cannot be both `numeric` and `nominal`"
            raise InputError(f"{table.source}: attribute {cited(column.attribute.name)} {problem}.")
        if column in numeric and not column.attribute.is_numeric:
            make_numeric(table, column)
        if column in nominal and not column.attribute.values:
            make_nominal(table, column, match_case)
    if not table.declared:
        is_whole = label.attribute.is_numeric and not any(map(_has_fraction, _texts(label)))
        if is_whole and label not in numeric:  # A DataFrame's classes are often 0, 1 and 2.
            make_nominal(table, label, match_case)
        _guess_kinds(table, label, match_case, predicting)
    for column in table.columns:
        if not column.attribute.is_declared:
            column.unusable = column.unusable or "has no values"


def _guess_kinds(table: Table, label: Column, match_case: bool, predicting: bool) -> None:
    whole, numeric = [], []
    for column in table.columns:
        if column.unusable or column.attribute.is_declared:
            continue
        name, texts = column.attribute.name, _texts(column)
        is_whole = column is not label and _are_whole(texts) and not _sign_of_codes(name, texts)
        are_amounts = column is not label and _unit(texts)
        if are_measurements(name, texts) or ((is_whole or are_amounts) and predicting):
            make_numeric(table, column)
            numeric.append(cited(name))
        else:
            make_nominal(table, column, match_case)
            _note_doubts(table, name, texts)
            whole += [cited(name)] if is_whole else []
            if are_amounts:
                table.note(f"read the amounts in {cited(name)} as nominal. `numeric` orders them.")
    if whole:
        table.note(f"read the whole numbers in {series(whole)} as nominal. `numeric` orders them.")
    if numeric:
        reason = "" if predicting else ", for the fractions"
        table.note(f"read {series(numeric)} as numeric{reason}. `nominal` overrules that.")


def _are_whole(texts: list[str]) -> bool:
    """Whether they are whole numbers, and more than 0 and 1 for no and yes."""
    are_numbers = all(map(_looks_numeric, texts)) and not set(texts) <= {"0", "1"}
    return are_numbers and not any(map(_has_fraction, texts))


def _unit(texts: Sequence[str]) -> str:
    """The one sign that makes all the texts amounts, as in $42 or 33%."""
    first = _UNIT.search(texts[0]) if texts else None
    unit = first[0].strip() if first else ""
    amounts = (unit in t and _looks_numeric(_ungrouped(_without(unit, t))) for t in texts)
    return unit if unit and all(amounts) else ""


def _without(unit: str, text: str) -> str:
    return _UNIT.sub("", text, 1) if unit else text


def _texts(column: Column) -> list[str]:
    texts = (_ungrouped(text_of(value)) for value in column.seen())
    return [text for text in texts if text.casefold() not in NO_NUMBER]


def _ungrouped(text: str) -> str:
    """A number with ASCII digits, and no marks between thousands where they leave no doubt."""
    plain = text if text.isascii() else text.translate(_ASCII)
    if not _GROUPED.fullmatch(plain):
        return plain if plain != text and is_number(plain) else text
    return re.sub("[ '’.]" if "," in plain else "[ '’]", "", plain)


def are_measurements(name: str, texts: Sequence[str]) -> bool:
    """Numbers are nominal unless one has a fraction, and even then if they are codes."""
    are_numbers = all(map(_looks_numeric, texts)) and any(map(_has_fraction, texts))
    return are_numbers and not _sign_of_codes(name, texts)


def _sign_of_codes(name: str, texts: Sequence[str]) -> str:
    """What shows that numbers are versions or codes, in which each digit counts as written."""
    if not all(text.replace(".", "", 1).isdecimal() for text in texts):
        return ""
    if re.fullmatch(_CODE_NAME, words_of(name)):
        return "its name"
    if padded := [text for text in texts if text[0] == "0" and text[1:2].isdecimal()]:
        return cited(padded[0])
    if len(texts) > _MOST_VERSIONS:
        return ""
    # A program writes 3.10 and 3.90, or else 3.1 and 3.9. Only versions mix the two.
    for text in texts:
        whole, _, decimals = text.partition(".")
        beside = [t for t in texts if len(t) < len(text) and float(t) == float(text)]
        if decimals == "10":
            beside += [t for t in texts if t[:-1] == whole + "."]
        if beside and decimals.strip("0"):
            return f"{cited(text)} beside {cited(beside[0])}"
    return ""


def _note_doubts(table: Table, name: str, texts: list[str]) -> None:
    """What may be amiss in a column that was taken as nominal."""
    words, fractions = [t for t in texts if not _looks_numeric(t)], any(map(_has_fraction, texts))
    if fractions and not words:
        sign = _sign_of_codes(name, texts)
        table.note(
            f"read {cited(name)} as versions or codes, for {sign}. `numeric` overrules that."
        )
    name = cited(name)
    if fractions and 0 < 2 * len(words) < len(texts):
        table.note(f"{name} is nominal, as it holds {cited(words[0])}. `numeric` needs numbers.")
    if dotted := sorted({word + "." for word in words} & set(words)):
        table.note(f"{cited(dotted[0])} in {name} is kept apart from {cited(dotted[0][:-1])}.")
    if broken := [text for text in words if "\n" in text]:
        table.note(f"{cited(broken[0])} in {name} runs over several lines. Check its quotes.")


def is_number(text: str) -> bool:
    return bool(NUMBER.fullmatch(text.replace(",", ".")))


def _looks_numeric(text: str) -> bool:
    return is_number(text) or bool(_THOUSANDS.fullmatch(text)) or text.casefold() in _INFINITIES


def _has_fraction(text: str) -> bool:
    text = text.replace(",", "" if "." in text else ".")
    return bool(NUMBER.fullmatch(text)) and float(text) % 1 > 0
