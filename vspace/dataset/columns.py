"""All the guessing about columns, in three parts: identifiers, the class, and nominal or numeric.

A guess that changes the result leaves a note, which names the option that overrules it.
"""

import math
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice

from vspace.core.examples import MAX_INTEGER, Attribute, Value, folded
from vspace.dataset.table import MISSING, Column, Table
from vspace.errors import InputError, option
from vspace.text import NUMBER, cited, exact, series

# Identifiers

_IDENTIFIER = (
    r"(.* )?(id|uuid|guid)|id .*|identifier|unnamed 0|e ?mail( address)?|timestamp|编号|序号"
)
_NAME = r"((full|first|last|given|user|file) ?)?name|姓名"
_COUNTER = (
    r"row|index|idx|#|n[oºr]|(s[lr]?|serial|roll|lfd) ?n[or]?|serial|num(ber)?|example|instance"
)
_ONE_ROW = (
    r"(row|example|ex|instance|record|case|sample|obs|observation|day|trial|run|test|item|object"
    r"|patient|student|person|customer|subject|participant)s?( ?(no|nr|num|number|#))?"
)
_FIRST_ROWS = 1000
_LONG_COUNT, _NAMELESS_COUNT = 6, 4
"""From this many rows on, 1, 2, 3... or D1, D2, D3... are not in order by chance."""
_FEW, _DECLARED, _MANY = 4, 8, 20
"""From this many rows on, words, declared values and numbers that never repeat are worth a note."""


def settle_identifiers(table: Table, chosen: Collection[Column]) -> None:
    """Leave out clear identifiers, unless the user has `chosen` or the file declares them."""
    if table.declared and len(table) < 3:
        return
    doubtful = []
    for column in [c for c in table.columns if c not in chosen and _may_never_repeat(table, c)]:
        name, is_plain = cited(column.attribute.name), identifies_rows(table, column)
        is_declared = table.declared or bool(column.attribute.values)
        if is_plain and not is_declared and len(table.columns) > 2:
            table.leave_out([column])
            table.note(
                f"left out {name}, which only identifies the rows. "
                f"{option('nominal', [column.number])} keeps it."
            )
        elif is_plain or (_is_suspect(table, column) and _never_repeats(table, column)):
            doubtful.append(name)
    if doubtful:
        table.note(
            f"kept {series(doubtful, most=5)}, where no value repeats, as in an identifier. "
            f"{option('ignore')} leaves it out."
        )


def identifies_rows(table: Table, column: Column) -> bool:
    return _looks_like_identifier(table, column) and _never_repeats(table, column)


def _looks_like_identifier(table: Table, column: Column) -> bool:
    if not _may_never_repeat(table, column):
        return False
    name = words_of(column.attribute.name) if table.named else ""
    if re.fullmatch(_IDENTIFIER, name):
        return True
    if re.fullmatch(_NAME, name):  # Names in the last column are what is to be learned.
        return len(table) > 2 and column is not table.columns[-1]
    prefix, numbers = _serial_numbers(column)
    leads = column is table.columns[0] and all(c.number > column.number for c in table.left_out)
    if not numbers or not (leads or prefix):
        return False
    counts = counts_rows(table, column)
    if re.fullmatch(_COUNTER, name):
        return True
    if re.fullmatch(_ONE_ROW, name):
        return (leads and counts) or (bool(prefix) and len(numbers) >= (3 if leads else _FEW))
    if prefix and words_of(prefix) == name:  # Textbooks call the values of A a1, a2 and a3.
        return False
    return leads and counts and len(numbers) >= (_LONG_COUNT if name or prefix else _NAMELESS_COUNT)


def counts_rows(table: Table, column: Column) -> bool:
    """Whether the column runs 1, 2, 3... or D1, D2, D3..., or so from 0."""
    if len(table) < 2 or not _may_never_repeat(table, column):
        return False
    _, numbers = _serial_numbers(column)
    return any(numbers == list(range(start, start + len(table))) for start in (0, 1))


def words_of(name: str) -> str:
    """From StudentID or student_id to "student id"."""
    return " ".join(re.findall(r"[^\W_]+|#", re.sub("(?<=[a-z])(?=[A-Z])", " ", name))).casefold()


def _may_never_repeat(table: Table, column: Column) -> bool:
    """A quick look at the first rows, which rules out most columns."""
    if column.unusable or 2 * (len(column.values) - 1) <= len(table):
        return False
    values = [value for value in islice(column, _FIRST_ROWS) if value is not None]
    return len(set(values)) == len(values)


def _never_repeats(table: Table, column: Column) -> bool:
    """Whether most rows have a value, and no two the same."""
    values = [value for value in column if value is not None]
    return len(table) < 2 * len(values) and len(set(values)) == len(values)


def _texts(column: Column) -> Iterator[str]:
    return (str(v).removesuffix(".0").removesuffix(".") for v in column if v is not None)


def _serial_numbers(column: Column) -> tuple[str, list[int]]:
    """From D1, D2 and D7, the prefix D and the numbers. No numbers if the values are otherwise."""
    prefix, numbers = next(_texts(column), "").rstrip("0123456789"), []
    if re.search("[0-9][.,]$|^-$", prefix):  # Part of a number.
        return "", []
    for text in _texts(column):
        digits = text[len(prefix) :]
        if not (text.startswith(prefix) and digits.isdecimal() and len(digits) < 10):
            return "", []
        numbers.append(int(digits))
    return prefix, numbers


def _is_suspect(table: Table, column: Column) -> bool:
    if len(table) > 2 and counts_rows(table, column):
        return True
    if column.attribute.is_numeric or len(table) < (_DECLARED if column.attribute.values else _FEW):
        return False
    if any(text.strip("-+0123456789.,eE") for text in islice(_texts(column), _FIRST_ROWS)):
        return True
    return len(table) >= _MANY and all(map(str.isdecimal, _texts(column)))


# The class

_YES = {"positive", "pos", "yes", "y", "true", "t", "1", "+", "positivo", "sim", "si", "sí", "是"}
_NO = {"negative", "neg", "no", "n", "false", "f", "0", "-", "negativo", "não", "否"}
_CLASS_NAMES = {"class", "classes", "classlabel", "classname", "label", "target", "类别", "标签"}
_OUTCOME_NAMES = {"outcome", "result", "decision", "y"}
_REMARKS = {"note", "notes", "remark", "remarks", "comment", "comments", "备注"}


def means_yes(values: Iterable[str]) -> list[str]:
    """P is positive only against N: against E, it is poisonous."""
    keys = {value: folded(value) for value in values}
    yes = {"p"} if set(keys.values()) <= {"p", "n"} else _YES
    return [value for value, key in keys.items() if key in yes]


def are_yes_and_no(values: Iterable[object]) -> bool:
    keys = {folded(str(value)) for value in values}
    return keys <= _YES | _NO or keys <= {"p", "n"}


def class_column(table: Table, choice: str | None, positive: str | None) -> Column:
    """The chosen column. By default it is the last, unless another is plainly named the class."""
    if choice is None:
        return table.label if table.label in table.columns else _likely_class(table, positive)
    if choice in ("first", "last"):
        return table.columns[0 if choice == "first" else -1]
    column = table.find(choice, option("class_attribute"))
    if column not in table.columns:
        raise InputError(
            f"{option('class_attribute')}: {cited(choice)} of {table.source} is left out."
        )
    return column


def leave_out_remarks(table: Table, positive: str | None) -> None:
    """People keep notes to the right of their class."""
    while len(table.columns) > 2 and not table.declared:
        last = table.columns[-1]
        if not is_remark(table, last) or _is_two_way(last) or (positive and _holds(last, positive)):
            return
        if len(last.seen()) > 1 and not last.count_missing() and not _is_two_way(table.columns[-2]):
            return  # Remarks such as passed and failed may be the class.
        table.leave_out([last])
        name = cited(last.attribute.name)
        table.note(f"left out the remarks in {name}. {option('class_attribute')} can choose them.")


def is_remark(table: Table, column: Column) -> bool:
    """Whether the column is named so, or has no name and few values."""
    name = column.attribute.name
    is_nameless = table.named and name == f"a{column.number}"
    return name.casefold() in _REMARKS or (is_nameless and 2 * column.count_missing() > len(table))


def _likely_class(table: Table, positive: str | None) -> Column:
    *others, last = table.columns
    rivals = [column for column in others if not column.unusable and _is_named_class(column)]
    if not (rivals or table.declared or positive or _is_two_way(last)):
        rivals = [column for column in others if _is_two_way(column)]
        if rivals not in (others[:1], others[-1:]):  # People put a class at one end or the other.
            rivals = []
    if not rivals or _is_named_class(last):
        return last
    rival = rivals[0]
    is_plain = len(rivals) == 1 and _is_named_class(rival) and not table.declared
    chosen, other = (rival, last) if is_plain and _wins(table, rival, positive) else (last, rival)
    table.note(
        f"took {cited(chosen.attribute.name)} as the class. "
        f"If it is {cited(other.attribute.name)}, use {option('class_attribute', other.number)}."
    )
    return chosen


def _is_named_class(column: Column) -> bool:
    return "".join(filter(str.isalnum, column.attribute.name.casefold())) in _CLASS_NAMES


def _is_two_way(column: Column) -> bool:
    values = list(map(str, column.seen()))
    return are_yes_and_no(values) and bool(means_yes(values))


def _wins(table: Table, named: Column, positive: str | None) -> bool:
    """A name can mislead: in Class, Sex, Age, Survived, only the last column holds yes and no."""
    last = table.columns[-1]
    if positive is not None and _holds(named, positive) != _holds(last, positive):
        return _holds(named, positive)
    has_too_many_values = len(named.seen()) > max(3, len(table) // 2)
    if has_too_many_values or last.attribute.name.casefold() in _OUTCOME_NAMES:
        return False
    is_common = 2 * sum(map(_is_two_way, table.columns)) > len(table.columns) + 1
    return _is_two_way(named) or not _is_two_way(last) or is_common


def _holds(column: Column, value: str) -> bool:
    return any(folded(str(seen)) == folded(value) for seen in column.seen())


def positive_value(table: Table, label: Column, wanted: str | None, match_case: bool) -> str | None:
    """The class value of the concept, or None where each class is a concept of its own."""
    attribute = label.attribute
    name, values = cited(attribute.name), attribute.values
    if wanted is not None:
        if not table.declared and len(values) == 1 and attribute.spellings.find(wanted) is None:
            table.note(f"no row has the class {cited(wanted)}, so all are negative.")
            label.attribute = Attribute(attribute.name, (*values, wanted))
        try:
            return str(label.attribute.read(wanted, match_case))
        except InputError as error:
            raise InputError(f"{option('positive')}: in {table.source}, {error}") from None
    if len(values) > 2:
        if not table.declared:
            table.note(
                f"class {name} has {series(map(cited, values), most=6)}, "
                "so each is a concept of its own. "
                f"See {option('positive')} and {option('class_attribute')}."
            )
        return None
    if len(affirmative := means_yes(values)) == 1:
        return affirmative[0]
    if not table.declared:
        raise InputError(
            f"{table.source}: class {name} has {series(map(cited, values))}, "
            f"and no value that clearly means yes. Name the concept with {option('positive')}, "
            f"or another class with {option('class_attribute')}."
        )
    table.note(
        f"took the first class value, {cited(values[0])}, as positive. See {option('positive')}."
    )
    return values[0]


# Nominal or numeric

NO_NUMBER = {"na", "n/a", "nan", "null", "none", "#n/a", "-"}
_INFINITIES = {"inf", "+inf", "-inf", "infinity", "+infinity", "-infinity"}
_CODE_NAME = r"(.* )?(version|ver|code|zip|postcode|id)( (no|number))?"
_MOST_VERSIONS = 30
_LONG_COLUMN = 200
_ASCII = str.maketrans("０１２３４５６７８９．，＋－−\xa0\u202f\u2009", "0123456789.,+--   ")
_GROUPED = r"[+-]?[1-9][0-9]{0,2}(([ '’][0-9]{3})+([.,][0-9]+)?|(\.[0-9]{3})+,[0-9]+)"
_UNIT = r"(?<![^+-])[$€£¥₹] ?| ?[$€£¥₹%]$"
_THOUSANDS = r"[+-]?[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]+)?"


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
            problem = (
                column.unusable or f"cannot be both {option('numeric')} and {option('nominal')}"
            )
            raise InputError(f"{table.source}: attribute {cited(column.attribute.name)} {problem}.")
        if column in numeric and not column.attribute.is_numeric:
            make_numeric(table, column)
        if column in nominal and not column.attribute.values:
            make_nominal(table, column, match_case)
    if not table.declared:
        # A DataFrame's classes are often 0, 1 and 2.
        has_numbers = label.attribute.is_numeric and label not in numeric
        if has_numbers and not any(map(_has_fraction, _distinct_texts(label))):
            make_nominal(table, label, match_case)
        _guess_kinds(table, label, match_case, predicting)


def _guess_kinds(table: Table, label: Column, match_case: bool, predicting: bool) -> None:
    whole, numeric = [], []
    for column in table.columns:
        if column.unusable or column.attribute.is_declared:
            continue
        if _read_plain_numbers(table, column, if_measurements=True):
            numeric.append(cited(column.attribute.name))
            continue
        name, texts = column.attribute.name, _distinct_texts(column)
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
                table.note(
                    f"read the amounts in {cited(name)} as nominal. "
                    f"{option('numeric')} orders them."
                )
    if whole:
        table.note(
            f"read the whole numbers in {series(whole)} as nominal. "
            f"{option('numeric')} orders them."
        )
    if numeric:
        reason = "" if predicting else ", for the fractions"
        table.note(
            f"read {series(numeric)} as numeric{reason}. {option('nominal')} overrules that."
        )


def add_values(table: Table, column: Column, values: Sequence[str], match_case: bool) -> None:
    """The given values come last, in the given order. So a full list sets the whole order."""
    attribute = column.attribute
    if column.unusable or attribute.is_numeric:
        raise InputError(
            f"{option('values')}: attribute {cited(attribute.name)} of {table.source} "
            f"{column.unusable or 'is numeric'}. Only a nominal attribute has a list of values."
        )
    given: dict[str, str] = {}
    for text in map(str.strip, values):
        value = attribute.spellings.find(text, match_case) or text
        if value in MISSING and value not in attribute.values:
            raise InputError(
                f"{option('values')}: {cited(text)} stands for a missing value. "
                f"Give {cited(attribute.name)} another value."
            )
        given.setdefault(value if match_case or value in attribute.values else folded(value), value)
    last = dict.fromkeys(given.values())
    others = [value for value in attribute.values if value not in last]
    column.attribute = Attribute(attribute.name, (*others, *last))


def value_text(value: Value) -> str:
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
        text = value_text(value)
        spelled = known.spellings.find(text, match_case)
        if spelled is None:
            spelled = new.setdefault(text if match_case else folded(text), text)
        if spelled != text:
            respelled = f"{cited(text)} as {cited(spelled)}"
        return spelled

    table.recode(column, spell)
    column.attribute = Attribute(known.name, (*known.values, *new.values()))
    if respelled:
        table.note(
            f"in {cited(known.name)}, read {respelled}. {option('match_case')} keeps them apart."
        )


def make_numeric(table: Table, column: Column) -> None:
    """Integer if every value is whole, and real otherwise."""
    if _read_plain_numbers(table, column, if_measurements=False):
        return
    real = Attribute(column.attribute.name, kind="real")
    written = list(map(value_text, column.seen()))
    unit = _unit([text for text in written if text.casefold() not in NO_NUMBER])
    texts = [_ungrouped(_without(unit, text)) for text in written]
    commas = [text for text in texts if "," in text]
    has_points = any("." in text for text in texts)
    grouped = all(re.fullmatch(_THOUSANDS, text) for text in commas)

    def number(value: Value) -> Value:
        text = _ungrouped(_without(unit, value_text(value)))
        if "," in text and has_points != grouped:
            raise InputError(
                f"the comma in {cited(text)}, attribute {cited(real.name)}, may mark decimals or "
                f"thousands. Write the number without it, or use {option('nominal')}."
            )
        if text.casefold() in NO_NUMBER:
            return None
        return real.read(text.replace(",", "" if has_points else "."))

    table.recode(column, number)
    _declare_numeric(table, column, [text for text in texts if text.casefold() in NO_NUMBER])


def _read_plain_numbers(table: Table, column: Column, if_measurements: bool) -> bool:
    """The fast path, for a long column of numbers as programs write them. False for any other."""
    if len(column.values) <= _LONG_COLUMN or column.attribute.is_declared:
        return False
    # Cells lie far apart in memory. These copies lie together, so each pass over them is quick.
    texts = "\0".join([f"{value or '?'}" for value in column.values]).split("\0")
    short = {code: text for code, text in enumerate(texts) if len(text) < 5}
    absent = {code: t for code, t in short.items() if t in MISSING or t.casefold() in NO_NUMBER}
    if len(texts) != len(column.values):
        return False
    for code in absent:
        texts[code] = "0"
    joined = "\0".join(texts)
    has_other_signs = joined.encode(errors="replace").translate(None, b"0123456789+-.,eE\0")
    if has_other_signs or re.search("\0[0][0-9]", joined):
        return False
    if "," in joined:
        if "." in joined or all(re.fullmatch(_THOUSANDS, text) for text in texts if "," in text):
            return False
        texts = joined.replace(",", ".").split("\0")
    try:
        numbers = [float(text) + 0.0 for text in texts]  # The sum makes 0 of -0.
    except ValueError:
        return False
    if not math.isfinite(sum(numbers)):
        return False
    is_code = re.fullmatch(_CODE_NAME, words_of(column.attribute.name))
    if if_measurements and (is_code or not any(number % 1 for number in numbers)):
        return False
    column.values = list(numbers)
    for code in absent:
        column.values[code] = None
    _declare_numeric(table, column, [t for t in dict.fromkeys(absent.values()) if t not in MISSING])
    return True


def _declare_numeric(table: Table, column: Column, absent: list[str]) -> None:
    name = column.attribute.name
    if absent:
        words = series(map(cited, absent))
        table.note(f"in {cited(name)}, read {words} as missing. {option('nominal')} keeps it.")
    numbers = (value for value in column.values if isinstance(value, float))
    is_whole = all(value.is_integer() and abs(value) < MAX_INTEGER for value in numbers)
    if is_whole:
        column.values = [int(v) if isinstance(v, float) else v for v in column.values]
    column.attribute = Attribute(name, kind="integer" if is_whole else "real")


def _are_whole(texts: list[str]) -> bool:
    """Whether they are whole numbers, and more than 0 and 1 for no and yes."""
    are_numbers = all(map(_looks_numeric, texts)) and not set(texts) <= {"0", "1"}
    return are_numbers and not any(map(_has_fraction, texts))


def _unit(texts: Sequence[str]) -> str:
    """The one sign that makes all the texts amounts, as in $42 or 33%."""
    first = re.search(_UNIT, texts[0]) if texts else None
    unit = first[0].strip() if first else ""
    amounts = (unit in t and _looks_numeric(_ungrouped(_without(unit, t))) for t in texts)
    return unit if unit and all(amounts) else ""


def _without(unit: str, text: str) -> str:
    return re.sub(_UNIT, "", text, count=1) if unit else text


def _distinct_texts(column: Column) -> list[str]:
    texts = (_ungrouped(value_text(value)) for value in column.seen())
    return [text for text in texts if text.casefold() not in NO_NUMBER]


def _ungrouped(text: str) -> str:
    """A number with ASCII digits, and no marks between thousands where they leave no doubt."""
    if text.isascii() and " " not in text and "'" not in text and "," not in text:
        return text
    plain = text if text.isascii() else text.translate(_ASCII)
    if not re.fullmatch(_GROUPED, plain):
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
            f"read {cited(name)} as versions or codes, for {sign}. "
            f"{option('numeric')} overrules that."
        )
    name = cited(name)
    if fractions and 0 < 2 * len(words) < len(texts):
        table.note(
            f"{name} is nominal, as it holds {cited(words[0])}. {option('numeric')} needs numbers."
        )
    if dotted := sorted({word + "." for word in words} & set(words)):
        table.note(f"{cited(dotted[0])} in {name} is kept apart from {cited(dotted[0][:-1])}.")
    if broken := [text for text in words if "\n" in text]:
        table.note(f"{cited(broken[0])} in {name} runs over several lines. Check its quotes.")


def is_number(text: str) -> bool:
    return bool(NUMBER.fullmatch(text.replace(",", ".")))


def _looks_numeric(text: str) -> bool:
    if is_number(text) or text.casefold() in _INFINITIES:
        return True
    return "," in text and bool(re.fullmatch(_THOUSANDS, text))


def _has_fraction(text: str) -> bool:
    text = text.replace(",", "" if "." in text else ".")
    return bool(NUMBER.fullmatch(text)) and float(text) % 1 > 0
