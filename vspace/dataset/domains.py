"""A CSV file declares no values, so a language may know of some that a column never holds."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain

from vspace.core.examples import Attribute, Spellings, folded
from vspace.dataset.dataset import Dataset
from vspace.dataset.kinds import make_nominal, make_numeric
from vspace.text import NUMBER, cited, series


def share_values(
    data: Dataset, twins: Sequence[tuple[int, int]], known: Sequence[Attribute]
) -> None:
    """Give both attributes of each twin the values that either has, in the order of first sight."""
    table = data.table
    for i, j in twins:
        pair = data.features[i], data.features[j]
        seen = [str(v) for v in dict.fromkeys(chain(*zip(*pair, strict=True))) if v is not None]
        if not any(column.attribute.is_numeric for column in pair):
            # Two spellings in one column are there by the user's `match_case`.
            match_case = any(
                len(set(map(folded, c.attribute.values))) < len(c.attribute.values) for c in pair
            )
            spelled: dict[str, str] = {}
            unseen = (value for column in pair for value in column.attribute.values)
            for text in [*(known[i].values if known else ()), *seen, *unseen]:
                spelled.setdefault(text if match_case else folded(text), text)
            for column in pair:
                shared = Attribute(column.attribute.name, tuple(spelled.values()))
                make_nominal(table, column, match_case, shared)
        elif all(map(NUMBER.fullmatch, seen)):
            for column in pair:
                if not column.attribute.is_numeric:
                    make_numeric(table, column)
                    table.note(
                        f"{cited(column.attribute.name)} is numeric after all, like its twin."
                    )
            kind = max(column.attribute.kind for column in pair)  # "real" over "integer"
            for column in pair:
                column.attribute = replace(column.attribute, kind=kind)


def add_grouped_values(data: Dataset, taxonomy: Mapping[str, Mapping[str, Sequence[str]]]) -> None:
    """Values that a taxonomy names belong to the attribute, even where no row has them."""
    tables = Spellings(taxonomy)
    for column in data.features:
        attribute = column.attribute
        groups = taxonomy.get(tables.find(attribute.name) or "", {})
        known = Spellings([*attribute.values, *groups])
        new = [m for m in dict.fromkeys(chain(*groups.values())) if known.find(m) is None]
        if new and not attribute.is_numeric:
            column.attribute = replace(attribute, values=(*attribute.values, *new))
            names = series(map(cited, new))
            data.table.note(f"the taxonomy gives {cited(attribute.name)} {names}, in no row.")
