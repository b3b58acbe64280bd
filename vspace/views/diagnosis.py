"""A collapse, and a set of rules, in words."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from vspace.core.examples import Example, named_values
from vspace.core.language import H, Language
from vspace.core.simple_learners import find_s
from vspace.core.space import Space
from vspace.questions.conflicts import Diagnosis
from vspace.rules.exact import RuleSet
from vspace.text import plural, row_list
from vspace.views.notation import phrase

_LONGEST_EXERCISE = 30
"""Rows. Pruned rules need more than an exercise has."""
_MOST_NOISE = 0.05


def _row(language: Language[H], example: Example) -> str:
    values = named_values(language.attributes, example.instance)
    return f"  row {example.row} (line {example.line}), {example.sign}: {values}"


def diagnosis_lines(language: Language[H], diagnosis: Diagnosis[H]) -> Iterator[str]:
    conflict, drop, optimal, remaining = diagnosis
    if conflict:
        yield f"The version space collapses at row {conflict[-1].row} (line {conflict[-1].line})."
        yield ""
        yield f"No hypothesis fits these {len(conflict)} rows, though one fits if any is left out:"
        yield from (_row(language, example) for example in conflict)
        yield conflict_reason(language, conflict)
        yield ""
        rows = row_list([example.row for example in drop])
        if rows.endswith("more"):
            rows += " (JSON lists all)"
        if optimal:
            yield f"The fewest rows to drop is {len(drop)} (proven): {rows}."
        else:
            yield f"The fewest rows to drop is at most {len(drop)} (not proven): {rows}."
    else:
        yield "There is no conflict: the data is consistent, and no row needs dropping."
    lead = "What remains is" if conflict else "The most specific fit is"
    yield from (f"{lead} {language.brief(s)}: {language.describe(s)}." for s in remaining)


def remedy_lines(
    diagnosis: Diagnosis[Any], richer: Mapping[str, Space[Any]], rows: int
) -> Iterator[str]:
    """What to try after a collapse. An exercise and a real data set call for different things."""
    if rows <= _LONGEST_EXERCISE or not diagnosis.conflict:
        yield from _richer_lines(richer)
        return
    # The unbiased language fits any rows by remembering them, so it predicts nothing.
    yield from _richer_lines({name: space for name, space in richer.items() if name != "unbiased"})
    yield ""
    dropped = len(diagnosis.drop)
    if dropped <= rows * _MOST_NOISE:
        yield f"If this is noise, vspace train --tolerate {dropped} sets it aside."
    yield "To predict from this data, use vspace rules --prune, which learns several rules."


def _richer_lines(spaces: Mapping[str, Space[Any]]) -> Iterator[str]:
    """Whether each of these languages fits the rows."""
    if spaces:
        yield ""
    for name, space in spaces.items():
        fit = (
            f"fits every row, with {phrase(space.language, space.S[0])}"
            if space.S
            else "collapses too"
        )
        yield f"The richer --language {name} {fit}."


def conflict_reason(language: Language[H], conflict: Sequence[Example]) -> str:
    """One sentence on why no hypothesis fits these rows."""
    positives = [example for example in conflict if example.positive]
    negatives = [example.row for example in conflict if not example.positive]
    if len(conflict) == 2 and conflict[0].instance == conflict[1].instance:
        rows = row_list([example.row for example in conflict]).capitalize()
        return f"{rows} are identical, with opposite labels. No language can fit both."
    *_, last = find_s(language, positives)
    S = last.hypotheses
    lead = row_list([example.row for example in positives]).capitalize()
    leave = "leave" if positives[1:] else "leaves"
    if (language.top,) == S:
        return f"{lead} {leave} no constraint, so nothing excludes negative {row_list(negatives)}."
    if len(S) > 1:
        options = "; or ".join([*map(language.describe, S[:6]), *(["others"] if S[6:] else [])])
        return f"{lead} {leave} only {options}. Each covers one of negative {row_list(negatives)}."
    words = language.describe(S[0])
    which = {0: "that", 1: "both"}.get(words.count(" and "), "all of those")
    return f"{lead} {leave} only {words}, and negative {row_list(negatives)} has {which}."


def rule_lines(language: Language[H], found: RuleSet[H]) -> Iterator[str]:
    for h, covers in found.rules:
        yield f"{language.notated(h)}  covers {covers}: {language.describe(h)}"
    if found.uncovered:
        why = (
            "any rule for them would cover a negative too"
            if found.complete
            else "the time ran out, or any rule for them would cover a negative too"
        )
        yield f"Uncovered, {plural(len(found.uncovered), 'positive')}: {why}."
        yield from (_row(language, example) for example in found.uncovered)
