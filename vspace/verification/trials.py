"""Data on which a mistaken learner shows itself, and smaller files like a given one."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle
from typing import Any, NamedTuple

from vspace.core.examples import Attribute, Example
from vspace.core.language import Language
from vspace.core.space import Space
from vspace.grading.mistakes import (
    COMMON,
    MISTAKES,
    NEED_A_COLLAPSE,
    NEED_A_NEGATIVE_FIRST,
    State,
    exposes,
    mistaken_run,
)
from vspace.languages import DEFAULT_LANGUAGE, language_named
from vspace.limits import DEFAULT_LIMITS
from vspace.traces.runs import Learner

_ATTRIBUTES = (
    Attribute("size", ("small", "medium", "big")),
    Attribute("color", ("red", "blue", "green")),
    Attribute("shape", ("square", "triangle", "circle")),
    Attribute("material", ("wood", "metal", "glass")),
    Attribute("surface", ("smooth", "rough", "ridged")),
)
_BY_HAND = 5
"""The most rows of a trial that aims at a known mistake."""
_LONG = 14
_LARGEST_G = 60
_DRAWS = 1000


class Trial(NamedTuple):
    attributes: tuple[Attribute, ...]
    examples: tuple[Example, ...]

    @property
    def language(self) -> Language[Any]:
        kind: Any = language_named(DEFAULT_LANGUAGE)
        language: Language[Any] = kind(self.attributes)
        return language

    @property
    def has_both_classes(self) -> bool:
        return len({example.positive for example in self.examples}) == 2

    @property
    def collapses(self) -> bool:
        return not self.states()[-1]["S"]

    def as_in_rows(self) -> "Trial":
        """With only the values that its rows show, as in a CSV file."""
        columns = zip(*(example.instance for example in self.examples), strict=True)
        seen = (tuple(dict.fromkeys(map(str, column))) for column in columns)
        return self._replace(
            attributes=tuple(
                replace(a, values=v) for a, v in zip(self.attributes, seen, strict=True)
            )
        )

    def states(self, learner: Learner = "candidate-elimination") -> list[State]:
        return list(mistaken_run(self.language, self.examples, learner, ()))


def _goes_on_after_converging(trial: Trial) -> bool:
    states = trial.states()
    return any(s["S"] == s["G"] for s in states[:-1]) and bool(states[-1]["S"])


def _specializes_several(trial: Trial) -> bool:
    steps = zip(trial.states(), trial.examples[1:], strict=False)
    covering = (
        sum(trial.language.covers(g, e.instance) for g in s["G"])
        for s, e in steps
        if not e.positive
    )
    return max(covering, default=0) > 2 and not trial.collapses


def _collapses(trial: Trial, by_a_positive: bool) -> bool:
    states = trial.states()
    return not states[-1]["S"] and trial.examples[len(states) - 1].positive == by_a_positive


def _repeats_a_row(trial: Trial) -> bool:
    return len(set(trial.examples)) < len(trial.examples) and not trial.collapses


def _has_no_negative(trial: Trial) -> bool:
    """Only then does it show that a header was learned as one."""
    return all(e.positive for e in trial.examples) and len(set(trial.examples)) > 1


def _learns_late(trial: Trial) -> bool:
    """For a program that reads only so many rows."""
    states = trial.states()
    return len(states) > _LONG - 4 and states[-1] != states[-2] and not trial.collapses


def _starts_with_negatives(trial: Trial) -> bool:
    return not any(e.positive for e in trial.examples[:2]) and not trial.collapses


def _grows_S_to_the_end(trial: Trial) -> bool:
    sizes = [tuple(state["S"]) for state in trial.states()]
    return len(set(sizes)) > 2 and sizes[-1] not in ((), sizes[-2])


def _exposes(name: str, trial: Trial) -> bool:
    """At the end, for a program that prints nothing else, and with no other mistake in the way."""
    return (
        trial.examples[0].positive != (name in NEED_A_NEGATIVE_FIRST)
        and trial.collapses == (name in NEED_A_COLLAPSE)
        and exposes(trial.language, trial.examples, [name], at_the_end=True)
    )


def trials(
    attributes: Sequence[Attribute] | None, seed: int, declared: bool, positive_first: bool
) -> Iterator[Trial]:
    """Without end: an easy one, then one for each known mistake and each hard case, in turn."""
    rng = random.Random(seed)
    names = [name for name in MISTAKES if not (positive_first and name in NEED_A_NEGATIVE_FIRST)]
    # Most mistakes spoil a collapse too, but show better without one.
    names.sort(
        key=lambda name: (
            name not in COMMON,
            name in NEED_A_COLLAPSE,
            name in NEED_A_NEGATIVE_FIRST,
        )
    )
    aims: list[Callable[[Trial], bool]] = [
        *(partial(_exposes, name) for name in names),
        _goes_on_after_converging,
        _specializes_several,
        partial(_collapses, by_a_positive=True),
        partial(_collapses, by_a_positive=False),
        _repeats_a_row,
        _grows_S_to_the_end,
        _has_no_negative,
        _learns_late,
        *([] if positive_first else [_starts_with_negatives]),
    ]
    yield _easy_trial(attributes or _ATTRIBUTES[:3])
    for number, aim in enumerate(cycle(aims)):
        most = _LONG if aim is _learns_late else _BY_HAND + (3 if number >= len(aims) else 0)
        drawn = (_drawn(rng, attributes, most, positive_first) for _ in range(_DRAWS))
        seen = (trial if declared else trial.as_in_rows() for trial in drawn)
        mixed = (t for t in seen if t.has_both_classes or aim is _has_no_negative)
        fitting = (t for t in mixed if _is_small(t) and aim(t))
        yield next(fitting, None) or _drawn(rng, attributes, 3, True)


def plain_attributes(count: int) -> tuple[Attribute, ...]:
    """Attributes whose names and values no program could take for anything else."""
    named = (*_ATTRIBUTES, Attribute("weight", ("light", "heavy", "average")))
    more = (
        Attribute(f"mark{n}", (f"low{n}", f"middle{n}", f"high{n}"))
        for n in range(len(named) + 1, count + 1)
    )
    return (*named[:count], *more)


def _easy_trial(attributes: Sequence[Attribute]) -> Trial:
    """Two positives and a negative, which a program gets right if it can read the file at all."""
    first = tuple(a.values[0] for a in attributes)
    other = tuple(a.values[min(1, len(a.values) - 1)] for a in attributes)
    rows = (
        Example(first, True),
        Example(first[:-1] + other[-1:], True),
        Example(other[:-1] + first[-1:], False),
    )
    return Trial(tuple(attributes), rows)


def _drawn(
    rng: random.Random, given: Sequence[Attribute] | None, most: int, positive_first: bool
) -> Trial:
    """Rows near one instance, labelled by a concept that covers it, or now and then not."""
    attributes = tuple(given or _ATTRIBUTES[: rng.randint(2, len(_ATTRIBUTES))])
    centre = [rng.choice(a.values) for a in attributes]
    fixed = rng.sample(range(len(attributes)), rng.randint(1, len(attributes)))
    examples = []
    for row in range(rng.randint(3, most)):
        is_near, spread = rng.random() < 0.45 or (row == 0 and positive_first), rng.random()
        free = (i for i in range(len(attributes)) if not (is_near and i in fixed))
        x = centre.copy()
        for i in (i for i in free if rng.random() < spread):
            x[i] = rng.choice([v for v in attributes[i].values if v != centre[i]] or [centre[i]])
        is_covered = all(x[i] == centre[i] for i in fixed)
        examples.append(Example(tuple(x), is_covered != (row > 0 and rng.random() < 0.1)))
    return Trial(attributes, tuple(examples))


def _is_small(trial: Trial) -> bool:
    space = Space.whole(trial.language, DEFAULT_LIMITS)
    return all(len(step.G) <= _LARGEST_G for step in space.steps(trial.examples))


def smaller(trial: Trial, keep_attributes: bool) -> Iterator[Trial]:
    """With a row less, an attribute less, or one value in place of another."""
    attributes, examples = trial
    for k in reversed(range(len(examples))):
        yield Trial(attributes, examples[:k] + examples[k + 1 :])
    for i in reversed(range(len(attributes) if len(attributes) > 2 and not keep_attributes else 0)):
        rows = (e._replace(instance=e.instance[:i] + e.instance[i + 1 :]) for e in examples)
        yield Trial(attributes[:i] + attributes[i + 1 :], tuple(rows))
    for i, attribute in enumerate(attributes):
        kept, *others = dict.fromkeys([*(str(e.instance[i]) for e in examples), *attribute.values])
        for value in others if len(others) > 1 else ():
            fewer = replace(attribute, values=tuple(v for v in attribute.values if v != value))
            rows = (
                e._replace(
                    instance=tuple(
                        kept if (j, v) == (i, value) else v for j, v in enumerate(e.instance)
                    )
                )
                for e in examples
            )
            yield Trial((*attributes[:i], fewer, *attributes[i + 1 :]), tuple(rows))
