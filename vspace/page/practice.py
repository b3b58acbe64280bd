"""What the page needs to ask for S and G: a form, the right answers on it, and hints.

The page does not run the learner. It compares what the student chose with the hypotheses that it
is given. To cover an example is to be above a most specific hypothesis that covers it, so the same
comparison finds the example that refutes a wrong member.

On the form, a hypothesis is a set of options, and covers what all of them allow. The most general
hypothesis is the empty set. Each option knows the more general options that it implies, so the
page can compare two hypotheses without knowing their language.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, pairwise
from typing import Any, Generic, NamedTuple

from vspace.core.examples import Attribute, Example, instance_text
from vspace.core.language import H, Language
from vspace.core.learner import Step, is_strictly_above
from vspace.languages import name_of
from vspace.limits import in_time
from vspace.text import alternatives, exact, plural, printable, quote, series, unquote
from vspace.views.notation import Interval

_RULES = {
    True: "A positive removes the members of G that miss it. Each member of S that misses it is "
    "generalized just enough to cover it, and must stay below a member of G.",
    False: "A negative removes the members of S that cover it. Each member of G that covers it is "
    "specialized just enough to exclude it, in every way that stays above a member of S. Then "
    "whatever is below another member of G goes.",
}
_TASK = (
    "S holds the most specific hypotheses that fit every example so far, and G the most general. "
    "If no hypothesis fits, remove every member of both."
)


def practice_data(
    language: Language[H], steps: Sequence[Step[H]], show: Callable[[H], str]
) -> dict[str, Any]:
    """Each hypothesis is filled in once, in `known`, and is named elsewhere by its place there."""
    form, places = form_for(language, steps), dict[H, int]()

    def known(hypotheses: Sequence[H]) -> list[int]:
        return [places.setdefault(h, len(places)) for h in hypotheses]

    answers = [{"S": known(step.S), "G": known(step.G)} for step in in_time(steps)]
    questions = [
        {
            "example": instance_text(example.instance),
            "least": known(list(language.generalize(language.bottom, example.instance))),
            "hints": list(_hints(language, before, after, example, show)),
        }
        for before, after in in_time(pairwise(steps))
        if (example := after.example)
    ]
    return {
        "cells": form.cells,
        "options": [
            {"text": text, "implies": implies, "firstStep": first_step}
            for text, implies, first_step in form.options
        ],
        "empty": form.empty,
        "help": [*form.help, _TASK],
        "known": [form.ways(h) for h in in_time(places)],
        "answers": answers,
        "questions": [None, *questions],
    }


def _hints(
    language: Language[H],
    before: Step[H],
    after: Step[H],
    example: Example,
    show: Callable[[H], str],
) -> Iterator[str]:
    """Each tells more than the last, and none names a new member."""
    yield _RULES[example.positive]
    wrong = {
        name: [h for h in members if language.covers(h, example.instance) != example.positive]
        for name, members in (("S", before.S), ("G", before.G))
    }
    yield " ".join(
        f"In {name}, {series(map(show, members), most=4) or 'no member'} "
        f"{'get' if len(members) > 1 else 'gets'} this example wrong."
        for name, members in wrong.items()
    )
    yield f"After this step, S has {plural(len(after.S), 'member')} and G has {len(after.G):,}."
    if not after.S:
        yield "Look for one hypothesis that fits this example and all earlier ones. Is there any?"
    elif not wrong["S" if example.positive else "G"]:
        yield "No new member is needed. Keep exactly the members that get this example right."
    else:
        s = wrong["S"][0] if example.positive else after.S[0]
        yield _differences(language, s, example, show)


def _differences(language: Language[H], s: H, example: Example, show: Callable[[H], str]) -> str:
    """Where the example differs from a member of S, which is where the new members come from."""
    if s == language.bottom:
        if example.positive:
            return (
                "S covers nothing yet. Make it cover this example, and as little else as you can."
            )
        return "S covers nothing yet, so every smallest change that excludes this example counts."
    miss = language.explain_miss(s, example.instance)
    if example.positive:
        return f"{show(s)} misses this example because {miss}. Loosen only that."
    return f"{show(s)} excludes this example because {miss}. G can use each such difference."


# The form on which a student puts a hypothesis together, from menus and tick boxes


class Option(NamedTuple):
    text: str
    implies: list[int]
    """The numbers of more general options. What those imply is implied too."""
    first_step: int
    """It is not offered earlier, because it comes from the example of this step."""


def form_for(language: Language[H], steps: Sequence[Step[H]]) -> "Form[H]":
    name = name_of(type(language))
    if name in ("conjunctions", "pairs", "sets"):
        return _ByAttribute(language, steps, name)
    return _ByInstance(language, steps) if name == "unbiased" else _FromList(language, steps)


class Form(ABC, Generic[H]):
    """Cells of menus or tick boxes. An option's number is its place in `options`."""

    def __init__(self, language: Language[H]) -> None:
        self.language = language
        self.cells: list[dict[str, Any]] = []
        self.options: list[Option] = []
        self.empty: list[list[int]] = []
        """The sets of options that, chosen together, cover nothing."""
        self.help: list[str] = []
        """Sentences that explain the form."""

    @abstractmethod
    def ways(self, h: H) -> list[list[int]]:
        """Each way to fill in `h`. Only a pair has more than one."""

    def _option(self, text: str, first_step: int = 0) -> int:
        self.options.append(Option(text, [], first_step))
        return len(self.options) - 1

    def _add_menus(self, cell: str, menus: Mapping[str, Iterable[int]], top: str = "?") -> None:
        """`top` is the entry of each menu that asks for nothing."""
        shown = [{"name": name, "top": top, "options": list(o)} for name, o in menus.items()]
        self.cells.append({"name": printable(cell), "menus": shown, "boxes": []})

    def _add_boxes(self, cell: str, texts: Iterable[str]) -> list[int]:
        """A box's option rules its value out, so it is chosen when the box is not ticked."""
        boxes = [self._option(text) for text in texts]
        self.cells.append({"name": printable(cell), "menus": [], "boxes": boxes})
        self.empty.append(boxes)
        return boxes


class _Bound(NamedTuple):
    is_lower: bool
    limit: float
    is_open: bool

    def __str__(self) -> str:
        return f"{'>' if self.is_lower else '<'}{'' if self.is_open else '='} {exact(self.limit)}"

    def place(self) -> tuple[float, bool]:
        """Its place on the number line: >= 4 comes before > 4, and < 4 before <= 4."""
        return self.limit, self.is_open == self.is_lower

    def tighter(self, attribute: Attribute) -> "_Bound":
        """The bound that just excludes this one's limit."""
        if attribute.kind == "integer":
            return self._replace(limit=self.limit + (1 if self.is_lower else -1))
        return self._replace(is_open=True)


def _bounds_in(text: str) -> list[_Bound]:
    low, high, is_low_open, is_high_open = Interval.of(text)
    both = _Bound(True, low, is_low_open), _Bound(False, high, is_high_open)
    return [bound for bound in both if math.isfinite(bound.limit)]


_KNOWN = "known"
"""The option for a number that may be anything but missing."""


class _ByAttribute(Form[H]):
    """A cell for each attribute. It reads a hypothesis in the form that a saved model holds."""

    def __init__(self, language: Language[H], steps: Sequence[Step[H]], name: str) -> None:
        super().__init__(language)
        self._has_boxes, self._is_pair = name == "sets", name == "pairs"
        self._nothing = "#" if language.notation == "weka" else "Ø"
        self._numbers: dict[str, dict[str, int]] = {}
        """For each attribute, the number of each option by its text."""
        self._may_be_missing = self._has_missing_numbers(steps)
        bounds = self._bounds(steps)
        for attribute in language.attributes:
            if attribute.is_numeric:
                self._add_number(attribute, bounds[attribute.name])
            elif self._has_boxes:
                boxes = self._add_boxes(attribute.name, map(quote, attribute.values))
                self._numbers[attribute.name] = dict(zip(attribute.values, boxes, strict=True))
            else:
                self._add_nominal(attribute)
        self.help = list(self._help())

    def ways(self, h: H) -> list[list[int]]:
        if h == self.language.bottom:
            return [[number for options in self.empty for number in options]]
        return [
            [number for attribute, text in way for number in self._chosen(attribute, text)]
            for way in self._constraints(h)
        ]

    def _constraints(self, h: H) -> list[list[tuple[Attribute, str]]]:
        """For each way round, the text of each attribute's constraint, where it has one."""
        attributes, saved = self.language.attributes, self.language.to_json(h)
        if saved is None:
            return []
        by_name = saved[0] | saved[1] if self._is_pair else saved
        texts, half = [by_name.get(a.name) for a in attributes], len(attributes) // 2
        orders = [texts, texts[half:] + texts[:half]] if self._is_pair else [texts]
        return [
            [(a, text) for a, text in zip(attributes, order, strict=True) if text is not None]
            for order in orders
        ]

    def _chosen(self, attribute: Attribute, text: str) -> list[int]:
        numbers = self._numbers[attribute.name]
        if attribute.is_numeric:
            return [numbers[str(bound)] for bound in _bounds_in(text)] or [numbers[_KNOWN]]
        if self._has_boxes:
            allowed = {unquote(value) for value in alternatives(text) or [text]}
            return [number for value, number in numbers.items() if value not in allowed]
        return [numbers[text]]

    def _nothing_option(self) -> int:
        self.empty.append([self._option(self._nothing)])
        return self.empty[-1][0]

    def _add_nominal(self, attribute: Attribute) -> None:
        group_of = self.language.taxonomy_parents.get(attribute.name, {})
        names = dict.fromkeys([*attribute.values, *group_of.values()])
        numbers = self._numbers[attribute.name] = {n: self._option(quote(n)) for n in names}
        for name, group in group_of.items():
            self.options[numbers[name]].implies.append(numbers[group])
        self._add_menus(attribute.name, {"": [*numbers.values(), self._nothing_option()]})

    def _has_missing_numbers(self, steps: Sequence[Step[H]]) -> bool:
        """Whether an example lacks a number, here or in what a saved model has learned."""
        attributes = self.language.attributes
        rows = (zip(attributes, s.example.instance, strict=True) for s in steps if s.example)
        saved = (way for g in steps[0].G for way in self._constraints(g))
        return any(a.is_numeric and v in (None, "..") for way in chain(rows, saved) for a, v in way)

    def _bounds(self, steps: Sequence[Step[H]]) -> dict[str, dict[_Bound, int]]:
        """For each attribute, the bounds to offer, each with its first step.

        They just include or just exclude an example. So the menus do not betray the answer.
        """
        language = self.language
        found: dict[str, dict[_Bound, int]] = {a.name: {} for a in language.attributes}
        for number, step in enumerate(steps):
            if step.example:
                sources = language.generalize(language.bottom, step.example.instance)
            else:
                sources = step.S + step.G
            for way in (way for h in in_time(sources) for way in self._constraints(h)):
                for attribute, text in way:
                    for bound in _bounds_in(text) if attribute.is_numeric else ():
                        for offered in (bound, bound.tighter(attribute)):
                            found[attribute.name].setdefault(offered, number)
        return found

    def _add_number(self, attribute: Attribute, first_steps: Mapping[_Bound, int]) -> None:
        numbers = {str(b): self._option(str(b), step) for b, step in first_steps.items()}
        known = numbers[_KNOWN] = self._option(_KNOWN)
        self._numbers[attribute.name] = numbers
        ordered = sorted(first_steps, key=_Bound.place)
        lower = [numbers[str(bound)] for bound in ordered if bound.is_lower]
        upper = [numbers[str(bound)] for bound in ordered if not bound.is_lower]
        for loosest_first in (lower, upper[::-1]):
            for looser, tighter in pairwise([known, *loosest_first]):
                self.options[tighter].implies.append(looser)
        lower = [known, *lower] if self._may_be_missing else lower
        menus = {"lower bound": [*lower, self._nothing_option()], "upper bound": upper}
        self._add_menus(attribute.name, menus)

    def _help(self) -> Iterator[str]:
        attributes = self.language.attributes
        if self._is_pair:
            yield "A hypothesis describes two objects. Their order does not matter."
        if self._has_boxes and not all(a.is_numeric for a in attributes):
            yield (
                "Tick each value that the hypothesis allows. With every box ticked, any value "
                f"will do, which is written ?. With none, no value will do: {self._nothing}."
            )
        if any(cell["menus"] for cell in self.cells):
            yield (
                f"? means that any value will do. {self._nothing} means that no value will do, "
                "so the hypothesis covers nothing."
            )
        if any(a.is_numeric for a in attributes):
            yield (
                "A number must meet its lower bound and its upper bound. ? is no bound. "
                "For exactly one number n, choose >= n and <= n."
            )
        if self._may_be_missing:
            yield f'A missing value meets no bound. "{_KNOWN}" allows every number that is there.'
        for name, group_of in self.language.taxonomy_parents.items():
            members: dict[str, list[str]] = {}
            for member, group in group_of.items():
                members.setdefault(group, []).append(quote(member))
            meanings = (f"{quote(g)} is {series(m, 'or', None)}" for g, m in members.items())
            yield f"The groups of {printable(name)}: {'; '.join(meanings)}."


class _ByInstance(Form[H]):
    """For the unbiased learner: a box for each instance that occurs, and one for all others."""

    def __init__(self, language: Language[H], steps: Sequence[Step[H]]) -> None:
        super().__init__(language)
        saved = [language.to_json(h) or {} for h in steps[0].S + steps[0].G]
        earlier = [tuple(x) for lists in saved for rows in lists.values() for x in rows]
        seen = [step.example.instance for step in steps if step.example]
        self._instances = list(dict.fromkeys(earlier + seen))
        self._has_others = sum(None not in x for x in self._instances) < language.sizes().instances
        others = ["all others"] if self._has_others else []
        self._add_boxes("instances", [*map(instance_text, self._instances), *others])
        self.help = ["A hypothesis is any set of instances. Tick each instance that it covers."]

    def ways(self, h: H) -> list[list[int]]:
        ticks = [self.language.covers(h, x) for x in self._instances]
        if self._has_others:
            ticks.append(h == self.language.top or "all_but" in (self.language.to_json(h) or {}))
        return [[number for number, is_ticked in enumerate(ticks) if not is_ticked]]


class _FromList(Form[H]):
    """For any other language: one menu of all its hypotheses."""

    def __init__(self, language: Language[H], steps: Sequence[Step[H]]) -> None:
        super().__init__(language)
        listed = language.hypotheses_for(step.example.instance for step in steps if step.example)
        below_top = dict.fromkeys(h for h in in_time(listed) if h != language.top)
        self._numbers = {
            h: self._option(language.notated(h)) for h in below_top | {language.bottom: None}
        }
        for h, number in in_time(self._numbers.items()):
            above = (n for g, n in self._numbers.items() if is_strictly_above(language, g, h))
            self.options[number].implies.extend(above)
        self.empty.append([self._numbers[language.bottom]])
        self._add_menus("hypothesis", {"": self._numbers.values()}, language.notated(language.top))

    def ways(self, h: H) -> list[list[int]]:
        return [[] if h == self.language.top else [self._numbers[h]]]
