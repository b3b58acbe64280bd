"""All that a key relies on, in words: the attributes, the examples, and what a hypothesis is."""

from collections.abc import Iterator, Sequence

from vspace.core.examples import Attribute
from vspace.course.task import Task
from vspace.languages import name_of
from vspace.text import cell, series, unquote

_LANGUAGES = {
    "conjunctions": "A hypothesis has one place for each attribute, in the order above. It covers "
    "an instance if each place admits the instance's value.",
    "sets": "A hypothesis has one place for each attribute, in the order above. It covers an "
    "instance if each place admits the instance's value. A place may hold a set of values: write "
    "| between them, as in {set}, and ? for the set of all.",
    "pairs": "An instance is an unordered pair of objects. The first half of the attributes "
    "describes one object, and the second half the other. A hypothesis is an unordered pair too, "
    "such as {top}, with one place for each attribute. It covers an instance if its halves admit "
    "the two objects, in either order. Pairs that differ only in their order are the same, and "
    "count once. S may have several members.",
    "unbiased": "A hypothesis is any set of instances. Write {one} for the hypothesis that covers "
    "only this instance, and {all_but} for the one that covers all others. Put commas between "
    "several instances.",
}
_INTEGERS = (
    "The place of an integer holds an interval: 4..6 admits 4, 5 and 6, ..8 admits all up to 8, "
    "3.. admits all from 3, and 4 admits only 4."
)
_REALS = (
    "The place of a real number holds an interval: 4..6 admits all from 4 to 6, ..8 all up to 8, "
    "3.. all from 3, and 4 only 4. A < leaves that end out, as in 2<..<9, ..<9 and 2<.. ."
)


def attribute_lines(task: Task) -> Iterator[tuple[str, str]]:
    """Each attribute's name, and its values and groups."""
    for attribute in task.language.attributes:
        values = ", ".join(attribute.values) or f"any {attribute.kind} number"
        groups = task.groups_of(attribute).items()
        listed = "; ".join(f"{group} is {series(members, 'or', None)}" for group, members in groups)
        yield attribute.name, f"{values}. Groups: {listed}." if listed else values


def example_rows(task: Task) -> Iterator[list[str]]:
    """A table, with its heading first."""
    yield ["No.", *(a.name for a in task.language.attributes), task.data.class_attribute.name]
    for number, example in enumerate(task.examples, 1):
        label = (
            example.sign if example.label == example.sign else f"{example.label} ({example.sign})"
        )
        yield [str(number), *(unquote(cell(value)) for value in example.instance), label]


def rules(task: Task, is_typed: bool = True) -> Iterator[str]:
    """Sentences. Those on how to write an answer are left out where students only choose one."""
    language, name = task.language, name_of(type(task.language))
    attributes, top = language.attributes, language.notated(language.top)
    if name in _LANGUAGES:
        first = next(iter(language.generalize(language.bottom, task.examples[0].instance)))
        one = language.notated(first)
        all_but = f"{one[0]}all but {one[1:]}"
        yield _LANGUAGES[name].format(top=top, one=one, all_but=all_but, set=_a_set(attributes))
    if name in _LANGUAGES and name != "unbiased":
        yield f"A value admits only itself, ? admits any value, and {task.nothing} admits none."
        if any(map(task.groups_of, attributes)):
            yield "A place may also hold a group, which admits each value in that group."
        kinds = {attribute.kind for attribute in attributes}
        yield from (
            text for kind, text in (("integer", _INTEGERS), ("real", _REALS)) if kind in kinds
        )
    if any(None in example.instance for example in task.examples):
        yield "A ? in an example is a missing value. Only a ? in a hypothesis admits it."
        if any(attribute.is_numeric for attribute in attributes):
            yield "The interval .. admits any number, but not a missing one."
    yield f"{top} covers every instance, and {language.notated(language.bottom)} covers none."
    yield "Hypotheses may use every value listed above, even one that no example has."
    yield "If no hypothesis fits the examples, S and G are both empty from then on."
    if is_typed:
        yield "Write an empty set as {}."
        yield "Write hypotheses in any order and any brackets, with commas between them."


def _a_set(attributes: Sequence[Attribute]) -> str:
    return "|".join(max((attribute.values for attribute in attributes), key=len)[:2]) or "a|b"
